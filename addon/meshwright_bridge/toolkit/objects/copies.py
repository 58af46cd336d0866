"""Duplicating, joining and deleting."""

from typing import Any

import bpy
from mathutils import Matrix

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.base import MAX_FACES, MAX_OBJECTS
from ...api.toolkit.objects import ObjectDelete, ObjectDuplicate, ObjectJoin
from ...evidence import census
from ...exchange.stage import transform
from ..common.acting import acting_on
from ..common.lookup import object_named, objects_named, to_change
from ..common.values import refuse_past
from ..measuring.shapes import Families, ancestors, evaluated, world_of
from ..measuring.sizes import MAX_LISTED
from .baking import MOVING_MODIFIERS, apply_modifiers, convert_to_mesh
from .moving import in_parent_space, is_keyed, own_data, set_parent
from .properties import rename
from .removal import collections_in, delete, only_in_other_scenes, remove, require_own

_MIRROR = Matrix.Diagonal((-1, 1, 1, 1))


def object_duplicate(order: ObjectDuplicate) -> Json:
    item = object_named(order.object)
    family = Families().of([item]) if order.children else [item]
    refuse_past(MAX_OBJECTS, order.count * len(family), "objects")
    computed = [member for member in family if not order.linked or member.modifiers]
    refuse_past(MAX_FACES, order.count * sum(census.count(evaluated(each)).triangles for each in computed) / 2, "faces")
    step, made = in_parent_space(item, order.offset), []
    for number in range(1, order.count + 1):
        copy = duplicate(family, linked=order.linked)
        if order.name:
            copy.name = order.name
        if is_keyed(item):  # It shares the keyframes, which would put it back on the original.
            copy.delta_location += step * number
        else:
            copy.location += step * number
        made.append(copy.name)
    return {"objects": made[:MAX_LISTED], "count": len(made)}


def duplicate(family: list[Any], *, linked: bool = False) -> Any:
    """Gives the copy of the first. The copies refer to each other as the originals do."""
    copies, scene = {member: member.copy() for member in family}, bpy.context.scene
    own = set(collections_in(scene))
    for member, copy in copies.items():
        if member.data and member.type != "EMPTY" and not linked:
            copy.data = member.data.copy()
        homes = [
            each for each in member.users_collection if each in own and not (each.library or each.override_library)
        ]
        for collection in homes or [scene.collection]:
            collection.objects.link(copy)
        if member.parent in copies:
            inverse = member.matrix_parent_inverse.copy()
            copy.parent = copies[member.parent]
            copy.parent_type, copy.matrix_parent_inverse = member.parent_type, inverse
        bones = copy.pose.bones if copy.pose else ()
        for owner in (*copy.modifiers, *copy.constraints, *(each for bone in bones for each in bone.constraints)):
            for name, rna in owner.bl_rna.properties.items():
                if rna.type == "POINTER" and not rna.is_readonly and getattr(owner, name) in copies:
                    setattr(owner, name, copies[getattr(owner, name)])
    for member in family[1:]:
        if member.hide_get():
            copies[member].hide_set(True)
    return copies[family[0]]


def object_delete(order: ObjectDelete) -> Json:
    items = objects_named(order.objects)
    elsewhere = {item for each in only_in_other_scenes() for item in each.objects}
    if absent := elsewhere.intersection(items).difference(bpy.context.scene.objects):
        raise BridgeError(f"{absent.pop().name!r} is in another scene. Switch to that with `scene_set` first.")
    doomed = set(Families().of(items) if order.children else items)
    for collection in collections_in(bpy.context.scene):
        for item in doomed.intersection(collection.objects):
            require_own(collection)
            if item in elsewhere:
                collection.objects.unlink(item)
    result = {"deleted": len(doomed), "children_left": delete(doomed - elsewhere)[:MAX_LISTED]}
    kept = sorted(item.name for item in doomed & elsewhere)
    return result | ({"still_in_other_scenes": kept[:MAX_LISTED]} if kept else {})


def object_join(order: ObjectJoin) -> Json:
    items = objects_named(order.objects, "MESH", "CURVE", "FONT", "SURFACE")
    if len(items) < 2:
        raise BridgeError("Name at least two objects to join.")
    first, *others = map(to_change, items)
    refuse_past(MAX_FACES, sum(census.count(evaluated(item)).triangles for item in items) / 2, "faces")
    for item in items:
        if item.type != "MESH":
            convert_to_mesh(item)
        apply_modifiers(
            item, [each for each in item.modifiers if each.show_viewport and each.type not in MOVING_MODIFIERS]
        )
    if lost := [item.name for item in others if _movers(item) - _movers(first)]:
        raise BridgeError(f"{lost[0]!r} would lose its armature or simulation. Name it first, or apply that modifier.")
    if not set(others).isdisjoint(ancestors(first)):
        set_parent(first, [each for each in ancestors(first) if each in others][-1].parent)
    children = Families().children
    for child in {child for item in others for child in children[item]} - set(items):
        set_parent(child, first)
    meshes = [own_data(item) for item in items]
    _match(items)
    with acting_on(items):
        bpy.ops.object.join()
    remove(mesh for mesh in meshes[1:] if not mesh.users)
    if order.name:
        rename(first, order.name, bpy.data.objects)
    return {"object": first.name, "faces": len(first.data.polygons)}


def _movers(item: Any) -> set[tuple[str, Any]]:
    return {(each.type, getattr(each, "object", None)) for each in item.modifiers if each.type in MOVING_MODIFIERS}


def _match(items: list[Any]) -> None:
    """UV maps are joined by name, and a mirrored object's faces could end up looking inwards."""
    maps = [item.data.uv_layers[0] for item in items if len(item.data.uv_layers) == 1]
    for layer in maps:
        layer.name = maps[0].name
    for item in items[1:]:
        if world_of(item).is_negative != world_of(items[0]).is_negative:
            transform(item.data, _MIRROR)
            item.matrix_basis = item.matrix_basis @ _MIRROR
