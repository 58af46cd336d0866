"""Sizes, distances and angles."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.measuring import Measure, MeasureAngles, MeasureDistance
from ...bulk import read
from ...evidence.solids import Part
from ..common.lookup import object_named, objects_named
from ..common.meshes import corner_faces, faces_at_edges
from ..common.values import in_metres, in_units, point_in_metres
from .gaps import intersects, nearest_points
from .shapes import (
    SHAPED,
    Families,
    ancestors,
    area_vectors,
    evaluated,
    is_closed,
    joined,
    middle,
    pieces_of,
    require_evaluated,
    world_of,
)

MAX_LISTED = 50


def measure(order: Measure) -> Json:
    items = objects_named(order.objects)
    if not (pieces := pieces_of(Families().shown(items) if order.children else items)):
        raise BridgeError(f"{items[0].name!r} has no shape to measure. `object_get` says where it is.")
    shape, areas = joined(items[0], pieces), Counter[str]()
    for piece in pieces:
        each = np.linalg.norm(area_vectors(piece), axis=1)
        for material in set(piece.materials):
            areas[material or "(none)"] += each[piece.materials == material].sum()
    closed = len(shape.triangles) > 0 and all(map(is_closed, pieces))
    volume = sum(abs(Part("", piece.points, piece.triangles).volume) for piece in pieces)
    result = bounds_in_metres(shape) | {
        "area_m2": in_metres(areas.total(), 2),
        "area_by_material_m2": {name: in_metres(area, 2) for name, area in areas.most_common(MAX_LISTED)},
        "closed": closed,
        "volume_m3": in_metres(volume, 3) if closed else None,
    }
    sides = zip("xyz", shape.high - shape.low, (order.expect_x, order.expect_y, order.expect_z), strict=True)
    if errors := {axis: side - wanted for axis, side, wanted in sides if wanted is not None}:
        tolerance = in_units(0.001) if order.tolerance is None else order.tolerance
        result["too_large_by_m"] = dict(zip(errors, point_in_metres(errors.values()), strict=True))
        result["within_tolerance"] = max(map(abs, errors.values())) <= tolerance + 1e-6 * shape.size
    return result


def bounds_in_metres(shape: Part) -> Json:
    corners = {"size_m": shape.high - shape.low, "min_m": shape.low, "max_m": shape.high, "centre_m": middle(shape)}
    return {name: point_in_metres(each) for name, each in corners.items()}


def measure_distance(order: MeasureDistance) -> Json:
    items, families = [object_named(name) for name in order.objects], Families()
    if len(set(items)) + len(order.points) != 2 or len(items) > len(set(items)):
        raise BridgeError("Give two different objects, two points, or one of each.")
    ends = [families.shape(item, [each for each in items if item in ancestors(each)]) for item in items]
    one, other = ends + [Part("the point", np.array([point], float), np.zeros((0, 3), int)) for point in order.points]
    start, end = nearest_points(one, other)
    cuts_in = intersects(one, other)
    return {
        "distance_m": 0 if cuts_in else point_in_metres([float(np.linalg.norm(end - start))])[0],
        "intersecting": cuts_in,
        "nearest_points_m": [point_in_metres(start), point_in_metres(end)],
        "between_centres_m": point_in_metres(middle(other) - middle(one)),
    }


def measure_angles(order: MeasureAngles) -> Json:
    item = object_named(order.object, *SHAPED)
    with shown_mesh(item) as mesh:
        angles = edge_angles(mesh, world_of(item))
    edges = checked_edges(order.edges, len(angles)) if order.edges else np.arange(len(angles))
    edges = edges[np.isfinite(angles[edges])]
    if not len(edges):
        raise BridgeError("None of those edges lies between two faces.")
    angles = angles[edges].round(3)
    outside = edges[(angles < order.least) | (angles > order.most)]
    return {
        "edges": len(edges),
        "least": angles.min(),
        "most": angles.max(),
        "mean": angles.mean().round(3),
        "outside_limits": len(outside),
        "first_outside": outside[:MAX_LISTED].tolist(),
    } | ({"angles": dict(zip(edges.tolist(), angles.tolist(), strict=True))} if len(edges) <= MAX_LISTED else {})


def checked_edges(indices: tuple[int, ...], count: int) -> NDArray[Any]:
    if wrong := [index for index in indices if not 0 <= index < count]:
        raise BridgeError(f"There is no edge {wrong[0]}. The mesh has {count}, numbered from 0.")
    return np.unique(indices)


def edge_angles(mesh: Any, matrix: Any) -> NDArray[Any]:
    """In degrees. NaN where an edge has not exactly two faces."""
    normals = read(mesh.polygon_normals, "vector", np.float32, 3) @ np.array(matrix.to_3x3().inverted_safe())
    by_edge = np.argsort(read(mesh.loops, "edge_index", np.int32))
    faces, counts = corner_faces(mesh)[by_edge], faces_at_edges(mesh)
    firsts = (counts.cumsum() - counts)[counts == 2]
    one, other, angles = normals[faces[firsts]], normals[faces[firsts + 1]], np.full(len(counts), np.nan)
    angles[counts == 2] = np.arctan2(np.linalg.norm(np.cross(one, other), axis=1), (one * other).sum(axis=1))
    return np.asarray(np.degrees(angles))


@contextmanager
def shown_mesh(item: Any) -> Iterator[Any]:
    """After modifiers, and without instances."""
    require_evaluated(item)
    shown = evaluated(item)
    try:
        if (mesh := shown.to_mesh()) is None:
            raise BridgeError(f"{item.name!r} has no geometry.")
        yield mesh
    finally:
        shown.to_mesh_clear()
