"""Lights, cameras, the world and rendering."""

from .cameras import camera_add, camera_change
from .lights import light_add, light_change, light_three_point
from .rendering import render_animation, render_animation_in_worker, render_settings
from .worlds import world_set

__all__ = [
    "camera_add",
    "camera_change",
    "light_add",
    "light_change",
    "light_three_point",
    "render_animation",
    "render_animation_in_worker",
    "render_settings",
    "world_set",
]
