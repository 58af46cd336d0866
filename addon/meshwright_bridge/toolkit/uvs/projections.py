"""UVs from a box, a cylinder, a sphere or a plane around a mesh, in its own units so that nothing is squashed."""

from typing import Any

import numpy as np

from ...bulk import read
from ...evidence.solids import positions
from ..common.meshes import corner_faces
from ..mesh.workpiece import axes_across, thinnest_way

_CAP_COSINE = 0.9


def projected(mesh: Any, method: str) -> Any:
    """For each corner."""
    faces = corner_faces(mesh)
    vertices: Any = positions(mesh).astype(float)
    points = vertices[read(mesh.loops, "vertex_index", np.int32)]
    normals: Any = read(mesh.polygon_normals, "vector", np.float32, 3)[faces]
    if method == "cube":
        return _boxed(points, normals)
    if method == "planar":
        way = thinnest_way(vertices)
        way *= -1 if way.dot(normals.sum(axis=0)) < 0 else 1
        is_level = abs(way.z) > 1 - 1e-6
        return _boxed(points, np.tile(way, (len(points), 1))) if is_level else points @ axes_across(way)
    middle = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    centres: Any = read(mesh.polygons, "center", np.float32, 3)[faces]
    points -= middle
    reach, around = _reach(points), _bearings(points, centres - middle)
    if method == "sphere":
        above, radius = np.arctan2(points[:, 2], reach), ((points**2).sum(axis=1) ** 0.5).mean()
        return _paired(around * radius, above * radius)
    is_cap = abs(normals[:, 2:]) > _CAP_COSINE
    radius = reach.mean() if is_cap.all() else reach[~is_cap[:, 0]].mean()
    return np.where(is_cap, _boxed(points, normals), _paired(around * radius, points[:, 2]))


def _boxed(points: Any, normals: Any) -> Any:
    """Upright on the sides, and never mirrored."""
    (x, y, z), axes = points.T, abs(normals).round(4).argmax(axis=1)
    signs = np.sign(normals[np.arange(len(axes)), axes])
    across, up = np.where(axes == 0, y, x), np.where(axes == 2, y, z)
    signs[axes == 1] *= -1
    return _paired(across * signs, up)


def _paired(across: Any, up: Any) -> Any:
    return np.column_stack([across, up])


def _reach(points: Any) -> Any:
    return np.hypot(points[:, 0], points[:, 1])


def _bearings(points: Any, centres: Any) -> Any:
    """From the front. Each corner goes by its face's centre, so that no face spans the seam or twists at a pole."""
    own: Any = np.arctan2(points[:, 0], -points[:, 1])
    of_face: Any = np.arctan2(centres[:, 0], -centres[:, 1])
    is_pole = _reach(points) < 1e-6 * abs(points).max()
    turns = own - of_face
    turns[turns > np.pi] -= 2 * np.pi
    turns[turns < -np.pi] += 2 * np.pi
    turns[is_pole] = 0
    return of_face + turns
