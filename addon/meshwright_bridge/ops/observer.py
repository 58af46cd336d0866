"""Facts that the app gathers for a model: the scene at a glance, and the measures of named objects."""

import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import bpy
import numpy as np

from ..api import Json
from ..api.operations import Observe, Overview
from ..blender_context import metres_per_unit
from ..bulk import read
from ..evidence import animation, census
from ..evidence.contact import distance, slack, touching
from ..evidence.neighbours import is_a_thing
from ..evidence.report import TOUCHING, Report, length, metres
from ..evidence.solids import Surface, surface_of, triangle_areas
from ..evidence.topology import examine
from ..link.call import Reply
from ..picture import colours
from ..picture.bounds import bounds_of, with_descendants
from ..picture.survey import GEOMETRY, Survey
from .services import Job

_MAX_LISTED = 40
_BUDGET_S = 2
_UNPAINTED = (0.8, 0.8, 0.8)


T = TypeVar("T")


class _Budget:
    def __init__(self) -> None:
        self.skipped: list[str] = []
        self._deadline = time.monotonic() + _BUDGET_S

    def allows(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            if time.monotonic() > self._deadline:
                return self.skipped.append("some objects, for lack of time")
            yield item
        return None


def overview(_operation: Overview, _job: Job) -> Reply:
    scene, survey = bpy.context.scene, Survey()
    lows, highs = map(np.nan_to_num, survey.extents)
    largest = survey.objects(np.argsort((lows - highs).min(axis=1), kind="stable")[:_MAX_LISTED])
    facts: Json = {"objects": {item.name: _glance(item) for item in largest}}
    if len(survey.ids) > _MAX_LISTED:
        facts["smaller_objects_not_listed"] = len(survey.ids) - _MAX_LISTED
    if metres_per_unit() != 1:
        facts["metres_per_blender_unit"] = metres_per_unit()
    if bpy.data.actions:
        facts["frames"] = [scene.frame_start, scene.frame_end]
    return Reply(facts)


def observe(operation: Observe, job: Job) -> Reply:
    matches, graph = _matching(operation.objects), bpy.context.evaluated_depsgraph_get()
    things = _things_in(matches)
    counts = {item: census.count(item.evaluated_get(graph)) for item in things}
    # A parent with no shape of its own counts only where no shape has the name, and a scatter counts its instances.
    counted = [item for item in matches if item in counts]
    counted = counted or [item for item in matches if item.type != "EMPTY" or (item.children and _things_in([item]))]
    facts: Json = {
        "names": [item.name for item in things[:_MAX_LISTED]],
        "count": sum((item in counts and counts[item].instances) or 1 for item in counted),
        "size_m": bounds_of(things, with_children=False).size_m if things else None,
        "triangles": sum(each.triangles for each in counts.values()),
        "faults": [],
        "not_checked": [],
    }
    if things and operation.check == "sound":
        actions = [action.name for action in bpy.data.actions if action.users]
        with job.services.watcher.unseen():
            report = Report(things, actions if set(animation.moved_by(actions)) & set(things) else []).gather()
        facts |= {"faults": report["warnings"], "not_checked": report.get("not_checked", [])}
    elif things and operation.check != "nothing":
        budget = _Budget()
        surfaces, facts["not_checked"] = _surfaces(things, budget), budget.skipped
        if operation.check == "colour":
            facts["colours"] = _colours(surfaces)
        elif operation.check == "watertight":
            facts["faults"] = [
                f"{each.name!r} is not watertight."
                for each in budget.allows(surfaces.values())
                if not examine(each).watertight
            ]
        else:
            facts["faults"] = _gaps(counted, surfaces, operation.touches, budget)
    return Reply(facts)


def _glance(item: Any) -> Json:
    facts = {"type": item.type, "parent": item.parent and item.parent.name, "hidden": not item.visible_get()}
    if item.type in GEOMETRY:
        bounds = bounds_of([item], with_children=False)
        facts |= {"size_m": bounds.size_m, "centre_m": metres(bounds.centre)}
        facts["materials"] = [slot.name for slot in item.material_slots[:4]]
        facts["modifiers"] = [modifier.name for modifier in item.modifiers[:4]]
    return {key: value for key, value in facts.items() if value}


def _matching(pattern: str) -> list[Any]:
    """Brackets stand for themselves, as they are common in names."""
    wanted = re.compile(re.sub(r"(\\\*)+", ".*", re.escape(pattern[:256])).replace(r"\?", "."), re.IGNORECASE)
    return [item for item in bpy.context.view_layer.objects if wanted.fullmatch(item.name) and item.visible_get()]


def _things_in(objects: list[Any]) -> list[Any]:
    return sorted(filter(is_a_thing, with_descendants(objects)), key=lambda item: item.name)


def _surfaces(things: list[Any], budget: _Budget) -> dict[Any, Surface]:
    found = {item: surface_of(item) for item in budget.allows(things)}
    budget.skipped += [f"{item.name!r}, with no faces of its own or too many" for item in found if not found[item]]
    return {item: surface for item, surface in found.items() if surface}


def _colours(surfaces: dict[Any, Surface]) -> list[tuple[float, colours.Colour]]:
    """Each with its share of the area, largest first."""
    areas: dict[colours.Colour, float] = defaultdict(float)
    graph = bpy.context.evaluated_depsgraph_get()
    for item, surface in surfaces.items():
        evaluated = item.evaluated_get(graph)
        geometry, slots = evaluated.evaluated_geometry(), evaluated.material_slots
        sizes = triangle_areas(surface.points[surface.triangles.T])
        which = read(geometry.mesh.loop_triangles, "material_index", np.int32)
        for slot, area in enumerate(np.bincount(which, sizes).tolist()):
            material = slots[min(slot, len(slots) - 1)].material if len(slots) else None
            areas[colours.apparent(material.original) if material else _UNPAINTED] += area
    return sorted(((area / (sum(areas.values()) or 1), colour) for colour, area in areas.items() if area), reverse=True)


def _gaps(objects: list[Any], surfaces: dict[Any, Surface], touches: str, budget: _Budget) -> list[str]:
    """Each of the objects, with its children, must touch one of the others."""
    named = _matching(touches)
    on_floor = touches.lower() == "floor" and not named
    others = {item: surface.whole() for item, surface in _surfaces(_things_in(named), budget).items()}
    if not (others or on_floor):
        return [f"No visible object is named {touches!r}."]
    tolerance, faults = 2 * bounds_of([*surfaces, *others], with_children=False).radius * TOUCHING, []
    for item in budget.allows(objects):
        family = with_descendants([item]) if item.children else {item}
        own = [surfaces[member].whole() for member in family - set(named) if member in surfaces] or [
            surfaces[item].whole()
        ] * (item in surfaces)
        if not own:
            continue
        if on_floor:
            lowest = min(float(part.low[2]) for part in own)
            faults += [f"{item.name!r} is {length(abs(lowest))} {'above' if lowest > 0 else 'below'} the floor."] * (
                abs(lowest) > slack(max(part.size for part in own), tolerance)
            )
            continue
        pairs = [(part, other) for part in own for other in others.values() if other.owner != part.owner]
        if not any(touching(part, other, tolerance) for part, other in pairs):
            gap = min((distance(part, other, np.inf) for part, other in budget.allows(pairs[:20])), default=np.inf)
            faults.append(f"{item.name!r} is {length(gap)} from {touches!r}.")
    return faults
