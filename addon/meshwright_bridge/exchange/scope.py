"""Which objects an export is of."""

from collections.abc import Iterator
from typing import Any

import bpy

from ..api.errors import BridgeError, Code
from ..api.file_operations import Export
from ..blender_context import evaluate
from ..picture.bounds import with_descendants

_UNSEEN = {"CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER", "LATTICE"}
_COLLIDER_PREFIXES = ("UCX_", "UBX_", "USP_", "UCP_")
_COLLIDER_SUFFIXES = ("-colonly", "-convcolonly", "_Collider")


def check(order: Export) -> None:
    """Quick enough for the user's own Blender, before a worker is started."""
    if order.scope == "selection" and not bpy.context.view_layer.objects.selected:
        raise BridgeError("Nothing is selected, so nothing was exported.", Code.EMPTY)
    if order.scope == "collection" and not _path_to(order.collection):
        names = ", ".join(repr(each.name) for each in bpy.context.scene.collection.children_recursive[:20])
        raise BridgeError(f"The scene has no collection {order.collection!r}. It has {names or 'none'}.")


def asked_for(order: Export) -> set[Any]:
    """With what is hidden among them."""
    if order.scope == "selection":
        return with_descendants(list(bpy.context.view_layer.objects.selected))
    if order.scope == "scene":
        return set(bpy.context.scene.objects)
    layers = _path_to(order.collection)
    for layer in layers:  # Whoever names a hidden collection wants it.
        layer.hide_viewport = layer.collection.hide_viewport = False
        if layer.exclude:
            layer.exclude = False
    evaluate()
    return set(layers[-1].collection.all_objects)


def shown(objects: set[Any], *, with_colliders: bool) -> set[Any]:
    """As the user sees them, but for lights, cameras, and wire shapes such as a cutter that would fill its hole."""
    booleans = [each for item in bpy.data.objects for each in item.modifiers if each.type == "BOOLEAN"]
    cutters = {each.object for each in booleans}
    cutters |= {item for each in booleans if each.collection for item in each.collection.all_objects}

    def is_helper(item: Any) -> bool:
        if item.type in _UNSEEN:
            return True
        is_wire = item.type == "MESH" and item.display_type in ("WIRE", "BOUNDS")
        if is_collider(item.name) and (is_wire or with_colliders):
            return not with_colliders
        return bool(is_wire + item.hide_render + (item in cutters) >= 2)

    layer = bpy.context.view_layer
    for collider in (item for item in layer.objects if with_colliders and item in objects and is_collider(item.name)):
        collider.hide_set(False)
    return {item for item in layer.objects if item in objects and item.visible_get() and not is_helper(item)}


def is_collider(name: str) -> bool:
    return name.startswith(_COLLIDER_PREFIXES) or name.endswith(_COLLIDER_SUFFIXES)


def surfaces(owners: set[Any]) -> Iterator[tuple[Any, Any]]:
    """Each mesh with faces that these objects show, and its owner. An instance lasts only until the next."""
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        item = instance.object  # The surface of a curve or a text is listed as a mesh that it instances.
        owner = (instance.parent if instance.is_instance else item).original
        is_a_wire = instance.is_instance and item.original != owner and item.display_type == "WIRE"
        if item.type == "MESH" and owner in owners and instance.show_self and not is_a_wire and item.data.polygons:
            yield instance, owner


def _path_to(name: str) -> list[Any]:
    """The layer collections that lead down to this collection, which is the last."""
    paths = [[layer] for layer in bpy.context.view_layer.layer_collection.children]
    for path in paths:
        if path[-1].name == name:
            return path
        paths += [[*path, layer] for layer in path[-1].children]
    return []
