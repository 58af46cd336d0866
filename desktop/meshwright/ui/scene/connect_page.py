"""What stands in for the preview while no Blender is connected."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from meshwright.core.text import tr
from meshwright.session.connection import Status
from meshwright.session.session import Session
from meshwright.ui.blender_picker import describe_choice
from meshwright.ui.widgets import button, clear, column, label, panel, restyle, row, tooltip


class ConnectPage(QScrollArea):
    def __init__(self, session: Session, set_up: Callable[[], None]) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._session, connection, spawn = session, session.connection, session.tasks.spawn
        self._heading, self._advice, self._choices = label(style="heading"), label(style="muted"), column()
        self.launch_button = button(tr("Launch Blender"), lambda: spawn(connection.launch()), "primary")
        self.engine_button = button(tr("Work without Blender's window"), lambda: spawn(connection.use_engine()))
        install = button(tr("Blender is already open? Install the add-on"), set_up, "quiet")
        self._offers = panel(column(self._choices, self.launch_button, self.engine_button, install))
        self._cancel = button(tr("Cancel"), connection.search)
        content = panel(column(self._heading, self._advice, self._offers, self._cancel, spacing=12))
        content.setFixedWidth(340)
        self.setWidget(panel(column(None, row(None, content, None), None, margin=(8, 8)), "bar"))
        connection.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        connection = self._session.connection
        starting = connection.status is Status.STARTING
        self._offers.setVisible(not starting)
        self._cancel.setVisible(starting and connection.engine is None)
        self._heading.setText(
            tr("Starting Blender…")
            if starting
            else tr("Which Blender?")
            if connection.choices
            else tr("No Blender is open")
        )
        self._advice.setText(
            "" if starting else connection.trouble or tr("Meshwright connects as soon as you open one.")
        )
        if connection.choices:
            self._advice.setText(tr("Pick the one to work in. The others are left alone."))
        restyle(self.launch_button, "" if connection.choices else "primary")
        clear(self._choices)
        for instance in connection.choices:
            choice = button(
                describe_choice(instance, connection.choices)[:48], partial(connection.search, instance.id), "starter"
            )
            choice.setToolTip(tooltip(instance.file or tr("Not saved yet")))
            self._choices.addWidget(choice)
