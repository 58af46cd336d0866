"""The scene tree's view: it follows Blender, keeps the user's place, and says what they did to a row."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPoint,
    QSortFilterProxyModel,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QTreeView

from meshwright.core.text import tr
from meshwright.session.outline import Outline
from meshwright.ui.scene.tree_model import KEY, SceneModel
from meshwright.ui.scene.tree_rows import EYE_WIDTH, Index, RowDelegate
from meshwright_bridge.api.window_operations import COLLECTION, Row, State

_MOST_MOVES = 40  # Past this, a new model is quicker.
_MOST_SELECTED = 100  # Qt's selection slows with each range. The rest are drawn as selected all the same.
_SELECT = QItemSelectionModel.SelectionFlag


class SceneTree(QTreeView):
    picked = Signal(object, str)
    """Rows, and how they change the selection."""
    opened = Signal(object)
    eye_clicked = Signal(object)
    renamed = Signal(object, str)

    def __init__(self, outline: Outline) -> None:
        super().__init__(headerHidden=True, uniformRowHeights=True, indentation=14, expandsOnDoubleClick=False)
        self.setAccessibleName(tr("Scene"))
        self.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QTreeView.EditTrigger.DoubleClicked)
        self.setItemDelegate(RowDelegate(self, self.row_at, self.renamed.emit))
        self.scene_model = SceneModel()
        self.picks_under_way = 0
        self._outline, self._search, self._mirroring, self._rows_moved = outline, "", False, False
        self._unfolded: dict[tuple[bool, str], bool] = {}
        self._revealed: str | None = None
        self._filter = QSortFilterProxyModel(self, recursiveFilteringEnabled=True)
        self._filter.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._filter.setSourceModel(self.scene_model)
        self.setModel(self._filter)
        self.clicked.connect(self._clicked)
        self.expanded.connect(lambda index: self._remember(index, unfolded=True))
        self.collapsed.connect(lambda index: self._remember(index, unfolded=False))
        outline.follower = self._follow
        outline.changed.connect(self._show_selection)

    def row_at(self, index: Index) -> Row | None:
        return self.scene_model.rows.get(index.data(KEY))

    def index_of(self, key: str) -> QModelIndex:
        item = self.scene_model.items.get(key)
        return self._filter.mapFromSource(item.index()) if item else QModelIndex()

    def chosen(self) -> list[Row]:
        """What a command applies to: the selection if the current row is in it, and otherwise that row."""
        current = self.row_at(self.currentIndex())
        in_selection = current and current.id in self._outline.selected
        return list(self._outline.selected.values()) if in_selection else [current] if current else []

    def search(self, text: str) -> None:
        self._search = text.strip()
        with self._mirror():
            self._show_model(self.scene_model)
        self._revealed = None
        self._show_selection()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if self._mirroring:
            return
        if QApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier:
            how, indexes = ("add", selected.indexes()) if selected.count() else ("remove", deselected.indexes())
        else:
            how, indexes = "replace", self.selectedIndexes()
        rows = list(filter(None, map(self.row_at, indexes)))
        current = self.row_at(self.currentIndex())
        rows.sort(key=lambda row: row is current)  # The last becomes the active object.
        if (objects := [row for row in rows if row.type != COLLECTION]) or not rows:
            self.picked.emit(objects, how)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self.row_at(self.indexAt(event.position().toPoint()))
        if row and self._on_eye(event):
            self.eye_clicked.emit(row)
        elif row and event.button() == Qt.MouseButton.RightButton:  # A menu is no reason to change their selection.
            self.selectionModel().setCurrentIndex(self.index_of(row.key), _SELECT.NoUpdate)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        (self.mousePressEvent if self._on_eye(event) else super().mouseDoubleClickEvent)(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self._on_eye(event):
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and self.state() != QTreeView.State.EditingState:
            self._clicked(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _on_eye(self, event: QMouseEvent) -> bool:
        return (
            event.button() == Qt.MouseButton.LeftButton and event.position().x() > self.viewport().width() - EYE_WIDTH
        )

    def _clicked(self, index: QModelIndex) -> None:
        if (row := self.row_at(index)) and row.type != COLLECTION and not QApplication.keyboardModifiers():
            self.opened.emit(row)

    @contextmanager
    def _mirror(self) -> Iterator[None]:
        """What happens to the view meanwhile is Blender's doing, and must not be sent back."""
        self._mirroring = True
        try:
            yield
        finally:
            self._mirroring = False

    async def _follow(self, rows: list[Row], removed: list[str]) -> None:
        moves = await self.scene_model.moves(rows)
        self._rows_moved = bool(moves or removed) and bool(self.scene_model.rows)
        fresh = await SceneModel.of(self._outline.rows.values()) if len(moves) + len(removed) > _MOST_MOVES else None
        if len(rows) > _MOST_MOVES:
            await asyncio.sleep(0.002)
        top, scrolled = self.row_at(self.indexAt(QPoint(0, 0))), self.verticalScrollBar().value()
        current = self.row_at(self.currentIndex())
        with self._mirror():
            if fresh:
                self._show_model(fresh)
            else:
                self._update(rows, removed, moves)
            if current and self._rows_moved and self.row_at(self.currentIndex()) != current:
                self.selectionModel().setCurrentIndex(self.index_of(current.key), _SELECT.NoUpdate)
        if self._rows_moved and scrolled:
            self._scroll_back(top, scrolled)
        self.viewport().update()
        if fresh or len(rows) > _MOST_MOVES:
            await asyncio.sleep(0.005)  # Qt lays the rows out, in a turn of its own.

    def _update(self, rows: list[Row], removed: list[str], moves: list[Row]) -> None:
        model = self.scene_model
        for row in moves:
            if (old := model.rows.get(row.key)) and _folding_name(old) in self._unfolded:
                self._unfolded[_folding_name(row)] = self._unfolded[_folding_name(old)]
        model.update(rows, removed, moves)
        self._unfold([member.key for row in moves for member in model.family(row.key)])

    def _show_model(self, model: SceneModel) -> None:
        """Set afresh, since filtering in place would announce each row that goes."""
        old, self.scene_model = self.scene_model, model
        self._filter.setSourceModel(SceneModel())
        self._filter.setFilterFixedString(self._search)
        self._filter.setSourceModel(model)
        self._unfold([row.key for row in model.rows.values() if row.type == COLLECTION] + list(model.children_of))
        QTimer.singleShot(50, self, lambda: old)  # Freeing it takes a moment of its own.

    def _unfold(self, keys: list[str]) -> None:
        model = self.scene_model
        if self._search:
            return self.expandAll()
        self.scheduleDelayedItemsLayout()  # Or each row that opens would lay the whole tree out.
        for row in filter(None, map(model.rows.get, keys)):
            if self._unfolded.get(_folding_name(row), row.type == COLLECTION):
                self.expand(self.index_of(row.key))
        return None

    def _remember(self, index: QModelIndex, *, unfolded: bool) -> None:
        if not self._mirroring and not self._search and (row := self.row_at(index)):
            self._unfolded[_folding_name(row)] = unfolded

    def _scroll_back(self, top: Row | None, scrolled: int) -> None:
        self.executeDelayedItemsLayout()
        if top and (now := self.scene_model.rows.get(top.key)) and now[:-1] == top[:-1]:
            self.scrollTo(self.index_of(top.key), QTreeView.ScrollHint.PositionAtTop)
        else:
            self.verticalScrollBar().setValue(scrolled)

    def _show_selection(self) -> None:
        if self.picks_under_way or self.state() == QTreeView.State.EditingState:
            return
        selection, active = QItemSelection(), self._outline.active
        for row in islice(self._outline.selected.values(), _MOST_SELECTED):
            if (index := self.index_of(row.key)).isValid():
                selection.select(index, index)
        key = active.key if active and active.state & State.SELECTED else None
        with self._mirror():
            self.selectionModel().select(selection, _SELECT.ClearAndSelect)
        # What was picked in Blender or the preview is brought into sight. What an edit leaves selected is not.
        if key and key != self._revealed and not self._rows_moved and not (self.hasFocus() and self.isActiveWindow()):
            self.scrollTo(self.index_of(key))  # First, so that the parents that it opens are remembered as open.
            with self._mirror():
                self.selectionModel().setCurrentIndex(self.index_of(key), _SELECT.NoUpdate)
        self._revealed, self._rows_moved = key, False


def _folding_name(row: Row) -> tuple[bool, str]:
    """By name, which outlives a restore."""
    return row.type == COLLECTION, row.name
