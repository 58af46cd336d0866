"""Edits that take a surface apart: bisecting, deleting, splitting and separating."""

from typing import Any

import bmesh
import bpy
import numpy as np

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.mesh import MeshBisect, MeshDelete, MeshSeparate, MeshSplit
from ...bulk import read
from ...evidence.solids import components
from ..common.acting import acting_on
from ..common.lookup import object_named, to_change
from ..common.meshes import own_mesh
from ..common.normals import keeping_normals
from ..common.values import refuse_past
from .picking import pick, pick_any
from .stand_ins import copy_of
from .walking import converted
from .workpiece import Workpiece, coordinates, of_kind, remove_loose, unit

_MAX_PIECES = 1000


def mesh_bisect(order: MeshBisect) -> Json:
    work = Workpiece(order.object)
    bm, point, normal = work.bm, work.at(order.point), unit(order.normal, "normal")
    heights = (coordinates(pick(work, None, "vertices")) - point) @ np.array(normal)
    if not heights.min() < -(slack := 1e-5 * np.ptp(heights)) <= slack < heights.max():
        box = work.describe("vertices", list(bm.verts), "where")["box"]
        raise BridgeError(f"That plane misses {order.object!r}, which reaches from {box[0]} to {box[1]}.")
    cut = bmesh.ops.bisect_plane(
        bm,
        geom=[*bm.verts, *bm.edges, *bm.faces],
        dist=slack,
        plane_co=point,
        plane_no=normal,
        clear_inner=order.keep == "above",
        clear_outer=order.keep == "below",
    )
    edges = of_kind(cut["geom_cut"], "edges")
    if order.keep == "both" or not order.fill:
        return work.save("edges", edges)
    caps = _cap(bm, [edge for edge in edges if len(edge.link_faces) < 2], normal)
    return work.save("faces", caps) if caps else work.save("edges", edges)


def _cap(bm: Any, rim: list[Any], normal: Any) -> list[Any]:
    """Unlike a plain fill, this leaves the bore of a pipe open."""
    others = set(bm.faces)
    filled = bmesh.ops.triangle_fill(bm, edges=rim, normal=normal)["geom"]
    diagonals = list(set(of_kind(filled, "edges")) - set(rim))
    bmesh.ops.face_attribute_fill(bm, faces=of_kind(filled, "faces"), use_normals=True, use_data=True)
    bm.normal_update()
    bmesh.ops.dissolve_limit(bm, edges=diagonals, angle_limit=1)
    caps = [face for face in bm.faces if face not in others]
    for cap in caps:
        cap.smooth = False
    return caps


def mesh_delete(order: MeshDelete) -> Json:
    work = Workpiece(order.object)
    bm, (kind, found) = work.bm, pick_any(work, order.where)
    around = converted(found, kind, "edges") if kind == "faces" else []
    if not order.dissolve:
        bmesh.ops.delete(bm, geom=found, context="VERTS" if kind == "vertices" else kind.upper())
        return work.save("edges", around)
    if kind == "faces":
        bmesh.ops.dissolve_faces(bm, faces=found)
    elif kind == "edges":
        bmesh.ops.dissolve_edges(bm, edges=found, use_verts=True)
    else:
        bmesh.ops.dissolve_verts(bm, verts=found)
    work.require_change(f"Those {kind} cannot be dissolved: they have no neighbours to be joined with.")
    return work.save()


def mesh_split(order: MeshSplit) -> Json:
    work = Workpiece(order.object)
    kind, found = pick_any(work, order.where)
    if kind == "faces":
        region = found + converted(found, kind, "edges") + converted(found, kind, "vertices")
        made = bmesh.ops.split(work.bm, geom=region)["geom"]
    else:
        kind, made = "edges", bmesh.ops.split_edges(work.bm, edges=converted(found, kind, "edges"))["edges"]
    work.require_change("That parts nothing: they are apart already, or the rip is too short to open.")
    return work.save(kind, of_kind(made, kind))


def mesh_separate(order: MeshSeparate) -> Json:
    if (order.where is None) == (order.by is None):
        raise BridgeError("Give either `where` or `by`.")
    item = to_change(object_named(order.object, "MESH"))
    own_mesh(item)
    with keeping_normals(item) as keepers:
        made = _separate_by(item, order.by) if order.by else [_separate_faces(item, order)]
        keepers += made
    for piece in made if order.name else ():
        piece.name = piece.data.name = order.name
    return {"objects": [piece.name for piece in made], "faces_left": len(item.data.polygons)}


def _separate_faces(item: Any, order: MeshSeparate) -> Any:
    work = Workpiece(item.name)
    if len(faces := pick(work, order.where, "faces")) == len(work.bm.faces):
        raise BridgeError("That is all of its faces, so there is nothing to separate them from.")
    piece = copy_faces(work, faces, item.name)
    piece.save()
    bmesh.ops.delete(work.bm, geom=faces, context="FACES")
    work.save()
    return piece.item


def copy_faces(work: Workpiece, faces: list[Any], name: str) -> Workpiece:
    """A new object, which holds only these once it is saved."""
    copy = copy_of(work.item, work.item.data.copy(), name)
    piece, kept = Workpiece(copy.name), {face.index for face in faces}
    bmesh.ops.delete(piece.bm, geom=[face for face in piece.bm.faces if face.index not in kept], context="FACES")
    remove_loose(piece.bm)
    return piece


def _separate_by(item: Any, by: str) -> list[Any]:
    count = part_count(item.data) if by == "parts" else len(set(read(item.data.polygons, "material_index", np.int32)))
    if count < 2:
        raise BridgeError(f"{item.name!r} does not have two {by} to separate.")
    refuse_past(_MAX_PIECES, count, "objects")
    homes = set(item.users_collection)
    with acting_on([item]):
        bpy.ops.mesh.separate(type="LOOSE" if by == "parts" else "MATERIAL")
        made = [piece for piece in bpy.context.selected_objects if piece != item]
    for piece in made:  # A hidden object is lent to another collection for the work.
        for collection in set(piece.users_collection) - homes:
            collection.objects.unlink(piece)
    return made


def part_count(mesh: Any) -> int:
    return len(np.unique(components(len(mesh.vertices), read(mesh.edges, "vertices", np.int32, 2))))
