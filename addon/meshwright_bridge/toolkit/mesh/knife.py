"""Cutting an outline into a surface. Blender's own Knife Project needs a viewport, so walls are intersected with it."""

from typing import Any

import bmesh
import bpy
import numpy as np

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.mesh import MeshKnifeProject
from ...picture.survey import Points
from ..common.acting import acting_on
from ..common.lookup import object_named
from ..common.values import refuse_past
from ..measuring.shapes import SHAPED
from .picking import pick
from .stand_ins import refuse_if_layered, shown_bmesh, stand_in
from .walking import converted
from .workpiece import Workpiece, axes_across, coordinates, thinnest_way, unit

_SOURCE = "meshwright_source"
_SELECTED, _HIDDEN, _WALL = 1, 2, 4
_MAX_EDGES, _MAX_FACES = 10_000, 500_000


def mesh_knife_project(order: MeshKnifeProject) -> Json:
    work = Workpiece(order.object)
    refuse_if_layered(work.item)
    refuse_past(_MAX_FACES, len(pick(work, None, "faces")), "faces")
    cutter = shown_bmesh(object_named(order.cutter, *SHAPED), work.origin)
    outline = [edge for edge in cutter.edges if len(edge.link_faces) < 2]
    if not outline or order.cutter == order.object:
        raise BridgeError("The cutter must be another object with an outline: a curve, a text or a flat mesh.")
    refuse_past(_MAX_EDGES, len(outline), "edges")
    ends, points = np.array([coordinates(edge.verts) for edge in outline]), coordinates(work.bm.verts)
    way = unit(order.direction, "direction") if order.direction else _towards(ends.reshape(-1, 3), points)
    _cut(work.bm, outline, way, points @ np.array(way))
    if not order.through:
        _heal_far_side(work.bm, way, set(map(tuple, points.tolist())))
    work.bm.faces.layers.int.remove(work.bm.faces.layers.int[_SOURCE])
    work.require_change(f"The outline of {order.cutter!r} misses it, going along {[round(each, 3) for each in way]}.")
    across = axes_across(way)
    facing = (corners for corners in work.bm.calc_loop_triangles() if order.through or _faces(corners[0].face, way))
    largest = {corners[0].face: corners for corners in sorted(facing, key=_area)}
    middles = np.array([coordinates(loop.vert for loop in corners).mean(axis=0) for corners in largest.values()])
    inside = _enclosed(middles.reshape(-1, 3) @ across, ends @ across)
    return work.save("faces", [face for face, is_inside in zip(largest, inside, strict=True) if is_inside])


def _towards(outline: Points, points: Points) -> Any:
    way = thinnest_way(outline)
    return way if (points.mean(axis=0) - outline.mean(axis=0)) @ np.array(way) > 0 else -way


def _faces(face: Any, way: Any) -> bool:
    return bool(face.normal.dot(way) < -1e-4)


def _area(corners: Any) -> Any:
    a, b, c = (loop.vert.co for loop in corners)
    return (b - a).cross(c - a).length


def _cut(bm: Any, outline: list[Any], way: Any, depths: Points) -> None:
    """The operator goes by what is selected and hidden, so the user's own state rides along in a layer."""
    for kind in ("verts", "edges", "faces"):
        items = getattr(bm, kind)
        state = items.layers.int.new(f"meshwright_{kind}")
        for item in items:
            item[state] = item.select * _SELECTED + item.hide * _HIDDEN
    for item in (*bm.verts, *bm.edges, *bm.faces):
        item.hide = item.select = False
    source, state = bm.faces.layers.int.new(_SOURCE), bm.faces.layers.int["meshwright_faces"]
    for face in bm.faces:
        face[source] = face.index
    clearance = 0.1 * (np.ptp(depths) or outline[0].calc_length())
    posts = {
        vertex: [
            bm.verts.new(vertex.co + way * float(depth - vertex.co.dot(way)))
            for depth in (depths.min() - clearance, depths.max() + clearance)
        ]
        for vertex in converted(outline, "edges", "vertices")
    }
    for one, other in (edge.verts for edge in outline):
        wall = bm.faces.new(posts[one] + posts[other][::-1])
        wall[state], wall.select = _WALL, True
    with stand_in(bpy.data.meshes.new("Knife")) as holder:
        bm.to_mesh(holder.data)
        with acting_on([holder], "EDIT"):
            bpy.ops.mesh.intersect(mode="SELECT_UNSELECT", separate_mode="NONE", solver="EXACT")
        bm.clear()
        bm.from_mesh(holder.data)
    state = bm.faces.layers.int["meshwright_faces"]
    bmesh.ops.delete(bm, geom=[face for face in bm.faces if face[state] == _WALL], context="FACES")
    for kind in ("faces", "edges", "verts"):
        items = getattr(bm, kind)
        state = items.layers.int[f"meshwright_{kind}"]
        for item in items:
            item.hide, item.select = bool(item[state] & _HIDDEN), bool(item[state] & _SELECTED)
        items.layers.int.remove(state)
    bm.normal_update()


def _heal_far_side(bm: Any, way: Any, old_points: set[Any]) -> None:
    """Hiding those faces from the cut would leave cracks where they meet the others."""
    source = bm.faces.layers.int[_SOURCE]
    pieces: dict[int, list[Any]] = {}
    for face in bm.faces:
        pieces.setdefault(face[source], []).append(face)
    for faces in pieces.values():
        if len(faces) > 1 and not any(_faces(face, way) for face in faces):
            bmesh.utils.face_join(faces)
    bm.normal_update()
    for vertex in [each for each in bm.verts if len(each.link_edges) == 2 and each.co[:] not in old_points]:
        if not any(_faces(face, way) for face in vertex.link_faces):
            bmesh.utils.vert_collapse_edge(vertex, vertex.link_edges[0])


def _enclosed(points: Points, segments: Points) -> Any:
    """By whether a ray from each crosses the outline an odd number of times."""
    inside, (x, y) = np.zeros(len(points), bool), points.T
    for (x1, y1), (x2, y2) in segments:
        if y1 != y2:
            inside ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * (x2 - x1) / (y2 - y1))
    return inside
