"""Skinning. Blender's heat weights fail without a word, so they are tried on stand-ins and checked."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.creatures import MAX_DEFORMING_BONES, MAX_SKINNED_VERTICES, RigAutoWeights
from ...blender_context import evaluate
from ...bulk import read
from ...evidence.solids import components, positions
from ...picture.survey import transformed
from ..common.acting import acting_on
from ..common.lookup import modifier_of, object_named, to_change
from ..common.making import Bone
from ..common.meshes import distances_to_segment, own_mesh, tree_of
from ..common.values import refuse_past
from .anatomy import Array
from .skeletons import add_rig

_INFLUENCES = 4
_STEPS = 255
_SOLVED_SIZE = 10
"""The solver's tolerances are absolute, so a stand-in always has this size."""
_MOST_SOLVED = 40_000


def rig_auto_weights(order: RigAutoWeights) -> Json:
    item, rig = to_change(object_named(order.mesh, "MESH")), object_named(order.rig, "ARMATURE")
    deforming = [bone for bone in rig.data.bones if bone.use_deform]
    refuse_past(MAX_SKINNED_VERTICES, len(item.data.vertices), "vertices")
    refuse_past(MAX_DEFORMING_BONES, len(deforming), "bones")
    if not deforming:
        raise BridgeError(f"{rig.name!r} has no bone that deforms.")
    if rig in item.children_recursive:
        raise BridgeError(f"{rig.name!r} is a child of {item.name!r}, and has to become its parent. Clear that first.")
    points = transformed(positions(item.data), item.matrix_world)
    if not item.data.polygons or not (size := np.ptp(points, axis=0).max()):
        raise BridgeError(f"{item.name!r} has no faces to skin.")
    frame = Matrix.Scale(_SOLVED_SIZE / size, 4) @ Matrix.Translation(-points.mean(axis=0))
    points, to_frame = transformed(points, frame), frame @ rig.matrix_world
    bones = [Bone(bone.name, to_frame @ bone.head_local, to_frame @ bone.tail_local) for bone in deforming]
    ends = np.array([(bone.head, bone.tail) for bone in bones])
    slack = _SOLVED_SIZE / 10
    if not ((ends.min(1) < points.max(0) + slack) & (ends.max(1) > points.min(0) - slack)).all(axis=1).any():
        raise BridgeError(f"No bone of {rig.name!r} is in or near {item.name!r}. Move the rig into the mesh.")
    chosen, weights = _by_part(item.data, points, bones) if order.rigid else _by_heat(item, points, bones)
    own_mesh(item)  # Weights are kept in the mesh.
    bind(item, rig, [bone.name for bone in bones], chosen, weights)
    used = set(np.unique(chosen[weights > 0]).tolist())
    unused = [bone.name for index, bone in enumerate(bones) if index not in used]
    return {"mesh": item.name, "rig": rig.name, "vertices": len(points), "bones_without_weight": unused}


def bind(item: Any, rig: Any, names: list[str], chosen: Array, weights: Array) -> None:
    """`chosen` has each vertex's bones, as places in `names`."""
    steps = np.rint(weights * _STEPS).astype(int)  # Blender takes one weight a call, so equal ones go together.
    steps[np.arange(len(steps)), steps.argmax(axis=1)] += _STEPS - steps.sum(axis=1)
    groups = [item.vertex_groups.get(name) for name in names]
    for group in filter(None, groups):
        group.remove(range(len(steps)))
    groups = [group or item.vertex_groups.new(name=name) for group, name in zip(groups, names, strict=True)]
    vertices, keys = np.nonzero(steps)[0], (chosen * (_STEPS + 1) + steps)[steps > 0]
    order = np.argsort(keys)
    kinds, starts = np.unique(keys[order], return_index=True)
    for key, members in zip(kinds.tolist(), np.split(vertices[order], starts[1:]), strict=True):
        bone, step = divmod(key, _STEPS + 1)
        groups[bone].add(members.tolist(), step / _STEPS, "REPLACE")
    modifier = modifier_of(item, "ARMATURE") or item.modifiers.new("Armature", "ARMATURE")
    modifier.object, modifier.use_vertex_groups = rig, True
    attach(item, rig)


def attach(item: Any, rig: Any) -> None:
    """Parents it where it stands."""
    above = item.matrix_world @ item.matrix_basis.inverted_safe()
    item.parent, item.parent_type = rig, "OBJECT"
    item.matrix_parent_inverse = rig.matrix_world.inverted_safe() @ above


def strongest(weights: Array) -> tuple[Array, Array]:
    """From a row of all bones for each vertex: as many as game engines take, and their weights, which sum to 1."""
    chosen = np.argsort(-weights, axis=1)[:, :_INFLUENCES]
    kept = np.take_along_axis(weights, chosen, axis=1)
    return chosen, kept / kept.sum(axis=1, keepdims=True)


def distances_to(points: Array, head: Sequence[float], tail: Sequence[float]) -> Array:
    """Never 0, so that one can divide by them."""
    return distances_to_segment(points, head, tail) + 1e-9


def _by_part(mesh: Any, points: Array, bones: list[Bone]) -> tuple[Array, Array]:
    parts = components(len(points), read(mesh.edges, "vertices", np.int32, 2))
    parts = np.unique(parts, return_inverse=True)[1]
    gaps = [np.bincount(parts, distances_to(points, bone.head, bone.tail)) for bone in bones]
    return np.argmin(gaps, axis=0)[parts, None], np.ones((len(points), 1))


def _by_heat(item: Any, points: Array, bones: list[Bone]) -> tuple[Array, Array]:
    """Seams are welded first. Parts that overlap, and meshes too dense to solve, are melted into one solid."""
    for melts in (False, True) if len(points) <= _MOST_SOLVED else (True,):
        with _stand_ins(item, points, bones, melts=melts) as (skin, rig):
            with acting_on([rig, skin]):
                bpy.ops.object.parent_set(type="ARMATURE_AUTO")
            names = [bone.name for bone in bones]
            columns = [names.index(group.name) for group in skin.vertex_groups]
            solved, weights = positions(skin.data), np.zeros((len(skin.data.vertices), len(bones)), np.float32)
            for row, vertex in zip(weights, skin.data.vertices, strict=True):
                for member in vertex.groups:
                    row[columns[member.group]] = member.weight
        is_weighted = weights.sum(axis=1) > 0.01
        if is_weighted.sum() > len(solved) * (0.5 if melts else 0.98):
            nearest = _nearest(solved[is_weighted], points)
            chosen, kept = strongest(weights[is_weighted])
            return chosen[nearest], kept[nearest]
    raise BridgeError(
        f"No weights could be solved for {item.name!r}. Put the bones inside it and close its holes, or use `rigid`."
    )


@contextmanager
def _stand_ins(item: Any, points: Array, bones: list[Bone], *, melts: bool) -> Iterator[tuple[Any, Any]]:
    mesh = bpy.data.meshes.new("Stand-in")
    mesh.from_pydata(points.tolist(), [], read(item.data.loop_triangles, "vertices", np.int32, 3).tolist())
    skin, rig = bpy.data.objects.new("Stand-in", mesh), add_rig("Stand-in Rig", bones)
    made = [skin, mesh, rig, rig.data]
    try:
        bpy.context.scene.collection.objects.link(skin)
        if melts:
            area = read(mesh.polygons, "area", np.float32).sum()
            skin.modifiers.new("Melt", "REMESH").voxel_size = np.clip(np.sqrt(area / 15_000), 0.04, 0.2)
        else:
            skin.modifiers.new("Weld", "WELD")
        evaluate()
        skin.data = bpy.data.meshes.new_from_object(skin.evaluated_get(bpy.context.evaluated_depsgraph_get()))
        made.append(skin.data)
        skin.modifiers.clear()
        yield skin, rig
    finally:
        bpy.data.batch_remove(made)


def _nearest(known: Array, wanted: Array) -> list[int]:
    tree = tree_of(known.tolist())
    return [tree.find(point)[1] for point in wanted.tolist()]
