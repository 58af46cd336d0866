"""Standing a light or a camera somewhere, and pointing it at something."""

import math
from typing import Any

from mathutils import Matrix, Vector

from ...api.errors import BridgeError
from ...api.toolkit.staging import CameraAdd, CameraChange, LightAdd, LightChange
from ...blender_context import evaluate
from ...picture.bounds import Bounds, bounds_of, visible_bounds
from ...picture.cameras import looking_from
from ..common.acting import acting_on
from ..common.lookup import objects_named
from ..measuring.shapes import Families, evaluated, world_of

Order = CameraAdd | CameraChange | LightAdd | LightChange
Direction = tuple[float, float]
"""Azimuth and elevation, in degrees."""


def subject_of(names: tuple[str, ...]) -> Bounds:
    if not names:
        return visible_bounds()[0]
    items = objects_named(names)
    if all(evaluated(item).is_evaluated for item in items):
        return bounds_of(items)
    with acting_on(Families().of(items)):  # Blender does not work out where switched-off objects are.
        return bounds_of(items)


def is_aimed(order: Order) -> bool:
    return bool(order.target or order.aim_at) or is_turned(order)


def is_turned(order: Order) -> bool:
    return order.azimuth is not None or order.elevation is not None


def direction_of(item: Any) -> Direction:
    """From which it looks."""
    right, _, back = world_of(item).to_3x3().normalized().col
    return math.degrees(math.atan2(right.y, right.x)), math.degrees(math.asin(min(max(back.z, -1), 1)))


def aim(item: Any, order: Order, centre: Vector, otherwise: Direction, distance: float) -> None:
    """From the order's place, or else from its direction at that distance."""
    if order.location is None:
        azimuth = otherwise[0] if order.azimuth is None else order.azimuth
        elevation = otherwise[1] if order.elevation is None else order.elevation
        turn = looking_from(azimuth, elevation).to_quaternion()
        return stand(item, centre + turn @ Vector((0, 0, distance)), turn)
    if is_turned(order):
        raise BridgeError("Give a `location`, or `azimuth` and `elevation`, but not both.")
    return point(item, Vector(order.location), centre)


def point(item: Any, place: Vector, centre: Vector) -> None:
    if (place - centre).length < 1e-6:
        raise BridgeError(f"{item.name!r} would stand on the very point that it aims at.")
    stand(item, place, (centre - place).to_track_quat("-Z", "Y"))


def stand(item: Any, place: Any, turn: Any = None) -> None:
    _, now, scale = world_of(item).decompose()
    item.matrix_world = wanted = Matrix.LocRotScale(place, turn or now, scale)
    evaluate()
    is_elsewhere = (item.matrix_world.translation - wanted.translation).length > 1e-4 * (1 + wanted.translation.length)
    is_askew = turn and abs(item.matrix_world.to_quaternion().dot(turn)) < 0.9999
    if item.constraints and (is_elsewhere or is_askew):
        raise BridgeError(f"The constraints of {item.name!r} hold it elsewhere: {', '.join(item.constraints.keys())}.")
