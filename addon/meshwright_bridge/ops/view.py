"""Pointing the user's own viewport at something."""

from typing import Any

import bpy
from mathutils import Vector

from ..advice.near import did_you_mean, near
from ..api import Json
from ..api.errors import BridgeError
from ..api.official_operations import JumpToData
from ..api.operations import JumpToObject
from ..blender_context import evaluate, main_region, main_viewport
from ..link.call import Reply
from ..picture.bounds import bounds_of
from ..picture.cameras import HALF_SENSOR_MM
from .scene import find_object
from .services import Job

_MARGIN = 1.15


def jump(operation: JumpToObject, _job: Job) -> Reply:
    return Reply(_show(find_object(operation.name), reveal=operation.allow_edits))


def jump_to_data(operation: JumpToData, _job: Job) -> Reply:
    owners = [item for item in bpy.data.objects if item.data]
    if not (users := [item for item in owners if item.data.name == operation.name]):
        hint = did_you_mean(near(operation.name, {item.data.name for item in owners}))
        raise BridgeError(f"No object has data named {operation.name!r:.300}. {hint}".strip())
    item = next((each for each in users if each.visible_get()), users[0])
    return Reply(_show(item, reveal=operation.allow_edits) | {"data_name": operation.name})


def _show(item: Any, *, reveal: bool) -> Json:
    layer = bpy.context.view_layer
    if reveal:
        _reveal(item, layer)
    remarks = []
    if not item.visible_get():
        remarks.append("It is hidden, so it was not selected.")
    elif bpy.context.mode != "OBJECT":
        remarks.append("The selection was left alone, as Blender is not in Object Mode.")
    elif list(layer.objects.selected) != [item] or layer.objects.active != item:
        for other in list(layer.objects.selected):
            other.select_set(False)
        item.select_set(True)
        layer.objects.active = item
    _, area = main_viewport()
    if area is None or bpy.app.background:
        remarks.append("There is no 3D viewport to move.")
    else:
        _frame(area, item)
    result = {"status": "ok", "object": item.name, "type": item.type, "location": list(item.location)}
    return result | {"message": " ".join(remarks) or None}


def _reveal(item: Any, layer: Any) -> None:
    def open_up(node: Any) -> None:
        if item.name in node.collection.all_objects:
            for owner, flag in ((node, "exclude"), (node, "hide_viewport"), (node.collection, "hide_viewport")):
                if getattr(owner, flag):
                    setattr(owner, flag, False)
            for child in node.children:
                open_up(child)

    if not item.visible_get():
        open_up(layer.layer_collection)
        evaluate()
        item.hide_viewport = False
        if item.name in layer.objects:
            item.hide_set(False)
        evaluate()


def _frame(area: Any, item: Any) -> None:
    """Sets the view itself: Frame Selected would need the selection, and so Object Mode."""
    space, region = area.spaces.active, main_region(area)
    view, bounds = space.region_3d, bounds_of([item])
    if view.view_perspective == "CAMERA":
        view.view_perspective = "PERSP"
    view.view_location = Vector(bounds.centre)
    narrowing = max(region.width, region.height, 1) / max(min(region.width, region.height), 1)
    distance = bounds.radius * _MARGIN * narrowing * space.lens / HALF_SENSOR_MM
    view.view_distance = max(distance, bounds.radius + 1.5 * space.clip_start)
    area.tag_redraw()
