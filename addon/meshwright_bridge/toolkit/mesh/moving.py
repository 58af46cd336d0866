"""Edits that only move vertices."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from mathutils import Euler, Matrix, Vector
from mathutils.bvhtree import BVHTree

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.mesh import MeshEdgeSlide, MeshFlatten, MeshShrinkwrap, MeshTransform
from ..common.lookup import object_named
from ..common.meshes import tree_of
from ..measuring.shapes import SHAPED
from .picking import pick, pick_any
from .stand_ins import shown_bmesh
from .walking import chains, converted
from .workpiece import Workpiece, coordinates, thinnest_way, unit

FALLOFFS: dict[str, Callable[[Any], Any]] = {
    "smooth": lambda near: near * near * (3 - 2 * near),
    "sphere": lambda near: (2 * near - near * near) ** 0.5,
    "root": lambda near: near**0.5,
    "linear": lambda near: near,
    "sharp": lambda near: near * near,
    "constant": lambda _near: 1,
}
"""From 1 at the centre to 0 at the edge."""


def mesh_transform(order: MeshTransform) -> Json:
    if not any((*order.move, *order.rotate)) and order.scale == (1, 1, 1):
        raise BridgeError("Give at least one of move, rotate and scale.")
    work = Workpiece(order.object)
    kind, found = pick_any(work, order.where)
    weights = dict.fromkeys(converted(found, kind, "vertices"), 1.0)
    points = coordinates(weights)
    pivot = work.at(order.pivot) if order.pivot else Vector((points.min(axis=0) + points.max(axis=0)) / 2)
    if order.radius:
        tree = tree_of([vertex.co for vertex in weights])
        nearness = ((vertex, 1 - tree.find(vertex.co)[2] / order.radius) for vertex in work.bm.verts)
        weights = {vertex: FALLOFFS[order.falloff](near) for vertex, near in nearness if near > 0}
    move, angles, scale = Vector(order.move), Vector(np.radians(order.rotate)), Vector(order.scale)
    for vertex, weight in weights.items():
        matrix = Matrix.LocRotScale(
            pivot + move * weight, Euler(angles * weight), Vector((1, 1, 1)).lerp(scale, weight)
        )
        vertex.co = matrix @ (vertex.co - pivot)
    return work.save(kind, found)


def mesh_flatten(order: MeshFlatten) -> Json:
    work = Workpiece(order.object)
    kind, found = pick_any(work, order.where)
    points = coordinates(vertices := converted(found, kind, "vertices"))
    normal, centre = unit(order.normal, "normal") if order.normal else thinnest_way(points), Vector(points.mean(axis=0))
    for vertex in vertices:
        vertex.co -= (vertex.co - centre).project(normal)
    return work.save(kind, found)


def mesh_edge_slide(order: MeshEdgeSlide) -> Json:
    work = Workpiece(order.object)
    edges = pick(work, order.where, "edges")
    shifts: dict[Any, Any] = {}
    for chain in chains(edges):
        left, right = _rails(work.bm, chain), _rails(work.bm, chain[::-1])
        forwards, backwards = (left, right) if _leaning(left, right) > 0 else (right, left)
        shifts |= forwards if order.factor > 0 else backwards
    if not shifts or not order.factor:
        raise BridgeError("Those edges have no faces to slide over that way. Try another `factor`.")
    for vertex, shift in shifts.items():
        vertex.co += shift * abs(order.factor)
    return work.save("edges", edges)


def _rails(bm: Any, chain: list[Any]) -> dict[Any, Any]:
    """For each vertex, the way to the next loop on the chain's left."""
    ends: dict[Any, list[Any]] = {}
    for start, end in pairwise(chain):
        for loop in bm.edges.get((start, end)).link_loops:
            if loop.vert == start:
                ends.setdefault(start, []).append(loop.link_loop_prev.vert.co)
                ends.setdefault(end, []).append(loop.link_loop_next.link_loop_next.vert.co)
    return {vertex: sum(points, Vector()) / len(points) - vertex.co for vertex, points in ends.items()}


def _leaning(left: dict[Any, Any], right: dict[Any, Any]) -> float:
    """Positive if left is the side that `factor` calls positive."""
    ways = [
        (vertex, way.normalized() * sign) for side, sign in ((left, 1), (right, -1)) for vertex, way in side.items()
    ]
    if not ways:
        return 0
    mean = sum((way for _, way in ways), Vector()) / len(ways)
    centre = Vector(coordinates(vertex for vertex, _ in ways).mean(axis=0))
    outwards = sum(way.dot(vertex.co - centre) for vertex, way in ways)
    return float(next((part for part in mean.zxy if abs(part) > 0.2), outwards))


def mesh_shrinkwrap(order: MeshShrinkwrap) -> Json:
    work = Workpiece(order.object)
    kind, found = pick_any(work, order.where)
    target = shown_bmesh(object_named(order.target, *SHAPED), work.origin)
    if not target.faces or order.target == order.object:
        raise BridgeError("The target must be another object, with faces.")
    vertices, landing = converted(found, kind, "vertices"), _landing(target, order)
    landings = {vertex: spot for vertex in vertices if (spot := landing(vertex))}
    if not landings:
        raise BridgeError(f"Every vertex misses {order.target!r}. Give another `direction` or `method`.")
    for vertex, (point, normal) in landings.items():
        vertex.co = point + normal * order.offset
    return work.save(kind, found) | {"missed": len(vertices) - len(landings)}


def _landing(target: Any, order: MeshShrinkwrap) -> Callable[[Any], Any]:
    """Gives the point and normal at which a vertex lands, if it does."""
    if order.method == "vertex":
        corners = list(target.verts)
        tree = tree_of([each.co for each in corners])
        return lambda vertex: ((corner := corners[tree.find(vertex.co)[1]]).co, corner.normal)
    surface, direction = BVHTree.FromBMesh(target), order.direction and unit(order.direction, "direction")

    def projected(vertex: Any) -> Any:
        casts = (surface.ray_cast(vertex.co, (direction or vertex.normal) * sign) for sign in (1, -1))
        hits = sorted((hit for hit in casts if hit[0] is not None), key=lambda hit: hit[3])
        return hits[0][:2] if hits else None

    return projected if order.method == "project" or direction else lambda vertex: surface.find_nearest(vertex.co)[:2]
