"""Location, rotation, scale and origin."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import groupby
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.objects import ObjectApplyTransforms, ObjectResize, ObjectSetOrigin, ObjectTransform
from ...blender_context import evaluate
from ...evidence.solids import Part
from ...exchange.clips import active_curves
from ...picture.survey import Points
from ..common.acting import acting_on
from ..common.lookup import object_named, objects_named, to_change
from ..common.normals import keeping_normals
from ..common.values import point_in_metres
from ..measuring.shapes import Families, ancestors, area_vectors, is_closed, middle, parent_space, shape_of, world_of
from ..measuring.sizes import MAX_LISTED, bounds_in_metres
from .moving import is_keyed, keyframe_warning, move, own_data, topmost

_ONES = Vector((1, 1, 1))


def object_transform(order: ObjectTransform) -> Json:
    if not (order.location or order.rotation or order.scale):
        raise BridgeError("Give a `location`, a `rotation` or a `scale`.")
    if order.scale and 0 in order.scale:
        raise BridgeError("A scale of 0 would flatten it to nothing. Use 1 for a side that should not change.")
    items = objects_named(order.objects)
    for generation in _parents_first(topmost(items) if order.relative else items):
        for item in map(to_change, generation):
            if order.rotation:
                _turn(item, Euler([math.radians(each) for each in order.rotation]), relative=order.relative)
            if order.scale:
                base = item.scale if order.relative else 1 / np.array(_inherited_scale(item))
                item.scale = np.multiply(base, order.scale)
        evaluate()
        if order.location:
            goal = np.array(order.location)
            move({item: goal if order.relative else goal - world_of(item).translation for item in generation})
    return {"objects": {item.name: pose_of(item) for item in items[:MAX_LISTED]}} | keyframe_warning(items)


def pose_of(item: Any) -> Json:
    location, rotation, scale = world_of(item).decompose()
    return {
        "location_m": point_in_metres(location),
        "rotation": [round(math.degrees(each), 3) + 0.0 for each in rotation.to_euler()],
        "scale": [float(f"{each:.5g}") for each in scale],
    }


def _parents_first(items: list[Any]) -> Iterator[list[Any]]:
    depths = {item: len(list(ancestors(item))) for item in items}
    return (list(group) for _, group in groupby(sorted(items, key=depths.__getitem__), depths.get))


def _inherited_scale(item: Any) -> list[float]:
    axes = parent_space(item).to_3x3() @ item.matrix_basis.to_quaternion().to_matrix()
    return [axis.length or 1 for axis in axes.col]


def _turn(item: Any, turn: Euler, *, relative: bool) -> None:
    space, mode = parent_space(item).to_quaternion(), item.rotation_mode
    if mode == "XYZ" and not relative and not space.angle:
        item.rotation_euler = turn  # As given, so that a whole turn can be keyed.
        return
    item.rotation_mode = "QUATERNION" if mode == "AXIS_ANGLE" else mode
    is_euler = item.rotation_mode != "QUATERNION"
    wanted = space.inverted() @ turn.to_quaternion()
    if relative:
        wanted = wanted @ space @ (item.rotation_euler.to_quaternion() if is_euler else item.rotation_quaternion)
    if is_euler:
        item.rotation_euler = wanted.to_euler(mode, item.rotation_euler)
    else:
        item.rotation_quaternion = wanted
    item.rotation_mode = mode


def object_resize(order: ObjectResize) -> Json:
    item, families = to_change(object_named(order.object)), Families()
    wanted = {axis: side for axis, side in enumerate((order.x, order.y, order.z)) if side}
    if not wanted:
        raise BridgeError("Give the size along `x`, `y` or `z`.")
    before, factors = families.shape(item), np.ones(3)
    for axis, side in wanted.items():
        if (present := before.high[axis] - before.low[axis]) <= 1e-6 * before.size:
            raise BridgeError(f"{item.name!r} has no extent along {'xyz'[axis]} to scale.")
        factors[axis if order.stretch or len(wanted) > 1 else slice(None)] = side / present
    item.scale = item.scale * Vector(factors[np.abs(np.array(world_of(item).to_3x3())).argmax(axis=0)])
    evaluate()
    after = families.shape(item)
    if not np.allclose(after.high - after.low, (before.high - before.low) * factors, 1e-3, 1e-5 * after.size):
        raise BridgeError(
            f"Scaling does not give {item.name!r} that size. If it is turned, apply its rotation first, or give one"
            " side only. Otherwise a modifier or a constraint decides its size."
        )
    move({item: _base(before) - _base(after)})
    return {"factors": factors.round(6)} | bounds_in_metres(families.shape(item)) | keyframe_warning([item])


def object_apply_transforms(order: ObjectApplyTransforms) -> Json:
    parts = {"location": order.location, "rotation": order.rotation, "scale": order.scale}
    if not any(parts.values()):
        raise BridgeError("Choose at least one of `location`, `rotation` and `scale`.")
    items = objects_named(order.objects)
    skipped = [item for item in items if item.type in ("CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER", "VOLUME")]
    if not (items := [item for item in items if item not in skipped]):
        raise BridgeError(f"{skipped[0].name!r} has no shape to apply its transform to.")
    for item in items:
        has_keyed_bones = order.scale and any(curve.data_path.endswith("].location") for curve in active_curves(item))
        if is_keyed(item) or item.instance_collection or (has_keyed_bones and (item.scale - _ONES).length > 1e-5):
            raise BridgeError(f"{item.name!r} has keyframes or is an instance, so this would move it.")
    for generation in _parents_first(items):
        with ExitStack() as stack:
            for item in generation:
                if to_change(item).data:
                    own_data(item)
                stack.enter_context(keeping_normals(item))
            _apply(generation, **parts)
    result = {"applied": len(items), "skipped": [item.name for item in skipped]}
    modified = [item.name for item in items if item.modifiers]
    return result | ({"modifiers_now_use_the_new_axes_and_scale": modified[:MAX_LISTED]} if modified else {})


def _apply(items: list[Any], **parts: bool) -> None:
    children = Families().children
    keyed = [child for item in items for child in children[item] if is_keyed(child)]
    spaces = {child: (parent_space(child), child.matrix_basis.copy()) for child in keyed}
    meshes = [item for item in items if item.type == "MESH" and item.data.polygons]
    before = {item: (item.matrix_basis.is_negative, item.data.polygons[0].vertices[:]) for item in meshes}
    with acting_on(items):
        try:
            bpy.ops.object.transform_apply(**parts)
        except RuntimeError as error:
            raise BridgeError(
                f"{str(error).strip()}. `curve_to_mesh` makes a mesh of a text or a flat curve."
            ) from None
    evaluate()
    for child, (space, basis) in spaces.items():  # Blender rewrote their own values, which their keyframes would undo.
        child.matrix_parent_inverse @= parent_space(child).inverted_safe() @ space
        child.matrix_basis = basis
    for item, (was_mirrored, corners) in before.items():
        # Only some versions of Blender turn a mirrored mesh's faces back outwards.
        if was_mirrored != item.matrix_basis.is_negative and corners == item.data.polygons[0].vertices[:]:
            item.data.flip_normals()


def object_set_origin(order: ObjectSetOrigin) -> Json:
    items, families = objects_named(order.objects, "MESH", "CURVE", "SURFACE", "ARMATURE", "EMPTY"), Families()
    for item in items:
        if item.type == "EMPTY" and (item.data or item.instance_collection):
            raise BridgeError(f"{item.name!r} shows a picture or a collection, which would move with its origin.")
    members = {item: families.shown([item]) if item.type in ("EMPTY", "ARMATURE") else [item] for item in items}
    shapes = {item: shape_of(members[item]) for item in items}
    for generation in _parents_first(items):
        goals = {item: Vector(order.point or _origin(shapes[item], order.to)) for item in generation}
        move({item: _shift_contents(item, goal, families.children[item]) for item, goal in goals.items()})
    for item, before in shapes.items():
        after = shape_of(members[item])
        if (
            len(before.points) > 1
            and np.abs([after.low - before.low, after.high - before.high]).max() > 1e-3 * before.size
        ):
            raise BridgeError(
                f"The shape of {item.name!r} depends on its origin, as a mirror's does. Apply modifiers first."
            )
    origins = {item.name: point_in_metres(world_of(item).translation) for item in items[:MAX_LISTED]}
    return {"origins_m": origins} | keyframe_warning(items)


def _shift_contents(item: Any, origin: Vector, children: list[Any]) -> Points:
    """Gives the move of the object that brings them back."""
    world = world_of(item)
    back = Matrix.Translation(-(world.inverted_safe() @ origin))
    if item.data:
        own_data(item).transform(back, **({} if item.type == "ARMATURE" else {"shape_keys": True}))
        item.data.update_tag()
    for child in children:
        if child.parent_type in ("OBJECT", "ARMATURE"):
            to_change(child).matrix_parent_inverse = back @ child.matrix_parent_inverse
    return np.array(origin - world.translation)


def _origin(shape: Part, where: str) -> Any:
    if where == "cursor":
        return bpy.context.scene.cursor.location
    if where == "mass" and len(shape.triangles):
        centres, areas = shape.points[shape.triangles].mean(axis=1) - shape.low, area_vectors(shape)
        if is_closed(shape) and abs(shape.volume) > 1e-9 * shape.size**3:
            return shape.low + 0.75 * np.average(centres, axis=0, weights=(centres * areas).sum(axis=1))
        return shape.low + np.average(centres, axis=0, weights=np.linalg.norm(areas, axis=1))
    return {"bottom": _base(shape), "top": 2 * middle(shape) - _base(shape)}.get(where, middle(shape))


def _base(shape: Part) -> Points:
    return np.array([*middle(shape)[:2], shape.low[2]])
