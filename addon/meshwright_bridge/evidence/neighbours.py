"""The rest of the scene, as things to rest on. Only what lies near a loose part is ever read."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ..picture.bounds import instance_boxes
from ..picture.survey import GEOMETRY, Points, Survey, transformed
from . import census
from .solids import MAX_TRIANGLES, Indices, Part, box_part, surface_of


class Neighbours:
    def __init__(self, but: set[str], but_instances_of: set[str], on_time: Callable[[], None]) -> None:
        self._but, self._but_instances_of, self._on_time = but, but_instances_of, on_time
        self._parts: dict[Any, Part | None] = {}

    def within(self, low: Points, high: Points) -> Iterator[Part]:
        """An instance, and whatever is too large to read, stands as its box."""
        for item in self._survey.objects(_overlapping(*self._survey.extents, low, high)):
            self._on_time()
            if item not in self._parts:
                self._parts[item] = _as_part(item) if is_a_thing(item) and item.name not in self._but else None
            if part := self._parts[item]:
                yield part
        close = _overlapping(self._instances.min(axis=1), self._instances.max(axis=1), low, high)
        yield from (box_part("an instance", box) for box in self._instances[close])

    @cached_property
    def _survey(self) -> Survey:
        return Survey()

    @cached_property
    def _instances(self) -> Points:
        return instance_boxes({item for item in self._survey.instancers() if self._scatters(item)})

    def _scatters(self, item: Any) -> bool:
        has_nodes = any(each.type == "NODES" for each in item.modifiers)
        return has_nodes or (item.is_instancer and item.name not in self._but_instances_of)


def is_a_thing(item: Any) -> bool:
    """Not a light, a cutter, or a template that is only instanced."""
    has_shape = item.type in GEOMETRY or item.instance_type == "COLLECTION"
    return bool(
        has_shape and item.visible_get() and not item.hide_render and item.display_type not in ("WIRE", "BOUNDS")
    )


def _overlapping(lows: Points, highs: Points, low: Points, high: Points) -> Indices:
    close = np.flatnonzero((lows[:, 0] <= high[0]) & (highs[:, 0] >= low[0]))  # One axis first, as most are far off.
    return close[(lows[close] <= high).all(axis=1) & (highs[close] >= low).all(axis=1)]


def _as_part(item: Any) -> Part | None:
    if surface := surface_of(item):
        return surface.whole()
    counts = census.count(item.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    is_huge = counts.triangles > MAX_TRIANGLES and not counts.instances
    return box_part(item.name, transformed(np.array(item.bound_box), item.matrix_world)) if is_huge else None
