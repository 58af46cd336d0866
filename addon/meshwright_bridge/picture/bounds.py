"""How much room things take, instances included."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import compress, product
from operator import attrgetter
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ..blender_context import metres_per_unit
from ..bulk import read
from .survey import GEOMETRY, Points, Survey, in_world, transformed

_MAX_INSTANCES = 5000  # Past these, the instancers' own boxes stand for the rest.
_MAX_EXACT_OBJECTS, _MAX_EXACT_VERTICES = 300, 100_000
_BACKDROP_RATIO, _FLAT = 3, 1e-3


@dataclass(frozen=True)
class Bounds:
    points: Points
    """Vertices, or the corners of boxes around them."""
    exact: bool = False
    empty: bool = False

    @cached_property
    def low(self) -> Points:
        return np.array([axis.min() for axis in self.points.T])

    @cached_property
    def high(self) -> Points:
        return np.array([axis.max() for axis in self.points.T])

    @property
    def centre(self) -> Points:
        return (self.low + self.high) / 2

    @property
    def size_m(self) -> list[float]:
        return [float(f"{side * metres_per_unit():.4g}") for side in self.high - self.low]

    @property
    def radius(self) -> float:
        return float(np.linalg.norm(self.high - self.low)) / 2 or 0.5


def bounds_of(objects: list[Any], *, with_children: bool = True) -> Bounds:
    """Of these objects and their children. Around their origins, if none has a shape."""
    family = with_descendants(objects) if with_children else set(objects)
    shaped = [item for item in family if item.type in GEOMETRY]
    boxes, instances = boxes_of(shaped), instance_boxes(family)
    sound = _sound(boxes)
    if sound.any() or len(instances):
        return _bounds(list(compress(shaped, sound)), boxes[sound], instances)
    origins = np.nan_to_num([item.matrix_world.translation for item in objects])
    return Bounds(_box(origins.min(axis=0) - 0.5, origins.max(axis=0) + 0.5), empty=True)


def visible_bounds() -> tuple[Bounds, Bounds]:
    """Of the subject, and of everything. They differ by floors and backdrops that dwarf the rest."""
    survey = Survey()
    (lows, highs), kept = survey.extents, survey.shaped & survey.visible
    instances = instance_boxes(set(survey.instancers()))
    if not kept.any() and not len(instances):
        nothing = Bounds(_box((-1, -1, 0), (1, 1, 1)), empty=True)
        return nothing, nothing

    def around(chosen: NDArray[np.bool_]) -> Bounds:
        return _around(lows[chosen], highs[chosen], instances)

    subject = whole = around(kept)
    sides = np.nan_to_num(highs).T - np.nan_to_num(lows).T
    longest = reduce(np.maximum, sides)
    solid = kept & (reduce(np.minimum, sides) > _FLAT * longest)
    if solid.any() and (kept != solid).any():
        kept &= solid | (longest < _BACKDROP_RATIO * 2 * around(solid).radius)
        subject = around(kept)
    if len(places := np.flatnonzero(kept)) <= _MAX_EXACT_OBJECTS:
        subject = _bounds(survey.objects(places), survey.boxes(places), instances)
    return subject, whole


def boxes_of(objects: list[Any]) -> Points:
    return _placed([(item.matrix_world, item.bound_box) for item in objects])


def enclosing(several: list[Bounds]) -> Bounds:
    return _around(*(each.points for each in several))


def with_descendants(objects: list[Any]) -> set[Any]:
    """`children_recursive` reads the whole file for each object that it is asked of."""
    children = defaultdict(list)
    for item in filter(attrgetter("parent"), bpy.data.objects):
        children[item.parent].append(item)
    family = list(objects)
    for member in family:
        family += children.pop(member, ())
    return set(family)


def _bounds(objects: list[Any], boxes: Points, instances: Points) -> Bounds:
    """From the vertices where that is cheap, since the box of a round or turned object is far too large."""
    if len(objects) > _MAX_EXACT_OBJECTS:
        return _around(boxes, instances)
    graph, budget, exact = bpy.context.evaluated_depsgraph_get(), _MAX_EXACT_VERTICES, not len(instances)
    parts = [instances.reshape(-1, 3)]
    for item, box in zip(objects, boxes, strict=True):
        evaluated = item.evaluated_get(graph)
        count = len(evaluated.data.vertices) if item.type == "MESH" and item.mode != "EDIT" else -1
        if count == 0 and len(instances):
            continue  # Its nodes make only instances, and its box is that of the mesh that they threw away.
        if 0 < count <= budget:
            parts.append(transformed(read(evaluated.data.vertices, "co", np.float32, 3), item.matrix_world))
            budget -= count
        else:
            parts.append(box)
            exact = False
    points = np.concatenate(parts)
    return Bounds(points[np.isfinite(points).all(axis=1)], exact)


def instance_boxes(owners: set[Any]) -> Points:
    graph = bpy.context.evaluated_depsgraph_get()
    placed = []
    # Going through them means going through every object, so first see whether any of these can have some.
    may_have = any(item.is_instancer or len(item.modifiers) or item.type != "MESH" for item in owners)
    for instance in filter(attrgetter("is_instance"), graph.object_instances) if may_have else ():
        if instance.object.type in GEOMETRY and instance.parent.original in owners:
            placed.append((instance.matrix_world.copy(), [corner[:] for corner in instance.object.bound_box]))
            if len(placed) == _MAX_INSTANCES:
                break
    boxes = _placed(placed)
    sound: Points = boxes[_sound(boxes)]
    return sound


def _placed(placed: list[tuple[Any, Any]]) -> Points:
    matrices = np.array([matrix for matrix, _ in placed]).reshape(-1, 4, 4)
    return in_world(matrices, np.array([corners for _, corners in placed]).reshape(-1, 8, 3))


def _sound(boxes: Points) -> NDArray[np.bool_]:
    """Not an empty mesh, nor one that a script sent to infinity."""
    return np.asarray(np.isfinite(boxes).all(axis=(1, 2)) & (boxes[:, 0] != boxes[:, 6]).any(axis=1))


def _around(*groups: Points) -> Bounds:
    everything = Bounds(np.concatenate([group.reshape(-1, 3) for group in groups]))
    return Bounds(_box(everything.low, everything.high))


def _box(low: Any, high: Any) -> Points:
    return np.array(list(product(*zip(low, high, strict=True))), float)
