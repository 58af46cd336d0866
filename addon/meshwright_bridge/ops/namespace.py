"""The variables that scripts share from one call to the next."""

import math
from typing import Any

import bmesh
import bpy
import mathutils

from ..safety.script_hooks import script_builtins
from ..watcher import Watcher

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
_SCALARS = {bool, bytes, float, int, str, type(None), type, type(math)}


class Namespace:
    def __init__(self, watcher: Watcher) -> None:
        self._values: dict[str, Any] = {}
        self._builtins = script_builtins()
        self._stale = False
        watcher.listeners.append(self._happened)

    def for_script(self) -> dict[str, Any]:
        if self._stale:
            # Blender does not invalidate a reference to a node, bone or vertex: using a freed one crashes it.
            for name in [
                name for name, value in self._values.items() if name != "__builtins__" and _points_into_data(value)
            ]:
                del self._values[name]
            self._stale = False
        self._values.pop("result", None)
        self._values.update(_ALWAYS, __builtins__=self._builtins)
        return self._values

    def _happened(self, happening: str) -> None:
        self._stale |= happening != "selection"


def _points_into_data(value: Any) -> bool:
    seen, waiting = set(), [value]
    while waiting:
        value = waiting.pop()
        if type(value) in _SCALARS or id(value) in seen or issubclass(type(value), bpy.types.ID):
            continue
        seen.add(id(value))
        if issubclass(type(value), bpy.types.bpy_struct | bpy.types.bpy_prop | bpy.types.bpy_func):
            return True
        if isinstance(value, dict):
            waiting += [*value, *value.values()]
        elif isinstance(value, list | tuple | set | frozenset):
            waiting += value
        elif type(value).__module__ == "mathutils" or type(value) in (mathutils.Vector, mathutils.Matrix):
            waiting.append(getattr(value, "owner", None))
        else:
            waiting += [cell.cell_contents for cell in getattr(value, "__closure__", None) or () if _filled(cell)]
            waiting += [getattr(value, "__dict__", None), getattr(value, "__defaults__", None)]
    return False


def _filled(cell: Any) -> bool:
    return bool(cell != type(cell)())
