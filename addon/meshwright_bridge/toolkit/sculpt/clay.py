"""A mesh as arrays, in world space."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...api.errors import BridgeError
from ...bulk import read
from ...evidence.solids import positions
from ...picture.survey import Points
from ..common.meshes import faces_at_edges
from ..measuring.shapes import world_of
from ..mesh.picking import MASK
from ..mesh.workpiece import turn_and_scale


class Clay:
    def __init__(self, item: Any, mesh: Any) -> None:
        if not mesh.polygons:
            raise BridgeError(f"{item.name!r} has no faces.")
        self.mesh, self._matrix = mesh, np.array(turn_and_scale(item))[:3, :3]
        self._inverse, self.origin = np.linalg.inv(self._matrix), np.array(world_of(item).translation)
        self.points: Points = positions(mesh) @ self._matrix.T + self.origin
        self.normals = normalised(read(mesh.vertex_normals, "vector", np.float32, 3) @ self._inverse)
        self.edges = read(mesh.edges, "vertices", np.int32, 2)
        self.rim = self.edges[faces_at_edges(mesh) == 1]
        self.size = float(np.ptp(self.points, axis=0).max())

    def mask(self) -> Points:
        layer = self.mesh.attributes.get(MASK)
        return read(layer.data, "value", np.float32).astype(float) if layer else np.zeros(len(self.points))

    def mirrored(self, points: Points, axis: int) -> Points:
        local = (points - self.origin) @ self._inverse.T
        local[:, axis] *= -1
        return np.asarray(local @ self._matrix.T + self.origin)

    def move(self, shifts: Points) -> None:
        """Shape keys go along."""
        local, keys = (shifts @ self._inverse.T).astype(np.float32), self.mesh.shape_keys
        self.mesh.attributes["position"].data.foreach_set("vector", (positions(self.mesh) + local).ravel())
        for key in keys.key_blocks if keys else ():
            key.points.foreach_set("co", (read(key.points, "co", np.float32, 3) + local).ravel())
        self.mesh.update()


def towards_neighbours(values: Points, edges: NDArray[Any]) -> Points:
    """From each vertex's value to the mean of its neighbours'."""
    ends, others, columns = edges.ravel(), edges[:, ::-1].ravel(), values.reshape(len(values), -1)
    steps: Any = columns[others] - columns[ends]
    counts = np.bincount(ends, minlength=len(values)).clip(1)
    means = [np.bincount(ends, each, len(values)) / counts for each in steps.T]
    return np.column_stack(means).reshape(values.shape)


def normalised(vectors: Points) -> Points:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-20))


def write_attribute(mesh: Any, name: str, kind: str, domain: str, values: NDArray[Any]) -> None:
    (mesh.attributes.get(name) or mesh.attributes.new(name, kind, domain)).data.foreach_set("value", values)
    mesh.update()
