"""Where Blender keeps what it has simulated."""

from typing import Any

import bpy

from ...api.permissions import Permission
from ...safety import caches
from ...safety.guard import current


def point_caches() -> list[Any]:
    scene = bpy.context.scene
    owners = [scene.rigidbody_world]
    for item in scene.objects:
        owners += [*(each for each in item.modifiers if each.type in ("CLOTH", "SOFT_BODY")), *item.particle_systems]
    return [owner.point_cache for owner in owners if owner]


def domains() -> list[Any]:
    return [domain for domain in caches.fluid_domains() if domain.id_data.name in bpy.context.scene.objects]


def free_bakes(these: list[Any]) -> None:
    """A baked simulation ignores every change."""
    for cache in these:
        if cache.use_disk_cache or cache.use_external:
            require_writable(cache.filepath if cache.use_external else "//blendcache")
        if cache.is_baked:
            with bpy.context.temp_override(point_cache=cache):
                bpy.ops.ptcache.free_bake()


def bake_as_played(these: list[Any]) -> None:
    """Only a baked cache is saved with the file."""
    for cache in these:
        with bpy.context.temp_override(point_cache=cache):
            bpy.ops.ptcache.bake_from_cache()


def require_writable(folder: str) -> None:
    """Blender writes caches as it plays, out of the guard's sight."""
    assert current.guard
    if bpy.data.filepath or not folder.startswith("//"):  # An untitled file's go to the temp folder.
        current.guard.require(Permission.WRITE, bpy.path.abspath(folder))
