"""Masks and face sets, and shells made from them."""

import math
from typing import Any

import bmesh
import numpy as np
from numpy.typing import NDArray

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.elements import Where
from ...api.toolkit.sculpt import SculptExtract, SculptFaceSets, SculptMask
from ...bulk import Mask, read
from ...evidence.solids import components
from ..common.lookup import object_named, to_change
from ..mesh.cutting import copy_faces
from ..mesh.picking import FACE_SETS, MASK, pick
from ..mesh.workpiece import Workpiece
from ..uvs.islands import face_islands, faces_across_edges
from .clay import Clay, normalised, towards_neighbours, write_attribute

_CORNER = math.radians(60)


def vertices_at(item: Any, where: Where | None) -> Mask:
    chosen = np.full(len(item.data.vertices), where is None)
    if where:
        work = Workpiece(item.name)
        chosen[[vertex.index for vertex in pick(work, where, "vertices")]] = True
    return chosen


def sculpt_mask(order: SculptMask) -> Json:
    item = object_named(order.object, "MESH")
    clay = Clay(item, to_change(item.data))
    mask = np.where(vertices_at(item, order.where), _fill(clay, order.fill), clay.mask())
    for _ in range(order.blur):
        mask += towards_neighbours(mask, clay.edges) / 2
    mask = 1 - mask if order.invert else mask
    write_attribute(item.data, MASK, "FLOAT", "POINT", mask.astype(np.float32))
    return {"masked_vertices": int((mask >= 0.5).sum()), "vertices": len(mask)}


def _fill(clay: Clay, fill: str) -> Any:
    if fill == "cavity":
        ways, depths = normalised(np.subtract(*clay.points[clay.edges.T])), np.zeros(len(clay.points))
        for ends, sign in zip(clay.edges.T, (-1, 1), strict=True):
            np.add.at(depths, ends, sign * (ways * clay.normals[ends]).sum(axis=1))
        if not len(hollows := depths[depths > 1e-3]):
            raise BridgeError("It has no hollows to mask.")
        return (depths / hollows.mean()).clip(0, 1)
    if fill == "random":
        return np.random.default_rng(0).random(len(clay.points))
    return clay.mask() if fill == "keep" else float(fill == "all")


def sculpt_face_sets(order: SculptFaceSets) -> Json:
    if (order.where is None) == (order.by is None):
        raise BridgeError("Give either `where` or `by`.")
    item = object_named(order.object, "MESH")
    if not (mesh := to_change(item.data)).polygons:
        raise BridgeError(f"{item.name!r} has no faces.")
    if order.by:
        sets, made = np.unique(_groups(mesh, order.by, order.angle), return_inverse=True)[1] + 1, {}
    else:
        layer, work = mesh.attributes.get(FACE_SETS), Workpiece(item.name)
        sets = read(layer.data, "value", np.int32) if layer else np.ones(len(mesh.polygons), np.int32)
        made = {"face_set": int(sets.max()) + 1}
        sets[[face.index for face in pick(work, order.where, "faces")]] = made["face_set"]
    write_attribute(mesh, FACE_SETS, "INT", "FACE", sets.astype(np.int32))
    return made | {"face_sets": len(np.unique(sets))}


def _groups(mesh: Any, by: str, angle: float) -> NDArray[Any]:
    if by == "materials":
        return read(mesh.polygons, "material_index", np.int32)
    if by == "uv_islands":
        if not mesh.uv_layers:
            raise BridgeError("It has no UV map. Make one with uv_unwrap.")
        return face_islands(mesh)
    pairs, edges = faces_across_edges(mesh)
    if by == "angle":
        one, other = read(mesh.polygon_normals, "vector", np.float32, 3)[pairs.T]
        pairs = pairs[(one * other).sum(axis=1) >= math.cos(math.radians(angle)) - 1e-6]
    elif by != "parts":
        pairs = pairs[~read(mesh.edges, "use_seam" if by == "seams" else "use_edge_sharp", np.bool_)[edges]]
    return components(len(mesh.polygons), pairs)


def sculpt_extract(order: SculptExtract) -> Json:
    work = Workpiece(order.object)
    faces = pick(work, order.where or Where(trait="masked"), "faces")
    shell = copy_faces(work, faces, order.name or f"{order.object} Shell")
    bm = shell.bm
    rim = {vertex: [edge.other_vert(vertex) for edge in vertex.link_edges if edge.is_boundary] for vertex in bm.verts}
    rim = {vertex: beside for vertex, beside in rim.items() if len(beside) == 2}
    for pull in (0.5, -0.5) * order.smooth:  # Pushing back each time keeps the outline from shrinking.
        steps = [((one.co + other.co) / 2 - vertex.co) * pull for vertex, (one, other) in rim.items()]
        for vertex, step in zip(rim, steps, strict=True):
            vertex.co += step
    if order.thickness:
        bmesh.ops.reverse_faces(bm, faces=bm.faces)  # Solidify goes inwards.
        bm.normal_update()
        bmesh.ops.solidify(bm, geom=bm.faces, thickness=order.thickness)
        for edge in bm.edges:
            edge.smooth &= edge.calc_face_angle(0) < _CORNER
    if mask := bm.verts.layers.float.get(MASK):
        bm.verts.layers.float.remove(mask)
    return {"object": shell.item.name} | shell.save()
