"""How many faces a stack of modifiers would give, worked out before Blender tries it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from mathutils import Matrix

from ...api.toolkit.base import MAX_FACES
from ...evidence import census
from ...evidence.solids import positions
from ..common.acting import acting_on, without_modifiers
from ..common.meshes import area_of
from ..common.values import refuse_past
from ..measuring.shapes import SHAPED, evaluated
from ..measuring.sizes import edge_angles, shown_mesh


@dataclass(frozen=True)
class Tally:
    faces: float
    corners: float
    edges: float
    area: float
    size: Any
    angles: Any
    """At the edges of the mesh that the estimate began from."""
    edges_per_angle: float = 1

    def times(self, copies: float) -> "Tally":
        return replace(
            self,
            faces=self.faces * copies,
            corners=self.corners * copies,
            edges=self.edges * copies,
            area=self.area * copies,
            edges_per_angle=self.edges_per_angle * copies,
        )

    def with_quads(self, count: float) -> "Tally":
        return replace(self, faces=count, corners=4 * count, edges=2 * count)


def refuse_if_too_heavy(item: Any, first_changed: int) -> None:
    """The stack before that place is as it was, so it is safe to evaluate. The rest is estimated.

    Nodes can do anything, so what they give is counted once all before them is known to be safe.
    """
    if item.type not in SHAPED:
        return
    stack = list(item.modifiers)
    nodes = [place + 1 for place, each in enumerate(stack) if place >= first_changed and each.type == "NODES"]
    limit = None
    for start, end in zip([first_changed, *nodes], [*nodes, len(stack)], strict=True):
        tally, instances = _count(item, stack[start:])
        limit = limit or max(MAX_FACES, int(tally.faces + instances))  # A heavy scan may still be decimated.
        refuse_past(limit, tally.faces + instances, "faces")
        for modifier in stack[:start]:  # What only a render would add.
            if modifier.show_render and not modifier.show_viewport:
                tally = _after(modifier, tally)
            elif modifier.show_render and modifier.type in ("SUBSURF", "MULTIRES"):
                tally = tally.times(4 ** max(modifier.render_levels - modifier.levels, 0))
        for modifier in stack[start:end]:
            if modifier.show_viewport or modifier.show_render:
                before, tally = tally, _after(modifier, tally)
                if tally.faces > before.faces:
                    refuse_past(limit, tally.faces, "faces")


def _count(item: Any, left_out: list[Any]) -> tuple[Tally, float]:
    """Its own mesh, and how many instances it has. Each of those costs about as much as a face."""
    with without_modifiers(left_out), acting_on([item]):
        instances = census.count(evaluated(item)).instances
        with shown_mesh(item) as mesh:
            size = np.ptp(positions(mesh), axis=0) if mesh.vertices else np.zeros(3)
            area, angles = area_of(mesh), edge_angles(mesh, Matrix())
            tally = Tally(len(mesh.polygons), len(mesh.loops), len(mesh.edges), area, size.astype(float), angles)
    return tally, instances


def _after(modifier: Any, tally: Tally) -> Tally:
    match modifier.type:
        case "SUBSURF" | "MULTIRES" if levels := max(modifier.levels, modifier.render_levels):
            finer = tally.with_quads(tally.corners * 4 ** (levels - 1))
            return replace(finer, edges_per_angle=tally.edges_per_angle * 2**levels)
        case "ARRAY":
            step = _array_step(modifier, tally)
            copies = _array_count(modifier, float(np.linalg.norm(step)))
            return replace(tally.times(copies), size=tally.size + np.abs(step) * (copies - 1))
        case "MIRROR":
            return tally.times(2 ** sum(modifier.use_axis))
        case "SOLIDIFY":
            return tally.times(2)
        case "TRIANGULATE":
            triangles = tally.corners - 2 * tally.faces
            return replace(tally, faces=triangles, corners=3 * triangles, edges=1.5 * triangles)
        case "DECIMATE" if modifier.decimate_type == "COLLAPSE":
            return replace(tally.times(modifier.ratio), area=tally.area)
        case "BEVEL":
            sharp = (tally.angles > np.degrees(modifier.angle_limit)).sum() * tally.edges_per_angle
            edges = sharp if modifier.limit_method == "ANGLE" else tally.edges
            return tally.with_quads(tally.faces + edges * (modifier.segments + modifier.segments**2 / 2))
        case "SCREW":
            return tally.with_quads(tally.edges * max(modifier.steps, modifier.render_steps) * modifier.iterations)
        case "WIREFRAME" | "SKIN":
            return tally.with_quads(4 * tally.edges)
        case "REMESH":
            octree = tally.size.max() / max(modifier.scale, 1e-3) / 2**modifier.octree_depth
            cell = modifier.voxel_size if modifier.mode == "VOXEL" else octree
            return tally.with_quads(1.5 * max(tally.area, tally.size.max() ** 2 / 10) / max(cell, 1e-12) ** 2)
        case "VOLUME_TO_MESH" if modifier.object and modifier.resolution_mode != "GRID":
            by_size = max(modifier.object.dimensions) / max(modifier.voxel_size, 1e-12)
            return tally.with_quads(
                6 * (by_size if modifier.resolution_mode == "VOXEL_SIZE" else modifier.voxel_amount) ** 2
            )
        case "OCEAN":
            tiles = modifier.repeat_x * modifier.repeat_y if modifier.geometry_mode == "GENERATE" else 1
            return tally.with_quads(
                max(max(modifier.resolution, modifier.viewport_resolution) ** 4 * tiles, tally.faces)
            )
        case "BOOLEAN":
            cutters = modifier.collection.all_objects if modifier.collection else [modifier.object]
            return tally.with_quads(
                tally.faces + sum(census.count(evaluated(each)).triangles for each in cutters if each) / 2
            )
        case "PARTICLE_INSTANCE" if modifier.object:
            return tally.times(max([1, *(each.settings.count for each in modifier.object.particle_systems)]))
    return tally


def _array_step(modifier: Any, tally: Tally) -> Any:
    step = np.array(modifier.constant_offset_displace) * modifier.use_constant_offset
    step += tally.size * modifier.relative_offset_displace * modifier.use_relative_offset
    if modifier.use_object_offset and modifier.offset_object:
        step += (modifier.id_data.matrix_world.inverted_safe() @ modifier.offset_object.matrix_world).translation
    return step


def _array_count(modifier: Any, step: float) -> float:
    if modifier.fit_type == "FIXED_COUNT":
        return float(modifier.count)
    length = modifier.fit_length
    if modifier.fit_type == "FIT_CURVE":
        curve = modifier.curve
        length = sum(each.calc_length() for each in curve.data.splines) * max(map(abs, curve.scale)) if curve else 0
    return float(length / step + 1) if step > 1e-6 else 1
