"""Walls, floors, roofs and stairs."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from ..nodes import step_count
from ..plane import NEAR, Polygon, area, bounds, grown, rectangle, trapezoids
from ..walls import Ends
from .solid import Ring, Solid, level

Hole = tuple[float, float, float, float]
"""Its left, right, bottom and top."""

_FINISH = 0.001  # A floor stands this proud, or it would flicker against the ground and the tops of walls below.
_ROOFING = 0.14


def wall(
    solid: Solid, length: float, thickness: float, height: float, ends: Ends, holes: list[Hole], paint: str
) -> None:
    """A grid of cells, with faces only where a cell meets the air."""
    xs = sorted({x for hole in holes for x in hole[:2]})
    zs = sorted({0, height, *(z for hole in holes for z in hole[2:])})
    sections = [ends.start, *([complex(x, -thickness / 2), complex(x, thickness / 2)] for x in xs), ends.end]
    sections = [[point - length / 2 for point in section] for section in sections]
    cells = {
        (column, row)
        for column, (left, right) in enumerate(pairwise([-math.inf, *xs, math.inf]))
        for row, (low, high) in enumerate(pairwise(zs))
        if not any(a <= left and right <= b and c <= low and high <= d for a, b, c, d in holes)
    }
    for column, row in sorted(cells):
        near, far, low, high = sections[column], sections[column + 1], zs[row], zs[row + 1]
        sides = [(near[0], far[0]), (far[-1], near[-1])]
        sides += pairwise(near[::-1]) if (column - 1, row) not in cells else ()
        sides += pairwise(far) if (column + 1, row) not in cells else ()
        for a, b in sides:
            solid.face(paint, level([a, b], low) + level([b, a], high))
        if (column, row + 1) not in cells:
            solid.face(paint, level([*far, *near[::-1]], high))
        if (column, row - 1) not in cells:
            solid.face(paint, level([*near, *far[::-1]], low))


def slab(solid: Solid, outline: Polygon, holes: Sequence[Polygon], thickness: float, paint: str) -> None:
    tiles = _tiles(outline, holes) if holes else [list(outline if area(outline) > 0 else outline[::-1])]
    sides = [side for tile in tiles for side in pairwise([*tile, tile[0]])]
    for tile in tiles:
        solid.face(paint, level(tile, _FINISH))
        solid.face("plaster", level(tile[::-1], -thickness))
    inner = {(b, a) for a, b in sides}
    for a, b in (side for side in sides if side not in inner):
        solid.face("plaster", level([a, b], -thickness) + level([b, a], _FINISH))


def _tiles(outline: Polygon, holes: Sequence[Polygon]) -> list[list[complex]]:
    """Each has its neighbours' corners too, so that they weld without cracks."""
    strips, on_line = list(trapezoids(outline, holes)), defaultdict[float, set[float]](set)
    for strip in strips:
        for place, point in enumerate(strip):
            y = next((y for y in on_line[point.real] if abs(y - point.imag) < NEAR / 4), point.imag)
            on_line[point.real].add(y)
            strip[place] = complex(point.real, y)

    def upright(low: complex, high: complex) -> list[complex]:
        return [complex(low.real, y) for y in sorted(on_line[low.real]) if low.imag <= y <= high.imag]

    tiles = (upright(b, c) + upright(a, d)[::-1] for a, b, c, d in strips)
    return [tile for tile in tiles if len(tile) > 2]


def roof(solid: Solid, outline: Polygon, wall: float, style: str, pitch: float, overhang: float, paint: str) -> None:
    """`wall` is how far the walls' faces stand outside the outline."""
    if style == "flat":
        corners = grown(outline, wall + overhang)
        return solid.loft(paint, [level(corners, 0), level(corners, 0.2)])
    low, high = bounds(outline)
    middle, size, slope = (low + high) / 2, high - low, math.tan(math.radians(pitch))
    half, length = min(size.real, size.imag) / 2 + wall, max(size.real, size.imag) + 2 * wall
    eave, drop = half + overhang, -overhang * slope

    def extrude(paint: str, profile: list[tuple[float, float]], reach: float) -> None:
        solid.loft(paint, [[(x, y, z) for y, z in profile] for x in (-reach / 2, reach / 2)])

    with solid.placed((middle.real, middle.imag, 0), 0 if size.real >= size.imag else 90):
        if style == "hip":
            eaves = rectangle(0, length + 2 * overhang, 2 * eave)
            ridge = rectangle(0, length - 2 * half + 0.02, 0.02)
            solid.loft("white", [level(eaves, 0), level(eaves, _ROOFING)])
            solid.loft(paint, [level(grown(eaves, 0.03), _ROOFING), level(ridge, _ROOFING + eave * slope)])
            return None
        if style == "gable":
            attic = [(-half, 0), (half, 0), (0, half * slope)]
            underside = [(-eave, drop), (0, half * slope), (eave, drop)]
        else:
            attic = [(-half, 0), (half, 0), (half, 2 * half * slope)]
            underside = [(-eave, drop), (eave, (half + eave) * slope)]
        extrude("plaster", attic, length)
        extrude(paint, underside + [(y, z + _ROOFING) for y, z in underside[::-1]], length + 2 * overhang + 0.02)
    return None


def stair(solid: Solid, width: float, height: float, going: float, railing: bool) -> None:
    count, tread = step_count(height), 0.03
    rise, run = height / count, count * going
    steps = [(going * (step + part), rise * (step + 1) - tread) for step in range(count) for part in (0, 1)]
    underside = [(run, height - rise - 0.15), (1.5 * going, 0)] if count > 2 else [(run, 0)]
    rings: list[Ring] = [[(x, y, z) for y, z in [(0, 0), *steps, *underside]] for x in (-width / 2, width / 2)]
    solid.loft("white", rings)
    for step in range(count):
        solid.box("oak", (0, going * (step + 0.5) - 0.01, rise * (step + 1) - tread), (width, going + 0.02, tread))
    for x in (0.04 - width / 2, width / 2 - 0.04) if railing else ():
        for step in range(count):
            y, z = going * (step + 0.5), rise * (step + 1)
            solid.rod("black", (x, y, z), (x, y, z + 0.9), 0.009)
        solid.rod("oak", (x, 0.2 * going, 0.7 * rise + 0.9), (x, run - 0.2 * going, height + 0.3 * rise + 0.9), 0.024)
