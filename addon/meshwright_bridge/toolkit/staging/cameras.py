"""Cameras."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ...api import Json
from ...api.errors import BridgeError
from ...api.operations import Viewpoint
from ...api.toolkit.staging import CameraAdd, CameraChange
from ...blender_context import evaluate
from ...picture.bounds import Bounds, visible_bounds
from ..common.lookup import object_named, to_change
from ..common.making import add_object
from ..common.rna import apply_settings
from ..common.values import point_in_metres
from ..measuring.shapes import world_of
from ..objects.moving import keyframe_warning
from .aiming import Direction, aim, direction_of, is_aimed, stand, subject_of

_MARGIN = 1.15


def camera_add(order: CameraAdd) -> Json:
    item = add_object(order.name, bpy.data.cameras.new(order.name))
    _adjust(item, order)
    _shoot(item, order, (Viewpoint.azimuth, Viewpoint.elevation))
    apply_settings(item.data, order.settings)
    return _described(item)


def camera_change(order: CameraChange) -> Json:
    item = to_change(object_named(order.camera, "CAMERA"))
    if order == CameraChange(order.camera):
        raise BridgeError("Give something to change, such as `target`, `location`, `lens` or `active`.")
    _adjust(item, order)
    if is_aimed(order):
        _shoot(item, order, direction_of(item))
    elif order.location:
        stand(item, order.location)
    apply_settings(item.data, order.settings)
    return _described(item) | keyframe_warning([item] if is_aimed(order) or order.location else [])


def _adjust(item: Any, order: CameraAdd | CameraChange) -> None:
    lens = to_change(item.data)
    lens.lens = order.lens or lens.lens
    if order.orthographic is not None:
        lens.type = "ORTHO" if order.orthographic else "PERSP"
    if order.focus_on:
        lens.dof.use_dof, lens.dof.focus_object = True, object_named(order.focus_on)
    apply_settings(lens, order.settings)  # Before the framing, which depends on them, and after, which sets some.
    if order.active:
        to_change(bpy.context.scene).camera = item
    evaluate()


def _shoot(item: Any, order: CameraAdd | CameraChange, otherwise: Direction) -> None:
    subject, lens = subject_of(order.target), item.data
    centre = Vector(order.aim_at or subject.centre)
    if isinstance(order, CameraChange) and order.aim_at and order.azimuth is None and order.elevation is None:
        order = replace(order, location=order.location or world_of(item).translation[:])
    aim(item, order, centre, otherwise, subject.radius * 3)
    if order.location is None or lens.type == "ORTHO":
        _frame(item, subject, centre, is_centred=bool(order.location or order.aim_at), moves=order.location is None)
    place, whole = world_of(item).translation, visible_bounds()[1]
    lens.clip_start = min(lens.clip_start, (place - centre).length / 20)
    lens.clip_end = max(lens.clip_end, 2 * ((place - Vector(whole.centre)).length + whole.radius))


def _frame(item: Any, subject: Bounds, centre: Vector, *, is_centred: bool, moves: bool) -> None:
    offsets = (subject.points - np.array(centre)) * _MARGIN
    points = (np.concatenate([offsets, -offsets]) if is_centred else offsets) + np.array(centre)
    place, width = item.camera_fit_coords(bpy.context.evaluated_depsgraph_get(), points.ravel().tolist())
    if item.data.type == "ORTHO":
        item.data.ortho_scale = width
        place += world_of(item).col[2].xyz.normalized() * subject.radius * 2
    if moves:
        stand(item, place)


def _described(item: Any) -> Json:
    is_active = bpy.context.scene.camera == item
    return {"camera": item.name, "location_m": point_in_metres(world_of(item).translation), "active": is_active}
