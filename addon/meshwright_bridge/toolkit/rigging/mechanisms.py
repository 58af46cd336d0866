"""Constraints that work together as a mechanism."""

import math
from typing import Any

from mathutils import Matrix, Vector

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.rigging import ConstraintPreset
from ...blender_context import evaluate
from ...picture.bounds import bounds_of
from ..common.lookup import objects_named, to_change
from ..common.making import add_object, editing_bones
from .constraints import constrain, target_named
from .limbs import add_ik
from .parts import bones_named, is_bone, part_named, rig_named, world_matrix

_UP, _FRONT = Vector((0, 0, 1)), Vector((0, -1, 0))
_PART_COUNTS = {"PISTON": (2,), "TURRET": (1, 2)}


def constraint_preset(order: ConstraintPreset) -> Json:
    rig = rig_named(order.armature) if order.armature else None
    if order.preset.startswith("IK_"):
        if rig is None or order.target or order.target_bone:
            raise BridgeError(f"{order.preset} needs an `armature`, and no target: it makes its own control bones.")
        names = [bone.name for bone in bones_named(rig, order.parts)]
        return {"controls": {name: add_ik(rig, name, is_leg=order.preset == "IK_LEG") for name in names}}
    if order.preset in _PART_COUNTS and rig:  # Their order matters.
        parts = [part_named(rig, name) for name in dict.fromkeys(order.parts)]
    else:
        parts = bones_named(rig, order.parts) if rig else list(map(to_change, objects_named(order.parts)))
    if len(parts) not in (counts := _PART_COUNTS.get(order.preset, (len(parts),))):
        raise BridgeError(f"A {order.preset} has {' or '.join(map(str, counts))} parts.")
    target = target_named(order.target, order.target_bone, rig)
    axis = "XYZ".index(order.axis or ("Y" if rig else "Z"))
    names = [part.name for part in parts]
    match order.preset:
        case "PISTON":
            made = _piston(parts, rig)
        case "TURRET":
            made = _turret(parts, target)
        case "WHEEL":
            made = [_wheel(part, axis, target or part.parent, order.radius) for part in parts]
        case _:
            made = [_hinge(part, axis, order.limits) for part in parts]
    evaluate()
    if not all(each.is_valid for each in made):
        raise BridgeError("Blender cannot use that target. To follow the same armature, give a `target_bone`.")
    return {"constraints": {name: each.name for name, each in zip(names, made, strict=True)}}


def _piston(parts: list[Any], rig: Any) -> list[Any]:
    """Each aims at a marker on the other's mount, since Blender cannot solve two that aim at each other."""
    first, second = (world_matrix(part).translation for part in parts)
    if first == second or parts[0].parent == parts[1] or parts[1].parent == parts[0]:
        raise BridgeError("A piston's parts need their origins at its two ends, and neither may be the other's parent.")
    if rig:
        names, axes = [part.name for part in parts], ["TRACK_Y"] * 2
        mounts = _mount_bones(rig, names)
        parts = [rig.pose.bones[name] for name in names]
    else:
        axes = [_track_axis(parts[0], second - first), _track_axis(parts[1], first - second)]
        mounts = list(map(_mount_object, parts))
    return [
        constrain(part, "DAMPED_TRACK", mount, track_axis=axis)
        for part, mount, axis in zip(parts, reversed(mounts), axes, strict=True)
    ]


def _mount_bones(rig: Any, names: list[str]) -> list[Any]:
    to_change(rig.data)
    made = []
    with editing_bones(rig) as bones:
        for name in names:
            mount, bone = bones.new(f"Mount_{name}"), bones[name]
            mount.head, mount.tail = bone.head, bone.head + bone.vector / 5
            mount.parent, mount.use_deform = bone.parent, False
            made.append(mount.name)
    return [rig.pose.bones[name] for name in made]


def _mount_object(item: Any) -> Any:
    mount = add_object(f"Mount_{item.name}", None)
    mount.parent, mount.parent_type, mount.parent_bone = item.parent, item.parent_type, item.parent_bone
    mount.matrix_parent_inverse, mount.location = item.matrix_parent_inverse, item.location
    mount.empty_display_size = max(item.dimensions) / 5 or mount.empty_display_size
    return mount


def _turret(parts: list[Any], target: Any) -> list[Any]:
    if target is None:
        raise BridgeError("A turret needs a `target` or a `target_bone` to aim at.")
    base, barrel = parts[0], parts[-1]
    matrix = world_matrix(barrel)
    ahead = matrix.col[1].xyz if is_bone(barrel) else Vector(bounds_of([barrel]).centre) - matrix.translation
    ahead = ahead if ahead.xy.length > 0.1 * ahead.length + 1e-6 else _FRONT
    up = _track_axis(base, _UP)[-1]
    level = ahead - ahead.project(world_matrix(base).col["XYZ".index(up)].xyz)
    swivel = constrain(base, "LOCKED_TRACK", target, lock_axis=f"LOCK_{up}", track_axis=_track_axis(base, level))
    return [
        swivel,
        *(constrain(each, "DAMPED_TRACK", target, track_axis=_track_axis(each, ahead)) for each in parts[1:]),
    ]


def _wheel(part: Any, axis: int, vehicle: Any, radius: float | None) -> Any:
    if vehicle is None:
        raise BridgeError(f"{part.name!r} has no parent. Give the `target` whose movement rolls it.")
    matrix = world_matrix(part)
    travel = matrix.col[axis].xyz.normalized().cross(_UP)
    if travel.length < 0.5:
        raise BridgeError(f"The {'XYZ'[axis]} axis of {part.name!r} is upright. Give its axle as `axis`.")
    radius = radius or (matrix.translation.z if is_bone(part) else part.dimensions[axis - 1] / 2)
    if radius <= 0:
        raise BridgeError(f"Give the `radius` of {part.name!r}.")
    along = int(abs(travel.y) > abs(travel.x))
    source, turn, start = "xy"[along], "xyz"[axis], world_matrix(vehicle).translation[along]
    mapping = {
        f"from_min_{source}": start,
        f"from_max_{source}": start + radius,
        f"map_to_{turn}_from": source.upper(),
        f"to_max_{turn}_rot": 1 / travel.normalized()[along],
    }
    fixed = {"name": "Roll", "map_to": "ROTATION", "mix_mode_rot": "AFTER", "use_motion_extrapolate": True}
    return constrain(part, "TRANSFORM", vehicle, **fixed, **mapping)


def _hinge(part: Any, axis: int, limits: tuple[float, float]) -> Any:
    if not -180 <= limits[0] < limits[1] <= 180:
        raise BridgeError("`limits` must rise, and lie between -180 and 180 degrees.")
    # The first axis of an Euler order is the part's own, however the other two are turned.
    order = ("XYZ", "YZX", "ZXY")[axis]
    is_free = not (is_bone(part) or part.parent)  # Blender's local space ignores the rotation of such an object.
    now: Matrix = part.matrix_world if is_free else part.matrix_basis
    hinge = constrain(part, "LIMIT_ROTATION", name="Hinge", euler_order=order, use_transform_limit=True)
    hinge.owner_space = "WORLD" if is_free else "LOCAL"
    for index, (letter, angle) in enumerate(zip("xyz", now.to_euler(order), strict=True)):
        setattr(hinge, f"use_limit_{letter}", True)
        for end, degrees in zip(("min", "max"), limits, strict=True):
            setattr(hinge, f"{end}_{letter}", angle + math.radians(degrees) * (index == axis))
    return hinge


def _track_axis(part: Any, direction: Vector) -> str:
    """The one of its own that lies nearest to a direction in the world."""
    own = world_matrix(part).to_3x3().normalized().transposed() @ direction
    index = max(range(3), key=lambda each: abs(own[each]))
    return f"TRACK_{'NEGATIVE_' * (own[index] < 0)}{'XYZ'[index]}"
