"""Reading a whole collection of Blender's at once. A Python loop over a large scene would cost ten times as much."""

from collections.abc import Collection, Iterable
from itertools import repeat
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]

_FEW = 2


def read(data: Any, field: str, kind: type[Any], width: int = 1) -> NDArray[Any]:
    values = np.empty(len(data) * width, kind)
    if values.size:
        data.foreach_get(field, values)
    return values.reshape(-1, width) if width > 1 else values


def ids_in(data: Any) -> NDArray[np.int32]:
    """Session ids, which outlive an undo and a rename."""
    return read(data, "session_uid", np.int32)


def ids_of(items: Iterable[Any]) -> NDArray[np.int32]:
    """Of a plain list. None gives 0."""
    return np.fromiter(map(getattr, items, repeat("session_uid"), repeat(0)), np.int32)


def at(data: Any, places: NDArray[Any]) -> list[Any]:
    items = data.values() if len(places) > _FEW else data  # Indexing walks a linked list.
    return [items[place] for place in places.tolist()]


def having(data: Any, ids: Collection[int]) -> list[Any]:
    return at(data, np.flatnonzero(np.isin(ids_in(data), list(ids))))


def places_in(known: NDArray[Any], wanted: NDArray[Any]) -> NDArray[np.intp]:
    """Where each wanted id is among the known, or -1."""
    if np.array_equal(known, wanted):
        return np.arange(len(known))
    if not len(known):
        return np.full(len(wanted), -1)
    order = np.argsort(known)
    places = order[np.searchsorted(known, wanted, sorter=order).clip(max=len(known) - 1)]
    return np.where(known[places] == wanted, places, -1)


def where_choice(objects: Any, field: str, choices: Collection[str]) -> Mask:
    """Which objects have one of these values of an enum."""
    items = bpy.types.Object.bl_rna.properties[field].enum_items
    return np.isin(read(objects, field, np.int32), [item.value for item in items if item.identifier in choices])


def where_visible(ids: NDArray[np.int32]) -> Mask:
    return np.isin(ids, ids_of(bpy.context.visible_objects))
