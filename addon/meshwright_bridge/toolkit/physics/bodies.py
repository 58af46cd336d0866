"""Rigid bodies, cloth, soft bodies and the forces on them."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ...advice.near import listed
from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.physics import (
    MAX_BODIES,
    MAX_SOFT_VERTICES,
    ClothAdd,
    ForceAdd,
    PhysicsRemove,
    RigidBodyAdd,
    SoftBodyAdd,
)
from ...evidence.solids import positions
from ..common.acting import acting_on
from ..common.lookup import modifier_of, named, object_named, objects_named, to_change
from ..common.making import add_object
from ..common.rna import apply_settings
from ..common.values import in_units, refuse_past
from ..measuring.shapes import world_of
from .caches import free_bakes

_FABRICS = {  # A vertex's mass, stiffness against stretching and against bending, and damping.
    "SILK": (0.15, 5, 0.05, 0),
    "COTTON": (0.3, 15, 0.5, 5),
    "DENIM": (1, 40, 10, 25),
    "CANVAS": (0.7, 50, 20, 20),
    "TARP": (0.4, 70, 4, 15),
    "LEATHER": (0.4, 80, 150, 25),
    "RUBBER": (3, 15, 25, 25),
}
_SIDES = {"top": (0, 0, 1), "left": (-1, 0, 0), "right": (1, 0, 0), "front": (0, -1, 0), "back": (0, 1, 0)}
_MODIFIERS = ("CLOTH", "SOFT_BODY", "FLUID", "COLLISION")
_FEWEST_FOR_CLOTH, _MOST_STEPS, _OFF_CENTRE = 25, 80, 0.05


def physics_rigid_body_add(order: RigidBodyAdd) -> Json:
    ground = meshes_named(order.ground)
    items = [item for item in meshes_named(order.objects) if item not in ground]
    if not items:
        raise BridgeError("Name at least one object that is not the ground.")
    present = [item for item in bpy.context.scene.objects if item.rigid_body]
    refuse_past(MAX_BODIES, len({*items, *ground, *present}), "rigid bodies")
    _make_rigid(ground, "PASSIVE")
    _make_rigid(items, order.type)
    given = {
        "collision_shape": order.shape,
        "mass": order.mass,
        "friction": order.friction,
        "restitution": order.bounce,
    }
    for item in items:
        apply_settings(item.rigid_body, {name: value for name, value in given.items() if value is not None})
        apply_settings(item.rigid_body, order.settings)
    for item in ground if order.bounce else ():
        item.rigid_body.restitution = 1  # Blender multiplies the two.
    result: Json = {"bodies": len(items), "ground": [item.name for item in ground]}
    if uneven := [item.name for item in items if item.rigid_body.type == "ACTIVE" and _is_off_centre(item)]:
        result["note"] = f"A body balances on its origin, and these have theirs off centre: {listed(uneven)}."
    return result


def _make_rigid(items: list[Any], kind: str | None) -> None:
    if world := bpy.context.scene.rigidbody_world:
        free_bakes([world.point_cache])
    new = [item for item in items if not item.rigid_body]
    simulated = set(world.collection.all_objects if world and world.collection else ())
    if outside := [item for item in items if item in new or item not in simulated]:
        with acting_on(outside):
            bpy.ops.rigidbody.objects_add()
    for item in items:
        body = item.rigid_body
        if item in new or kind not in (None, body.type):
            body.type = kind or "ACTIVE"
            body.collision_shape = "CONVEX_HULL" if body.type == "ACTIVE" else "MESH"
            body.kinematic = body.type == "PASSIVE" and item.animation_data is not None
            # Blender's own margin, of 4 cm, leaves things hovering.
            body.use_margin, body.collision_margin = True, min(in_units(0.001), max(item.dimensions) / 100)


def _is_off_centre(item: Any) -> bool:
    corners = np.array(item.bound_box)
    return bool(np.linalg.norm(corners.mean(axis=0)) > _OFF_CENTRE * np.linalg.norm(np.ptp(corners, axis=0)))


def physics_cloth_add(order: ClothAdd) -> Json:
    item = to_change(object_named(order.object, "MESH"))
    is_new = not modifier_of(item, "CLOTH")
    modifier = _soften(item, "CLOTH", order.colliders, _FEWEST_FOR_CLOTH)
    cloth, contact = modifier.settings, modifier.collision_settings
    if order.preset or is_new:
        cloth.mass, stiffness, cloth.bending_stiffness, damping = _FABRICS[order.preset or "COTTON"]
        cloth.tension_stiffness = cloth.compression_stiffness = cloth.shear_stiffness = stiffness
        cloth.tension_damping = cloth.compression_damping = cloth.shear_damping = damping
        cloth.quality = 5 if stiffness < 40 else 12
    if order.pin_group and order.pin_side:
        raise BridgeError("Give `pin_group` or `pin_side`, not both.")
    if order.pin_group:
        cloth.vertex_group_mass = named(item.vertex_groups, order.pin_group, "vertex group").name
    if order.pin_side:
        cloth.vertex_group_mass = _pin(item, order.pin_side)
    if order.self_collision is not None:
        contact.use_self_collision = order.self_collision
    apply_settings(cloth, order.settings)
    refuse_past(_MOST_STEPS, cloth.quality, "steps a frame")
    return {"modifier": modifier.name, "pin_group": cloth.vertex_group_mass}


def _pin(item: Any, side: str) -> str:
    reach = positions(item.data) @ np.array(world_of(item))[:3, :3].T @ _SIDES[side]
    if np.ptp(reach) < 1e-4 * max(item.dimensions):
        raise BridgeError(f"All of {item.name!r} lies on its {side} side, so nothing would move. Pin another side.")
    to_change(item.data)
    group = item.vertex_groups.new(name="Pin")
    group.add(np.flatnonzero(reach >= reach.max() - np.ptp(reach) / 200).tolist(), 1, "REPLACE")
    return str(group.name)


def physics_soft_body_add(order: SoftBodyAdd) -> Json:
    item = to_change(object_named(order.object, "MESH"))
    modifier = _soften(item, "SOFT_BODY", order.colliders, 4)
    body = modifier.settings
    body.use_goal, body.goal_default = order.goal > 0, order.goal
    body.mass = order.mass
    body.pull = body.push = 0.5 + 0.45 * order.stiffness
    body.use_stiff_quads, body.bend = True, 0.5 + 9.5 * order.stiffness  # Without these it collapses like a bag.
    apply_settings(body, order.settings)
    return {"modifier": modifier.name}


def _soften(item: Any, kind: str, colliders: tuple[str, ...], fewest: int) -> Any:
    count = len(item.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices)
    if not (modifier := modifier_of(item, kind)):
        refuse_past(MAX_SOFT_VERTICES, count, "simulated vertices")
        if count < fewest:
            raise BridgeError(f"{item.name!r} has {count} vertices, which is too few to bend. Subdivide it first.")
        modifier = item.modifiers.new(kind.replace("_", " ").title(), kind)
    free_bakes([modifier.point_cache])
    for other in meshes_named(colliders):
        if other != item and not modifier_of(other, "COLLISION"):
            other.modifiers.new("Collision", "COLLISION")
            other.collision.thickness_outer = min(max(max(item.dimensions) / 200, 0.001), 1)
    return modifier


def physics_force_add(order: ForceAdd) -> Json:
    if not any(order.direction):
        raise BridgeError("`direction` cannot be all zeros.")
    item = add_object(order.type.title(), None)
    item.location, item.rotation_euler = order.location, Vector(order.direction).to_track_quat("Z", "Y").to_euler()
    with acting_on([item]):
        bpy.ops.object.forcefield_toggle()
    item.field.type, item.field.strength = order.type, order.strength
    if order.type == "DRAG":
        item.field.linear_drag = order.strength
    apply_settings(item.field, order.settings)
    return {"object": item.name}


def physics_remove(order: PhysicsRemove) -> Json:
    having = [
        to_change(item)
        for item in objects_named(order.objects)
        if item.rigid_body or any(each.type in _MODIFIERS for each in item.modifiers)
    ]
    if not having:
        raise BridgeError("None of those objects has any physics.")
    remove_rigid([item for item in having if item.rigid_body])
    for item in having:
        for modifier in [each for each in item.modifiers if each.type in _MODIFIERS]:
            item.modifiers.remove(modifier)
    return {"objects": [item.name for item in having]}


def remove_rigid(items: list[Any]) -> None:
    if items:
        if world := bpy.context.scene.rigidbody_world:
            free_bakes([world.point_cache])
        with acting_on(items):
            bpy.ops.rigidbody.objects_remove()


def meshes_named(names: Iterable[str]) -> list[Any]:
    return list(map(to_change, objects_named(names, "MESH"))) if names else []
