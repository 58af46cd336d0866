"""Geometry in the plane. A point is a complex number, so that turning is multiplying."""

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

NEAR = 0.002
"""Points closer than this are one point."""

Polygon = Sequence[complex]
Interval = tuple[float, float]


def xy(point: complex) -> tuple[float, float]:
    return round(point.real, 5) + 0.0, round(point.imag, 5) + 0.0


def turn(degrees: float) -> complex:
    return cmath.rect(1, math.radians(degrees))


def bearing(direction: complex) -> float:
    return round(math.degrees(cmath.phase(direction)), 4) % 360


def cross(one: complex, other: complex) -> float:
    return (one.conjugate() * other).imag


@dataclass(frozen=True)
class Line:
    start: complex
    end: complex

    @cached_property
    def length(self) -> float:
        return abs(self.end - self.start)

    @cached_property
    def direction(self) -> complex:
        return (self.end - self.start) / self.length if self.length else 1

    @property
    def middle(self) -> complex:
        return (self.start + self.end) / 2

    def local(self, point: complex) -> complex:
        """How far along it the point is, and how far to its left."""
        return (point - self.start) / self.direction

    def at(self, local: complex) -> complex:
        return self.start + local * self.direction

    def shifted(self, left: float) -> "Line":
        return Line(self.at(left * 1j), self.at(self.length + left * 1j))

    def distance(self, point: complex) -> float:
        local = self.local(point)
        return abs(local - min(max(local.real, 0), self.length))

    def holds(self, point: complex) -> bool:
        return self.distance(point) < NEAR

    def aims_at(self, *points: complex) -> bool:
        return all(abs(self.local(point).imag) < NEAR for point in points)

    def shared(self, other: "Line", within: float = NEAR) -> Interval | None:
        """The stretch of this line that the other runs along."""
        a, b = self.local(other.start), self.local(other.end)
        low, high = max(min(a.real, b.real), 0), min(max(a.real, b.real), self.length)
        is_along = max(abs(a.imag), abs(b.imag)) < within and abs(a.imag - b.imag) < 2 * NEAR
        return (low, high) if is_along and high - low > NEAR else None

    def meet(self, other: "Line") -> complex | None:
        """As if both were endless."""
        if abs(slant := cross(self.direction, other.direction)) < 1e-4:
            return None
        return self.at(cross(other.start - self.start, other.direction) / slant)

    def crossing(self, other: "Line", margin: float = NEAR) -> complex | None:
        point = self.meet(other)
        if point is None or not all(margin < each.local(point).real < each.length - margin for each in (self, other)):
            return None
        return point


def gaps(whole: Interval, taken: Iterable[Interval]) -> list[Interval]:
    (reached, end), found = whole, []
    for low, high in [*sorted(taken), (end, end)]:
        if min(low, end) > reached:
            found.append((reached, min(low, end)))
        reached = max(reached, high)
    return found


def edges(polygon: Polygon) -> list[Line]:
    return [Line(a, b) for a, b in pairwise([*polygon, *polygon[:1]])]


def area(polygon: Polygon) -> float:
    """Negative if it runs clockwise."""
    return sum(cross(edge.start, edge.end) for edge in edges(polygon)) / 2


def contains(polygon: Polygon, point: complex) -> bool:
    sides = ((edge.start - point, edge.end - point) for edge in edges(polygon))
    return sum((a.imag > 0) != (b.imag > 0) and (cross(a, b) > 0) == (b.imag > 0) for a, b in sides) % 2 == 1


def tidy(polygon: Polygon) -> list[complex]:
    """Without the points that are no corners."""
    points = list(polygon)
    while len(points) > 2:
        triples = enumerate(zip([points[-1], *points], points, [*points[1:], points[0]], strict=False))
        idle = (i for i, (a, b, c) in triples if abs(a - c) < NEAR or abs(a - b) < NEAR or Line(a, c).aims_at(b))
        if (place := next(idle, None)) is None:
            break
        del points[place]
    return points


def is_simple(polygon: Polygon) -> bool:
    sides = edges(polygon)
    if len(sides) < 3 or any(one.crossing(other) is not None for one, other in combinations(sides, 2)):
        return False
    return all(sum(side.holds(point) for side in sides) == 2 for point in polygon)


def rectangle(middle: complex, width: float, depth: float, direction: complex = 1) -> list[complex]:
    return [middle + complex(x * width, y * depth) / 2 * direction for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def bounds(points: Polygon) -> tuple[complex, complex]:
    xs, ys = [each.real for each in points], [each.imag for each in points]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def grown(polygon: Polygon, by: float) -> list[complex]:
    sides = [edge.shifted(-math.copysign(by, area(polygon))) for edge in edges(polygon)]
    corners = ((before.meet(side), side) for before, side in pairwise([sides[-1], *sides]))
    return [side.start if corner is None else corner for corner, side in corners]


def trapezoids(outline: Polygon, holes: Sequence[Polygon]) -> Iterator[list[complex]]:
    """What the holes leave of the outline, in upright strips. Each starts at its lower left, anticlockwise."""
    sides = [edge for polygon in (outline, *holes) for edge in edges([complex(*xy(each)) for each in polygon])]
    crossings = (one.crossing(other, 0) for one, other in combinations(sides, 2))
    points = [*(side.start for side in sides), *(each for each in crossings if each is not None)]
    for left, right in pairwise(sorted({xy(point)[0] for point in points})):
        spanning = (side for side in sides if (side.start.real < (x := (left + right) / 2)) != (side.end.real < x))
        cuts = sorted({(_above(side, left), _above(side, right)) for side in spanning}, key=lambda cut: sum(cut).imag)
        for (a, b), (d, c) in pairwise(cuts):
            middle = (a + b + c + d) / 4
            if contains(outline, middle) and not any(contains(hole, middle) for hole in holes):
                yield [a, b, c, d]


def _above(side: Line, x: float) -> complex:
    return complex(x, round(side.at((x - side.start.real) / side.direction.real).imag, 4))


@dataclass(frozen=True)
class Block:
    """An upright convex prism."""

    corners: Polygon
    bottom: float = -math.inf
    top: float = math.inf

    @cached_property
    def box(self) -> tuple[complex, complex]:
        return bounds(self.corners)

    def hits(self, other: "Block") -> bool:
        """Touching is not hitting."""
        (low, high), (other_low, other_high) = self.box, other.box
        if low.real > other_high.real or low.imag > other_high.imag:
            return False
        if other_low.real > high.real or other_low.imag > high.imag:
            return False
        if min(self.top, other.top) - max(self.bottom, other.bottom) < NEAR:
            return False
        for edge in (*edges(self.corners), *edges(other.corners)):
            mine, theirs = ([edge.local(point).imag for point in each.corners] for each in (self, other))
            if min(max(mine) - min(theirs), max(theirs) - min(mine)) < NEAR:
                return False
        return True
