"""Running a toolkit operation, the same way as a tool and as a function in a script."""

import importlib
import inspect
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Any

import bpy
import numpy as np

from ..api import Json
from ..api.errors import BridgeError
from ..api.operations import Effect, operation_named
from ..api.schema import parse
from ..blender_context import MATHS_TYPES, evaluate, metres_per_unit
from ..safety import user_mode
from ..safety.guard import current
from .common.acting import in_object_mode, keeping_selection

if TYPE_CHECKING:
    from ..api.toolkit.base import Tool


def handler_of(operation: "Tool", suffix: str = "") -> Any:
    return getattr(importlib.import_module(f"..{operation.family()}", __name__), operation.NAME + suffix, None)


def run(operation: "Tool") -> Json:
    if (unit := metres_per_unit()) != 1:
        operation = parse(type(operation), asdict(operation), metre=1 / unit)
    evaluate()  # A script may have moved things since.
    handle: Callable[[Tool], Json] = handler_of(operation)
    if operation.effect() is Effect.READ:
        return handle(operation)
    if current.guard:
        current.guard.edit.note_write(None)  # The dependency graph does not report every kind of change.
        if operation.SELECTS:  # Going back to a mode would select its objects again.
            user_mode.leave()
            current.guard.edit.mode = None
    with in_object_mode(), nullcontext() if operation.SELECTS else keeping_selection():
        result = handle(operation)
        evaluate()
    return result


class WithHelpers(dict[str, Any]):
    """A script's builtins, in which each toolkit operation is a function."""

    def __missing__(self, name: str) -> Callable[..., Json]:
        if not ((kind := operation_named(name)) and kind.IN_TOOLKIT):
            raise KeyError(name)
        self[name] = helper = _helper(kind)
        return helper


def _helper(kind: Any) -> Callable[..., Json]:
    names = [member.name for member in fields(kind)]

    def helper(*values: object, **named: object) -> Json:
        try:
            if len(values) > len(names) or named.keys() & names[: len(values)]:
                raise BridgeError(f"An argument is given twice, or is one too many. Parameters: {', '.join(names)}.")
            return run(parse(kind, _plain(dict(zip(names, values, strict=False)) | named)))
        except BridgeError as error:
            raise ValueError(f"{kind.NAME}: {error}") from None  # So that the script's line is named.

    helper.__name__, helper.__doc__ = kind.NAME, inspect.getdoc(kind)
    return helper


def _plain(value: Any) -> Any:
    """Scripts pass objects for names, and vectors for lists."""
    if isinstance(value, bpy.types.ID | bpy.types.Bone | bpy.types.PoseBone):
        return value.name
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, (list, tuple, range, bpy.types.bpy_prop_array, bpy.types.bpy_prop_collection, *MATHS_TYPES)):
        return [_plain(each) for each in value]
    return value
