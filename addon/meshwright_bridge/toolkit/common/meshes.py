"""What the families all ask of a mesh."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from mathutils.kdtree import KDTree
from numpy.typing import NDArray

from ...bulk import read
from ...evidence.solids import Indices
from ...picture.survey import Points
from .lookup import to_change


def own_mesh(item: Any) -> None:
    """For a change that would be only a loss to the other objects that have this mesh."""
    if item.data.users > 1:
        item.data = item.data.copy()
    to_change(item.data)


def area_of(mesh: Any) -> float:
    return float(read(mesh.polygons, "area", np.float32).sum(dtype=float))


def faces_at_edges(mesh: Any) -> NDArray[Any]:
    """How many faces each edge has."""
    return np.bincount(read(mesh.loops, "edge_index", np.int32), minlength=len(mesh.edges))


def corner_faces(mesh: Any) -> Indices:
    return np.repeat(np.arange(len(mesh.polygons)), read(mesh.polygons, "loop_total", np.int32))


def tree_of(points: Sequence[Any]) -> Any:
    """For finding the nearest of them, by its place."""
    tree = KDTree(len(points))
    for place, point in enumerate(points):
        tree.insert(point, place)
    tree.balance()
    return tree


def distances_to_segment(points: Points, start: Any, end: Any) -> Points:
    offsets, way = points - np.array(start), np.subtract(end, start)
    along: Points = np.clip(offsets @ way / (way @ way or 1), 0, 1)
    across: Points = offsets - along[:, None] * way
    return np.asarray(np.linalg.norm(across, axis=1))
