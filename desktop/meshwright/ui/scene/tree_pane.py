"""The scene tree with its search box, and what its clicks, keys and menu do."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QMenu

from meshwright.core.text import tr
from meshwright.session.outline import NotInObjectMode
from meshwright.session.scene import SceneView
from meshwright.session.session import Session
from meshwright.ui.scene.tree import SceneTree
from meshwright.ui.widgets import action, column, label, named
from meshwright_bridge.api.window_operations import COLLECTION, Row, State

How = Literal["replace", "add", "remove"]
Offer = Callable[[str, str, Callable[[], object]], None]
"""Shows some news with one button."""

_TYPING_MS = 120


class TreePane(QFrame):
    mentioned = Signal(str)
    framed = Signal(object)
    """Names for the preview to frame."""

    def __init__(self, session: Session, scene: SceneView, offer: Offer) -> None:
        super().__init__()
        self.setMinimumWidth(170)
        self._session, self._scene, self._outline, self._offer = session, scene, scene.outline, offer
        self._spawn = session.tasks.spawn
        self.tree, self._nothing = SceneTree(scene.outline), label(style="muted")
        self.search = named(QLineEdit(placeholderText=tr("Search the scene")), tr("Search the scene"))
        self.search.setClearButtonEnabled(True)
        self.setLayout(column(self.search, self._nothing, self.tree, margin=(8, 6), spacing=6))
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self._search)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.returnPressed.connect(self.tree.setFocus)
        self._commands = [
            action(self.tree, tr("Show in Blender"), lambda: self._open(self.tree.chosen()[0])),
            action(self.tree, tr("Frame in the preview"), self._frame),
            action(self.tree, tr("Select with all inside"), lambda: self.select([row.id for row in self._family()])),
            action(self.tree, tr("Hide or show"), lambda: self._toggle(self.tree.chosen()), "Ctrl+H", local=True),
            action(self.tree, tr("Rename"), lambda: self.tree.edit(self.tree.currentIndex()), "F2", local=True),
            action(self.tree, tr("Mention in the chat"), self._mention),
            action(self.tree, tr("Copy the name"), self._copy, "Ctrl+C", local=True),
        ]
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._show_menu)
        self.tree.picked.connect(lambda rows, how: self.select([row.id for row in rows], how))
        self.tree.opened.connect(self._clicked)
        self.tree.eye_clicked.connect(lambda row: self._toggle([row]))
        self.tree.renamed.connect(lambda row, name: self._spawn(self._rename(row, name)))
        scene.outline.changed.connect(self._explain_emptiness)
        self._explain_emptiness()

    def select(self, ids: list[int], how: How = "replace", *, leave_mode: bool = False) -> None:
        async def select() -> None:
            try:
                await self._outline.select(ids, how, leave_mode=leave_mode)
            except NotInObjectMode as refusal:
                if ids and ids != [self._outline.active and self._outline.active.id]:
                    self._offer(
                        str(refusal), tr("Go to Object Mode and select"), lambda: self.select(ids, how, leave_mode=True)
                    )
            finally:
                self.tree.picks_under_way -= 1

        self.tree.picks_under_way += 1
        self._spawn(select())
        if len(ids) == 1 and how != "remove":
            self._scene.inspection.look_at(ids[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """With the keys that the widget in focus had no use for."""
        if event.key() == Qt.Key.Key_Escape:
            self.search.clear()
        elif event.key() == Qt.Key.Key_Down:
            self.tree.setFocus()
        else:
            super().keyPressEvent(event)

    def _clicked(self, row: Row) -> None:
        if self._outline.mode == "OBJECT":  # Otherwise their view is on what they are editing.
            self._open(row)

    def _open(self, row: Row) -> None:
        if self._has_viewport():
            self._spawn(self._outline.jump_to(row.name))
        else:
            self.framed.emit([row.name])  # It is the only viewport that there is.

    def _has_viewport(self) -> bool:
        instance = self._session.connection.instance
        return instance.kind == "window" if instance else self._outline.only_server is not None

    def _family(self) -> list[Row]:
        members = (member for row in self.tree.chosen() for member in self.tree.scene_model.family(row.key))
        return [member for member in members if member.type != COLLECTION]

    def _frame(self) -> None:
        self.framed.emit([row.name for row in self._family()])

    def _toggle(self, rows: list[Row]) -> None:
        """An empty has nothing of its own to hide, so what it holds goes with it."""
        if rows:
            model = self.tree.scene_model
            members = [each for row in rows for each in (model.family(row.key) if row.type == "EMPTY" else [row])]
            visible = bool(rows[0].state & State.HIDDEN)
            self._spawn(self._outline.set_visible([each.id for each in members], visible=visible))

    async def _rename(self, row: Row, name: str) -> None:
        if (given := await self._outline.rename(row.id, name)) != name.strip():
            self._session.news.emit(
                tr("That name was taken or too long, so Blender chose “{name}”.").format(name=given)
            )

    def _mention(self) -> None:
        if row := self.tree.row_at(self.tree.currentIndex()):
            self.mentioned.emit(row.name)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText("\n".join(row.name for row in self.tree.chosen()))

    def _show_menu(self, place: QPoint) -> None:
        if chosen := self.tree.chosen():
            can_jump = chosen[0].type != COLLECTION and self._has_viewport()
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addActions(self._commands if can_jump else self._commands[1:])
            menu.popup(self.tree.viewport().mapToGlobal(place))

    def _search(self) -> None:
        self.tree.search(self.search.text())
        self._explain_emptiness()

    def _explain_emptiness(self) -> None:
        if self._session.connection.instance is None:
            self._nothing.setText(tr("Blender's objects will be listed here."))
        else:
            self._nothing.setText(tr("No name matches.") if self._outline.rows else tr("The scene is empty."))
        self._nothing.setVisible(not self.tree.model().rowCount())
