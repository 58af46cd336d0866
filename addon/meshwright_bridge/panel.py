"""The Meshwright tab in the 3D viewport's sidebar."""

from collections.abc import Callable
from typing import Any

import bpy

from .bridge import Bridge

_classes: list[type] = []


def register(bridge: Callable[[], Bridge | None], start: Callable[[], None], stop: Callable[[], None]) -> None:
    class MESHWRIGHT_OT_toggle(bpy.types.Operator):  # type: ignore[misc]
        bl_idname = "meshwright.toggle"
        bl_label = "Turn On or Off"
        bl_description = "Choose whether Meshwright may connect to this Blender"

        def execute(self, _context: Any) -> set[str]:
            (stop if bridge() else start)()
            return {"FINISHED"}

    class MESHWRIGHT_PT_status(bpy.types.Panel):  # type: ignore[misc]
        bl_label = bl_category = "Meshwright"
        bl_space_type = "VIEW_3D"
        bl_region_type = "UI"

        def draw(self, _context: Any) -> None:
            _draw_status(self.layout, bridge())

    _classes[:] = [MESHWRIGHT_OT_toggle, MESHWRIGHT_PT_status]
    for cls in _classes:
        bpy.utils.register_class(cls)


def unregister() -> None:
    while _classes:
        bpy.utils.unregister_class(_classes.pop())


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if area.type == "VIEW_3D" and region.type == "UI":
                    region.tag_redraw()


def _draw_status(layout: Any, bridge: Bridge | None) -> None:
    if bridge is None:
        layout.label(text="Off", icon="UNLINKED")
    else:
        connected, last_edit = bridge.status
        layout.label(text="Connected" if connected else "Waiting for the app", icon="LINKED" if connected else "TIME")
        if last_edit:
            layout.label(text=f"Last edit: {last_edit}", translate=False)
        layout.label(text=f"Instance {bridge.instance.id}", translate=False)
    layout.operator("meshwright.toggle", text="Turn Off" if bridge else "Turn On")
