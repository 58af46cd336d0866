"""An object's name, settings, parent and selection."""

from typing import Any

import bpy

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.objects import EmptyCreate, ObjectGet, ObjectParent, ObjectRename, ObjectSelect, ObjectSet
from ...blender_context import evaluate
from ..common.acting import select_only
from ..common.lookup import named, object_named, objects_named, to_change
from ..common.making import add_object
from ..common.rna import apply_settings, read_settings
from ..common.values import in_units
from ..measuring.sizes import MAX_LISTED
from .moving import set_parent
from .transforms import pose_of


def empty_create(order: EmptyCreate) -> Json:
    children = objects_named(order.children) if order.children else []
    item = add_object(order.name, None)
    item.location, item.empty_display_type = order.location, order.shape
    item.empty_display_size = order.size or in_units(0.25)
    evaluate()
    for child in children:
        set_parent(child, item)
    return {"object": item.name}


def object_get(order: ObjectGet) -> Json:
    item = object_named(order.object)
    settings = read_settings(item, changed_only=not order.all_settings)
    return pose_of(item) | {
        "type": item.type,
        "visible": item.visible_get(),
        "collections": [each.name for each in item.users_collection],
        "settings": {name: value for name, value in settings.items() if not name.startswith("matrix_")},
        "data_settings": item.data and read_settings(item.data, changed_only=not order.all_settings),
        "custom": {name: _plain(value) for name, value in item.items()},
    }


def _plain(value: Any) -> Any:
    return value.to_dict() if hasattr(value, "to_dict") else value.to_list() if hasattr(value, "to_list") else value


def object_set(order: ObjectSet) -> Json:
    if not (order.settings or order.data_settings or order.custom) and order.visible is None:
        raise BridgeError("Give `settings`, `data_settings`, `custom` or `visible`.")
    items = objects_named(order.objects)
    for item in map(to_change, items):
        apply_settings(item, order.settings)
        if order.data_settings:
            if item.data is None:
                raise BridgeError(f"{item.name!r} is an empty, and has no data.")
            apply_settings(to_change(item.data), order.data_settings)
        for name, value in (order.custom or {}).items():
            _set_custom(item, name, value)
    if order.visible is not None:
        _set_visible(items, order.visible)
    evaluate()
    hidden = [item.name for item in items if order.visible and not item.visible_get()]
    return {"changed": len(items)} | ({"still_hidden_by_their_collection": hidden[:MAX_LISTED]} if hidden else {})


def _set_custom(item: Any, name: str, value: Any) -> None:
    try:
        if value is None:
            del item[name]
        else:
            item[name] = value
    except (TypeError, KeyError, OverflowError, ValueError) as error:
        raise BridgeError(
            f"The custom property {name!r:.80} of {item.name!r} cannot be {value!r:.80}: {error}"
        ) from None
    item.update_tag()


def _set_visible(items: list[Any], visible: bool) -> None:
    """It hides by the eye, which leaves the object working for those that depend on it."""
    in_layer = set(bpy.context.view_layer.objects)
    for item in items:  # Each write makes Blender go through the whole scene, even one that changes nothing.
        if item.hide_render == visible:
            item.hide_render = not visible
        if item.hide_viewport == visible and (visible or item not in in_layer):
            item.hide_viewport = not visible
    for item in [item for item in items if item in in_layer and item.hide_get() == visible]:
        item.hide_set(not visible)


def object_rename(order: ObjectRename) -> Json:
    item = object_named(order.object)
    rename(item, order.name, bpy.data.objects)
    if item.data and item.type != "EMPTY" and item.data.users == 1 and item.data.is_editable:
        item.data.name = item.name
    return {"object": item.name}


def rename(data: Any, name: str, among: Any) -> None:
    """Blender would number or shorten the name, and say nothing."""
    if not name.strip() or "\0" in name:
        raise BridgeError("Give a name.")
    if among.get(name, data) != data:
        raise BridgeError(f"The name {name!r} is taken.")
    to_change(data).name = name
    if data.name != name:
        raise BridgeError("That name is too long for Blender.")


def object_parent(order: ObjectParent) -> Json:
    items, parent = objects_named(order.objects), None
    if order.parent:
        parent = object_named(order.parent, *(["ARMATURE"] if order.bone else []))
        items = [item for item in items if item != parent] or items  # A pattern may match the parent too.
    if order.bone:
        if parent is None:
            raise BridgeError("Name the armature that has this bone, as `parent`.")
        named(parent.data.bones, order.bone, "bone")
    for item in items:
        set_parent(item, parent, order.bone or "")
    return {"parent": parent and parent.name, "objects": [item.name for item in items[:MAX_LISTED]]}


def object_select(order: ObjectSelect) -> Json:
    layer = bpy.context.view_layer.objects
    items = objects_named(order.objects) if order.objects or order.action != "replace" else []
    if order.action == "remove":
        select_only(list(set(layer.selected) - set(items)), layer.active)
        return {"selected": layer.selected.keys()[:MAX_LISTED]}
    shown = [item for item in items if item.visible_get()]
    select_only([*shown, *(layer.selected if order.action == "add" else ())], None)
    layer.active = next((item for item in shown if item.select_get()), None)
    if items and layer.active is None:
        raise BridgeError(f"{items[0].name!r} is hidden or locked, so it cannot be selected.")
    skipped = [item.name for item in items if not (item.visible_get() and item.select_get())]
    return {"selected": layer.selected.keys()[:MAX_LISTED], "hidden_or_locked": skipped[:MAX_LISTED]}
