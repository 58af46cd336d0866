"""The plain lists and dicts in which Blender keeps functions to call later. They can only be compared afterwards."""

from collections.abc import Iterator
from typing import Any

import bpy

from .instrument import SCRIPT_FILE

_KINDS = [name for name in dir(bpy.app.handlers) if isinstance(getattr(bpy.app.handlers, name), list)]


class LastingCode:
    def __init__(self) -> None:
        self._handlers = {name: list(handlers) for name, handlers in _handler_lists().items()}
        self._drivers = dict(bpy.app.driver_namespace)

    def additions(self) -> Iterator[str]:
        for name, handlers in _handler_lists().items():
            before = self._handlers[name]
            if handlers != before and any(_from_script(each) and each not in before for each in handlers):
                yield f"bpy.app.handlers.{name}"
        drivers = bpy.app.driver_namespace
        if any(self._drivers.get(key) is not value and _from_script(value) for key, value in drivers.items()):
            yield "bpy.app.driver_namespace"

    def put_back(self) -> None:
        for name, handlers in _handler_lists().items():
            handlers[:] = self._handlers[name]
        bpy.app.driver_namespace.clear()
        bpy.app.driver_namespace.update(self._drivers)


def _handler_lists() -> dict[str, list[Any]]:
    return {name: getattr(bpy.app.handlers, name) for name in _KINDS}


def _from_script(function: Any) -> bool:
    code = getattr(getattr(function, "func", function), "__code__", None)
    return code is not None and code.co_filename.startswith(SCRIPT_FILE)
