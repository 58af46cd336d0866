"""What is wrong with a rig."""

from collections.abc import Iterator
from typing import Any

import bmesh
import bpy

from ...advice.near import listed
from ...api import Json
from ...api.toolkit.rigging import RigValidate
from ..common.lookup import object_named
from .constraints import fault_of

_MOST_LISTED, _NO_WEIGHT, _TOLERANCE = 200, 1e-4, 1e-3


def rig_validate(order: RigValidate) -> Json:
    rig = object_named(order.armature, "ARMATURE")
    bones = rig.data.edit_bones if rig.data.is_editmode else rig.data.bones
    skins = [item for item in bpy.context.scene.objects if item.type == "MESH" and _is_deformed(item, rig)]
    deforming = {bone.name for bone in bones if bone.use_deform}
    errors, warnings = list(_broken(rig, bones, order)), list(_doubtful(rig, bones))
    for skin in skins:
        counts = _influences(skin, deforming)
        if loose := counts.count(0):
            errors.append(f"{loose} vertices of {skin.name!r} have no weight on any bone, and will stay behind.")
        if crowded := sum(count > order.max_influences for count in counts):
            warnings.append(f"{crowded} vertices of {skin.name!r} follow more than {order.max_influences} bones.")
    if not skins and not rig.children:
        warnings.append("It moves no mesh.")
    return {
        "valid": not errors,
        "errors": errors,
        "warnings": warnings,
        "meshes": [skin.name for skin in skins],
        "bone_count": len(bones),
        "parents": {bone.name: bone.parent and bone.parent.name for bone in bones[:_MOST_LISTED]},
    }


def _is_deformed(item: Any, rig: Any) -> bool:
    return any(each.type == "ARMATURE" and each.object == rig for each in item.modifiers)


def _broken(rig: Any, bones: Any, order: RigValidate) -> Iterator[str]:
    if not bones:
        yield "It has no bones."
    if missing := [name for name in order.required_bones if name not in bones]:
        yield f"It lacks these bones: {listed(missing)}."
    if rig.matrix_world.determinant() <= 0:
        yield "Its scale is negative or zero."
    for part in (rig, *(rig.pose.bones if rig.pose else ())):
        for constraint in part.constraints:
            if fault := fault_of(constraint):
                yield f"The constraint {constraint.name!r} of {part.name!r} {fault}."


def _doubtful(rig: Any, bones: Any) -> Iterator[str]:
    if any(abs(side - 1) > _TOLERANCE for side in rig.scale):
        yield "Its scale is not applied."
    roots = {(bone.parent_recursive or [bone])[-1].name for bone in bones if bone.use_deform}
    if len(roots) > 1:
        yield f"Game engines want one root bone, and it has {len(roots)}: {listed(sorted(roots))}."
    twins = {bone: bones.get(bpy.utils.flip_name(bone.name)) for bone in bones}
    if single := [bone.name for bone, twin in twins.items() if twin is None]:
        yield f"These have no twin on the other side: {listed(single)}."
    if uneven := [bone.name for bone, twin in twins.items() if twin and bone.length > twin.length * 1.01]:
        yield f"These are longer than their twins: {listed(uneven)}."


def _influences(skin: Any, deforming: set[str]) -> list[int]:
    """How many bones move each vertex. Blender has no bulk access to weights."""
    groups, mesh = {group.index for group in skin.vertex_groups if group.name in deforming}, skin.data
    if not mesh.is_editmode:
        return [
            sum(each.group in groups and each.weight > _NO_WEIGHT for each in vertex.groups) for vertex in mesh.vertices
        ]
    edited = bmesh.from_edit_mesh(mesh)
    layer = edited.verts.layers.deform.active
    weights = (vertex[layer].items() if layer else () for vertex in edited.verts)
    return [sum(group in groups and weight > _NO_WEIGHT for group, weight in each) for each in weights]
