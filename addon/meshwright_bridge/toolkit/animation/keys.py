"""Inserting, deleting and listing keyframes."""

from contextlib import suppress
from typing import Any

import bpy

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.animation import MAX_KEYS, KeyframeDelete, KeyframeInsert, KeyframeList
from ...exchange.clips import active_curves
from ...safety import poses
from ..common.lookup import choice, object_named, to_change
from ..common.rna import unit_factor
from ..common.values import refuse_past
from ..rigging.parts import bones_named, is_bone
from .channels import Channel, channels
from .turns import Key, stored_keys

_MOST_LISTED, _SAME_FRAME = 500, 0.01


def keyframe_insert(order: KeyframeInsert) -> Json:
    item, scene = object_named(order.object), bpy.context.scene
    found, frames = channels(item, order.property, order.bones, order.shape_key), order.frames or (scene.frame_current,)
    kinds = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items.keys()
    interpolation = choice(order.interpolation, kinds, "interpolation")
    if len(set(frames)) < len(frames) or (order.values and (len(order.values) != len(frames) or None in order.values)):
        raise BridgeError(f"Give each frame once, and one value for each: {len(frames)} in all, as a list.")
    if order.values and order.property == "transform" and order.shape_key is None:
        raise BridgeError("Name the `property` that the values are for, such as `location`, `rotation` or `scale`.")
    refuse_past(MAX_KEYS, 4 * len(found) * len(frames), "keys")
    keys: list[Key] = sorted(zip(frames, order.values or [None] * len(frames), strict=True))
    unkeyed = poses.read()
    curves = []
    for channel in found:
        if action := getattr(to_change(channel.owner.id_data).animation_data, "action", None):
            to_change(action)
        own = stored_keys(channel, keys, jumps=interpolation == "CONSTANT") if channel.is_turn else keys
        curves += (made := _insert(channel.stored(), own, interpolation))
        if order.repeat:
            _repeat(made, order.repeat)
    given = {(each.owner, each.stored().name) for each in found if order.values}
    poses.write(unkeyed, but=given)  # Or keying one bone would throw away the pose of the next.
    result = {"actions": sorted({to_change(curve.id_data).name for curve in curves}), "curves": len(curves)}
    result |= _sharers({each.owner.id_data for each in found})
    if not scene.frame_start <= max(frames) <= scene.frame_end:
        result["note"] = f"The scene plays frames {scene.frame_start} to {scene.frame_end}. See `timeline_set`."
    return result


def _insert(channel: Channel, keys: list[Key], interpolation: str) -> list[Any]:
    owner = channel.owner
    group = {"group": owner.name} if is_bone(owner) else {}
    for frame, value in keys:
        if value is not None:
            channel.set(value)
        try:
            is_keyed = owner.keyframe_insert(channel.path, index=channel.index, frame=frame, **group)
        except (TypeError, RuntimeError, ValueError) as error:
            raise BridgeError(f"Blender cannot key `{channel.path}`: {str(error).strip()}") from None
        if not is_keyed:
            raise BridgeError(f"Blender cannot key `{channel.path}`. Its curve may be locked, or it may have a driver.")
    drivers = owner.id_data.animation_data.drivers
    curves, frames = channel.curves(), {round(frame, 2) for frame, _ in keys}
    for curve in curves:
        if (driver := drivers.find(curve.data_path, index=curve.array_index)) and not driver.mute:
            raise BridgeError(f"`{curve.data_path}` has a driver, which would override its keys.")
        # Blender has made the keys of switches and menus jump, as they must.
        is_stepped = not channel.is_custom and owner.bl_rna.properties[channel.name].type in ("BOOLEAN", "ENUM")
        for point in () if is_stepped else curve.keyframe_points:
            if round(point.co.x, 2) in frames:
                point.interpolation = interpolation
        curve.update()
    return curves


def _repeat(curves: list[Any], how: str) -> None:
    if how == "CONTINUE" and curves[0].data_path.endswith("rotation_quaternion"):  # Its parts cannot be added up.
        if abs(sum(each.keyframe_points[0].co.y * each.keyframe_points[-1].co.y for each in curves)) < 0.9999:
            raise BridgeError("A quaternion can CONTINUE only after whole turns. Key a turn of 360 degrees.")
        how = "LOOP"
    for curve in curves:
        for old in [each for each in curve.modifiers if each.type == "CYCLES"]:
            curve.modifiers.remove(old)
        if how != "NONE":
            if (cycles := curve.modifiers.new("CYCLES")) is None:
                raise BridgeError(f"`{curve.data_path}` has other modifiers, so Blender cannot repeat it.")
            cycles.mode_before = cycles.mode_after = "REPEAT" if how == "LOOP" else "REPEAT_OFFSET"
        curve.update()


def keyframe_delete(order: KeyframeDelete) -> Json:
    deleted, changed = 0, set()
    for data, curve in _curves(order):
        points, action = curve.keyframe_points, curve.id_data
        going = [
            index
            for index, point in enumerate(points)
            if not order.frames
            or (round(point.co.x) in order.frames and abs(point.co.x - round(point.co.x)) < _SAME_FRAME)
        ]
        if not going:
            continue
        changed.add(to_change(data))
        to_change(action).update_tag()
        deleted += len(going)
        if len(going) == len(points):
            action.layers[0].strips[0].channelbag(data.animation_data.action_slot).fcurves.remove(curve)
            continue
        for index in reversed(going):
            points.remove(points[index], fast=True)
        curve.update()
    if not deleted:
        raise BridgeError(f"{order.object!r} has no such keys. `keyframe_list` shows those that it has.")
    return {"deleted": deleted} | _sharers(changed)


def _sharers(changed: set[Any]) -> Json:
    """A linked duplicate plays the very same keys."""
    slots = (data.animation_data.action_slot for data in changed)
    others = {user.name for slot in slots if slot for user in slot.users() if user not in changed}
    return {"also_changed": sorted(others)[:20]} if others else {}


def keyframe_list(order: KeyframeList) -> Json:
    curves, room, rows = _curves(order), _MOST_LISTED, []
    for data, curve in curves:
        if room <= 0:
            break
        points, factor = curve.keyframe_points[:room], _factor(data, curve)
        room -= len(points)
        rows.append(
            {
                "of": data.name,
                "path": curve.data_path,
                "index": curve.array_index,
                "keys": [[round(point.co.x, 2), float(f"{point.co.y / factor:.6g}")] for point in points],
                "interpolation": sorted({point.interpolation for point in points}),
            }
        )
    total = sum(len(curve.keyframe_points) for _, curve in curves)
    return {"curves": rows, "keys": total, "unlisted": max(total - _MOST_LISTED, 0)}


def _curves(order: KeyframeDelete | KeyframeList) -> list[tuple[Any, Any]]:
    """Each with the data-block that it animates."""
    item = object_named(order.object)
    if order.property or order.shape_key is not None:
        found = channels(item, order.property or "value", order.bones, order.shape_key)
        return [(channel.owner.id_data, curve) for channel in found for curve in channel.curves()]
    if order.bones:
        paths = tuple(bone.path_from_id() for bone in bones_named(item, order.bones))
        return [(item, curve) for curve in active_curves(item) if curve.data_path.startswith(paths)]
    owners = [item, item.data, getattr(item.data, "shape_keys", None)]
    if isinstance(order, KeyframeList):  # Other objects may wear them, so their keys go only when they are named.
        owners += [slot.material for slot in item.material_slots]
    owners += [getattr(owner, "node_tree", None) for owner in owners]
    animated = (data for data in dict.fromkeys(owners) if hasattr(data, "animation_data"))
    return [(data, curve) for data in animated for curve in active_curves(data)]


def _factor(data: Any, curve: Any) -> float:
    path, _, name = curve.data_path.rpartition(".")
    with suppress(ValueError, KeyError, AttributeError):  # A custom property, or one that is gone.
        return unit_factor((data.path_resolve(path) if path else data).bl_rna.properties[name])
    return 1
