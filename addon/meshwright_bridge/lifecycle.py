"""Starts and stops this Blender's one bridge, with a window or without."""

import atexit
from typing import Any

import bpy

from . import panel, preferences
from .api.instances import Kind
from .bridge import Bridge

TICK_S = 0.005

_bridge: Bridge | None = None
_command: Any = None


def register() -> None:
    global _command
    panel.register(lambda: _bridge, _start_in_window, _stop)
    preferences.register(lambda: _bridge)
    _command = bpy.utils.register_cli_command("meshwright", _serve_headless)
    # A background Blender is usually a render job, so it listens only when asked to.
    if not bpy.app.background:
        bpy.app.timers.register(_start_in_window, persistent=True)


def unregister() -> None:
    _stop()
    bpy.utils.unregister_cli_command(_command)
    preferences.unregister()
    panel.unregister()


def serve(kind: Kind, instance_id: str | None = None, document: str | None = None) -> None:
    """Works until the process ends. Timers need a window."""
    global _bridge
    _bridge = Bridge(kind, instance_id, document)
    preferences.apply(_bridge)
    atexit.register(withdraw)
    while True:
        _bridge.tick()
        _bridge.wait_for_work(0.1)


def withdraw() -> None:
    if _bridge:
        _bridge.withdraw()


def _serve_headless(_arguments: list[str]) -> int:
    serve("headless")
    return 0


def _start_in_window() -> None:
    global _bridge
    if _bridge is None:
        _bridge = Bridge("window", on_status=panel.redraw)
        preferences.apply(_bridge)
        bpy.app.timers.register(_tick, persistent=True)
        atexit.register(withdraw)


def _stop() -> None:
    global _bridge
    for timer in (_start_in_window, _tick):
        if bpy.app.timers.is_registered(timer):
            bpy.app.timers.unregister(timer)
    if _bridge:
        _bridge.close()
        _bridge = None
    atexit.unregister(withdraw)


def _tick() -> float | None:
    if _bridge is None:
        return None
    _bridge.tick()
    return TICK_S
