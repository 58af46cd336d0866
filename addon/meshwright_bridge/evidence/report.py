"""The report on what an edit changed: sizes, counts and warnings, within a budget of time."""

import time
from collections.abc import Collection, Iterator
from typing import Any

import bpy
import numpy as np

from ..api import Json
from ..blender_context import metres_per_unit
from ..picture.bounds import bounds_of, instance_boxes
from ..picture.survey import Points, transformed
from . import animation, census
from .contact import Floater, floaters, slack
from .neighbours import Neighbours, is_a_thing
from .solids import MAX_TRIANGLES, Part, Surface, box_part, positions, surface_of
from .topology import Topology, examine

BUDGET_S = 1.0
MAX_OBJECTS, MAX_PARTS = 500, 3000
_MAX_LISTED, _MAX_WARNINGS, _FRAMES = 12, 12, 24
TOUCHING, _SUNK = 0.003, 0.02  # Of the size of what changed, and of an object's height.
_GROUND_FLATNESS, _TERRAIN_FLATNESS, _GROUND_WIDTH_M = 0.15, 0.5, 2


class _OutOfTime(Exception):
    pass


class Report:
    def __init__(self, objects: list[Any], actions: list[str], unmoved: Collection[str] = ()) -> None:
        """`unmoved` are those that stood at their present height before the edit."""
        self._unmoved = unmoved
        self._deadline, self._graph = time.monotonic() + BUDGET_S, bpy.context.evaluated_depsgraph_get()
        self.objects, self.actions = [item for item in dict.fromkeys(objects) if is_a_thing(item)], actions
        self._warnings: list[str] = []
        self._skipped: list[str] = []
        self._facts: dict[str, Json] = {}
        self._surfaces: list[Surface] = []
        self._stand_ins: list[Part] = []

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
            elif item.instance_type == "COLLECTION":
                self._stand_ins += [box_part(item.name, box) for box in instance_boxes({item})]
                bounds = bounds_of([item], with_children=False)
                self._note_sinking(item.name, bounds.low, bounds.high)
            elif counts.triangles:
                self._skipped.append(f"where the instances of {item.name!r} stand")

    def _examine(self, item: Any, surface: Surface, facts: Json) -> None:
        if not np.isfinite(surface.points).all() or np.sort(np.ptp(surface.points, axis=0))[1] == 0:
            return self._warnings.append(f"{item.name!r} has collapsed, or has coordinates that are not numbers.")
        low, high, topology = surface.points.min(axis=0), surface.points.max(axis=0), examine(surface)
        self._surfaces.append(surface)
        facts |= {"size_m": metres(high - low), "lowest_z_m": metres(low)[2], "watertight": topology.watertight}
        if item.type == "MESH":  # Blender itself leaves the caps of curves and text unjoined.
            self._warnings += _faults(item.name, topology)
        return self._note_sinking(item.name, low, high, is_sheet=bool(topology.open_edges))

    def _note_sinking(self, name: str, low: Points, high: Points, *, is_sheet: bool = False) -> None:
        if name not in self._unmoved and self._sinks(low, high, is_sheet=is_sheet):
            self._warnings.append(f"{name!r} sinks {length(-low[2])} below the floor, which is z = 0.")

    def _sinks(self, low: Points, high: Points, *, is_sheet: bool = False) -> bool:
        """The ground itself does not: a slab under z = 0, or a wide, low terrain around it."""
        size, tolerance = high - low, slack(float(np.linalg.norm(high - low)), self._tolerance)
        width, flatness = size[:2].min(), _TERRAIN_FLATNESS if is_sheet else _GROUND_FLATNESS
        is_slab = high[2] <= tolerance and size[2] < width
        is_terrain = size[2] < flatness * width and width * metres_per_unit() >= _GROUND_WIDTH_M
        return bool(low[2] < -max(tolerance, _SUNK * size[2]) and not (is_slab or is_terrain))

    def _find_floaters(self) -> None:
        if sum(surface.part_count for surface in self._surfaces) + len(self._stand_ins) > MAX_PARTS:
            return self._skipped.append(f"floating parts, as there are over {MAX_PARTS:,} parts")
        self._on_time()
        if parts := [*(part for surface in self._surfaces for part in surface.parts()), *self._stand_ins]:
            rest = Neighbours(
                {each.name for each in self._surfaces}, {each.owner for each in self._stand_ins}, self._on_time
            )
            for floater in floaters(parts, rest.within, self._tolerance, self._on_time):
                is_old = all(part.owner in self._unmoved for part in floater.parts)
                self._warnings.append(_describe(floater, parts) + " It was at this height before." * is_old)
        return None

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
        geometry = evaluated.evaluated_geometry()
        if not (geometry.mesh and len(geometry.mesh.vertices)):
            return np.zeros(3), np.zeros(3)
        points = transformed(positions(geometry.mesh), evaluated.matrix_world)
        return points.min(axis=0), points.max(axis=0)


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
