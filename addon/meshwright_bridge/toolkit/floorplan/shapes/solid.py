"""A mesh under construction. Each piece added to it is closed, and faces outwards."""

import cmath
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import pairwise
from typing import NamedTuple

from ..plane import Polygon, rectangle, turn

Vertex = tuple[float, float, float]
Ring = list[Vertex]

_ROUND = 16


class Face(NamedTuple):
    corners: tuple[int, ...]
    paint: str
    smooth: bool = False


class Solid:
    def __init__(self) -> None:
        self.points: list[Vertex] = []
        self.faces: list[Face] = []
        self._welded: dict[Vertex, int] = {}

    def face(self, paint: str, corners: Sequence[Vertex]) -> None:
        """It shares its corners with other faces made this way."""
        for corner in corners:
            if corner not in self._welded:
                self._welded[corner] = len(self.points)
                self.points.append(corner)
        self.faces.append(Face(tuple(self._welded[corner] for corner in corners), paint))

    def loft(self, paint: str, rings: Sequence[Ring], *, smooth: bool = False, soft: bool = False) -> None:
        """A skin over rings of equal length. `smooth` rounds the shading of its sides, and `soft` of its caps too."""
        first, size = len(self.points), len(rings[0])
        self.points += [point for ring in rings for point in ring]
        rows = [range(first + size * row, first + size * (row + 1)) for row in range(len(rings))]
        faces = [Face(tuple(rows[0][::-1]), paint, soft), Face(tuple(rows[-1]), paint, soft)]
        for low, high in pairwise(rows):
            faces += [Face((low[i - 1], low[i], high[i], high[i - 1]), paint, smooth or soft) for i in range(size)]
        if self.volume(faces) < 0:
            faces = [face._replace(corners=face.corners[::-1]) for face in faces]
        self.faces += faces

    def volume(self, faces: Sequence[Face]) -> float:
        total = 0.0
        for face in faces:
            (x, y, z), *rest = (self.points[corner] for corner in face.corners)
            for (a, b, c), (d, e, f) in pairwise(rest):
                total += x * (b * f - c * e) + y * (c * d - a * f) + z * (a * e - b * d)
        return total / 6

    def box(self, paint: str, foot: Vertex, size: Vertex) -> None:
        """`foot` is the middle of its underside."""
        corners = rectangle(complex(*foot[:2]), *size[:2])
        self.loft(paint, [level(corners, foot[2]), level(corners, foot[2] + size[2])])

    def cushion(self, paint: str, foot: Vertex, size: Vertex, radius: float = 0.04) -> None:
        (x, y, z), (width, depth, height), radius = foot, size, min(radius, min(size) * 0.48)
        curve = [(radius * (1 - math.sin(angle)), radius * (1 - math.cos(angle))) for angle in (0.2, 0.8, math.pi / 2)]
        steps = [(inset, z + rise - curve[0][1]) for inset, rise in curve]
        steps += [(inset, 2 * z + height - at) for inset, at in steps[::-1]]
        rings = [rounded((x, y, at), width - 2 * inset, depth - 2 * inset, radius - inset) for inset, at in steps]
        self.loft(paint, rings, soft=True)

    def lathe(self, paint: str, foot: Vertex, profile: Sequence[tuple[float, float]], squash: float = 1) -> None:
        """`profile` gives radii with their heights."""
        x, y, z = foot
        self.loft(paint, [oval((x, y, z + up), 2 * r, 2 * r * squash) for r, up in profile], smooth=True)

    def rod(self, paint: str, start: Vertex, end: Vertex, radius: float, end_radius: float | None = None) -> None:
        flat, rise = complex(end[0] - start[0], end[1] - start[1]), end[2] - start[2]
        length, first = math.dist(start, end), len(self.points)
        circles = [
            level([cmath.rect(r, math.tau * i / 8) for i in range(8)], z)
            for r, z in ((radius, 0), (end_radius or radius, length))
        ]
        self.loft(paint, circles, smooth=True)
        lean, heading = math.degrees(math.atan2(abs(flat), rise)), math.degrees(cmath.phase(flat)) + 90
        self.points[first:] = map(_placing(start, heading, lean), self.points[first:])

    def placed(self, at: Vertex, heading: float = 0, lean: float = 0) -> AbstractContextManager[None]:
        """What is made within is turned about X by `lean`, then about Z by `heading`, then moved."""
        return self.mapped(_placing(at, heading, lean))

    @contextmanager
    def mapped(self, change: Callable[[Vertex], Vertex]) -> Iterator[None]:
        first = len(self.points)
        yield
        self.points[first:] = map(change, self.points[first:])


def level(polygon: Polygon, z: float) -> Ring:
    return [(point.real, point.imag, z) for point in polygon]


def oval(middle: Vertex, width: float, depth: float) -> Ring:
    (x, y, z), points = middle, (turn(360 * i / _ROUND) for i in range(_ROUND))
    return [(x + point.real * width / 2, y + point.imag * depth / 2, z) for point in points]


def rounded(middle: Vertex, width: float, depth: float, radius: float) -> Ring:
    radius = min(radius, 0.49 * width, 0.49 * depth)
    centres = rectangle(complex(*middle[:2]), width - 2 * radius, depth - 2 * radius)
    arcs = [centre + radius * turn(180 + 90 * i + 30 * step) for i, centre in enumerate(centres) for step in range(4)]
    return level(arcs, middle[2])


def _placing(at: Vertex, heading: float, lean: float) -> Callable[[Vertex], Vertex]:
    about_x, about_z = turn(lean), turn(heading)

    def place(point: Vertex) -> Vertex:
        side = complex(point[1], point[2]) * about_x
        flat = complex(point[0], side.real) * about_z
        return at[0] + flat.real, at[1] + flat.imag, at[2] + side.imag

    return place
