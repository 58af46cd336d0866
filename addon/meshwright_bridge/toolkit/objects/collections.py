"""Collections."""

import math
from typing import Any

import bpy

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.objects import (
    CollectionCreate,
    CollectionDelete,
    CollectionInstance,
    CollectionList,
    CollectionMove,
    CollectionSet,
)
from ...blender_context import evaluate
from ..common.lookup import named, objects_named, to_change
from ..common.making import add_object
from ..measuring.shapes import Families
from ..measuring.sizes import MAX_LISTED
from .properties import rename
from .removal import collections_in, delete, only_in_other_scenes, require_own


def collection_create(order: CollectionCreate) -> Json:
    parent, collection = _in_scene(order.parent), bpy.data.collections.new("")
    rename(collection, order.name, bpy.data.collections)
    to_change(parent).children.link(collection)
    return {"collection": collection.name, "objects": _move(order.objects, collection) if order.objects else 0}


def collection_list(_order: CollectionList) -> Json:
    def describe(layer: Any) -> Json:
        collection = layer.collection
        return _state(layer) | {
            "object_count": len(collection.objects),
            "objects": collection.objects.keys()[:MAX_LISTED],
            "children": [describe(child) for child in layer.children],
        }

    present = set(bpy.context.scene.collection.children_recursive)
    elsewhere = [each.name for each in bpy.data.collections if each not in present]
    return describe(bpy.context.view_layer.layer_collection) | {"not_in_this_scene": elsewhere[:MAX_LISTED]}


def collection_move(order: CollectionMove) -> Json:
    collection = _in_scene(order.collection)
    return {"collection": collection.name, "objects": _move(order.objects, collection, link=order.link)}


def collection_set(order: CollectionSet) -> Json:
    if {order.visible, order.rendered, order.selectable, order.excluded, order.name, order.parent} == {None}:
        raise BridgeError("Give `visible`, `rendered`, `selectable`, `excluded`, `name` or `parent`.")
    collection = _below_the_top(order.collection)
    if order.name is not None:
        rename(collection, order.name, bpy.data.collections)
    if order.parent:
        parent = _in_scene(order.parent)
        if parent == collection or parent in collection.children_recursive:
            raise BridgeError("A collection cannot go inside itself.")
        for old in _parents(collection):
            to_change(old).children.unlink(collection)
        to_change(parent).children.link(collection)
        evaluate()
    if order.rendered is not None:
        to_change(collection).hide_render = not order.rendered
    if order.selectable is not None:
        to_change(collection).hide_select = not order.selectable
    if order.visible and collection.hide_viewport:
        to_change(collection).hide_viewport = False
    for layer in _layers(collection):
        if order.excluded is not None or order.visible:
            layer.exclude = bool(order.excluded)
        if order.visible is not None:
            layer.hide_viewport = not order.visible
    evaluate()
    return _state(_layers(collection)[0])


def collection_instance(order: CollectionInstance) -> Json:
    collection = named(bpy.data.collections, order.collection, "collection")
    if not collection.all_objects:
        raise BridgeError(f"{collection.name!r} holds no objects, so an instance would show nothing.")
    # At the top, since the active collection may be this one, or be instanced by it.
    item = add_object(order.name or f"{collection.name} instance", None, bpy.context.scene.collection)
    item.instance_type, item.instance_collection = "COLLECTION", collection
    item.location, item.scale = order.location, [order.scale] * 3
    item.rotation_euler = [math.radians(each) for each in order.rotation]
    return {"object": item.name}


def collection_delete(order: CollectionDelete) -> Json:
    collection = _below_the_top(order.collection)
    tops, parents = [scene.collection for scene in bpy.data.scenes], list(map(require_own, _parents(collection)))
    doomed = {collection, *(collection.children_recursive if order.contents else ())}
    others = [each for each in (*tops, *bpy.data.collections) if each not in doomed]
    holders = [each for each in others if collection in each.children.values()]
    is_shared = not only_in_other_scenes().isdisjoint(holders)
    if not order.contents:
        for parent in parents if is_shared else holders:
            for own, theirs in ((collection.objects, parent.objects), (collection.children, parent.children)):
                for member in set(own) - set(theirs):
                    theirs.link(member)
    if is_shared:
        for parent in parents:
            to_change(parent).children.unlink(collection)
        return {"collections_deleted": 1, "still_in_other_scenes": [collection.name]}
    shared = {child for each in others for child in each.children if child != collection}
    doomed -= shared.union(*(each.children_recursive for each in shared & doomed))
    kept = {item for each in (*tops, *bpy.data.collections) if each not in doomed for item in each.objects}
    objects = set(collection.all_objects) - kept
    delete(doomed | objects)
    return {"collections_deleted": len(doomed), "objects_deleted": len(objects)}


def _move(names: tuple[str, ...], collection: Any, *, link: bool = False) -> int:
    items = Families().of(objects_named(names))
    for item in items:
        shown = item.instance_collection
        if shown and (shown == collection or collection in shown.children_recursive):
            raise BridgeError(f"{item.name!r} is an instance of {shown.name!r}, and cannot go inside it.")
    hidden = [item for item in items if item.hide_get()]
    for item in set(items) - set(to_change(collection).objects):
        collection.objects.link(item)
    for other in () if link else _all_in_scene():
        for item in set(other.objects).intersection(items) if other != collection else ():
            to_change(other).objects.unlink(item)
    evaluate()
    for item in set(hidden).intersection(bpy.context.view_layer.objects):
        item.hide_set(True)
    return len(items)


def _all_in_scene() -> list[Any]:
    return collections_in(bpy.context.scene)


def _in_scene(name: str | None) -> Any:
    everything = _all_in_scene()
    return named({each.name: each for each in everything}, name, "collection in this scene") if name else everything[0]


def _below_the_top(name: str) -> Any:
    if (collection := _in_scene(name)) == bpy.context.scene.collection:
        raise BridgeError("The scene's own top collection cannot be changed or deleted.")
    return collection


def _parents(collection: Any) -> list[Any]:
    return [each for each in dict.fromkeys(_all_in_scene()) if collection in each.children.values()]


def _layers(collection: Any) -> list[Any]:
    layers = [bpy.context.view_layer.layer_collection]
    for layer in layers:
        layers += layer.children
    return [layer for layer in layers if layer.collection == collection]


def _state(layer: Any) -> Json:
    return {
        "name": layer.collection.name,
        "visible": layer.is_visible and not layer.exclude,
        "rendered": not layer.collection.hide_render,
        "selectable": not layer.collection.hide_select,
        "excluded": layer.exclude,
    }
