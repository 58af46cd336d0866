"""Where every object of the view layer is, by its box."""

from functools import cached_property
from operator import attrgetter
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from .. import bulk

Points = NDArray[np.float64]

GEOMETRY = {"CURVE", "CURVES", "FONT", "GREASEPENCIL", "MESH", "META", "POINTCLOUD", "SURFACE", "VOLUME"}


class Survey:
    """Its ids and boxes are those of the moment that it was made. The rest is read when first asked for."""

    def __init__(self) -> None:
        self._objects = objects = bpy.context.view_layer.objects
        self.ids = bulk.ids_in(objects)
        self._matrices = bulk.read(objects, "matrix_world", np.float32, 16).reshape(-1, 4, 4).transpose(0, 2, 1)
        self._corners = bulk.read(objects, "bound_box", np.float32, 24).reshape(-1, 8, 3)

    def objects(self, places: NDArray[Any]) -> list[Any]:
        return [self._items[place] for place in places.tolist()]

    def boxes(self, places: NDArray[Any]) -> Points:
        return in_world(self._matrices[places], self._corners[places])

    @cached_property
    def extents(self) -> tuple[Points, Points]:
        """The low and the high end of each box, along the world's axes."""
        low, high = self._corners[:, 0].astype(float), self._corners[:, 6]
        turn = self._matrices[:, :3, :3]
        with np.errstate(invalid="ignore", over="ignore"):
            centre = np.einsum("nij,nj->ni", turn, (low + high) / 2) + self._matrices[:, :3, 3]
            half = np.einsum("nij,nj->ni", np.abs(turn), np.abs(high - low) / 2)
            return centre - half, centre + half

    @cached_property
    def visible(self) -> bulk.Mask:
        return bulk.where_visible(self.ids)

    @cached_property
    def shaped(self) -> bulk.Mask:
        """Not a light, an empty mesh, or one that a script sent to infinity."""
        low, high = self.extents
        with np.errstate(invalid="ignore"):
            span = (high - low) @ np.ones(3)
        return np.asarray(bulk.where_choice(self._objects, "type", GEOMETRY) & np.isfinite(span) & (span > 0))

    @cached_property
    def _items(self) -> list[Any]:
        return list(self._objects.values())

    def instancers(self) -> list[Any]:
        """The visible objects that may have instances. Blender counts the surface of a curve or a text as one."""
        may = bulk.read(self._objects, "is_instancer", bool) | bulk.where_choice(
            self._objects, "type", GEOMETRY - {"MESH"}
        )
        if any(group.type == "GEOMETRY" for group in bpy.data.node_groups):
            may |= np.fromiter(map(len, map(attrgetter("modifiers"), self._items)), bool)
        return self.objects(np.flatnonzero(may & self.visible)) if may.any() else []


def in_world(matrices: NDArray[Any], corners: NDArray[Any]) -> Points:
    with np.errstate(invalid="ignore", over="ignore"):
        boxes: Points = corners.astype(float) @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]
    return boxes


def transformed(points: NDArray[Any], matrix: Any) -> NDArray[Any]:
    rows = np.array(matrix)
    moved: NDArray[Any] = points @ rows[:3, :3].T + rows[:3, 3]
    return moved
