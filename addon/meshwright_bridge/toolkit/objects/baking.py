"""Making what an object shows into its own mesh."""

from typing import Any

import bmesh
import bpy

from ...api.errors import BridgeError
from ...blender_context import evaluate
from ...evidence import census
from ..common.acting import acting_on
from ..measuring.shapes import evaluated
from .moving import own_data
from .removal import remove

MOVING_MODIFIERS = {"ARMATURE", "CLOTH", "COLLISION", "DYNAMIC_PAINT", "FLUID", "PARTICLE_SYSTEM", "SOFT_BODY"}


def apply_modifiers(item: Any, modifiers: list[Any]) -> None:
    if not modifiers:
        return
    if item.data.shape_keys:
        raise BridgeError(f"{item.name!r} has shape keys, which applying a modifier would destroy.")
    had_faces = bool(own_data(item).polygons)
    with acting_on([item]):
        if any(each.type == "NODES" for each in modifiers) and census.count(evaluated(item)).instances:
            raise BridgeError(
                f"The nodes of {item.name!r} make instances, which this would lose. Use `geonode_realize`."
            )
        for name in [each.name for each in modifiers]:
            try:
                bpy.ops.object.modifier_apply(modifier=name)
            except RuntimeError as error:
                raise BridgeError(
                    f"{name!r} cannot be applied. {str(error).removeprefix('Error: ').strip()}."
                ) from None
            if name in item.modifiers:
                raise BridgeError(f"Blender did not apply {name!r}. It may lack a setting, such as its object.")
    if had_faces and not item.data.vertices:
        raise BridgeError(f"Applying that would leave nothing of {item.name!r}.")


def convert_to_mesh(item: Any) -> None:
    curve = own_data(item)
    with acting_on([item]):
        bpy.ops.object.convert(target="MESH")
    if item.type != "MESH" or not item.data.vertices:
        raise BridgeError(f"{item.name!r} has no geometry to make a mesh of.")
    if not curve.users:
        remove([curve])
    mesh = bmesh.new()
    mesh.from_mesh(item.data)
    # Blender leaves caps apart from the sides that they close.
    rim = [vertex for vertex in mesh.verts if vertex.is_boundary]
    seams = [edge for edge in mesh.edges if edge.is_boundary]
    for edge in seams:
        edge.smooth = False
    bmesh.ops.remove_doubles(mesh, verts=rim, dist=1e-6 * max(map(abs, (*item.bound_box[0], *item.bound_box[6]))))
    mesh.to_mesh(item.data)
    mesh.free()
    evaluate()
