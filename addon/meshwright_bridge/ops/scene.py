"""Reading the scene, in the result shapes of Blender's official MCP server."""

from typing import Any

import bpy

from ..advice.near import did_you_mean, near
from ..api import Json
from ..api.errors import BridgeError
from ..api.operations import GetObjectDetail, GetObjectsSummary, GetSelection
from ..link.call import Reply
from .services import Job


def find_object(name: str) -> Any:
    if "\0" not in name and (found := bpy.data.objects.get(name)) is not None:
        return found
    hint = did_you_mean(near(name, bpy.data.objects.keys())) or "`get_objects_summary` lists them all."
    raise BridgeError(f"There is no object named {name!r:.300}. {hint}")


def summarise(_operation: GetObjectsSummary, _job: Job) -> Reply:
    context = bpy.context
    layer = context.view_layer
    active = layer.objects.active
    return Reply(
        {
            "status": "ok",
            "scene_name": context.scene.name,
            "active_workspace": _name(context.workspace),
            "active_object": _name(active),
            "object_mode": context.mode if active else None,
            "camera_object": _name(context.scene.camera),
            "collections": [_collection_summary(layer.layer_collection, layer)],
        }
    )


def selection(_operation: GetSelection, _job: Job) -> Reply:
    objects = bpy.context.view_layer.objects
    return Reply({"mode": bpy.context.mode, "active": _name(objects.active), "selected": objects.selected.keys()})


def describe(operation: GetObjectDetail, _job: Job) -> Reply:
    item = find_object(operation.name)
    return Reply(
        {
            "status": "ok",
            "name": item.name,
            "type": item.type,
            "location": _numbers(item.location),
            "rotation": _numbers(_euler(item)),
            "scale": _numbers(item.scale),
            "dimensions": _numbers(item.dimensions),
            "parent": _name(item.parent),
            "children": [child.name for child in item.children],
            "modifiers": [_fields(each, "name", "type", "show_viewport", "show_render") for each in item.modifiers],
            "constraints": [_fields(each, "name", "type", "enabled") for each in item.constraints],
            "materials": [_name(slot.material) for slot in item.material_slots],
            "visibility": _fields(item, "hide_viewport", "hide_render") | {"hide_get": item.hide_get()},
            "data_name": _name(item.data),
            "collections": [collection.name for collection in item.users_collection],
            "message": None,
        }
    )


def _collection_summary(node: Any, layer: Any) -> Json:
    objects = sorted(node.collection.objects.items(), key=lambda pair: pair[0])
    return {
        "name": node.name,
        "exclude": node.exclude,
        "hide_viewport": node.collection.hide_viewport,
        "objects": [_object_summary(name, item, layer) for name, item in objects],
        "children": [_collection_summary(child, layer) for child in sorted(node.children, key=_name)],
    }


def _object_summary(name: str, item: Any, layer: Any) -> Json:
    summary = {
        "name": name,
        "type": item.type,
        "parent": _name(item.parent),
        "data_name": _name(item.data),
        "selected": item.select_get(view_layer=layer),
        "visible": item.visible_get(view_layer=layer),
        "hide_viewport": item.hide_get(view_layer=layer),
    }
    if item.instance_type == "COLLECTION" and item.instance_collection:
        summary["instance_collection"] = item.instance_collection.name
    return summary


def _euler(item: Any) -> Any:
    """`rotation_euler` is stale in the other rotation modes, which every glTF import uses."""
    return item.matrix_basis.to_euler() if item.rotation_mode in ("QUATERNION", "AXIS_ANGLE") else item.rotation_euler


def _numbers(values: Any) -> list[float]:
    return [float(f"{value:.7g}") for value in values]  # Blender's floats have no more digits than that.


def _fields(owner: Any, *names: str) -> Json:
    return {name: getattr(owner, name) for name in names}


def _name(data: Any) -> Any:
    return None if data is None else data.name
