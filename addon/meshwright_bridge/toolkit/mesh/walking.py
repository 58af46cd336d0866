"""Walking over a BMesh: from one kind of element to another, and along loops, rings and paths."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ...api.errors import BridgeError
from ...api.toolkit.elements import Element

Neighbours = Callable[[Any], Iterable[Any]]


def every(bm: Any, kind: Element) -> Any:
    return {"faces": bm.faces, "edges": bm.edges, "vertices": bm.verts}[kind]


def converted(items: Iterable[Any], kind: Element, wanted: Element) -> list[Any]:
    """Edges give the faces that they touch, and vertices only what they wholly span."""
    found: Iterable[Any]
    if kind == wanted:
        found = items
    elif wanted == "vertices":
        found = (vertex for item in items for vertex in item.verts)
    elif kind == "faces":
        found = (edge for face in items for edge in face.edges)
    elif kind == "edges":
        found = (face for edge in items for face in edge.link_faces)
    else:
        given = dict.fromkeys(items)
        around = (each for vertex in given for each in (vertex.link_faces if wanted == "faces" else vertex.link_edges))
        found = (each for each in around if all(vertex in given for vertex in each.verts))
    return list(dict.fromkeys(found))


def flood(seeds: Iterable[Any], neighbours: Neighbours) -> list[Any]:
    found = list(seeds)
    seen = set(found)
    for item in found:
        for other in neighbours(item):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def patches(items: Iterable[Any], neighbours: Neighbours) -> Iterator[list[Any]]:
    seen: set[Any] = set()
    for item in items:
        if item not in seen:
            seen.update(patch := flood([item], neighbours))
            yield patch


def next_vertices(vertex: Any) -> list[Any]:
    return [edge.other_vert(vertex) for edge in vertex.link_edges]


def next_faces(face: Any) -> list[Any]:
    return [other for edge in face.edges for other in edge.link_faces]


def next_in_ring(edge: Any) -> list[Any]:
    return [loop.link_loop_next.link_loop_next.edge for loop in edge.link_loops if len(loop.face.verts) == 4]


def next_in_loop(edge: Any) -> Iterator[Any]:
    faces = set(edge.link_faces)
    for vertex in edge.verts:
        others = [other for other in vertex.link_edges if other != edge]
        onward = [other for other in others if faces.isdisjoint(other.link_faces)]
        if not onward and len(others) <= 2:  # Round the rim of a cap.
            caps = {face for face in faces if len(face.verts) > 4}
            onward = [other for other in others if caps.intersection(other.link_faces)]
        elif edge.is_boundary and len(others) > 1:
            onward = [other for other in others if other.is_boundary]
        if len(onward) == 1:
            yield onward[0]


def border(faces: Iterable[Any]) -> list[Any]:
    inside = dict.fromkeys(faces)
    edges = converted(inside, "faces", "edges")
    return [edge for edge in edges if sum(face in inside for face in edge.link_faces) == 1]


def chains(edges: list[Any]) -> Iterator[list[Any]]:
    """The vertices of each run of edges, in order. A closed one ends with its first."""
    links: dict[Any, list[Any]] = {}
    for one, other in (edge.verts for edge in edges):
        links.setdefault(one, []).append(other)
        links.setdefault(other, []).append(one)
    if any(len(ends) > 2 for ends in links.values()):
        raise BridgeError("Those edges branch. This needs loops or runs of edges that do not meet.")
    for start in sorted(links, key=lambda vertex: len(links[vertex])):
        chain = [start]
        while links[chain[-1]]:
            chain.append(links[chain[-1]].pop())
            links[chain[-1]].remove(chain[-2])
        if len(chain) > 1:
            yield chain


def shortest_path(start: Any, end: Any) -> list[Any]:
    """Its edges. Empty if there is no way."""
    lengths, reached_by, queue = {start: 0.0}, {}, [(0.0, start.index, start)]
    while queue and (vertex := heapq.heappop(queue)[2]) != end:
        for edge in vertex.link_edges:
            other, length = edge.other_vert(vertex), lengths[vertex] + edge.calc_length()
            if length < lengths.get(other, math.inf):
                lengths[other], reached_by[other] = length, edge
                heapq.heappush(queue, (length, other.index, other))
    path = []
    while end in reached_by:
        path.append(reached_by[end])
        end = path[-1].other_vert(end)
    return path
