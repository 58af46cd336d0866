"""Says which Blender the window works in, and offers the others."""

import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QMenu, QToolButton

from meshwright.blender import discovery
from meshwright.core.text import tr
from meshwright.session.connection import Status, Wanted
from meshwright.session.session import Session
from meshwright.ui.widgets import OneLine, action, choose_files, label, restyle, row, tooltip
from meshwright_bridge.api.instances import Instance


class BlenderPicker(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._light, self.state = label("●", wrap=False), OneLine(style="muted")
        self.button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.button.setObjectName("picker")
        self.button.setAccessibleName(tr("Choose a Blender"))
        self.open_action = action(self, tr("Open a .blend file…"), self._choose_file, "Ctrl+O")
        self.launch_action = action(self, tr("Launch another Blender"), partial(self.switch, Wanted()))
        self.engine_action = action(
            self, tr("Work without Blender's window"), partial(self.switch, Wanted(engine=True))
        )
        self.menu = QMenu(tr("&Blender"), self)
        self._choices: list[QAction] = []
        self._rule = self.menu.addSeparator()
        self.menu.addActions([self.launch_action, self.open_action, self.engine_action])
        self.join_menu = self.menu.addMenu(tr("Let another join this chat"))
        self.button.setMenu(self.menu)
        self.setLayout(row(self._light, self.button, self.state, spacing=4))
        self.menu.aboutToShow.connect(lambda: session.tasks.spawn(self._list_blenders()))
        session.connection.changed.connect(self._refresh)
        session.activity_changed.connect(self._refresh)
        session.hub.changed.connect(self._refresh)
        self._refresh()

    def switch(self, wanted: Wanted) -> None:
        self._session.tasks.spawn(self._session.switch_blender(wanted))

    def _choose_file(self) -> None:
        choose_files(
            self, tr("Open a .blend file…"), "Blender (*.blend)", lambda files: self.switch(Wanted(file=files[0]))
        )

    async def _list_blenders(self) -> None:
        self._fill(await discovery.open_blenders())

    def _fill(self, blenders: list[Instance]) -> None:
        """The menu is open by now. Its other entries stay, so that the keyboard keeps its place."""
        for old in self._choices:
            self.menu.removeAction(old)
            old.deleteLater()
        present = self._session.connection.instance
        self._choices = [
            action(
                self, describe_choice(each, blenders).replace("&", "&&"), partial(self.switch, Wanted(instance=each.id))
            )
            for each in blenders
        ]
        for entry, instance in zip(self._choices, blenders, strict=True):
            entry.setCheckable(True)
            entry.setChecked(present is not None and present.id == instance.id)
        self.menu.insertActions(self._rule, self._choices)
        self.join_menu.clear()
        for other in (each for each in blenders if present and each.id != present.id):
            entry = action(
                self.join_menu, describe_choice(other, blenders).replace("&", "&&"), partial(self._toggle, other)
            )
            entry.setCheckable(True)
            entry.setChecked(other.id in self._session.hub.joined)
            self.join_menu.addAction(entry)
        self.join_menu.setEnabled(not self.join_menu.isEmpty())

    def _toggle(self, other: Instance) -> None:
        hub = self._session.hub
        hub.leave(other.id) if other.id in hub.joined else self._session.tasks.spawn(hub.join(other))

    def _refresh(self) -> None:
        connection = self._session.connection
        instance, name = connection.instance, ""
        if instance is None:
            name, state = tr("Starting Blender…") if connection.status is Status.STARTING else tr("Not connected"), ""
        elif connection.status is Status.BUSY:
            state = tr("Blender is busy…")
        else:
            state = tr("no Blender window") if instance.kind == "engine" else f"Blender {instance.blender_version}"
        name = self.fontMetrics().elidedText(name or _file_name(instance), Qt.TextElideMode.ElideMiddle, 170)
        self.button.setText(name.replace("&", "&&"))
        self.button.setToolTip(tooltip(instance.file) if instance and instance.file else "")
        joined = ", ".join(member.server.name for member in self._session.hub.joined.values())
        remarks = [state, joined and tr("with {files}").format(files=joined)]
        remarks += [tr("through another server")] if connection.swapped and not connection.engine else []
        self.state.setText(" · ".join(filter(None, remarks)))
        restyle(self._light, {Status.CONNECTED: "good", Status.SEARCHING: "faint"}.get(connection.status, "busy"))
        idle = not self._session.occupied
        self.launch_action.setText(tr("Launch another Blender") if instance else tr("Launch Blender"))
        for each in (self.launch_action, self.open_action, self.engine_action):
            each.setEnabled(idle and not (each is self.engine_action and (connection.engine or connection.swapped)))


def describe_choice(instance: Instance, among: list[Instance]) -> str:
    """Its file's name, and as much more as it takes to tell it from the others."""
    twins = [other for other in among if other.file_name == instance.file_name and other.id != instance.id]
    if not twins:
        return _file_name(instance)
    if all(Path(twin.file).parent.name != Path(instance.file).parent.name for twin in twins):
        return f"{instance.file_name} · {Path(instance.file).parent.name}"
    opened = time.strftime("%H:%M:%S", time.localtime(instance.started))
    return tr("{file} · opened at {time}").format(file=_file_name(instance), time=opened)


def _file_name(instance: Instance | None) -> str:
    return instance.file_name if instance and instance.file else tr("Untitled")
