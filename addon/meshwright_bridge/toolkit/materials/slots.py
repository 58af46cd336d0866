"""Which objects and faces wear which material."""

from collections import Counter, defaultdict
from typing import Any

import bpy
import numpy as np

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.materials import MaterialAssign, MaterialList
from ...bulk import read
from ...exchange import shaders
from ...picture import colours
from ..common.lookup import named, objects_named, to_change
from ..mesh.workpiece import sharers as also_changed
from ..nodes.graph import shown_colour
from ..nodes.modifier import count_of

WEARERS = ("MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD", "VOLUME")
_MOST_MATERIALS, _MOST_WEARERS = 200, 10


def material_assign(order: MaterialAssign) -> Json:
    material, by_face = named(bpy.data.materials, order.material, "material"), order.faces or order.selected_faces
    if (order.slot is not None) + bool(order.faces) + order.selected_faces > 1:
        raise BridgeError("Give only one of `slot`, `faces` and `selected_faces`.")
    items = objects_named(order.objects, *(["MESH"] if by_face else WEARERS))
    if by_face:
        faces = {item.name: _wear_on_faces(item, material, order) for item in items}
        others = {name for item in items for name in also_changed(item).get("also_changed", ())} - faces.keys()
        return {"faces": faces} | ({"also_changed": sorted(others)} if others else {})
    if order.slot is None:
        return wear_all_over(items, material)
    sharers = Counter(item.data for item in items)
    for item in items:
        if order.slot > len(item.material_slots):
            raise BridgeError(f"{item.name!r} has {len(item.material_slots)} slots, so `slot` goes up to that.")
        _fill(item, order.slot, material, sharers[item.data])
    return {"objects": [item.name for item in items]}


def material_list(order: MaterialList) -> Json:
    wearers = defaultdict(list)
    for item in objects_named(order.objects) if order.objects else bpy.data.objects:
        for material in {slot.material for slot in item.material_slots}:
            wearers[material].append(item.name)
    materials = [each for each in bpy.data.materials if each in wearers or not order.objects]
    return {
        "count": len(materials),
        "materials": [_describe(each, wearers[each]) for each in materials[:_MOST_MATERIALS]],
    }


def wear_all_over(items: list[Any], material: Any) -> Json:
    """The slots stay, so that which face had which is not lost."""
    sharers = Counter(item.data for item in items)
    for item in items:
        for place in range(len(item.material_slots) or 1):
            _fill(item, place, material, sharers[item.data])
    generated = [item for item in items if any(each.type == "NODES" for each in item.modifiers)]
    for item in (each for each in generated if not _shows_only(each, material)):
        for slot in item.material_slots:  # What nodes make ignores the mesh's materials, but not the object's.
            slot.link = "OBJECT"
            slot.material = material
    result: Json = {"objects": [item.name for item in items]}
    if unchanged := [item.name for item in generated if not _shows_only(item, material) or count_of(item).instances]:
        result["warning"] = (
            f"Parts of {', '.join(unchanged[:_MOST_WEARERS])} keep the materials that Geometry Nodes give them. "
            "Put it on the objects that are copied, or use geonode_realize first."
        )
    return result


def _shows_only(item: Any, material: Any) -> bool:
    slots = item.evaluated_get(bpy.context.evaluated_depsgraph_get()).material_slots
    return all(slot.material and slot.material.original == material for slot in slots)


def _fill(item: Any, place: int, material: Any, sharers: int) -> None:
    """Other objects with the same data keep their look."""
    if place == len(to_change(item).material_slots):
        to_change(item.data).materials.append(None)
    slot = item.material_slots[place]
    if item.data.users - item.data.use_fake_user > sharers or not item.data.is_editable:
        slot.link = "OBJECT"
    elif slot.link == "DATA":
        to_change(item.data)
    slot.material = material


def _wear_on_faces(item: Any, material: Any, order: MaterialAssign) -> int:
    mesh = to_change(item.data)
    faces = np.flatnonzero(read(mesh.polygons, "select", np.bool_)) if order.selected_faces else np.unique(order.faces)
    if not faces.size:
        raise BridgeError(f"{item.name!r} has no selected faces.")
    if faces[0] < 0 or faces[-1] >= len(mesh.polygons):
        raise BridgeError(f"The faces of {item.name!r} go from 0 to {len(mesh.polygons) - 1}.")
    worn = [slot.material for slot in item.material_slots]
    if material not in worn:
        for each in [material] if worn else [None, material]:  # The other faces keep the first slot.
            mesh.materials.append(each)
            worn.append(each)
    places = read(mesh.polygons, "material_index", np.int32)
    places[faces] = worn.index(material)
    mesh.polygons.foreach_set("material_index", places)
    mesh.update()
    return int(faces.size)


def _describe(material: Any, wearers: list[str]) -> Json:
    nodes = [node for tree in shaders.trees(material.node_tree) for node in tree.nodes] if material.node_tree else []
    return {
        "name": material.name,
        "colour": shown_colour(colours.apparent(material)),
        "nodes": len(nodes),
        "images": sorted({node.image.name for node in nodes if getattr(node, "image", None)}),
        "objects": wearers[:_MOST_WEARERS],
        "object_count": len(wearers),
    }
