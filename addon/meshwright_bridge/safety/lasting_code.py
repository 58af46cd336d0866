"""The plain lists and dicts in which Blender keeps functions to call later. They can only be compared afterwards."""

from collections.abc import Iterator
from typing import Any

import bpy

from .instrument import SCRIPT_FILE


class LastingCode:
    def __init__(self) -> None:
        self._handlers = {name: list(handlers) for name, handlers in _handler_lists().items()}
        self._drivers = dict(bpy.app.driver_namespace)

    def additions(self) -> Iterator[str]:
        for name, handlers in _handler_lists().items():
            if any(_from_script(handler) and handler not in self._handlers[name] for handler in handlers):
                yield f"bpy.app.handlers.{name}"
        drivers = bpy.app.driver_namespace
        if any(_from_script(value) and self._drivers.get(key) is not value for key, value in drivers.items()):
            yield "bpy.app.driver_namespace"

    def put_back(self) -> None:
        for name, handlers in _handler_lists().items():
            handlers[:] = self._handlers[name]
        bpy.app.driver_namespace.clear()
        bpy.app.driver_namespace.update(self._drivers)


def _handler_lists() -> dict[str, list[Any]]:
    handlers = bpy.app.handlers
    return {name: value for name in dir(handlers) if isinstance(value := getattr(handlers, name), list)}


def _from_script(function: Any) -> bool:
    code = getattr(getattr(function, "func", function), "__code__", None)
    return code is not None and code.co_filename.startswith(SCRIPT_FILE)
