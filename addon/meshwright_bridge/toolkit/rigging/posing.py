"""Posing bones, and saved poses."""

import math
from collections import defaultdict
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Matrix, Quaternion, Vector

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.rigging import BonePose, PoseApply, PoseSave
from ...blender_context import evaluate
from ...exchange.clips import curves_of
from ..common.acting import acting_on
from ..common.lookup import named, to_change
from ..common.values import point_in_metres
from .parts import (
    bones_named,
    new_action,
    rig_named,
    rotation_property,
    set_quaternion,
    set_rotation,
    set_world_matrix,
    world_matrix,
)

_MOST_REPORTED = 20


def bone_pose(order: BonePose) -> Json:
    rig = _posable(order.armature)
    with acting_on([rig]):  # Blender does not work out the pose of a rig that is switched off.
        return _pose(rig, order)


def _pose(rig: Any, order: BonePose) -> Json:
    bones = bones_named(rig, order.bones)
    if not any((order.reset, order.rotation, order.location, order.scale, order.move_to, order.point_at)):
        raise BridgeError("Give a `rotation`, `location`, `scale`, `move_to`, `point_at` or `reset`.")
    for bone in bones:
        if bone.bone.use_connect and (order.move_to or any(order.location or ())):
            raise BridgeError(f"{bone.name!r} is connected to its parent, so it can turn but not move.")
        if order.reset:
            bone.matrix_basis = Matrix()
        if order.rotation:
            set_rotation(bone, map(math.radians, order.rotation))
        bone.location, bone.scale = order.location or bone.location, order.scale or bone.scale
        if order.move_to or order.point_at:
            _place(bone, order)
    evaluate()
    ends = {
        bone.name: {end: point_in_metres(rig.matrix_world @ getattr(bone, end)) for end in ("head", "tail")}
        for bone in bones[:_MOST_REPORTED]
    }
    return {"posed": len(bones), "bones": ends}


def _place(bone: Any, order: BonePose) -> None:
    evaluate()
    head, turn, scale = world_matrix(bone).decompose()
    head = Vector(order.move_to or head)
    if order.point_at:
        turn = (turn @ Vector((0, 1, 0))).rotation_difference(Vector(order.point_at) - head) @ turn
    set_world_matrix(bone, Matrix.LocRotScale(head, turn, scale))


def pose_save(order: PoseSave) -> Json:
    rig = rig_named(order.armature)
    bones = bones_named(rig, order.bones)
    if old := bpy.data.actions.get(order.name):
        is_pose = old.asset_data and np.ptp(old.curve_frame_range) <= 1
        if not (order.replace and is_pose):
            way = "Pass `replace`, or choose" if is_pose else "It is an animation, so choose"
            raise BridgeError(f"There is an action {order.name!r} already. {way} another name.")
        bpy.data.actions.remove(to_change(old))
    action, bag = new_action(order.name, rig)
    for bone in bones:
        for name in ("location", rotation_property(bone), "scale"):
            for index, value in enumerate(getattr(bone, name)):
                bag.fcurves.new(bone.path_from_id(name), index=index).keyframe_points.insert(1, value)
    action.asset_mark()
    return {"pose": action.name, "bones": len(bones)}


def pose_apply(order: PoseApply) -> Json:
    rig, action = _posable(order.armature), named(bpy.data.actions, order.pose, "pose or action")
    frame = action.frame_range[0] if order.frame is None else order.frame
    saved: dict[str, dict[str, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))
    for slot in sorted(action.slots, key=lambda each: each.name_display == rig.name):  # Its own has the last word.
        for curve in curves_of(action, slot):
            owner, _, name = curve.data_path.rpartition(".")
            saved[owner][name][curve.array_index] = curve.evaluate(frame)
    bones = [bone for bone in bones_named(rig, order.bones) if bone.path_from_id() in saved]
    if not bones:
        raise BridgeError(f"{action.name!r} holds none of those bones of {rig.name!r}.")
    for bone in bones:
        _blend(bone, saved[bone.path_from_id()], order.blend)
    return {"posed": len(bones)}


def _blend(bone: Any, saved: dict[str, dict[int, float]], share: float) -> None:
    def values(name: str) -> list[float]:
        return [saved[name].get(index, now) for index, now in enumerate(getattr(bone, name))]

    for name in ("location", "scale"):
        setattr(bone, name, getattr(bone, name).lerp(values(name), share))
    # The bone's rotation mode may have changed since.
    kinds = (rotation_property(bone), "rotation_quaternion", "rotation_euler", "rotation_axis_angle")
    if name := next((each for each in kinds if each in saved), ""):
        numbers = values(name)
        if name == "rotation_euler":
            turn = Euler(numbers, bone.rotation_mode if name == kinds[0] else "XYZ").to_quaternion()
        else:
            turn = Quaternion(numbers) if name == "rotation_quaternion" else Quaternion(numbers[1:], numbers[0])
        set_quaternion(bone, bone.matrix_basis.to_quaternion().slerp(turn.normalized(), share))


def _posable(name: str) -> Any:
    rig = rig_named(name)
    if rig.data.pose_position == "REST":
        to_change(rig.data).pose_position = "POSE"  # Or nothing would show.
    return rig
