"""Counting an object's triangles and instances."""

from typing import Any, NamedTuple

import bpy
import numpy as np

from ..bulk import read
from ..picture.survey import GEOMETRY
from .solids import geometry_of, triangle_count

_MAX_DEPTH = 8


class Census(NamedTuple):
    triangles: int = 0
    instances: int = 0


def total(counts: list[Census]) -> Census:
    return Census(*map(sum, zip(*counts, strict=True)))


def count(part: Any, depth: int = 0) -> Census:
    """Of an evaluated object, or of what one instances."""
    if part is None or depth > _MAX_DEPTH:
        return Census()
    if isinstance(part, bpy.types.Collection):
        graph = bpy.context.evaluated_depsgraph_get()
        return total([count(each.evaluated_get(graph), depth + 1) for each in part.original.all_objects])
    if isinstance(part, bpy.types.Object):
        if part.instance_type == "COLLECTION":
            return total([count(part.instance_collection, depth + 1), Census(0, 1)])
        if part.type not in GEOMETRY or not part.is_evaluated:
            return Census()
        part = geometry_of(part)
    counts = [Census(triangle_count(part.mesh) if part.mesh else 0)]
    if (instances := part.instances_pointcloud()) is not None and len(instances.points):
        references = part.instance_references()
        for place, uses in enumerate(
            np.bincount(read(instances.attributes[".reference_index"].data, "value", np.int32)).tolist()
        ):
            each = count(references[place], depth + 1)
            counts.append(Census(uses * each.triangles, uses * (1 + each.instances)))
    return total(counts)
