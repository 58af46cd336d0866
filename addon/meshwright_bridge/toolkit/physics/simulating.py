"""Running the scene's physics, and keeping what came of it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.physics import MAX_FRAMES, Simulate
from ...blender_context import evaluate, evaluated_copy
from ...picture.bounds import bounds_of
from ...safety.guard import current
from ..animation.channels import Channel
from ..animation.timeline import frame_range
from ..common.acting import without_modifiers
from ..common.lookup import to_change
from ..common.values import in_metres, point_in_metres, refuse_past
from ..rigging.parts import rotation_property, set_quaternion
from .bodies import remove_rigid
from .caches import bake_as_played, domains, free_bakes, point_caches, require_writable
from .fluids import check_size, require_fluids

Paths = dict[Any, list[Matrix]]

_SOFT = ("CLOTH", "SOFT_BODY")
_MOST_REPORTED, _MOST_KEYED_POSES = 20, 200_000


def physics_simulate(order: Simulate) -> Json:
    scene, frames = to_change(bpy.context.scene), frame_range(None, order.end)
    refuse_past(MAX_FRAMES, len(frames), "frames")
    rigid = [
        item for item in scene.objects if (body := item.rigid_body) and body.type == "ACTIVE" and not body.kinematic
    ]
    soft = [item for item in scene.objects if any(each.type in _SOFT and each.show_viewport for each in item.modifiers)]
    fluids = [domain.id_data for domain in domains()]
    if not (rigid or soft or fluids or any(item.particle_systems for item in scene.objects)):
        raise BridgeError("Nothing in the scene has physics. Add a rigid body, cloth, a soft body or a fluid first.")
    if order.keep != "CACHE" and not (rigid or (soft and order.keep == "LAST_FRAME")):
        raise BridgeError(f"The scene has nothing that {order.keep} can keep. Use CACHE.")
    if order.keep == "KEYFRAMES":
        refuse_past(_MOST_KEYED_POSES, len(rigid) * len(frames), "keyed poses")
    with _without_later_modifiers(soft if order.keep == "LAST_FRAME" else []):
        paths = _play(frames, rigid, every_frame=order.keep == "KEYFRAMES")
        places = {item.name: _place(item) for item in [*map(to_change, (*rigid, *soft, *fluids))][:_MOST_REPORTED]}
        if order.keep == "LAST_FRAME":
            _freeze(soft)
    if order.keep != "CACHE":
        remove_rigid(rigid)
    bake_as_played(point_caches())
    if order.keep != "CACHE":
        _keep_paths(paths, frames if order.keep == "KEYFRAMES" else None)
    scene.frame_end = max(scene.frame_end, frames[-1])
    result: Json = {"frames": [frames[0], frames[-1]], "objects": places}
    if in_metres(1) != 1:
        result["note"] = (
            f"Blender's gravity goes by the scene's units, so it is {in_metres(scene.gravity.length)} m/s²."
        )
    return result


def _play(frames: range, rigid: list[Any], *, every_frame: bool) -> Paths:
    """Frame by frame, since Blender's own baking cannot be stopped from outside."""
    assert current.guard
    _start_afresh(frames)
    paths: Paths = {item: [] for item in rigid}
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        current.guard.recheck()  # A Stop that lands in one of Blender's handlers is swallowed there.
        for item in rigid if every_frame or frame == frames[-1] else ():
            outer = item.parent.matrix_world @ item.matrix_parent_inverse if item.parent else Matrix()
            paths[item].append(outer.inverted_safe() @ item.matrix_world)
    return paths


def _start_afresh(frames: range) -> None:
    free_bakes(caches := point_caches())
    for domain in domains():
        require_fluids()
        check_size(domain)
        require_writable(domain.cache_directory)
        if domain.cache_type != "REPLAY":
            raise BridgeError(f"The fluid of {domain.id_data.name!r} is baked by hand. Set its cache type to Replay.")
        domain.cache_frame_start, domain.cache_frame_end = frames[0], frames[-1]
        domain.resolution_max = domain.resolution_max  # Any write to it throws the old frames away.
    for cache in caches:
        cache.frame_start, cache.frame_end = frames[0], frames[-1]
        cache.frame_step = 1  # And this marks a cache as out of date.
    evaluate()


def _place(item: Any) -> Json:
    bounds = bounds_of([item], with_children=False)
    return {"centre_m": point_in_metres(bounds.centre), "lowest_z_m": in_metres(bounds.low[2])}


def _split(item: Any) -> tuple[list[Any], list[Any]]:
    """Its modifiers up to its simulation, and those after."""
    stack = list(item.modifiers)
    count = 1 + max(index for index, each in enumerate(stack) if each.type in _SOFT)
    return stack[:count], stack[count:]


@contextmanager
def _without_later_modifiers(items: list[Any]) -> Iterator[None]:
    """Those stay modifiers, so they must not be in the shape that is kept."""
    with ExitStack() as stack:
        for item in items:
            if item.data.shape_keys:
                raise BridgeError(f"{item.name!r} has shape keys, which LAST_FRAME would lose. Use CACHE.")
            stack.enter_context(without_modifiers(each for each in _split(item)[1] if each.type != "COLLISION"))
        yield


def _freeze(items: list[Any]) -> None:
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [evaluated_copy(item, graph) for item in items]
    for item, mesh in zip(items, meshes, strict=True):
        old, item.data = item.data, mesh
        if not old.users:
            name = old.name
            bpy.data.meshes.remove(old)
            mesh.name = name
        for modifier in (each for each in _split(item)[0] if each.show_viewport and each.type != "COLLISION"):
            item.modifiers.remove(modifier)


def _keep_paths(paths: Paths, frames: range | None) -> None:
    for item, path in paths.items():
        rows: dict[str, list[Any]] = {"location": [], rotation_property(item): []}
        for matrix in path:
            item.location, turn, _ = matrix.decompose()
            set_quaternion(item, -turn if turn.dot(item.rotation_quaternion) < 0 else turn)
            for name, values in rows.items():
                values.append(getattr(item, name)[:])
        if frames:
            _key(item, rows, frames)


def _key(item: Any, rows: dict[str, list[Any]], frames: range) -> None:
    if old := getattr(item.animation_data, "action", None):  # It stays as it was, and the keys go into a copy.
        old.use_fake_user, item.animation_data.action = True, old.copy()
    for name, values in rows.items():
        item.keyframe_insert(name, frame=frames[0])
        for curve in Channel(item, name).curves():
            points = curve.keyframe_points
            points.clear()
            points.add(len(frames))
            points.foreach_set("co", np.column_stack([frames, np.array(values)[:, curve.array_index]]).ravel())
            curve.update()
