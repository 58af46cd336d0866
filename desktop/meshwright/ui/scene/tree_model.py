"""The scene's rows as a Qt item model. Its items live in Qt, which lays out ten thousand without calling Python."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel

from meshwright.core.events import in_slices
from meshwright.ui.theme import icon
from meshwright_bridge.api.window_operations import COLLECTION, Row

KEY = Qt.ItemDataRole.UserRole

Place = tuple[str, str]

_ICONS = {kind: kind.lower() for kind in ("MESH", "CAMERA", "LIGHT", "CURVE", "ARMATURE", "EMPTY", COLLECTION)}
_ICONS |= {"FONT": "text", "CURVES": "curve", "SURFACE": "curve"}
_NUMBER = re.compile(r"\d+")


class SceneModel(QStandardItemModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: dict[str, Row] = {}
        self.items: dict[str, QStandardItem] = {"": self.invisibleRootItem()}
        self.children_of: dict[str, list[Place]] = defaultdict(list)
        """In the order shown."""

    @classmethod
    async def of(cls, rows: Iterable[Row]) -> "SceneModel":
        model = cls()
        async for row in in_slices(rows):
            model.rows[row.key], model.items[row.key] = row, _item(row)
            model.children_of[row.parent].append(_place(row))
        # The top comes last: until then, no item is in a model that must announce it.
        for parent in sorted(model.children_of, reverse=True):
            model.children_of[parent].sort()
            async for _, key in in_slices(model.children_of[parent]):
                model.items[parent].appendRow(model.items[key])
        return model

    async def moves(self, rows: list[Row]) -> list[Row]:
        """Those that are new, renamed or under another parent."""
        return [row async for row in in_slices(rows) if (old := self.rows.get(row.key)) is None or old[:-1] != row[:-1]]

    def update(self, rows: list[Row], removed: list[str], moves: list[Row]) -> None:
        # All are taken out first, since a child may become its parent's parent.
        for key in [*(row.key for row in moves), *removed]:
            if old := self.rows.get(key):
                position = bisect_left(self.children_of[old.parent], _place(old))
                del self.children_of[old.parent][position]
                self.items[old.parent].takeRow(position)
        for key in removed:
            del self.rows[key], self.items[key]
            self.children_of.pop(key, None)
        for row in moves:
            self.items[row.key] = _item(row, self.items.get(row.key))
        self.rows.update((row.key, row) for row in rows)
        for row in moves:
            position = bisect_left(self.children_of[row.parent], _place(row))
            self.children_of[row.parent].insert(position, _place(row))
            self.items[row.parent].insertRow(position, [self.items[row.key]])

    def family(self, key: str) -> list[Row]:
        keys = [key]
        for each in keys:
            keys += [child for _, child in self.children_of.get(each, ())]
        return [self.rows[each] for each in keys]


def _item(row: Row, item: QStandardItem | None = None) -> QStandardItem:
    item = item or QStandardItem()
    item.setText(row.name)
    item.setIcon(icon(_ICONS.get(row.type, "other")))
    item.setData(row.key, KEY)
    return item


def _place(row: Row) -> Place:
    """Collections first, and Leg 2 before Leg 10."""
    name = _NUMBER.sub(lambda number: number[0].zfill(12), row.name.casefold())
    return f"{row.type != COLLECTION:d}{name}", row.key
