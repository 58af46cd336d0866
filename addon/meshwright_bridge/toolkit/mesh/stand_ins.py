"""Passing objects, on which Blender's operators and modifiers can work without touching the user's."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bmesh
import bpy

from ...api.errors import BridgeError
from ...blender_context import evaluated_copy
from ...exchange.stage import add_object
from ..common.acting import acting_on
from ..common.lookup import to_change
from ..measuring.shapes import world_of


@contextmanager
def stand_in(mesh: Any) -> Iterator[Any]:
    """An object at the origin. The mesh goes when it does."""
    item = add_object("Stand-in", mesh)
    try:
        yield item
    finally:
        bpy.data.batch_remove([item, mesh])
        bpy.context.view_layer.update()


def shown_copy(item: Any) -> Any:
    """A new mesh of what its modifiers give, even if it is hidden."""
    with acting_on([item]):
        return evaluated_copy(item, bpy.context.evaluated_depsgraph_get())


def shown_bmesh(item: Any, origin: Any) -> Any:
    """In world space, measured from `origin`."""
    bm, mesh = bmesh.new(), shown_copy(item)
    bm.from_mesh(mesh)
    bpy.data.meshes.remove(mesh)
    matrix = world_of(item)
    matrix.translation -= origin
    bm.transform(matrix)
    if matrix.is_negative:
        bmesh.ops.reverse_faces(bm, faces=bm.faces)
    bm.normal_update()
    return bm


def overwrite(item: Any, source: Any) -> None:
    """The mesh stays the same data-block, with its name, its users and its properties."""
    bm, mesh = bmesh.new(), to_change(item.data)
    bm.from_mesh(source)
    for material in source.materials[len(mesh.materials) :]:
        mesh.materials.append(material)
    bm.to_mesh(mesh)
    mesh.update()


def refuse_if_layered(item: Any) -> None:
    """Shape keys and sculpted levels belong to the vertices that there are now."""
    if item.data.shape_keys:
        raise BridgeError(f"{item.name!r} has shape keys, which this would destroy. Work on a copy without them.")
    if any(modifier.type == "MULTIRES" and modifier.total_levels for modifier in item.modifiers):
        raise BridgeError(f"{item.name!r} has Multires levels, which this would destroy. Apply that modifier first.")


def copy_of(item: Any, mesh: Any, name: str) -> Any:
    """An object like it, in the same collections, with this mesh."""
    copy = item.copy()
    copy.data = mesh
    copy.name = mesh.name = name
    for collection in [each for each in item.users_collection if each.is_editable] or [bpy.context.scene.collection]:
        if copy.name not in collection.objects:
            collection.objects.link(copy)
    return copy
