"""Objects and pose bones, which move in the same ways."""

import fnmatch
from collections.abc import Iterable
from typing import Any

import bpy
from mathutils import Euler, Matrix, Quaternion

from ...api.errors import BridgeError
from ...blender_context import evaluate
from ..common.lookup import named, object_named, to_change, unknown

_ROTATIONS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}


def rig_named(name: str) -> Any:
    return to_change(object_named(name, "ARMATURE"))


def bones_of(rig: Any) -> Any:
    if rig.type != "ARMATURE":
        raise BridgeError(f"{rig.name!r} is of type {rig.type}, and only an armature has bones.")
    return rig.pose.bones if rig.pose else {}


def bones_named(rig: Any, names: Iterable[str]) -> list[Any]:
    """Parents come before their children. A name that no bone has is tried as a pattern."""
    bones, found = bones_of(rig), set()
    for name in names:
        matches = [name] if name in bones else [each.name for each in bones if fnmatch.fnmatchcase(each.name, name)]
        if not matches:
            raise unknown("bone", name, bones.keys())
        found.update(matches)
    if not found:
        raise BridgeError("Name at least one bone.")
    return [bones[bone.name] for bone in rig.data.bones if bone.name in found]


def part_named(item: Any, bone: str | None) -> Any:
    return item if bone is None else named(bones_of(item), bone, "bone")


def is_bone(part: Any) -> bool:
    return isinstance(part, bpy.types.PoseBone)


def world_matrix(part: Any) -> Matrix:
    return part.id_data.matrix_world @ part.matrix if is_bone(part) else part.matrix_world.copy()


def set_world_matrix(part: Any, matrix: Matrix) -> None:
    if is_bone(part):
        part.matrix = part.id_data.matrix_world.inverted_safe() @ matrix
    else:
        part.matrix_world = matrix
    evaluate()


def rotation_property(part: Any) -> str:
    """The one of the three that Blender heeds."""
    return _ROTATIONS.get(part.rotation_mode, "rotation_euler")


def set_rotation(part: Any, radians: Iterable[float]) -> None:
    if rotation_property(part) == "rotation_euler":
        part.rotation_euler = tuple(radians)
    else:
        set_quaternion(part, Euler(tuple(radians)).to_quaternion())


def set_quaternion(part: Any, turn: Quaternion) -> None:
    if part.rotation_mode == "QUATERNION":
        part.rotation_quaternion = turn
    elif part.rotation_mode == "AXIS_ANGLE":
        part.rotation_axis_angle = (turn.angle, *turn.axis)
    else:
        part.rotation_euler = turn.to_euler(part.rotation_mode, part.rotation_euler)


def new_action(name: str, item: Any) -> tuple[Any, Any]:
    """Gives it with the channel bag of its one slot, which holds the curves."""
    action = bpy.data.actions.new(name)
    slot = action.slots.new("OBJECT", item.name)
    return action, action.layers.new("Layer").strips.new(type="KEYFRAME").channelbag(slot, ensure=True)
