"""Small things that every part of the add-on needs of Blender: a context, passing settings, all the data."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cache
from typing import Any

import bpy
from mathutils import Color, Euler, Matrix, Quaternion, Vector

from .api.processes import blender_command, wheel_command

MATHS_TYPES = (Color, Euler, Matrix, Quaternion, Vector)


def main_region(area: Any) -> Any:
    return next(region for region in area.regions if region.type == "WINDOW")


def main_viewport() -> tuple[Any, Any]:
    """The largest 3D viewport on screen and its window. The viewport is None if none is open."""
    windows = list(bpy.context.window_manager.windows)
    viewports = [(window, area) for window in windows for area in window.screen.areas if area.type == "VIEW_3D"]
    fallback = (windows[0] if windows else None, None)
    return max(viewports, key=lambda pair: pair[1].width * pair[1].height, default=fallback)


def in_viewport() -> AbstractContextManager[object]:
    """The context that operators expect. A timer has none of its own."""
    window, area = main_viewport()
    if window is None:
        return nullcontext()
    members = {"area": area, "region": main_region(area)} if area and not bpy.app.background else {}
    override: AbstractContextManager[object] = bpy.context.temp_override(window=window, **members)
    return override


@contextmanager
def overriding(owner: Any, **values: object) -> Iterator[None]:
    """Sets attributes for a while. Those already right are left alone, as each write makes Blender redraw."""
    with ExitStack() as stack:
        for name, value in values.items():
            if (old := getattr(owner, name)) != value:
                setattr(owner, name, value)
                stack.callback(setattr, owner, name, old)
        yield


@contextmanager
def overriding_preferences(section: str, **values: object) -> Iterator[None]:
    """As `overriding`, and Blender is not left thinking that it has preferences to save."""
    preferences = bpy.context.preferences

    def quietly(changes: dict[str, object]) -> dict[str, object]:
        owner, was_dirty = getattr(preferences, section), preferences.is_dirty
        old = {name: getattr(owner, name) for name, value in changes.items() if getattr(owner, name) != value}
        for name in old:
            setattr(owner, name, changes[name])
        if old:
            preferences.is_dirty = was_dirty
        return old

    previous = quietly(values)
    try:
        yield
    finally:
        quietly(previous)


@cache
def data_collections() -> tuple[str, ...]:
    """The collections of `bpy.data` that hold the user's work, as opposed to the interface."""
    interface = {"all_ids", "screens", "window_managers", "workspaces"}
    properties = bpy.types.BlendData.bl_rna.properties
    return tuple(p.identifier for p in properties if p.type == "COLLECTION" and p.identifier not in interface)


def metres_per_unit() -> float:
    units = bpy.context.scene.unit_settings
    return 1.0 if units.system == "NONE" else float(units.scale_length)


def own_command() -> list[str]:
    """Starts another Blender like this one. Under Flatpak or Snap, only this process can reach its binary."""
    return blender_command(bpy.app.binary_path) if bpy.app.binary_path else wheel_command(sys.executable)


def evaluate() -> None:
    """Brings the scene up to date, which also reports what changed to the handlers."""
    bpy.context.view_layer.update()


def evaluated_copy(item: Any, graph: Any) -> Any:
    """A new mesh of what its modifiers give, with every layer."""
    return bpy.data.meshes.new_from_object(item.evaluated_get(graph), preserve_all_data_layers=True, depsgraph=graph)


def frame_rate(scene: Any) -> float:
    return float(scene.render.fps / scene.render.fps_base)
