"""Stepping through an animation, and coming back as if we had not."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ..safety import poses

_SIMULATED = {"CLOTH", "DYNAMIC_PAINT", "FLUID", "PARTICLE_SYSTEM", "SOFT_BODY"}


def moved_by(actions: list[str]) -> list[Any]:
    """The objects that play these actions, and all that they carry or deform."""
    names, objects = set(actions), bpy.context.view_layer.objects
    players = {
        item
        for item in objects
        if item.animation_data and item.animation_data.action and item.animation_data.action.name in names
    }
    skins = (
        [item for item in objects if item.type == "MESH" and item.find_armature() in players]
        if any(item.type == "ARMATURE" for item in players)
        else []
    )

    def is_carried(item: Any) -> bool:
        while item and item not in players:
            item = item.parent
        return item is not None

    return [*filter(is_carried, objects), *skins] if players else []


def sample_frames(actions: list[str], count: int) -> list[int]:
    ranges = np.array([bpy.data.actions[name].frame_range for name in actions])
    return np.unique(np.linspace(ranges[:, 0].min(), ranges[:, 1].max(), count).round().astype(int)).tolist()  # type: ignore[no-any-return]


def has_simulation() -> bool:
    """Jumping about in one would throw its cache away."""
    return bool(bpy.context.scene.rigidbody_world) or any(
        modifier.type in _SIMULATED or (modifier.type == "NODES" and len(modifier.bakes))
        for item in bpy.context.view_layer.objects
        for modifier in item.modifiers
    )


@contextmanager
def coming_back() -> Iterator[None]:
    scene = bpy.context.scene
    frame, subframe, posed = scene.frame_current, scene.frame_subframe, poses.read()
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)
        poses.write(posed)
