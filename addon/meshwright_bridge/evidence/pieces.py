"""Every visible surface of the scene with its colours, instances and curves included."""

from collections.abc import Iterator
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import bpy
import numpy as np

from ..bulk import read
from ..picture.colours import Colour, apparent
from .neighbours import is_a_thing
from .solids import Indices, Surface, triangle_areas

_BARE = (0.8, 0.8, 0.8)


@dataclass(frozen=True)
class Piece:
    surface: Surface
    slots: Indices
    """For each triangle, its place in `colours`."""
    colours: list[Colour]

    def areas_by_colour(self) -> Iterator[tuple[Colour, float]]:
        areas = np.bincount(
            self.slots, triangle_areas(self.surface.points[self.surface.triangles.T]), len(self.colours)
        )
        return zip(self.colours, areas.tolist(), strict=True)


def things() -> set[Any]:
    return set(filter(is_a_thing, bpy.context.view_layer.objects))


def visible_pieces() -> Iterator[Piece]:
    """Blender lists the surface of a curve or a text as a mesh that it instances."""
    owners = things()
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        item, owner = instance.object, (instance.parent if instance.is_instance else instance.object).original
        if item.type != "MESH" or owner not in owners or not instance.show_self:
            continue
        placed = SimpleNamespace(name=owner.name, type=owner.type, matrix_world=instance.matrix_world)
        mesh = item.to_mesh()
        piece = _read(placed, mesh, item.material_slots) if mesh and len(mesh.polygons) else None
        item.to_mesh_clear()
        if piece and np.isfinite(piece.surface.points).all():
            yield piece


def _read(placed: Any, mesh: Any, slots: Any) -> Piece:
    colours = [apparent(slot.material.original) if slot.material else _BARE for slot in slots] or [_BARE]
    used = read(mesh.loop_triangles, "material_index", np.int32).clip(0, len(colours) - 1)
    return Piece(Surface(placed, mesh), used, colours)
