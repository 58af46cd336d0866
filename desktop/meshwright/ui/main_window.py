"""The window: lays the panes out, and says how the link to Blender stands."""

import asyncio

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget

from meshwright.session.connection import Status
from meshwright.session.scene import SceneView
from meshwright.session.session import Session
from meshwright.ui.banners import MessageBanner, RecoveryBanner
from meshwright.ui.chat_pane import ChatPane
from meshwright.ui.connect_page import ConnectPage
from meshwright.ui.export_bar import ExportBar
from meshwright.ui.preview import Preview
from meshwright.ui.scene_tree import SceneTree
from meshwright.ui.settings_dialog import SettingsDialog
from meshwright.ui.theme import colours, icon
from meshwright.ui.widgets import OneLine, button, column, label, panel, row

_NARROW = 940


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWindowTitle("Meshwright")
        self.setWindowIcon(icon("app"))
        self.closing = asyncio.Event()
        self.session, self.scene = session, SceneView(session.connection)
        self.chat = ChatPane(session, lambda: self.open_settings("The chat needs an Anthropic API key."))
        self.preview, self.connect_page = Preview(self.scene), ConnectPage(session)
        self.tree = SceneTree(self.scene, lambda name: session.tasks.spawn(self._focus(name)))
        self.exports = ExportBar(session)
        self.banner, self.recovery = MessageBanner(session), RecoveryBanner(session)
        self._light, self.status = label("●", wrap=False), OneLine()
        self._new_chat = button("New chat", lambda: session.tasks.spawn(session.new_chat()), "quiet")
        self._to_blender = button("Open in Blender", lambda: session.tasks.spawn(session.move_to_blender()), "quiet")
        self._lay_out()
        QShortcut(QKeySequence.StandardKey.New, self, self._new_chat.click)
        QShortcut(QKeySequence.StandardKey.Cancel, self, session.stop)
        session.connection.changed.connect(self._show_connection)
        session.activity_changed.connect(lambda: self._new_chat.setEnabled(not session.occupied))
        self._show_connection()
        self.chat.box.setFocus()

    def open_settings(self, reason: str = "") -> None:
        SettingsDialog(self.session, self, reason).open()

    def closeEvent(self, event: QCloseEvent) -> None:
        """If Qt were to quit by itself while an MCP client is open, the process would hang."""
        event.ignore()
        self.hide()
        self.closing.set()

    def resizeEvent(self, event: QResizeEvent) -> None:
        narrow = event.size().width() < _NARROW
        if narrow != (self._panes.orientation() == Qt.Orientation.Vertical):
            self._panes.setOrientation(Qt.Orientation.Vertical if narrow else Qt.Orientation.Horizontal)
            self._panes.insertWidget(0, self._scene_side if narrow else self.chat)
            self._panes.setSizes([350, 550] if narrow else [420, self.width() - 420])
            self._views.setSizes([2000, 1000] if narrow else [self.width() - 650, 230])

    def _lay_out(self) -> None:
        self._stage = QStackedWidget()
        self._stage.addWidget(self.connect_page)
        self._stage.addWidget(self.preview)
        self._outline = panel(column(label("Scene", "muted", wrap=False), self.tree, margin=(8, 10)))
        self._outline.setMinimumWidth(150)
        self._views = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._views.addWidget(self._stage)
        self._views.addWidget(self._outline)
        self._views.setStretchFactor(0, 1)
        self._views.setSizes([630, 230])
        scene_side = column(self.exports, spacing=0)
        scene_side.insertWidget(0, self._views, 1)
        self._scene_side = panel(scene_side)
        self._panes = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._panes.addWidget(self.chat)
        self._panes.addWidget(self._scene_side)
        self._panes.setStretchFactor(1, 1)
        self._panes.setSizes([420, 860])
        header = row(
            self._light,
            self.status,
            self._to_blender,
            self._new_chat,
            button("Settings", self.open_settings, "quiet"),
            margin=(14, 7),
        )
        whole = column(panel(header, "header"), self.recovery, self.banner, spacing=0)
        whole.addWidget(self._panes, 1)
        self.setCentralWidget(panel(whole))
        self.setMinimumWidth(420)
        self.resize(1280, 800)

    def _show_connection(self) -> None:
        connection, now = self.session.connection, colours()
        instance = connection.instance
        if instance is None:
            text = "Starting Blender…" if connection.status is Status.STARTING else "Not connected"
        else:
            place = "no Blender window" if instance.kind == "engine" else f"Blender {instance.blender_version}"
            text = f"{instance.file_name} · {'Blender is busy…' if connection.status is Status.BUSY else place}"
        colour = {Status.CONNECTED: now.good, Status.SEARCHING: now.faint}.get(connection.status, now.accent)
        self.status.setText(text)
        self._light.setStyleSheet(f"color: {colour}")
        self._stage.setCurrentWidget(self.preview if instance else self.connect_page)
        self._outline.setVisible(instance is not None)
        self._to_blender.setVisible(instance is not None and connection.engine is not None)

    async def _focus(self, name: str) -> None:
        instance = self.session.connection.link.instance
        remark = await self.scene.focus(name)
        if instance.kind != "window":
            self.preview.frame_object(name)  # It is the only viewport that there is.
        elif remark:
            self.session.news.emit(remark)
