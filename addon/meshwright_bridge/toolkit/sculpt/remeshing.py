"""Rebuilding a surface from even quads."""

import math
from typing import Any

import bpy

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.sculpt import SculptRemesh
from ...evidence.solids import Surface
from ...evidence.topology import examine
from ...exchange.stage import transform
from ..common.acting import acting_on
from ..common.lookup import object_named
from ..common.meshes import area_of
from ..common.values import in_metres, refuse_past
from ..mesh.stand_ins import copy_of, overwrite, refuse_if_layered, shown_copy, stand_in
from ..mesh.workpiece import MAX_EDITED_FACES, sharers, turn_and_scale
from .clay import Clay
from .filters import smoothing

_MAX_QUADS = 200_000
_LEAST_AREA_KEPT = 0.1
_STAIRCASE = 1.3
"""Voxels give a slope more faces than its area calls for."""


def sculpt_remesh(order: SculptRemesh) -> Json:
    item = object_named(order.object, "MESH")
    if not order.name:
        refuse_if_layered(item)
    matrix = turn_and_scale(item)
    with stand_in(shown_copy(item) if order.name else item.data.copy()) as holder:
        transform(holder.data, matrix)
        if not (area := area_of(holder.data)):
            raise BridgeError(f"{item.name!r} has no faces.")
        edge = order.voxel_size or math.sqrt(area * (_STAIRCASE if order.method == "voxel" else 1) / order.faces)
        with acting_on([holder]):
            if order.method == "voxel":
                _voxels(holder.data, edge, area)
            else:
                _quads(holder.data, round(area / edge**2))
        mesh = holder.data
        clay = Clay(holder, mesh)
        clay.move(smoothing(clay, order.smooth))
        while mesh.uv_layers:  # What is carried over is torn at every seam.
            mesh.uv_layers.remove(mesh.uv_layers[0])
        transform(mesh, matrix.inverted())
        result = {"faces": len(mesh.polygons), "edge_length": in_metres(edge)}
        result["watertight"] = examine(Surface(holder, mesh)).watertight
        if order.name:
            item = copy_of(item, mesh.copy(), order.name)
            item.modifiers.clear()
        else:
            overwrite(item, mesh)
    return {"object": item.name} | result | sharers(item)


def _voxels(mesh: Any, edge: float, area: float) -> None:
    refuse_past(MAX_EDITED_FACES, round(area / edge**2), "faces")
    mesh.remesh_voxel_size, mesh.remesh_voxel_adaptivity = edge, 0
    mesh.use_remesh_fix_poles = mesh.use_remesh_preserve_volume = mesh.use_remesh_preserve_attributes = True
    bpy.ops.object.voxel_remesh()
    if area_of(mesh) < area * _LEAST_AREA_KEPT:
        raise BridgeError("Little or nothing would be left. Use smaller voxels, or close its holes first.")


def _quads(mesh: Any, faces: int) -> None:
    refuse_past(_MAX_QUADS, max(faces, len(mesh.polygons)), "faces")
    before = len(mesh.vertices), area_of(mesh)
    bpy.ops.object.quadriflow_remesh(
        target_faces=faces,
        use_mesh_symmetry=False,
        use_preserve_boundary=True,
        preserve_attributes=True,
        smooth_normals=mesh.polygons[0].use_smooth,
    )
    if (len(mesh.vertices), area_of(mesh)) == before or not mesh.polygons:
        raise BridgeError("Quads need a clean surface whose faces all look outwards. Remesh it with voxels first.")
