"""A passing scene for Cycles, so that the user's settings are never touched."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from ... import bulk

_KINDS = ("scenes", "objects", "meshes", "materials", "node_groups", "images", "worlds", "cameras", "lights")


@contextmanager
def passing_scene() -> Iterator[Any]:
    """All the data that is made meanwhile goes with it."""
    before = {kind: set(bulk.ids_in(getattr(bpy.data, kind)).tolist()) for kind in _KINDS}
    scene = bpy.data.scenes.new("Meshwright")
    scene.render.engine, scene.cycles.use_denoising = "CYCLES", False
    scene.frame_current, scene.cycles.device = bpy.context.scene.frame_current, bpy.context.scene.cycles.device
    try:
        yield scene
    finally:
        made = [each for kind in _KINDS for each in getattr(bpy.data, kind) if each.session_uid not in before[kind]]
        bpy.data.batch_remove(made)


def put_in(scene: Any, data: Any) -> Any:
    item = bpy.data.objects.new("Meshwright", data)
    scene.collection.objects.link(item)
    return item
