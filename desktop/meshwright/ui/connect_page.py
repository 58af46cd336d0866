"""What stands in for the preview while no Blender is connected."""

from functools import partial

from PySide6.QtWidgets import QFrame

from meshwright.blender.installed import install_addon, require_blender
from meshwright.session.connection import Status
from meshwright.session.session import Session
from meshwright.ui.widgets import button, clear, column, label, panel, row, tooltip


class ConnectPage(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, connection, spawn = session, session.connection, session.tasks.spawn
        self._heading, self._advice, self._choices = label(style="heading"), label(style="muted"), column()
        self.launch_button = button("Launch Blender", lambda: spawn(connection.launch()), "primary")
        self.engine_button = button("Work without Blender's window", lambda: spawn(connection.use_engine()))
        self._install = button("Blender is already open? Install the add-on", self._start_installing, "quiet")
        self._offers = panel(column(self._choices, self.launch_button, self.engine_button, self._install))
        self._cancel = button("Cancel", connection.search)
        content = panel(column(self._heading, self._advice, self._offers, self._cancel, spacing=12))
        content.setFixedWidth(340)
        self.setLayout(column(None, row(None, content, None), None, margin=(8, 8)))
        connection.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        connection = self._session.connection
        starting = connection.status is Status.STARTING
        self._offers.setVisible(not starting)
        self._cancel.setVisible(starting and connection.engine is None)
        self._heading.setText(
            "Starting Blender…" if starting else "Which Blender?" if connection.choices else "No Blender is open"
        )
        self._advice.setText("" if starting else connection.trouble or "Meshwright connects as soon as you open one.")
        if connection.choices:
            self._advice.setText("Pick the one to work in. The others are left alone.")
        clear(self._choices)
        for instance in connection.choices:
            choice = button(instance.file_name[:40], partial(connection.search, instance.id), "starter")
            choice.setToolTip(tooltip(f"{instance.file or 'Not saved yet'}\nInstance {instance.id}"))
            self._choices.addWidget(choice)

    def _start_installing(self) -> None:
        self._install.setEnabled(False)
        task = self._session.tasks.spawn(self._install_addon())
        task.add_done_callback(lambda _: self._install.setEnabled(True))

    async def _install_addon(self) -> None:
        await install_addon(await require_blender(self._session.settings.blender))
        self._session.news.emit("The add-on is installed. Restart Blender, and it connects by itself.")
