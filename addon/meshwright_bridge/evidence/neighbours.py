"""The rest of the scene, as things to rest on. Only what lies near a loose part is ever read."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ..picture.bounds import GEOMETRY, Points, instance_boxes, world_boxes
from . import census
from .solids import MAX_TRIANGLES, Part, box_part, surface_of

_MOST_SEARCHED_FOR_NODES = 2000


class Neighbours:
    def __init__(self, but: set[str], but_instances_of: set[str], on_time: Callable[[], None]) -> None:
        self._but, self._but_instances_of, self._on_time = but, but_instances_of, on_time
        self._parts: dict[Any, Part | None] = {}

    def within(self, low: Points, high: Points) -> Iterator[Part]:
        """An instance, and whatever is too large to read, stands as its box."""
        objects, boxes = self._scene
        for item in (objects[place] for place in _overlapping(boxes, low, high)):
            self._on_time()
            if item not in self._parts:
                self._parts[item] = _as_part(item) if is_a_thing(item) and item.name not in self._but else None
            if part := self._parts[item]:
                yield part
        yield from (box_part("an instance", self._instances[at]) for at in _overlapping(self._instances, low, high))

    @cached_property
    def _scene(self) -> tuple[list[Any], Points]:
        return world_boxes()

    @cached_property
    def _instances(self) -> Points:
        objects = self._scene[0]
        owners = {item for item in objects if item.is_instancer and item.name not in self._but_instances_of}
        owners |= {
            item for item in objects[:_MOST_SEARCHED_FOR_NODES] if any(each.type == "NODES" for each in item.modifiers)
        }
        return instance_boxes(owners)


def is_a_thing(item: Any) -> bool:
    """Not a light, a cutter, or a template that is only instanced."""
    has_shape = item.type in GEOMETRY or item.instance_type == "COLLECTION"
    return bool(
        has_shape and item.visible_get() and not item.hide_render and item.display_type not in ("WIRE", "BOUNDS")
    )


def _overlapping(boxes: Points, low: Points, high: Points) -> list[int]:
    close: list[int] = np.flatnonzero(
        (boxes <= high).any(axis=1).all(axis=1) & (boxes >= low).any(axis=1).all(axis=1)
    ).tolist()
    return close


def _as_part(item: Any) -> Part | None:
    if surface := surface_of(item):
        return surface.whole()
    counts, matrix = (
        census.count(item.evaluated_get(bpy.context.evaluated_depsgraph_get())),
        np.array(item.matrix_world),
    )
    is_huge = counts.triangles > MAX_TRIANGLES and not counts.instances
    return box_part(item.name, np.array(item.bound_box) @ matrix[:3, :3].T + matrix[:3, 3]) if is_huge else None
