"""What the scene's geometry measures, for the bench's checks."""

from collections import Counter
from collections.abc import Iterator

import bpy
import numpy as np

from ..api import Json, hues
from ..api.bench_operations import MeasureShape
from ..api.errors import BridgeError
from ..blender_context import metres_per_unit
from ..evidence import census, fingerprints, outlines
from ..evidence.contact import floaters
from ..evidence.pieces import Piece, things, visible_pieces
from ..evidence.solids import Part
from ..evidence.topology import examine
from ..link.call import Reply
from ..picture.survey import Points
from .services import Job

_MAX_TRIANGLES = 2_000_000
_TOUCHING = 0.005  # Of the model's diagonal.


def measure(operation: MeasureShape, _job: Job) -> Reply:
    graph = bpy.context.evaluated_depsgraph_get()
    if sum(census.count(item.evaluated_get(graph)).triangles for item in things()) > _MAX_TRIANGLES:
        raise BridgeError(f"The scene has over {_MAX_TRIANGLES:,} triangles, which is too many to measure.")
    pieces = list(visible_pieces())
    model = [piece for piece in pieces if piece.surface.name not in operation.apart_from]
    rest = [piece.surface.whole() for piece in pieces if piece.surface.name in operation.apart_from]
    return Reply({"facts": _facts(model, rest) if model else {}, "objects": fingerprints.of_objects(pieces)})


def _facts(model: list[Piece], rest: list[Part]) -> Json:
    whole = _joined(model)
    size, centre = whole.high - whole.low, (whole.high + whole.low) / 2
    return {
        "size.x": size[0],
        "size.y": size[1],
        "size.z": size[2],
        "size.long": size[:2].max(),
        "size.short": size[:2].min(),
        "centre.x": centre[0],
        "centre.y": centre[1],
        "lowest": whole.low[2],
        "triangles": len(whole.triangles),
        "watertight": int(all(examine(piece.surface).watertight for piece in model)),
        "floating": _count_floaters(model, rest),
        **_colour_shares(model),
        **outlines.describe(whole),
    }


def _joined(model: list[Piece]) -> Part:
    """In metres."""
    surfaces = [piece.surface for piece in model]
    starts = np.cumsum([0, *(len(each.points) for each in surfaces[:-1])])
    corners = np.concatenate([each.triangles + start for each, start in zip(surfaces, starts, strict=True)])
    used, renumbered = np.unique(corners, return_inverse=True)
    points = np.concatenate([each.points for each in surfaces])[used] * metres_per_unit()
    return Part("", points, renumbered.reshape(-1, 3))


def _count_floaters(model: list[Piece], rest: list[Part]) -> int:
    def rest_within(low: Points, high: Points) -> Iterator[Part]:
        return (part for part in rest if (part.low <= high).all() and (part.high >= low).all())

    parts = [part for piece in model for part in piece.surface.parts()]
    diagonal = np.linalg.norm(np.ptp([end for part in parts for end in (part.low, part.high)], axis=0))
    return len(floaters(parts, rest_within, _TOUCHING * float(diagonal), lambda: None))


def _colour_shares(model: list[Piece]) -> Json:
    areas: Counter[str] = Counter()
    total = 0.0
    for piece in model:
        for colour, area in piece.areas_by_colour():
            areas.update(dict.fromkeys(hues.names_for(colour), area))
            total += area
    return {f"colour.{name}": areas[name] / (total or 1) for name in hues.NAMES}
