"""The page of Settings about MCP: the servers that the agent may use, and our own server for other programs."""

import time
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QFrame, QScrollArea

from meshwright.core.text import tr
from meshwright.hub.other_server import State
from meshwright.session.client_configs import CONFIGS, ClientConfig
from meshwright.session.hub import Member
from meshwright.session.session import Session
from meshwright.ui.setup.server_dialog import ServerDialog
from meshwright.ui.widgets import OneLine, button, clear, column, confirm, label, named, panel, restyle, row

_REFRESH_MS = 250


class McpPage(QFrame):
    """Its changes take effect at once."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._list, self._copied = session, column(), label(style="good")
        self._rows: dict[str, _ServerRow] | None = None
        servers = QScrollArea(widgetResizable=True)
        servers.setMinimumHeight(200)
        servers.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        servers.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        servers.setWidget(panel(column(self._list, None), "bar"))
        add = button(tr("Add a server…"), lambda: ServerDialog(session, self).open())
        copies = [button(each.client, partial(self._copy, each)) for each in CONFIGS]
        self.setLayout(
            column(
                row(OneLine(tr("Other servers that the agent may use"), "title"), add),
                servers,
                label(tr("Use Meshwright from another program"), "title"),
                row(label(tr("Copy the set-up for"), "muted", wrap=False), *copies, None),
                self._copied,
                margin=(9, 10),
            )
        )
        timer = QTimer(self, interval=_REFRESH_MS)  # For the countdowns, too.
        timer.timeout.connect(self._refresh)
        timer.start()
        self._refresh()

    def _copy(self, config: ClientConfig) -> None:
        QGuiApplication.clipboard().setText(config.text())
        self._copied.setText(tr(config.advice))

    def _refresh(self) -> None:
        names = list(self._session.settings.servers)
        if self._rows is None or names != list(self._rows):
            clear(self._list)
            self._rows = {name: _ServerRow(self._session, name, self) for name in names}
            for each in self._rows.values() or [
                label(tr("None yet. One could lead into Unity, for example."), "muted")
            ]:
                self._list.addWidget(each)
        for name, each in self._rows.items():
            each.show_state(self._session.hub.added.get(name))


class _ServerRow(QFrame):
    def __init__(self, session: Session, name: str, page: McpPage) -> None:
        super().__init__()
        self.setObjectName("card")
        self._session, self._name = session, name
        self._state, self._error = label(), label(style="muted")
        switch = named(QCheckBox(), name)
        switch.setChecked(session.settings.servers[name].enabled)
        switch.toggled.connect(self._switch)
        self._retry = button(tr("Try now"), self._retry_now, "quiet")
        edit = button(tr("Edit"), lambda: ServerDialog(session, page, name).open(), "quiet")
        question = tr("Remove the server “{name}”, and forget its keys?").format(name=name)
        remove = button(tr("Remove"), lambda: confirm(page, question, tr("Remove"), self._remove), "quiet")
        heading = row(switch, OneLine(name, "title"), self._retry, edit, remove, spacing=4)
        self.setLayout(column(heading, self._state, self._error, margin=(10, 6), spacing=2))

    def show_state(self, member: Member | None) -> None:
        text, style, server = tr("Off"), "muted", member and member.server
        if member and member.server.state is State.CONNECTED:
            text = tr("Connected. Tools: {count}, under {prefix}_").format(
                count=len(member.server.tools), prefix=member.prefix
            )
            style = "good"
        elif server and server.state is State.DOWN:
            seconds = max(round(server.retry_at - time.monotonic()), 0)
            text, style = tr("Down. The next try is in {seconds} s.").format(seconds=seconds), "error"
        elif server:
            text, style = tr("Starting…"), "busy"
        self._state.setText(text)
        restyle(self._state, style)
        self._retry.setVisible(style == "error")
        error = server.last_error if server else ""
        self._error.setText(tr("Last error: {error}").format(error=error) if error else "")
        self._error.setVisible(bool(error))

    def _retry_now(self) -> None:
        if member := self._session.hub.added.get(self._name):
            member.server.retry_now()

    def _switch(self, enabled: bool) -> None:
        entry = self._session.settings.servers[self._name].model_copy(update={"enabled": enabled})
        self._session.tasks.spawn(self._session.hub.change({self._name: entry}))

    def _remove(self) -> None:
        self._session.tasks.spawn(self._session.hub.change({}, removing=self._name))
