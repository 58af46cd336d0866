"""The add-on's page in Blender's preferences, which an installed copy has."""

from collections.abc import Callable
from typing import Any

import bpy

from .api.processes import OFFICIAL_PORT
from .bridge import Bridge

_RISK = (
    "Any program on this computer, under any user, can then run Python in this Blender and read your scene.",
    "Undo and the guard apply, but the guard is no sandbox, and the app's “No scripts” does not reach here.",
)

_classes: list[type] = []
_problem = ""


def register(bridge: Callable[[], Bridge | None]) -> None:
    def changed(_preferences: Any, _context: Any) -> None:
        apply(bridge())

    class MeshwrightPreferences(bpy.types.AddonPreferences):  # type: ignore[misc]
        bl_idname = __package__
        __annotations__ = {  # Where Blender looks for properties.
            "answer_anyone": bpy.props.BoolProperty(
                name="Answer the official MCP protocol, with no token", description=" ".join(_RISK), update=changed
            ),
            "port": bpy.props.IntProperty(name="Port", default=OFFICIAL_PORT, min=1024, max=65535, update=changed),
        }

        def draw(self, _context: Any) -> None:
            row = self.layout.row()
            row.prop(self, "answer_anyone")
            row.prop(self, "port")
            for place, line in enumerate(_RISK):
                self.layout.label(text=line, icon="BLANK1" if place else "ERROR")
            if _problem:
                self.layout.label(text=_problem, icon="CANCEL")

    _classes.append(MeshwrightPreferences)
    bpy.utils.register_class(MeshwrightPreferences)


def unregister() -> None:
    while _classes:
        bpy.utils.unregister_class(_classes.pop())


def apply(bridge: Bridge | None) -> None:
    global _problem
    _problem = ""
    if bridge and (addon := bpy.context.preferences.addons.get(__package__)) and (chosen := addon.preferences):
        try:
            bridge.answer_anyone(chosen.port if chosen.answer_anyone else None)
        except OSError:
            _problem = f"Port {chosen.port} is taken. Turn off the other MCP add-on, or close the other Blender."
