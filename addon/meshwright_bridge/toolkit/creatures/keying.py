"""Keying a cycle as plain bone transforms, which every format carries."""

from typing import Any

import bpy
import numpy as np

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.creatures import AnimLoop, AnimQuadruped
from ...blender_context import frame_rate
from ...safety.poses import read as read_poses
from ...safety.poses import write as write_poses
from ..common.lookup import object_named, to_change
from ..common.values import in_metres
from ..rigging.parts import new_action
from .gaits import Mover

_LINEAR = 1


def anim_loop(order: AnimLoop) -> Json:
    return _animate(order, order.motion)


def anim_quadruped(order: AnimQuadruped) -> Json:
    return _animate(order, order.gait)


def _animate(order: AnimLoop | AnimQuadruped, motion: str) -> Json:
    item, scene = object_named(order.rig), bpy.context.scene
    rig = to_change((item.type == "MESH" and item.find_armature()) or object_named(order.rig, "ARMATURE"))
    mover = Mover(rig, motion, order.amplitude, needs_four_legs=isinstance(order, AnimQuadruped))
    rate = frame_rate(scene)
    frames = order.frames or 4 * max(round(mover.gait.seconds * rate / 4), 2)  # So that each footfall has a frame.
    poses = mover.cycle(frames)
    posed = {each.name for bone in poses[0].moves for each in (bone, *bone.parent_recursive)}
    bones = [bone for bone in rig.pose.bones if bone.name in posed]
    if held := [bone.name for bone in bones if any(each.enabled and each.influence for each in bone.constraints)]:
        raise BridgeError(f"Constraints on {', '.join(held)} would override the motion. Disable them first.")
    if rig.data.pose_position == "REST":
        raise BridgeError(f"{rig.name!r} is held in its rest position, so it would not move. Set it to Pose Position.")
    unkeyed, data = read_poses(), rig.animation_data_create()
    kept = _put_aside(data)
    action, curves = new_action(f"{rig.name.removesuffix(' Rig')} {motion}", rig)
    for bone in bones:
        bases, group = [pose.basis(bone.bone) for pose in (*poses, poses[0])], curves.groups.new(bone.name)
        for name, values in (("location", [each.translation for each in bases]), _rotations(bone, bases)):
            for index, column in enumerate(np.array(values).T):
                curve = curves.fcurves.new(bone.path_from_id(name), index=index)
                curve.group = group
                _fill(curve, column, scene.frame_start)
    data.action = action
    data.action_slot = action.slots[0]
    scene.frame_set(scene.frame_current)
    unkeyed.pop(rig.name, None)
    write_poses(unkeyed)  # Setting the frame throws away those of other objects.
    return {
        "rig": rig.name,
        "action": action.name,
        "frame_range": [scene.frame_start, scene.frame_start + frames],
        "metres_per_second": round(in_metres(mover.stride * rig.matrix_world.median_scale) * rate / frames, 4),
    } | ({"kept_action": kept} if kept else {})


def _put_aside(data: Any) -> str | None:
    """Into a muted track, as Blender's Stash does. Exports find it there."""
    data.use_tweak_mode = False
    if not (action := data.action):
        return None
    if not any(strip.action == action for track in data.nla_tracks for strip in track.strips):
        track = data.nla_tracks.new()
        track.name, track.mute = action.name, True
        track.strips.new(action.name, int(action.frame_range[0]), action).action_slot = data.action_slot
    return str(action.name)


def _rotations(bone: Any, bases: list[Any]) -> tuple[str, list[Any]]:
    """In the bone's own mode. No bone turns by half a circle, so none of these forms jumps."""
    turns = [basis.to_quaternion() for basis in bases]
    turns = [turn if turn.w >= 0 else -turn for turn in turns]
    if bone.rotation_mode == "QUATERNION":
        return "rotation_quaternion", turns
    if bone.rotation_mode == "AXIS_ANGLE":
        axes = [turns[0].axis]
        for turn in turns[1:]:  # Through no turn at all, the angle changes its sign and the axis stays.
            axes.append(axes[-1] if turn.angle < 1e-4 else turn.axis * (1 if turn.axis.dot(axes[-1]) >= 0 else -1))
        rows = [(turn.to_exponential_map().dot(axis), *axis) for turn, axis in zip(turns, axes, strict=True)]
        return "rotation_axis_angle", [*rows[:-1], rows[0]]
    angles = [turns[0].to_euler(bone.rotation_mode)]
    for turn in turns[1:]:
        angles.append(turn.to_euler(bone.rotation_mode, angles[-1]))
    return "rotation_euler", angles


def _fill(curve: Any, values: Any, start: int) -> None:
    points = curve.keyframe_points
    points.add(len(values))
    points.foreach_set("co", np.column_stack([start + np.arange(len(values)), values]).astype(np.float32).ravel())
    points.foreach_set("interpolation", [_LINEAR] * len(values))
    curve.modifiers.new("CYCLES")
    curve.update()
