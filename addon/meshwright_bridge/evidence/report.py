"""The report on what an edit changed: sizes, counts and warnings, within a budget of time."""

import time
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ..api import Json
from ..blender_context import metres_per_unit
from ..picture.bounds import GEOMETRY, Points, bounds_of, world_boxes
from . import animation, census
from .contact import Floater, floaters
from .solids import MAX_TRIANGLES, Part, Surface, read, surface_of
from .topology import Topology, examine

BUDGET_S = 1.0
MAX_OBJECTS, MAX_PARTS = 500, 3000
_MAX_LISTED, _MAX_WARNINGS, _FRAMES = 12, 12, 24
TOUCHING, _SUNK = 0.003, 0.02  # Of the size of what changed, and of an object's height.
_GROUND_FLATNESS = 0.15


class _OutOfTime(Exception):
    pass


class Report:
    def __init__(self, objects: list[Any], actions: list[str]) -> None:
        self._deadline, self._graph = time.monotonic() + BUDGET_S, bpy.context.evaluated_depsgraph_get()
        self.objects, self.actions = [item for item in dict.fromkeys(objects) if is_a_thing(item)], actions
        self._warnings: list[str] = []
        self._skipped: list[str] = []
        self._facts: dict[str, Json] = {}
        self._surfaces: list[Surface] = []
        self._neighbours: dict[Any, Part] = {}

    def gather(self) -> Json:
        checks = {
            "some objects": self._examine_objects,
            "floating parts": self._find_floaters,
            "the animation": self._play,
        }
        if len(self.objects) > MAX_OBJECTS:
            self._skipped.append(f"all but {MAX_OBJECTS} of {len(self.objects):,} objects, and floating parts")
            del self.objects[MAX_OBJECTS:], checks["floating parts"]
        bounds = bounds_of(self.objects, with_children=False)
        self._tolerance = max(2 * bounds.radius * TOUCHING, 1e-6)
        for name, check in checks.items():
            try:
                check()
            except _OutOfTime:
                self._skipped.append(f"{name}, for lack of time")
        facts = list(self._facts.values())
        report = {
            "size_m": None if bounds.empty else bounds.size_m,
            "triangles": sum(each["triangles"] for each in facts),
            "instances": sum(each.get("instances", 0) for each in facts),
            "objects": dict(
                sorted(self._facts.items(), key=lambda pair: -max(pair[1].get("size_m", [0])))[:_MAX_LISTED]
            ),
            "unlisted_objects": len(facts[_MAX_LISTED:]),
            "frames": animation.sample_frames(self.actions, 2) if self.actions else None,
            "not_checked": self._skipped,
        }
        more = [f"And {len(self._warnings) - _MAX_WARNINGS} more."] * (len(self._warnings) > _MAX_WARNINGS)
        return {"warnings": self._warnings[:_MAX_WARNINGS] + more} | {
            key: value for key, value in report.items() if value
        }

    def _on_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise _OutOfTime

    def _examine_objects(self) -> None:
        for item in self.objects:
            self._on_time()
            counts = census.count(item.evaluated_get(self._graph))
            self._facts[item.name] = facts = {"triangles": counts.triangles}
            if counts.instances:
                facts["instances"] = counts.instances
            if counts == (0, 0) and item.type == "MESH" and not len(item.evaluated_get(self._graph).data.edges):
                self._warnings.append(f"{item.name!r} is empty: it has no faces.")
            elif not counts.instances and counts.triangles > MAX_TRIANGLES:
                self._skipped.append(f"{item.name!r}, which has over {MAX_TRIANGLES:,} triangles")
            elif surface := surface_of(item):
                self._examine(item, surface, facts)

    def _examine(self, item: Any, surface: Surface, facts: Json) -> None:
        if not np.isfinite(surface.points).all() or np.sort(np.ptp(surface.points, axis=0))[1] == 0:
            return self._warnings.append(f"{item.name!r} has collapsed, or has coordinates that are not numbers.")
        low, high, topology = surface.points.min(axis=0), surface.points.max(axis=0), examine(surface)
        self._surfaces.append(surface)
        facts |= {"size_m": metres(high - low), "lowest_z_m": metres(low)[2], "watertight": topology.watertight}
        if item.type == "MESH":  # Blender itself leaves the caps of curves and text unjoined.
            self._warnings += _faults(item.name, topology)
        if self._sinks(low, high):
            self._warnings.append(f"{item.name!r} sinks {length(-low[2])} below the floor, which is z = 0.")
        return None

    def _sinks(self, low: Points, high: Points) -> bool:
        """The ground itself does not: a slab under z = 0, or a wide, flat terrain around it."""
        size = high - low
        is_ground = (high[2] <= self._tolerance and size[2] < size[:2].min()) or size[2] < _GROUND_FLATNESS * size[
            :2
        ].min()
        return bool(low[2] < -max(self._tolerance, _SUNK * size[2]) and not is_ground)

    def _find_floaters(self) -> None:
        if sum(int(surface.islands.max()) + 1 for surface in self._surfaces) > MAX_PARTS:
            return self._skipped.append(f"floating parts, as there are over {MAX_PARTS:,} parts")
        self._on_time()
        if parts := [part for surface in self._surfaces for part in surface.parts()]:
            found = floaters(parts, self._rest_within, self._tolerance, self._on_time)
            self._warnings += [_describe(floater, parts) for floater in found]
        return None

    @cached_property
    def _rest(self) -> tuple[list[Any], Points, Points]:
        objects, boxes = world_boxes()
        return objects, boxes.min(axis=1), boxes.max(axis=1)

    def _rest_within(self, low: Points, high: Points) -> Iterator[Part]:
        """Whatever is too large to read, or is made of instances, stands as its box."""
        objects, lows, highs = self._rest
        close = (lows <= high).all(axis=1) & (highs >= low).all(axis=1)
        instancers = [item for item in objects if item.is_instancer] if len(objects) <= MAX_OBJECTS else []
        examined = {surface.name for surface in self._surfaces}
        for item in [*(objects[place] for place in np.flatnonzero(close).tolist()), *instancers]:
            self._on_time()
            if item not in self._neighbours and is_a_thing(item) and item.name not in examined:
                surface = None if item.is_instancer else surface_of(item)
                self._neighbours[item] = surface.whole() if surface else _box_of(item)
            if item in self._neighbours:
                yield self._neighbours[item]

    def _play(self) -> None:
        if not self.actions:
            return None
        if animation.has_simulation():
            self.actions = []
            return self._skipped.append("the animation, as the scene holds a simulation")
        standing = [each.name for each in self._surfaces if each.points[:, 2].min() >= -self._tolerance]
        deepest: dict[str, tuple[float, int]] = {}
        try:
            with animation.coming_back():
                for frame in animation.sample_frames(self.actions, _FRAMES):
                    self._on_time()
                    bpy.context.scene.frame_set(frame)
                    for name in standing:
                        low, high = self._extent(bpy.data.objects[name])
                        if self._sinks(low, high):
                            deepest[name] = max(deepest.get(name, (0, 0)), (float(-low[2]), frame))
        finally:
            for name, (depth, frame) in deepest.items():
                self._warnings.append(f"{name!r} sinks {length(depth)} below the floor at frame {frame}.")
        return None

    def _extent(self, item: Any) -> tuple[Points, Points]:
        evaluated = item.evaluated_get(self._graph)
        geometry, matrix = evaluated.evaluated_geometry(), np.array(evaluated.matrix_world)
        if not (geometry.mesh and len(geometry.mesh.vertices)):
            return np.zeros(3), np.zeros(3)
        points = (
            read(geometry.mesh.attributes["position"].data, "vector", np.float32, 3) @ matrix[:3, :3].T + matrix[:3, 3]
        )
        return points.min(axis=0), points.max(axis=0)


def is_a_thing(item: Any) -> bool:
    """Not a light, a cutter, or a template that is only instanced."""
    has_shape = item.type in GEOMETRY or item.instance_type == "COLLECTION"
    return bool(
        has_shape and item.visible_get() and not item.hide_render and item.display_type not in ("WIRE", "BOUNDS")
    )


def _box_of(item: Any) -> Part:
    bounds = bounds_of([item], with_children=False)
    corners = np.array(np.meshgrid(*zip(bounds.low, bounds.high, strict=True), indexing="ij")).reshape(3, -1).T
    sides = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)], np.int32)
    return Part(item.name, corners, np.concatenate([sides[:, :3], sides[:, [0, 2, 3]]]))


def _faults(name: str, topology: Topology) -> Iterator[str]:
    if topology.crowded_edges:
        yield f"{name!r} is not manifold: {topology.crowded_edges} edges have more than two faces."
    if topology.holed_parts:
        yield f"{name!r} is not manifold: it has holes, with {topology.open_edges} open edges."
    if topology.clashing_edges:
        yield f"{name!r} has some faces inside out. Recalculate its normals."
    elif topology.inverted_parts:
        yield f"{name!r} has {topology.inverted_parts} part(s) inside out. Recalculate its normals."


def _describe(floater: Floater, everything: list[Part]) -> str:
    owners = list(dict.fromkeys(part.owner for part in floater.parts))
    is_whole = sum(part.owner in owners for part in everything) == len(floater.parts)
    what = ", ".join(map(repr, owners[:4])) + (f" and {len(owners) - 4} more" if len(owners) > 4 else "")
    if not is_whole:
        low, high = np.min([part.low for part in floater.parts], 0), np.max([part.high for part in floater.parts], 0)
        what = f"A loose part of {what}, centred at {metres((low + high) / 2)} m,"
    nearest = "above the floor" if floater.nearest is None else f"from {floater.nearest!r}"
    return f"{what} floats, {length(floater.gap)} {nearest}."


def metres(lengths: Points) -> list[float]:
    return [float(f"{round(each * metres_per_unit(), 6):.4g}") + 0.0 for each in lengths]


def length(units: float) -> str:
    real = units * metres_per_unit()
    return f"{real:.3g} m" if real >= 0.1 else f"{real * 1000:.3g} mm"
