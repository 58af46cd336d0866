"""The window: wires the panes together, and opens and closes as the user left it."""

import asyncio
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QCloseEvent, QDragMoveEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow

from meshwright.core.text import tr
from meshwright.hub.other_server import State
from meshwright.session import results
from meshwright.session.scene import SceneView
from meshwright.session.session import Session
from meshwright.store.window_state import WindowState
from meshwright.ui.banners import MessageBanner, RecoveryBanner
from meshwright.ui.blender_picker import BlenderPicker
from meshwright.ui.chat.pane import ChatPane
from meshwright.ui.docks import Docks
from meshwright.ui.menus import fill_menus
from meshwright.ui.palette.dialog import PaletteDialog
from meshwright.ui.scene.inspector import Inspector
from meshwright.ui.scene.preview_pane import PreviewPane
from meshwright.ui.scene.tree_pane import TreePane
from meshwright.ui.setup.settings_dialog import SettingsDialog
from meshwright.ui.setup.welcome import WelcomeDialog
from meshwright.ui.widgets import action, ask, button, choose_new_file, column, panel, row, take_as_copy, tool_button

COMPACT_WIDTH = 420
_NARROW = 940


class MainWindow(QMainWindow):
    def __init__(self, session: Session, state: WindowState) -> None:
        super().__init__()
        self.closing = asyncio.Event()
        self.work_is_saved = False
        self.session, self.state, self.scene = session, state, SceneView(session.connection)
        self.banner, self.recovery, self.picker = (
            MessageBanner(session, self),
            RecoveryBanner(session),
            BlenderPicker(session),
        )
        self.chat = ChatPane(session, self.scene.outline, lambda: self.open_settings(tr("The chat needs an API key.")))
        self.tree = TreePane(session, self.scene, self.banner.offer)
        self.preview = PreviewPane(session, self.scene, self.tree.select, self.open_welcome)
        self.inspector = Inspector(self.scene.inspection, session.tasks)
        self.settings_action = action(self, tr("Settings"), self.open_settings, "Ctrl+,", "settings")
        self.tools_action = action(self, tr("Tools"), self.open_palette, "F3", "tools")
        self.stop_action = action(self, tr("Stop"), session.stop, "Esc")
        self.compact_action = action(self, tr("Narrow and on top"), self._toggle_compact, "Ctrl+T", "pin")
        self.compact_action.setCheckable(True)
        self._to_blender = button(
            tr("Open in Blender"), lambda: session.tasks.spawn(session.move_to_blender()), "quiet"
        )
        self._servers_down = button("", lambda: SettingsDialog(session, self).open_at_servers(), "quiet")
        self._lay_out()
        fill_menus(self)
        self.setAcceptDrops(True)
        self.preview.exports.fix_wanted.connect(self._ask_agent)
        self.preview.exports.transfers.started.connect(lambda: self.docks.reveal("preview"))
        self.tree.mentioned.connect(self._mention)
        self.chat.wanted.connect(lambda: self.docks.reveal("chat"))
        self.tree.framed.connect(self.preview.frame)
        self.docks.docks["preview"].visibilityChanged.connect(self.preview.canvas.note_on_top)
        self.docks.docks["inspector"].visibilityChanged.connect(self.scene.inspection.watch)
        session.connection.changed.connect(self._refresh)
        session.activity_changed.connect(self._refresh)
        session.hub.changed.connect(self._refresh)
        self._refresh()
        self._take_shape()
        self.chat.composer.box.show_text(state.draft)
        self.chat.composer.box.setFocus()

    def open_settings(self, reason: str = "") -> None:
        SettingsDialog(self.session, self, reason).open()

    def open_palette(self) -> None:
        self.palette_dialog.summon()

    @cached_property
    def palette_dialog(self) -> PaletteDialog:
        return PaletteDialog(self.session, self.scene.outline, self)

    def open_welcome(self) -> None:
        self.state.welcomed = True
        WelcomeDialog(self.session, self).open()

    def quit(self) -> None:
        """Asks nothing. An engine's unsaved work is kept, and offered at the next start."""
        self._remember_shape()
        self.docks.remember()
        self.state.draft = self.chat.composer.unsent_text()
        self.hide()
        self.closing.set()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()  # If Qt were to quit by itself while an MCP client is open, the process would hang.
        if self.session.recovery.engine_has_work and self.session.connection.instance:
            question = tr("This scene is open in no Blender window. Save it as a file, or keep it for next time?")
            ask(self, question, {tr("Keep for next time"): self.quit, tr("Save…"): self._choose_where_to_save})
        else:
            self.quit()

    def dragEnterEvent(self, event: QDragMoveEvent) -> None:
        is_our_own = event.source() is not None  # An export that is being dragged out.
        take_as_copy(event, not is_our_own and any(url.isLocalFile() for url in event.mimeData().urls()))

    dragMoveEvent = dragEnterEvent

    def dropEvent(self, event: QDropEvent) -> None:
        take_as_copy(event, True)
        files = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        self.preview.exports.transfers.bring_in(files)

    def resizeEvent(self, event: QResizeEvent) -> None:
        narrow = event.size().width() < _NARROW
        self.docks.arrange(narrow=narrow)
        self.preview.exports.report.set_narrow(narrow)
        self.banner.place()

    def _choose_where_to_save(self) -> None:
        async def save(files: list[Path]) -> None:
            await results.save_as(self.session.connection.link, files[0])
            await self.session.timeline.note_saved_as(files[0])
            self.work_is_saved = True
            self.quit()

        instance = self.session.connection.instance
        suggested = Path(instance.file) if instance and instance.file else Path.home() / "scene.blend"
        choose_new_file(self, tr("Save…"), suggested, lambda files: self.session.tasks.spawn(save(files)))

    def _lay_out(self) -> None:
        panes = {
            "chat": (self.chat, self.chat.header),
            "preview": (self.preview, self.preview.header),
            "tree": (self.tree, None),
            "inspector": (self.inspector, None),
        }
        self.docks = Docks(self.state.places, panes)
        header = row(
            self._servers_down,
            self._to_blender,
            *map(tool_button, (self.tools_action, self.compact_action, self.settings_action)),
            margin=(12, 3),
            spacing=2,
        )
        header.insertWidget(0, self.picker, 1)
        whole = column(panel(header, "header"), self.recovery, spacing=0)
        whole.addWidget(self.docks, 1)
        self.setCentralWidget(panel(whole))
        self.docks.setMinimumWidth(COMPACT_WIDTH)

    def _toggle_compact(self) -> None:
        self._remember_shape()
        self.docks.remember()
        self.state.compact = not self.state.compact
        self._take_shape()
        self.showNormal() if self.state.compact else self.show()  # A change of flags has hidden it.

    def _shape_name(self) -> str:
        return "compact window" if self.state.compact else "window"

    def _remember_shape(self) -> None:
        self.state.places[self._shape_name()] = self.saveGeometry().toBase64().toStdString()

    def _take_shape(self) -> None:
        compact, screen = self.state.compact, self.screen().availableGeometry()
        self.compact_action.setChecked(compact)
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint, compact)
        if not self.restoreGeometry(QByteArray.fromBase64(self.state.places.get(self._shape_name(), "").encode())):
            self.setWindowState(Qt.WindowState.WindowNoState)
            self.resize(COMPACT_WIDTH if compact else min(1320, screen.width()), min(860, screen.height() - 60))
            if compact:
                self.move(screen.right() - COMPACT_WIDTH - 8, screen.top() + 8)

    def _ask_agent(self, faults: list[str]) -> None:
        """They hold objects' names, which must not pass for the user's own words: a path there grants access."""
        self.chat.show_chat()
        request = tr("I want to 3D print this. Please fix the faults that the check of its STL found.")
        self.chat.composer.ask(request, {"print_faults": faults})

    def _mention(self, name: str) -> None:
        self.chat.show_chat()
        self.chat.composer.box.mention(name)

    def _refresh(self) -> None:
        connection = self.session.connection
        name = connection.instance.file_name if connection.instance and connection.instance.file else ""
        self.setWindowTitle(" · ".join(filter(None, [name.replace("[*]", "[*][*]"), "Meshwright"])))
        self._to_blender.setVisible(connection.instance is not None and connection.engine is not None)
        self._to_blender.setEnabled(not self.session.occupied)
        down = sum(member.server.state is State.DOWN for member in self.session.hub.added.values())
        self._servers_down.setText(tr("Servers down: {count}").format(count=down))
        self._servers_down.setVisible(down > 0)
        self.stop_action.setEnabled(self.session.run is not None)
