"""Lights."""

import math
from typing import Any

import bpy
from mathutils import Vector

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.staging import LightAdd, LightChange, LightThreePoint
from ..common.lookup import object_named, to_change
from ..common.making import add_object
from ..common.rna import apply_settings, set_property
from ..common.values import in_units, point_in_metres
from ..measuring.shapes import world_of
from ..objects.moving import keyframe_warning
from .aiming import aim, direction_of, is_aimed, is_turned, point, stand, subject_of

_DAYLIGHT, _RADII_AWAY, _FROM = 3, 3, (-30, 45)
_SPREAD = {"AREA": math.pi, "POINT": 4 * math.pi, "SPOT": 4 * math.pi}
"""The watts that light a thing one unit away as a sun of strength 1 does."""
_THREE_POINTS = {  # Degrees round from the camera and up, and a share of daylight.
    "Key Light": (-40, 35, 0.9),
    "Fill Light": (55, 10, 0.2),
    "Rim Light": (155, 30, 0.8),
}


def light_add(order: LightAdd) -> Json:
    return _described(_add(order))


def _add(order: LightAdd) -> Any:
    name, subject = order.name or order.type.title(), subject_of(order.target)
    item, centre = add_object(name, bpy.data.lights.new(name, order.type)), Vector(order.aim_at or subject.centre)
    if order.type == "POINT" and order.location and not is_turned(order):  # It may be in the middle of a room.
        stand(item, order.location)
    else:
        aim(item, order, centre, _FROM, subject.radius * _RADII_AWAY)
    light, distance = item.data, max((item.location - centre).length, subject.radius / 2)
    light.energy = _DAYLIGHT * (1 if order.type == "SUN" else _SPREAD[order.type] * distance**2)
    if order.type == "AREA":
        light.size = distance / 2
    elif order.type == "SPOT":
        light.spot_size = 2.4 * math.atan(subject.radius / distance)
    _adjust(light, order)
    return item


def light_change(order: LightChange) -> Json:
    item = to_change(object_named(order.light, "LIGHT"))
    if order == LightChange(order.light):
        raise BridgeError("Give something to change, such as `power`, `colour`, `location` or `target`.")
    if is_aimed(order):
        centre, place = Vector(order.aim_at or subject_of(order.target).centre), world_of(item).translation
        if order.location or is_turned(order):
            aim(item, order, centre, direction_of(item), (place - centre).length)
        else:
            point(item, place, centre)
    elif order.location:
        stand(item, order.location)
    if order.type and order.type != item.data.type:
        if "SUN" in (order.type, item.data.type) and order.power is None:
            raise BridgeError("A sun's strength is not in watts, so give a `power` with this change of type.")
        to_change(item.data).type = order.type
    _adjust(to_change(item.data), order)
    return _described(item) | keyframe_warning([item] if is_aimed(order) or order.location else [])


def light_three_point(order: LightThreePoint) -> Json:
    camera, names = bpy.context.scene.camera, []
    front = direction_of(camera)[0] if camera else 0
    for name, (round_by, elevation, share) in _THREE_POINTS.items():
        item = _add(LightAdd(target=order.target, azimuth=front + round_by, elevation=elevation, name=name))
        item.data.energy *= share * order.brightness
        names.append(item.name)
    return {"lights": names}


def _adjust(light: Any, order: LightAdd | LightChange) -> None:
    if order.power is not None:
        light.energy = order.power * _watt(light)
    if order.colour:
        set_property(light, "color", order.colour)
    if order.size is not None:
        if light.type == "SUN":
            raise BridgeError("A sun has no size. Soften its shadows with `angle` in `settings`.")
        if light.type == "AREA":
            light.size, light.size_y = order.size, order.size * (light.size_y / light.size if light.size else 1)
        else:
            light.shadow_soft_size = order.size / 2
    apply_settings(light, order.settings)


def _watt(light: Any) -> float:
    """Renderers take a unit for a metre, so a lamp in a millimetre scene needs a million times the power."""
    return 1 if light.type == "SUN" else in_units(1) ** 2


def _described(item: Any) -> Json:
    power = float(f"{item.data.energy / _watt(item.data):.4g}")
    return {"light": item.name, "power": power, "location_m": point_in_metres(world_of(item).translation)}
