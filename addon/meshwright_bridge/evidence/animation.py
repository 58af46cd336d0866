"""Stepping through an animation, and coming back as if we had not."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from operator import attrgetter
from typing import Any

import bpy
import numpy as np

from ..blender_context import data_collections, evaluate
from ..picture.bounds import with_descendants

_SIMULATED = {"CLOTH", "DYNAMIC_PAINT", "FLUID", "PARTICLE_SYSTEM", "SOFT_BODY"}


def moved_by(actions: list[str]) -> list[Any]:
    """The objects that play these actions, and all that they carry or deform."""
    names, objects = set(actions), bpy.context.view_layer.objects
    animated = filter(attrgetter("animation_data"), objects)
    players = {item for item in animated if item.animation_data.action and item.animation_data.action.name in names}
    skins = (
        [item for item in objects if item.type == "MESH" and item.find_armature() in players]
        if any(item.type == "ARMATURE" for item in players)
        else []
    )
    return [*filter(with_descendants(list(players)).__contains__, objects), *skins] if players else []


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
    """A change of frame replaces every animated value that the user has set and not yet keyed."""
    scene = bpy.context.scene
    frame, subframe, camera = scene.frame_current, scene.frame_subframe, scene.camera
    values = {place: _value(*place) for place in _animated_properties()}
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)
        if scene.camera != camera:  # A marker may have switched it.
            scene.camera = camera
        for (data, path), value in values.items():
            if _value(data, path) != value:
                _set(data, path, value)
        evaluate()


def _animated_properties() -> Iterator[tuple[Any, str]]:
    owners = [data for name in data_collections() for data in getattr(bpy.data, name)]
    for data in (*owners, *(getattr(owner, "node_tree", None) for owner in owners)):
        if playing := getattr(data, "animation_data", None):
            actions = {playing.action, *(strip.action for track in playing.nla_tracks for strip in track.strips)}
            for layer in (layer for action in actions - {None} for layer in action.layers):
                for bag in (bag for strip in layer.strips for bag in strip.channelbags):
                    yield from ((data, curve.data_path) for curve in bag.fcurves)


def _value(data: Any, path: str) -> object:
    with suppress(ValueError):  # The curve is for something that this data lacks.
        value = data.path_resolve(path)
        return tuple(value) if hasattr(value, "__len__") and not isinstance(value, str) else value
    return None


def _set(data: Any, path: str, value: object) -> None:
    if custom := re.fullmatch(r'(.*)\[("(?:[^"\\]|\\.)*")\]', path):
        (data.path_resolve(custom[1]) if custom[1] else data)[json.loads(custom[2])] = value
        data.update_tag()
    else:
        owner, _, name = path.rpartition(".")
        setattr(data.path_resolve(owner) if owner else data, name, value)
