"""An object's evaluated surface as arrays, and the loose parts that it falls into."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree
from numpy.typing import NDArray

from ..bulk import read
from ..picture.survey import GEOMETRY, Points, transformed

MAX_TRIANGLES = 400_000

Indices = NDArray[np.integer]


@dataclass(frozen=True, eq=False)
class Part:
    """Faces that hang together, in world space."""

    owner: str
    points: Points
    triangles: Indices

    @cached_property
    def low(self) -> Points:
        return np.asarray(self.points.min(axis=0))

    @cached_property
    def high(self) -> Points:
        return np.asarray(self.points.max(axis=0))

    @property
    def size(self) -> float:
        return float(np.linalg.norm(self.high - self.low))

    @cached_property
    def volume(self) -> float:
        """Negative if its faces look inwards."""
        a, b, c = (self.points - self.low)[self.triangles.T]
        return float(np.einsum("ij,ij->", a, np.cross(b, c))) / 6

    @cached_property
    def tree(self) -> BVHTree:
        return BVHTree.FromPolygons(self.points.tolist(), self.triangles.tolist(), all_triangles=True)


class Surface:
    def __init__(self, item: Any, mesh: Any) -> None:
        self.name: str = item.name
        self._is_text = item.type == "FONT"
        self.local = positions(mesh).astype(float)
        self.triangles = read(mesh.loop_triangles, "vertices", np.int32, 3)
        self.edges = read(mesh.attributes[".edge_verts"].data, "value", np.int32, 2)
        self.corner_vertices = read(mesh.attributes[".corner_vert"].data, "value", np.int32)
        self.corner_edges = read(mesh.attributes[".corner_edge"].data, "value", np.int32)
        faces_at = np.bincount(self.corner_edges, minlength=len(self.edges))
        self.crowded_edges = int((faces_at > 2).sum())
        if len(rim := np.unique(self.edges[faces_at == 1])):
            self._close_seams(rim)
        self.points: Points = transformed(self.local, item.matrix_world)

    def _close_seams(self, rim: Indices) -> None:
        """glTF, and Blender's own curves, split a solid's vertices along seams. Those are no holes."""
        _, first, same = np.unique(self.local[rim], axis=0, return_index=True, return_inverse=True)
        if len(first) < len(rim):
            joined = np.arange(len(self.local))
            joined[rim] = rim[first[same.ravel()]]
            ends = np.sort(joined[self.edges], axis=1)
            _, kept, renumbered = np.unique(
                ends[:, 0] * len(joined) + ends[:, 1], return_index=True, return_inverse=True
            )
            self.edges, self.corner_edges = ends[kept], renumbered[self.corner_edges]
            self.corner_vertices, self.triangles = joined[self.corner_vertices], joined[self.triangles]

    @property
    def part_count(self) -> int:
        return len(np.unique(self.islands[self.triangles[:, 0]]))

    @cached_property
    def islands(self) -> Indices:
        """For each vertex, the number of its loose part."""
        _, numbers = np.unique(components(len(self.local), self.edges), return_inverse=True)
        return numbers.astype(np.int32)

    def parts(self) -> list[Part]:
        if self._is_text:  # The dot of an i is meant to float.
            return [self.whole()]
        owners = self.islands[self.triangles[:, 0]]
        order = np.argsort(owners, kind="stable")
        parts = []
        steps = np.diff(owners[order])
        firsts = np.flatnonzero(steps) + 1
        for triangles in np.split(self.triangles[order], firsts):
            used, renumbered = np.unique(triangles, return_inverse=True)
            parts.append(Part(self.name, self.points[used], renumbered.reshape(-1, 3)))
        return parts

    def whole(self) -> Part:
        return Part(self.name, self.points, self.triangles)


def box_part(owner: str, corners: Points) -> Part:
    """From eight corners in the order of Blender's `bound_box`."""
    sides = np.array([(0, 1, 2, 3), (7, 6, 5, 4), (0, 4, 5, 1), (3, 2, 6, 7), (0, 3, 7, 4), (1, 5, 6, 2)])
    return Part(owner, corners, np.concatenate([sides[:, :3], sides[:, [0, 2, 3]]]))


def geometry_of(evaluated: Any) -> Any:
    if evaluated.type == "MESH" and evaluated.mode == "EDIT":  # Its arrays are filled only when they are asked for.
        evaluated.to_mesh()
        evaluated.to_mesh_clear()
    return evaluated.evaluated_geometry()


def surface_of(item: Any) -> Surface | None:
    """None if it has no faces of its own, or too many."""
    evaluated = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
    geometry = geometry_of(evaluated) if item.type in GEOMETRY else None
    if geometry and geometry.mesh and 0 < triangle_count(geometry.mesh) <= MAX_TRIANGLES:
        return Surface(evaluated, geometry.mesh)
    return None


def positions(mesh: Any) -> NDArray[Any]:
    layer = mesh.attributes.get("position")  # An empty mesh may have none.
    return read(layer.data, "vector", np.float32, 3) if layer else np.empty((0, 3), np.float32)


def triangle_areas(corners: Points) -> Points:
    """From the first corners, the second and the third."""
    a, b, c = corners
    normals: Points = np.cross(b - a, c - a)
    return np.asarray(np.linalg.norm(normals, axis=1)) / 2


def triangle_count(mesh: Any) -> int:
    """Without working the triangles out."""
    return len(mesh.loops) - 2 * len(mesh.polygons)


def components(count: int, links: NDArray[Any]) -> NDArray[Any]:
    """The lowest member of each one's group. Roots are hooked together and paths halved, so a long chain is quick."""
    roots = np.arange(count)
    while len(links := (ends := roots[links])[ends[:, 0] != ends[:, 1]]):
        np.minimum.at(roots, links.max(axis=1), links.min(axis=1))
        while not np.array_equal(roots, shorter := roots[roots]):
            roots = shorter
    return roots
