"""What stands in for the preview while no Blender is connected."""

import asyncio
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from meshwright.blender import neighbours
from meshwright.core.text import tr
from meshwright.session.connection import Status
from meshwright.session.official import load_bridge
from meshwright.session.session import Session
from meshwright.ui.blender_picker import describe_choice
from meshwright.ui.widgets import button, clear, column, label, panel, restyle, row, spawn_for, tooltip

_LOOK_EVERY_S, _LOOK_AGAIN_S = 1, 5


class ConnectPage(QScrollArea):
    def __init__(self, session: Session, set_up: Callable[[], None]) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._session, connection, spawn = session, session.connection, session.tasks.spawn
        self._heading, self._advice, self._choices = label(style="heading"), label(style="muted"), column()
        self.launch_button = button(tr("Launch Blender"), lambda: spawn(connection.launch()), "primary")
        self.engine_button = button(tr("Work without Blender's window"), lambda: spawn(connection.use_engine()))
        install = button(tr("Blender is already open? Install the add-on"), set_up, "quiet")
        self.bridge_button = button(tr("Connect to the open Blender"), lambda: spawn(self._load_bridge()), "primary")
        self._official = False
        self._offers = panel(column(self._choices, self.bridge_button, self.launch_button, self.engine_button, install))
        self._cancel = button(tr("Cancel"), connection.search)
        content = panel(column(self._heading, self._advice, self._offers, self._cancel, spacing=12))
        content.setFixedWidth(340)
        self.setWidget(panel(column(None, row(None, content, None), None, margin=(8, 8)), "bar"))
        connection.changed.connect(self._refresh)
        self._refresh()
        spawn_for(self, session.tasks, self._look_for_the_official_addon)

    async def _look_for_the_official_addon(self) -> None:
        connection = self._session.connection
        while True:
            await asyncio.sleep(_LOOK_EVERY_S)
            is_wanted = connection.status is Status.SEARCHING and not connection.choices
            found = await neighbours.is_official(neighbours.usual_port()) if is_wanted else None
            if bool(found) != self._official:
                self._official = bool(found)
                self._refresh()
            if found is not None:  # Whatever is there may log each visit.
                await asyncio.sleep(_LOOK_AGAIN_S)

    async def _load_bridge(self) -> None:
        self.bridge_button.setEnabled(False)
        try:
            self._session.connection.search((await load_bridge()).id)
            self._official = False
        finally:
            self.bridge_button.setEnabled(True)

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
        elif self._official and not starting:
            self._heading.setText(tr("Blender is open"))
            self._advice.setText(
                tr(
                    "It runs the official MCP add-on, through which Meshwright can load its bridge. "
                    "That lasts until Blender closes, and installs nothing."
                )
            )
        self.bridge_button.setVisible(self._official and not connection.choices)
        self.engine_button.setHidden(connection.swapped is not None)
        restyle(self.launch_button, "" if connection.choices or self._official else "primary")
        clear(self._choices)
        for instance in connection.choices:
            choice = button(
                describe_choice(instance, connection.choices)[:48], partial(connection.search, instance.id), "starter"
            )
            choice.setToolTip(tooltip(instance.file or tr("Not saved yet")))
            self._choices.addWidget(choice)
