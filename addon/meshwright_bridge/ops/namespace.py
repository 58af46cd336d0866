"""The variables that scripts share from one call to the next.

Blender does not invalidate a reference to a node, bone or vertex, and following a freed one crashes it. So only plain
values, functions and whole data-blocks last. An undo replaces data-blocks, and those are found again.
"""

import gc
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import BuiltinMethodType, MethodType
from typing import Any

import bmesh
import bpy
import mathutils

from .. import bulk
from ..api.errors import BridgeError
from ..blender_context import MATHS_TYPES, data_collections
from ..link.call import Abort
from ..safety.script_hooks import script_builtins
from ..toolkit.running import WithHelpers

MAX_ITEMS_A_VARIABLE = 100_000

_ALWAYS = {
    "__name__": "__main__",
    "bmesh": bmesh,
    "bpy": bpy,
    "math": math,
    "mathutils": mathutils,
    "Euler": mathutils.Euler,
    "Matrix": mathutils.Matrix,
    "Vector": mathutils.Vector,
}
_HARMLESS = {bool, bytes, float, int, str, type(None), type, type(math), bpy.types.BlendData, bpy.types.Context}
_INSIDE_DATA = (
    bpy.types.bpy_struct,
    bpy.types.bpy_prop,
    bpy.types.bpy_func,
    type(iter(bpy.types.ID.bl_rna.properties)),
)

Place = tuple[Any, Any]
"""A list or dict, and an index or key."""


class Namespace:
    def __init__(self) -> None:
        self.dropped: set[str] = set()
        self._values: dict[str, Any] = {}
        self._builtins = WithHelpers(script_builtins())
        self._data_blocks: list[tuple[Place, Any, int]] = []

    @contextmanager
    def for_script(self) -> Iterator[dict[str, Any]]:
        self._find_again()
        before, held = dict(self._values), self._data_blocks
        self._values.update(_ALWAYS, __builtins__=self._builtins)
        try:
            yield self._values
        except Abort:
            self._values.update(before)  # It may be run again from its start.
            raise
        finally:
            self._values.pop("result", None)
            self._tidy({id(data): uid for _, data, uid in held})

    def _tidy(self, known_ids: dict[int, int]) -> None:
        self._data_blocks = []
        for name in [name for name in self._values if name != "__builtins__"]:
            places = _data_blocks_in((self._values, name))
            if places is None:
                del self._values[name]
                self.dropped.add(name)
            for owner, key in places or ():
                if uid := _session_id(owner[key]) or known_ids.get(id(owner[key])):
                    self._data_blocks.append(((owner, key), owner[key], uid))

    def _find_again(self) -> None:
        if lost := [(place, uid) for place, data, uid in self._data_blocks if _session_id(data) is None]:
            wanted = {uid for _, uid in lost}
            found = (data for name in data_collections() for data in bulk.having(getattr(bpy.data, name), wanted))
            present = {data.session_uid: data for data in found}
            for (owner, key), uid in lost:
                if uid in present:
                    owner[key] = present[uid]


class Kept:
    """A function to call later, with those of its script's variables that point inside Blender's data.

    Before each call, every such pointer must still be what its own path leads to.
    """

    def __init__(self, function: Callable[[], object], variables: dict[str, Any]) -> None:
        self._function = function
        self._own = _pins(function)
        pinned = ((name, value, _pins(value)) for name, value in variables.items() if name != "__builtins__")
        self._lent = [
            (name, value, pins or []) for name, value, pins in pinned if pins or (name == "result" and pins == [])
        ]

    def call(self, variables: dict[str, Any]) -> object:
        if self._own is None or not all(pin.holds() for pin in self._own):
            raise BridgeError("The function that was to be polled holds data that may be gone. Look it up inside.")
        variables.update({name: value for name, value, pins in self._lent if all(pin.holds() for pin in pins)})
        return self._function()


class _Pin:
    def __init__(self, part: Any) -> None:
        part = part.data if isinstance(part, bpy.types.bpy_prop) else part  # A collection lasts as its holder does.
        self._owner, self._address = part.id_data, part.as_pointer()
        self._path = "" if isinstance(part, bpy.types.ID) else part.path_from_id()

    def holds(self) -> bool:
        with suppress(ReferenceError, ValueError, AttributeError):
            found = self._owner.path_resolve(self._path) if self._path else self._owner
            return bool(self._owner.session_uid is not None and found.as_pointer() == self._address)
        return False


def _pins(value: Any) -> list[_Pin] | None:
    """None if it points at something that has no path."""
    parts: list[Any] = []
    with suppress(ReferenceError, ValueError, AttributeError):
        if _data_blocks_in(([value], 0), parts) is not None:
            return list(map(_Pin, parts))
    return None


def _session_id(data: Any) -> int | None:
    with suppress(ReferenceError):
        return int(data.session_uid)
    return None


def _data_blocks_in(variable: Place, inner: list[Any] | None = None) -> list[Place] | None:
    """None if the variable may not be kept. Given `inner`, pointers inside data are put there, and allowed."""
    found, seen, waiting, count = [], set(), [variable], 0
    while waiting:
        owner, key = waiting.pop()
        value = owner[key]
        kind = type(value)  # Not isinstance, which may look into the value.
        if issubclass(kind, bpy.types.ID):
            found.append((owner, key))
        elif kind not in _HARMLESS and id(value) not in seen:
            if issubclass(kind, _INSIDE_DATA):
                if inner is None:
                    return None
                inner.append(value)
                continue
            seen.add(id(value))
            parts = value if issubclass(kind, list | dict) else _parts(value)
            if (count := count + len(parts)) > MAX_ITEMS_A_VARIABLE:
                return None
            if issubclass(kind, dict):
                waiting += [(parts, each) for each in parts] + [([tuple(parts)], 0)]
            elif not _HARMLESS.issuperset(map(type, parts)):
                waiting += [(parts, index) for index in range(len(parts))]
    return found


def _parts(value: Any) -> list[Any]:
    if issubclass(type(value), tuple | set | frozenset):
        return list(value)
    if issubclass(type(value), MATHS_TYPES):
        return [value.owner]
    if issubclass(type(value), partial | MethodType | BuiltinMethodType) or hasattr(type(value), "__next__"):
        return gc.get_referents(value)
    parts = []
    with suppress(Exception):  # Of anything that a script can make.
        parts += [getattr(value, name, None) for name in ("__dict__", "__defaults__", "__kwdefaults__")]
        parts += [cell.cell_contents for cell in getattr(value, "__closure__", None) or ()]
    return parts
