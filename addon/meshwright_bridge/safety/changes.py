"""The change list: what an edit added, changed and removed."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from .. import bulk
from ..api import Json
from ..blender_context import data_collections

MAX_LISTED = 50

Names = dict[str, list[str]]
Inventory = dict[str, tuple[NDArray[np.int32], list[str]]]


class ChangeTracker:
    def __init__(self) -> None:
        self._before = _inventory()
        self._frame = bpy.context.scene.frame_current
        self._touched: set[int] = set()
        self._embedded: set[int] = set()
        self._something = False

    def note_updates(self, updates: list[Any]) -> None:
        """From the dependency graph, which also names what merely depends on a change."""
        self._something = True
        for update in updates:
            data = update.id.original
            if isinstance(data, bpy.types.Object):
                if update.is_updated_transform or update.is_updated_geometry:
                    self._touched.add(data.session_uid)
            elif update.is_updated_geometry and not isinstance(data, bpy.types.Scene | bpy.types.Collection):
                self.note_write(data)

    def note_write(self, data: Any) -> None:
        """From the script itself, which shows what the graph does not hold, such as unused materials."""
        if data is None:
            self._something = True
        elif data.is_embedded_data:
            self._embedded.add(data.as_pointer())
        else:
            self._touched.add(data.session_uid)

    def finish(self) -> "Changes":
        changes = Changes()
        touched = np.array([*self._touched, *self._owners_of_embedded()], np.int32)
        for collection, (ids, names) in _inventory().items():
            old_ids, old_names = self._before[collection]
            if not (names or old_names):
                continue
            was, differs = bulk.places_in(old_ids, ids), np.isin(ids, touched)
            kept = was >= 0
            if names != old_names or not np.array_equal(ids, old_ids):
                differs[kept] |= np.array(old_names, object)[was[kept]] != np.array(names, object)[kept]
                if len(gone := np.delete(np.arange(len(old_ids)), was[kept])):
                    changes.removed[collection] = [old_names[place] for place in gone.tolist()]
            for place in np.flatnonzero(differs | ~kept).tolist():
                (changes.changed if kept[place] else changes.added)[collection].append(names[place])
            if collection == "objects":
                changes.object_ids = ids[differs | ~kept].tolist()
        if not changes and (self._something or self._frame != bpy.context.scene.frame_current):
            changes.changed["scenes"].append(bpy.context.scene.name)
        return changes

    def _owners_of_embedded(self) -> Iterator[int]:
        if not self._embedded:
            return
        for owner in (*bpy.data.materials, *bpy.data.worlds, *bpy.data.lights, *bpy.data.scenes):
            part = owner.collection if isinstance(owner, bpy.types.Scene) else owner.node_tree
            if part and part.as_pointer() in self._embedded:
                yield owner.session_uid


class Changes:
    """Names, by their collection in `bpy.data`."""

    def __init__(self) -> None:
        self.added: Names = defaultdict(list)
        self.changed: Names = defaultdict(list)
        self.removed: Names = {}
        self.object_ids: list[int] = []
        """Of those added or changed."""

    def __bool__(self) -> bool:
        return bool(self.added or self.changed or self.removed)

    def present(self, collection: str) -> list[str]:
        return self.added.get(collection, []) + self.changed.get(collection, [])

    def report(self) -> Json:
        groups = {"added": self.added, "changed": self.changed, "removed": self.removed}
        report: Json = {
            verb: {collection: names[:MAX_LISTED] for collection, names in group.items()}
            for verb, group in groups.items()
        }
        for verb, group in groups.items():
            for collection, names in group.items():
                if len(names) > MAX_LISTED:
                    report.setdefault("unlisted", {}).setdefault(verb, {})[collection] = len(names) - MAX_LISTED
        return report


def _inventory() -> Inventory:
    collections = {name: getattr(bpy.data, name) for name in data_collections()}
    return {name: (bulk.ids_in(collection), collection.keys()) for name, collection in collections.items()}
