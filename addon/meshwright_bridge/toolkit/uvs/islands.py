"""Measuring the active UV map."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...bulk import read
from ...evidence.solids import Indices, components
from ...exchange import uvs
from ..common.meshes import corner_faces


def faces_across_edges(mesh: Any) -> tuple[Indices, Indices]:
    """Pairs of faces, and the edge between each pair."""
    edges = read(mesh.loops, "edge_index", np.int32)
    corners = _pairs(edges)
    return corner_faces(mesh)[corners], edges[corners[:, 0]]


def face_islands(mesh: Any) -> Indices:
    """For each face, the lowest face of its island."""
    corners, faces = _pairs(read(mesh.loops, "edge_index", np.int32)), corner_faces(mesh)
    starts = read(mesh.polygons, "loop_start", np.int32)
    following = np.arange(1, len(faces) + 1)
    following[np.roll(starts, -1) - 1] = starts
    points = uvs.of(mesh.uv_layers.active)
    middles = points + points[following]
    one, other = middles[corners.T]
    joined = abs(one - other).max(axis=1) < 1e-5
    links = faces[corners[joined]]
    return components(len(mesh.polygons), links)


def _pairs(keys: Any) -> Any:
    """Places that hold the same key."""
    order = keys.argsort(kind="stable")
    pairs, in_order = np.column_stack([order[:-1], order[1:]]), keys[order]
    is_same = in_order[:-1] == in_order[1:]
    return pairs[is_same]


def flat_and_real_areas(mesh: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """In the texture, and on the mesh."""
    flat = uvs.areas(mesh, uvs.of(mesh.uv_layers.active).astype(float))
    return flat, read(mesh.loop_triangles, "area", np.float32).astype(float)
