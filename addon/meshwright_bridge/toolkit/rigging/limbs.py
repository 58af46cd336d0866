"""Inverse kinematics for an arm or a leg."""

import math
from typing import Any

from mathutils import Quaternion, Vector

from ...api.errors import BridgeError
from ..common.lookup import to_change
from ..common.making import editing_bones
from .constraints import constrain
from .parts import set_quaternion
from .shapes import widget

_STRAIGHT, _HINT = 1e-3, math.radians(5)


def add_ik(rig: Any, name: str, *, is_leg: bool) -> list[str]:
    """Gives the names of the control and the pole, which are placed so that the rest pose holds."""
    lower = rig.data.bones[name]
    if lower.parent is None:
        raise BridgeError(f"{name!r} has no parent. Name the lower bone of the limb: the forearm or the shin.")
    if any(each.type == "IK" for each in rig.pose.bones[name].constraints):
        raise BridgeError(f"{name!r} has an IK constraint already.")
    root, joint, end = lower.parent.head_local.copy(), lower.head_local.copy(), lower.tail_local.copy()
    line = (end - root).normalized()
    bend = _across(joint - root, line)
    if is_straight := bend.length < _STRAIGHT * lower.length:
        forwards = rig.matrix_world.inverted_safe().to_3x3() @ Vector((0, -1 if is_leg else 1, 0))
        bend = across if (across := _across(forwards.normalized(), line)).length > _STRAIGHT else line.orthogonal()
    bend.normalize()
    pole_angle = _pole_angle(lower.parent, line, bend)
    hint = Quaternion(lower.matrix_local.to_3x3().transposed() @ bend.cross(line), _HINT)
    foot = lower.children[0].name if is_leg and lower.children else None
    names = _add_controls(rig, name, joint + bend * (end - root).length * 0.6, foot)
    bones = rig.pose.bones
    control, pole = (bones[each] for each in names)
    control.custom_shape, pole.custom_shape = widget("CUBE"), widget("DIAMOND")
    constrain(
        bones[name], "IK", control, chain_count=2, pole_target=rig, pole_subtarget=pole.name, pole_angle=pole_angle
    )
    if is_straight:  # The solver starts from the pose, and cannot tell which way a straight limb folds.
        set_quaternion(bones[name], hint)
    if foot:
        constrain(bones[foot], "COPY_ROTATION", control)
    return names


def _across(vector: Vector, line: Vector) -> Vector:
    return vector - vector.project(line)


def _pole_angle(upper: Any, line: Vector, bend: Vector) -> float:
    """From the upper bone's X axis to the side of it that faces the pole."""
    x, y, z = upper.matrix_local.to_3x3().col
    side = line.cross(bend).cross(y)
    side *= math.copysign(1, side.dot(bend))
    return math.atan2(side.dot(z), side.dot(x))


def _add_controls(rig: Any, name: str, pole_place: Vector, foot: str | None) -> list[str]:
    to_change(rig.data)
    with editing_bones(rig) as bones:
        lower, model = bones[name], bones[foot or name]
        top = lower.parent_recursive[-1]
        made = [bones.new(f"{prefix}_{name}") for prefix in ("IK", "Pole")]
        for bone, head in zip(made, (lower.tail, pole_place), strict=True):
            bone.head, bone.tail = head, head + model.vector.normalized() * lower.length / 3
            # A root that deforms is the hips, and feet must stay put when those move.
            bone.roll, bone.use_deform = model.roll, False
            bone.parent = top if top != lower.parent and not top.use_deform else None
        return [bone.name for bone in made]
