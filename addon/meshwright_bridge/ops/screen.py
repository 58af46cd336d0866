"""Blender's own window: screenshots, its layout and its workspace tabs."""

from typing import Any

import bpy

from ..advice.near import listed
from ..api import Json
from ..api.errors import BridgeError
from ..api.official_operations import JumpToEditor, JumpToTab, ScreenshotArea, ScreenshotWindow
from ..api.operations import Effect
from ..link.call import Reply, Unfinished
from ..picture.screenshot import window_pixels
from .services import Job

_STATE = {
    "VIEW_3D": {
        "view_perspective": "region_3d.view_perspective",
        "view_location": "region_3d.view_location",
        "shading_type": "shading.type",
        "show_overlays": "overlay.show_overlays",
    },
    "PROPERTIES": {"context": "context"},
    "OUTLINER": {"display_mode": "display_mode"},
    "TEXT_EDITOR": {"text_name": "text.name"},
    "NODE_EDITOR": {"tree_type": "tree_type", "node_tree_name": "node_tree.name"},
}


def shoot(operation: ScreenshotWindow | ScreenshotArea, _job: Job) -> Reply:
    """RGBA bytes with the top row first."""
    if isinstance(operation, ScreenshotWindow):
        pixels = window_pixels(_window())
    else:
        window, area = _largest_editor(operation.area_ui_type)
        pixels = window_pixels(window)[area.y : area.y + area.height, area.x : area.x + area.width]
    return Reply({"width": pixels.shape[1], "height": pixels.shape[0]}, pixels[::-1].tobytes())


def describe(_operation: object, _job: Job) -> Reply:
    window = _window()
    objects = window.view_layer.objects
    active = objects.active
    return Reply(
        {
            "status": "ok",
            "window_width": window.width,
            "window_height": window.height,
            "screen_name": window.screen.name,
            "workspace": window.workspace.name,
            "scene": window.scene.name,
            "areas": list(map(_describe_area, window.screen.areas)),
            "active_object": active
            and {"name": active.name, "type": active.type, "mode": bpy.context.mode, "location": list(active.location)},
            "selected_objects": [{"name": item.name, "type": item.type} for item in objects.selected],
            "message": None,
        }
    )


def jump_to_tab(operation: JumpToTab, _job: Job) -> Reply:
    window, tabs = _window(), dict(bpy.data.workspaces.items())
    if operation.name not in tabs:
        raise BridgeError(f"There is no workspace {operation.name!r:.300}. Available workspaces: {listed(tabs)}.")
    return _switch(window, tabs[operation.name], {"available_workspaces": None})


def jump_to_editor(operation: JumpToEditor, _job: Job) -> Reply:
    window, kind = _window(), operation.space_type
    facts = {"space_type": kind, "created": None, "available_space_types": None}
    kinds = {tab: _main_area(tab.screens[0]).type for tab in bpy.data.workspaces if tab.screens}
    kinds[window.workspace] = _main_area(window.screen).type
    if tabs := [tab for tab in (window.workspace, *kinds) if kinds[tab] == kind]:
        return _switch(window, tabs[0], facts)
    known = set(bpy.types.Area.bl_rna.properties["type"].enum_items.keys()) - {"EMPTY", "TOPBAR", "STATUSBAR"}
    if kind not in known:
        raise BridgeError(f"There is no space type {kind!r:.300}. Space types: {listed(sorted(known))}.")
    if not operation.allow_edits:
        present = listed(sorted(set(kinds.values())))
        raise BridgeError(f"No workspace is built around {kind}. Available: {present}. `allow_edits` adds one.")
    bpy.ops.workspace.duplicate()
    (tab,) = (each for each in bpy.data.workspaces if each not in kinds and each.screens)
    tab.name = kind.replace("_", " ").title()
    return _switch(window, tab, facts | {"created": True})


def _switch(window: Any, tab: Any, facts: Json) -> Reply:
    """Blender changes tabs only once it is free, so the answer waits for that."""
    name, place = tab.name, list(bpy.context.window_manager.windows).index(window)

    def finish(_job: Job) -> Reply:
        window = bpy.context.window_manager.windows[place]
        if window.workspace.name != name:
            raise BridgeError(f"Blender did not switch to the workspace {name!r}.")
        if facts.get("created"):
            _main_area(window.screen).type = facts["space_type"]
        return Reply({"status": "ok", "workspace": name, "message": None} | facts)

    window.workspace = tab
    return Unfinished(None, then=finish, effect=Effect.VIEW)


def _window() -> Any:
    if bpy.app.background:
        raise BridgeError("This Blender has no window. To see the scene, use `look`.")
    return bpy.context.window


def _main_area(screen: Any) -> Any:
    return max(screen.areas, key=lambda area: area.width * area.height)


def _largest_editor(kind: str) -> tuple[Any, Any]:
    _window()
    editors = [(window, area) for window in bpy.context.window_manager.windows for area in window.screen.areas]
    matching = [each for each in editors if each[1].ui_type == kind] or [
        each for each in editors if each[1].type == kind
    ]
    if not matching:
        raise BridgeError(
            f"No {kind} editor is open. Available: {listed(sorted({area.ui_type for _, area in editors}))}."
        )
    return max(matching, key=lambda each: each[1].width * each[1].height)


def _describe_area(area: Any) -> Json:
    space: Json = {"type": area.type}
    for field, path in _STATE.get(area.type, {}).items():
        value = area.spaces.active
        for step in path.split("."):
            value = getattr(value, step, None)
        if value is not None:
            space[field] = value if isinstance(value, str | bool) else list(value)
    regions = [_rectangle(region) for region in area.regions if region.width > 1 and region.height > 1]
    return _rectangle(area) | {"space": space, "regions": regions}


def _rectangle(part: Any) -> Json:
    return {side: getattr(part, side) for side in ("type", "x", "y", "width", "height")}
