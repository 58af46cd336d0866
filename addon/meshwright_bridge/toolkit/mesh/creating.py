"""New meshes."""

import math
from dataclasses import dataclass
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ...api import Json
from ...api.errors import BridgeError
from ...api.schema import parse
from ...api.toolkit.base import Distance
from ...api.toolkit.mesh import MeshFromData, MeshPrimitive
from ...evidence.solids import positions
from ..common.making import add_object
from ..common.values import in_units, point_in_metres
from .workpiece import SMOOTH_BELOW

_FLAT = ("plane", "grid", "circle")


@dataclass(frozen=True)
class _Size:
    size: tuple[Distance, Distance, Distance]


def mesh_primitive(order: MeshPrimitive) -> Json:
    is_box = isinstance(order.size, list | tuple)
    size = np.array(parse(_Size, {"size": order.size if is_box else [order.size] * 3}, metre=in_units(1)).size)
    axes = 2 if order.type in _FLAT else 3
    if not size[:axes].all():
        raise BridgeError(f"A {order.type} needs a `size` above 0 along {', '.join('XYZ'[:axes])}.")
    bm = bmesh.new()
    bm.loops.layers.uv.new("UVMap")
    _build(bm, order.type, order.segments, np.clip(size[2] / size[:2].min(), 0.01, 0.45) if is_box else 0.25)
    mesh = bpy.data.meshes.new(name := order.name or order.type.replace("_", " ").title())
    bm.to_mesh(mesh)
    if order.type not in (*_FLAT, "cube"):
        mesh.shade_smooth()
        mesh.set_sharp_from_angle(angle=math.pi if order.type == "monkey" else SMOOTH_BELOW)
    points = positions(mesh)
    extent, centre = np.ptp(points, axis=0), (points.min(axis=0) + points.max(axis=0)) / 2
    scale = np.ones(3)
    scale[:axes] = size[:axes] / (extent[:axes] if is_box else extent.max())
    mesh.transform(Matrix.Diagonal([*scale, 1]) @ Matrix.Translation(-centre))
    item = add_object(name, mesh)
    item.location, item.rotation_euler = order.location, np.radians(order.rotation)
    return {"object": item.name, "size": point_in_metres(extent * scale), "faces": len(mesh.polygons)}


def _build(bm: Any, kind: str, segments: int, tube_share: float) -> None:
    match kind:
        case "cube":
            bmesh.ops.create_cube(bm, size=2, calc_uvs=True)
        case "sphere":
            rings = max(2 * (segments // 4), 2)  # An even number gives it an equator.
            bmesh.ops.create_uvsphere(bm, u_segments=segments, v_segments=rings, radius=1, calc_uvs=True)
        case "ico_sphere":
            levels = max(round(math.log2(segments / 5)) + 1, 1)
            bmesh.ops.create_icosphere(bm, subdivisions=levels, radius=1, calc_uvs=True)
        case "cylinder" | "cone":
            top = float(kind == "cylinder")
            bmesh.ops.create_cone(bm, cap_ends=True, segments=segments, radius1=1, radius2=top, depth=2, calc_uvs=True)
        case "plane" | "grid":
            cells = segments if kind == "grid" else 1
            bmesh.ops.create_grid(bm, x_segments=cells, y_segments=cells, size=1, calc_uvs=True)
        case "circle":
            bmesh.ops.create_circle(bm, cap_ends=True, segments=segments, radius=1, calc_uvs=True)
        case "monkey":
            bmesh.ops.create_monkey(bm, calc_uvs=True)
        case "torus":
            _build_torus(bm, segments, tube_share)


def _build_torus(bm: Any, segments: int, tube: float) -> None:
    """A rolled-up grid, whose UVs come with it. `tube` is its thickness as a share of the whole width."""
    bmesh.ops.create_grid(bm, x_segments=segments, y_segments=max(4 * (segments // 8), 4), size=math.pi, calc_uvs=True)
    for vertex in bm.verts:
        around, over, _ = vertex.co
        reach = 1 - tube + tube * math.cos(over)
        vertex.co = reach * math.cos(around), reach * math.sin(around), tube * math.sin(over)
    bmesh.ops.remove_doubles(bm, verts=[vertex for vertex in bm.verts if vertex.is_boundary], dist=2e-6)


def mesh_from_data(order: MeshFromData) -> Json:
    if not (count := len(order.vertices)):
        raise BridgeError("Give at least one vertex.")
    for noun, fewest, lists in (("Face", 3, order.faces), ("Edge", 2, order.edges)):
        for place, corners in enumerate(lists):
            if len(set(corners)) < max(len(corners), fewest) or max(corners) >= count:
                wanted = f"{fewest} or more different vertices, from 0 to {count - 1}"
                raise BridgeError(f"{noun} {place} needs {wanted}, and has {list(corners)!s:.80}.")
    mesh = bpy.data.meshes.new(order.name)
    mesh.from_pydata(order.vertices, order.edges, order.faces, shade_flat=not order.smooth)
    mesh.validate()  # It drops what was given twice.
    item = add_object(order.name, mesh)
    item.location = order.location
    return {"object": item.name, "vertices": count, "edges": len(mesh.edges), "faces": len(mesh.polygons)}
