"""The scene tree as columns, so that two readings are compared without a step of Python for each object."""

import secrets
from collections.abc import Iterator
from operator import attrgetter
from typing import Any

import bpy
import numpy as np

from .. import bulk
from ..api.window_operations import COLLECTION, State

Row = tuple[Any, ...]

_ID_BITS = 32


class Reading:
    """An entry is an object in one collection. Its code holds that collection's number above the object's id."""

    def __init__(self, last: "Reading | None") -> None:
        self.version = secrets.token_hex(4)
        nodes = dict(_nodes(bpy.context.view_layer.layer_collection, ""))
        self._numbers: dict[str, int] = dict(last._numbers) if last else {}
        self._collections = {key: _collection_row(key, node) for key, node in nodes.items() if key}
        members = [bulk.ids_in(node.collection.objects) for node in nodes.values()]
        numbers = [self._numbers.setdefault(key, len(self._numbers)) for key in nodes]
        homes = np.repeat(np.array(numbers, np.int64) << _ID_BITS, list(map(len, members)))
        objects, ids = bpy.data.objects, np.concatenate(members)
        places, items = bulk.places_in(bulk.ids_in(objects), ids), objects.values()
        parents = bulk.ids_of(map(attrgetter("parent"), items))[places]
        self._codes = homes | ids
        self._names = np.array(objects.keys(), object)[places]
        self._facts = np.column_stack(
            (
                np.where(np.isin(homes | parents, self._codes), parents, 0),  # A parent elsewhere is none here.
                bulk.read(objects, "type", np.int32)[places],
                _states(ids, places, items),
            )
        )

    def changes_since(self, last: "Reading | None") -> tuple[list[Row], list[str]]:
        """The rows that differ, and the keys of those that are gone."""
        if last is None or not len(last._codes):
            differs, gone = np.ones(len(self._codes), bool), self._codes[:0]
        else:
            was = bulk.places_in(last._codes, self._codes)
            differs = (was < 0) | (last._names[was] != self._names) | (last._facts[was] != self._facts).any(axis=1)
            gone = np.delete(last._codes, was[was >= 0])
        old, homes = last._collections if last else {}, list(self._numbers)
        types = {item.value: item.identifier for item in bpy.types.Object.bl_rna.properties["type"].enum_items}
        rows = [row for key, row in self._collections.items() if old.get(key) != row]
        entries = _decoded(self._codes[differs], homes), self._names[differs], self._facts[differs].tolist()
        for (home, uid), name, (parent, kind, state) in zip(*entries, strict=True):
            rows.append((f"{home}{uid}", f"{home}{parent or ''}", uid, name, types[kind], state))
        return rows, [*(old.keys() - self._collections), *(f"{home}{uid}" for home, uid in _decoded(gone, homes))]


def _decoded(codes: Any, homes: list[str]) -> Iterator[tuple[str, int]]:
    numbers, ids = np.divmod(codes, 1 << _ID_BITS)
    return zip(map(homes.__getitem__, numbers.tolist()), ids.tolist(), strict=True)


def _nodes(node: Any, key: str) -> Iterator[tuple[str, Any]]:
    yield key, node
    for child in node.children:
        yield from _nodes(child, f"{key}{child.collection.session_uid}/")


def _collection_row(key: str, node: Any) -> Row:
    collection, uid = node.collection, node.collection.session_uid
    hidden = node.exclude or node.hide_viewport or collection.hide_viewport
    state = hidden * State.HIDDEN | (not node.is_visible) * State.UNSEEN | bool(collection.library) * State.LINKED
    return key, key.removesuffix(f"{uid}/"), uid, collection.name, COLLECTION, state


def _states(ids: Any, places: Any, items: list[Any]) -> Any:
    layer, seen = bpy.context.view_layer, bulk.where_visible(ids)
    states = np.where(seen, np.isin(ids, bulk.ids_in(layer.objects.selected)) * int(State.SELECTED), State.UNSEEN)
    states |= (ids == bulk.ids_of([layer.objects.active])) * int(State.ACTIVE)
    if bpy.data.libraries:
        states |= (bulk.ids_of(map(attrgetter("library"), items))[places] != 0) * int(State.LINKED)
    unseen = map(items.__getitem__, places[~seen].tolist())
    hidden = np.array([item.hide_viewport or item.hide_get(view_layer=layer) for item in unseen], bool)
    states[~seen] |= hidden * int(State.HIDDEN)
    return states


def collection_nodes() -> list[Any]:
    return [node for key, node in _nodes(bpy.context.view_layer.layer_collection, "") if key]
