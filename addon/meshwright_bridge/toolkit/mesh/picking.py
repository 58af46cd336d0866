"""Finding the elements that a `Where` means."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from mathutils import Vector
from mathutils.bvhtree import BVHTree
from mathutils.geometry import intersect_point_line

from ...api.errors import BridgeError
from ...api.toolkit.elements import Element, Where
from ..common.lookup import named, unknown
from ..common.values import in_metres, point_in_metres
from . import walking
from .walking import converted, every, flood
from .workpiece import Workpiece, coordinates, unit

MASK, FACE_SETS = ".sculpt_mask", ".sculpt_face_set"

Test = Callable[[Any], Any]

_SIDES = {"right": (0, 1), "left": (0, -1), "back": (1, 1), "front": (1, -1), "top": (2, 1), "bottom": (2, -1)}
_SLACK = 1e-5
"""Of the mesh's reach."""
_TRAITS: dict[str, tuple[Element, Test]] = {
    "boundary": ("edges", lambda edge: edge.is_boundary),
    "non_manifold": ("edges", lambda edge: not edge.is_manifold),
    "seam": ("edges", lambda edge: edge.seam),
    "sharp": ("edges", lambda edge: not edge.smooth),
    "triangles": ("faces", lambda face: len(face.verts) == 3),
    "quads": ("faces", lambda face: len(face.verts) == 4),
    "ngons": ("faces", lambda face: len(face.verts) > 4),
    "non_planar": ("faces", lambda face: any(abs(face.normal.dot(each.calc_normal())) < 0.9998 for each in face.loops)),
    "interior": ("faces", lambda face: all(len(edge.link_faces) > 2 for edge in face.edges)),
    "loose": ("vertices", lambda vertex: not vertex.link_faces),
}


def pick(work: Workpiece, where: Where | None, kind: Element) -> list[Any]:
    """As elements of this kind, and at least one."""
    found_kind, found = search(work, where, kind)
    return _at_least_one(work, kind, converted(found, found_kind, kind))


def pick_any(work: Workpiece, where: Where | None) -> tuple[Element, list[Any]]:
    kind, found = search(work, where)
    return kind, _at_least_one(work, kind, found)


def search(work: Workpiece, where: Where | None, usual: Element | None = None) -> tuple[Element, list[Any]]:
    bm, where = work.bm, where or Where()
    kind = _kind(bm, where, usual)
    found = list(every(bm, kind)) if where.indices is None else _by_index(every(bm, kind), where.indices, kind)
    for tested, test in _tests(work, where, kind):
        passed = set(converted(filter(test, every(bm, tested)), tested, kind))
        found = [item for item in found if item in passed]
    if found and where.side:
        axis, sign = _SIDES[where.side]
        heights = [_centre(item, kind)[axis] * sign for item in found]
        lowest = max(heights) - _slack(bm)
        found = [item for item, height in zip(found, heights, strict=True) if height >= lowest]
    if found and where.near:
        found = [_nearest(found, kind, work.at(where.near))]
    kind, found = _extended(found, kind, where)
    for _ in range(abs(where.grow)):
        found = _grown(found, kind) if where.grow > 0 else _rest(bm, kind, _grown(_rest(bm, kind, found), kind))
    return kind, _rest(bm, kind, found) if where.invert else found


def _at_least_one(work: Workpiece, kind: Element, found: list[Any]) -> list[Any]:
    if found:
        return found
    message = f"No {kind} of {work.item.name!r} fit. It has {len(every(work.bm, kind))}"
    if len(points := coordinates(work.bm.verts) + work.origin):
        message += f", and reaches from {point_in_metres(points.min(0))} to {point_in_metres(points.max(0))}"
    raise BridgeError(f"{message}.")


def _kind(bm: Any, where: Where, usual: Element | None) -> Element:
    if where.element:
        return where.element
    if where.extend in ("flat", "border"):
        return "faces"
    if where.along or where.path or where.extend in ("loop", "ring"):
        return "edges"
    if usual:
        return usual
    kinds: tuple[Element, ...] = ("faces", "edges", "vertices")
    if where.trait in _TRAITS:
        return _TRAITS[where.trait][0]
    if where.trait == "selected":
        return next((kind for kind in kinds if any(item.select for item in every(bm, kind))), "faces")
    if where.trait == "ungrouped":
        return "vertices"
    return "edges" if where.angle else next((kind for kind in kinds if every(bm, kind)), "faces")


def _by_index(items: Any, indices: tuple[int, ...], kind: Element) -> list[Any]:
    if max(indices, default=-1) >= len(items):
        raise BridgeError(f"There is no index {max(indices)} among its {len(items)} {kind}, which count from 0.")
    return [items[index] for index in dict.fromkeys(indices)]


def _tests(work: Workpiece, where: Where, kind: Element) -> Iterator[tuple[Element, Test]]:
    bm, least_cosine = work.bm, math.cos(math.radians(where.within)) - 1e-6
    if where.facing:
        facing = unit(where.facing, "facing")
        yield "faces", lambda face: face.normal.dot(facing) >= least_cosine
    if where.along:
        along = unit(where.along, "along")
        yield "edges", lambda edge: abs((edge.verts[0].co - edge.verts[1].co).normalized().dot(along)) >= least_cosine
    if where.box:
        slack = _slack(bm)
        spans = [(min(ends) - slack, max(ends) + slack) for ends in zip(*map(work.at, where.box), strict=True)]
        yield (
            "vertices",
            lambda vertex: all(low <= at <= high for at, (low, high) in zip(vertex.co, spans, strict=True)),
        )
    if where.path and bm.verts:
        ends = (_nearest(list(bm.verts), "vertices", work.at(point)) for point in where.path)
        yield "edges", set(walking.shortest_path(*ends)).__contains__
    if bends := where.angle:
        yield "edges", lambda edge: bends[0] - 0.01 <= math.degrees(edge.calc_face_angle(-1)) <= bends[1] + 0.01
    if areas := where.area:
        yield "faces", lambda face: areas[0] <= in_metres(face.calc_area(), 2) <= areas[1]
    if where.trait in _TRAITS:
        yield _TRAITS[where.trait]
    if where.trait == "selected":
        yield kind, lambda item: item.select
    yield from _tests_of_data(work, where)


def _tests_of_data(work: Workpiece, where: Where) -> Iterator[tuple[Element, Test]]:
    bm, weights = work.bm, work.bm.verts.layers.deform.active
    if where.material is not None:
        names = [slot.name for slot in work.item.material_slots]
        if where.material not in names:
            raise unknown("material on it called", where.material, filter(None, names))
        yield "faces", lambda face: names[min(face.material_index, len(names) - 1)] == where.material
    if where.group is not None:
        group = named(work.item.vertex_groups, where.group, "vertex group").index
        yield "vertices", lambda vertex: weights and vertex[weights].get(group, 0) > 0
    if where.face_set is not None:
        sets = bm.faces.layers.int.get(FACE_SETS)
        yield "faces", lambda face: sets and face[sets] == where.face_set
    if where.trait == "ungrouped":
        yield "vertices", lambda vertex: not (weights and any(vertex[weights].values()))
    if where.trait == "masked":
        mask = bm.verts.layers.float.get(MASK)
        yield "vertices", lambda vertex: mask and vertex[mask] >= 0.5


def _slack(bm: Any) -> float:
    return _SLACK * float(max((vertex.co.length for vertex in bm.verts), default=0))


def _centre(item: Any, kind: Element) -> Any:
    return item.co if kind == "vertices" else sum((vertex.co for vertex in item.verts), Vector()) / len(item.verts)


def _nearest(items: list[Any], kind: Element, point: Any) -> Any:
    def gap(item: Any) -> Any:
        if kind == "vertices":
            return (item.co - point).length
        start, end = (vertex.co for vertex in item.verts)
        return (start.lerp(end, min(max(intersect_point_line(point, start, end)[1], 0), 1)) - point).length

    if kind != "faces":
        return min(items, key=gap)
    places = {vertex: place for place, vertex in enumerate(converted(items, kind, "vertices"))}
    faces = [[places[vertex] for vertex in face.verts] for face in items]
    return items[BVHTree.FromPolygons([vertex.co for vertex in places], faces).find_nearest(point)[2] or 0]


def _extended(found: list[Any], kind: Element, where: Where) -> tuple[Element, list[Any]]:
    def level_with(face: Any) -> list[Any]:
        return [each for each in walking.next_faces(face) if face.normal.angle(each.normal, 0) <= leeway]

    leeway = math.radians(where.within) + 1e-3
    match where.extend:
        case "linked":
            return kind, converted(flood(converted(found, kind, "vertices"), walking.next_vertices), "vertices", kind)
        case "flat":
            return "faces", flood(converted(found, kind, "faces"), level_with)
        case "border":
            return "edges", walking.border(converted(found, kind, "faces"))
        case "loop" | "ring":
            onward = walking.next_in_loop if where.extend == "loop" else walking.next_in_ring
            return "edges", flood(converted(found, kind, "edges"), onward)
    return kind, found


def _grown(found: list[Any], kind: Element) -> list[Any]:
    vertices = converted(found, kind, "vertices")
    if kind == "faces":
        return list(dict.fromkeys(face for vertex in vertices for face in vertex.link_faces))
    edges = (edge for vertex in vertices for edge in vertex.link_edges)
    return list(dict.fromkeys([*found, *converted(edges, "edges", kind)]))


def _rest(bm: Any, kind: Element, found: list[Any]) -> list[Any]:
    taken = set(found)
    return [item for item in every(bm, kind) if item not in taken]
