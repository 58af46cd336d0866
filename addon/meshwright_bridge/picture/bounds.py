"""How much room things take, instances included."""

import itertools
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

_GEOMETRY = {"CURVE", "CURVES", "FONT", "GREASEPENCIL", "MESH", "META", "POINTCLOUD", "SURFACE", "VOLUME"}
_MAX_INSTANCES = 5000  # Past these, the instancers' own boxes stand for the rest.
_BACKDROP_RATIO, _FLAT = 3, 1e-3


@dataclass(frozen=True)
class Bounds:
    low: Points
    high: Points
    empty: bool = False

    @property
    def centre(self) -> Points:
        return (self.low + self.high) / 2

    @property
    def radius(self) -> float:
        return float(np.linalg.norm(self.high - self.low)) / 2 or 0.5

    @property
    def corners(self) -> Points:
        return np.array(list(itertools.product(*zip(self.low, self.high, strict=True))))


def bounds_of(objects: list[Any]) -> Bounds:
    """Of these objects and their children. Around their origins, if none has a shape."""
    family = {member for item in objects for member in (item, *item.children_recursive)}
    shaped = [item for item in family if item.type in _GEOMETRY]
    boxes = np.concatenate([_boxes_of([(item.matrix_world, item.bound_box) for item in shaped]), _instances(family)])
    if len(boxes := _sound(boxes)):
        return _around(boxes)
    origins = np.nan_to_num([item.matrix_world.translation for item in objects])
    return Bounds(origins.min(axis=0) - 0.5, origins.max(axis=0) + 0.5)


def visible_bounds() -> tuple[Bounds, Bounds]:
    """Of the subject, and of everything. They differ by floors and backdrops that dwarf the rest."""
    layer = bpy.context.view_layer
    objects = layer.objects
    visible = [item for item in objects if item.visible_get(view_layer=layer)]
    shown = set(visible)
    wanted = np.array([item in shown and item.type in _GEOMETRY for item in objects], bool)
    matrices, corners = np.empty(len(wanted) * 16, np.float32), np.empty(len(wanted) * 24, np.float32)
    if len(wanted):
        objects.foreach_get("matrix_world", matrices)
        objects.foreach_get("bound_box", corners)
    own = _boxes(matrices.reshape(-1, 4, 4).transpose(0, 2, 1)[wanted], corners.reshape(-1, 8, 3)[wanted])
    boxes = _sound(np.concatenate([own, _instances(shown)]))
    if not len(boxes):
        nothing = Bounds(np.array([-1.0, -1, 0]), np.array([1.0, 1, 1]), empty=True)
        return nothing, nothing
    whole, sizes = _around(boxes), boxes[:, 1] - boxes[:, 0]
    solid = sizes.min(axis=1) > _FLAT * sizes.max(axis=1)
    if solid.any():
        kept = solid | (sizes.max(axis=1) < _BACKDROP_RATIO * 2 * _around(boxes[solid]).radius)
        return _around(boxes[kept]), whole
    return whole, whole


def _instances(owners: set[Any]) -> Points:
    graph = bpy.context.evaluated_depsgraph_get()
    placed = []
    if any(owner.evaluated_get(graph).is_instancer for owner in owners):
        for instance in graph.object_instances:
            if instance.is_instance and instance.object.type in _GEOMETRY and instance.parent.original in owners:
                placed.append((instance.matrix_world.copy(), [corner[:] for corner in instance.object.bound_box]))
                if len(placed) == _MAX_INSTANCES:
                    break
    return _boxes_of(placed)


def _boxes_of(placed: list[tuple[Any, Any]]) -> Points:
    matrices = np.array([matrix for matrix, _ in placed]).reshape(-1, 4, 4)
    return _boxes(matrices, np.array([corners for _, corners in placed]).reshape(-1, 8, 3))


def _boxes(matrices: NDArray[Any], corners: NDArray[Any]) -> Points:
    """The low and high corner of each box in the world."""
    with np.errstate(invalid="ignore", over="ignore"):
        world = corners.astype(float) @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]
    return np.stack([world.min(axis=1), world.max(axis=1)], axis=1)


def _sound(boxes: Points) -> Points:
    """Leaves out empty meshes, and those that a script sent to infinity."""
    boxes = boxes[np.isfinite(boxes).all(axis=(1, 2))]
    sound: Points = boxes[(boxes[:, 1] > boxes[:, 0]).any(axis=1)]
    return sound


def _around(boxes: Points) -> Bounds:
    return Bounds(boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0))
