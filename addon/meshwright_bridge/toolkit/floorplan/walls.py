"""Where walls go, how their ends meet, and where they can be opened."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from .nodes import SHORTEST_WALL, Wall
from .plan import Plan
from .plane import NEAR, Interval, Line, bounds, gaps, rectangle, xy

JAMB = 0.02
"""The least wall that is left beside an opening."""
_LONGEST_MITRE = 4  # In thicknesses.


class _Arm(NamedTuple):
    """A wall as it leaves a joint."""

    line: Line
    thickness: float
    passes: bool = False


class Ends(NamedTuple):
    """The outline of each end from the right face to the left, measured from the wall's start."""

    start: list[complex]
    end: list[complex]

    @property
    def clear(self) -> Interval:
        return max(point.real for point in self.start), min(point.real for point in self.end)


def build_along(plan: Plan, wall: Wall) -> list[Wall]:
    """Adds the stretches of it where no wall stands yet, each ending at any wall that it would cross."""
    line, others, made = wall.line, plan.all(Wall, wall.parent), []
    crossings = (line.crossing(other.line, SHORTEST_WALL) for other in others)
    cuts = sorted(line.local(point).real for point in crossings if point is not None)
    for low, high in gaps((0, line.length), filter(None, (line.shared(other.line) for other in others))):
        for start, end in pairwise([low, *(cut for cut in cuts if low < cut < high), high]):
            if end - start >= SHORTEST_WALL:
                made.append(plan.add(replace(wall, start=xy(line.at(start)), end=xy(line.at(end)))))
    return made


def footprint(wall: Wall) -> list[complex]:
    return rectangle(wall.line.middle, wall.line.length, wall.thickness, wall.line.direction)


def outline_around(walls: Sequence[Wall]) -> tuple[tuple[float, float], ...]:
    """The rectangle around them that lies along the longest."""
    axis = max(walls, key=lambda wall: wall.line.length).line
    low, high = bounds([axis.local(point) for wall in walls for point in (wall.line.start, wall.line.end)])
    return tuple(xy(axis.at(each)) for each in rectangle((low + high) / 2, (high - low).real, (high - low).imag))


def ends_of(wall: Wall, walls: Sequence[Wall]) -> Ends:
    line, half = wall.line, wall.thickness / 2
    others = [other for other in walls if other.id != wall.id]
    start = _end(_Arm(line, wall.thickness), others)
    end = _end(_Arm(Line(line.end, line.start), wall.thickness), others)[::-1]
    ends = Ends(*([complex(*xy(line.local(point))) for point in each] for each in (start, end)))
    if min(ends.end[side].real - ends.start[side].real for side in (0, -1)) < NEAR:  # Too short for its mitres.
        return Ends([-half * 1j, half * 1j], [line.length - half * 1j, line.length + half * 1j])
    return ends


def free_stretches(wall: Wall, walls: Sequence[Wall]) -> list[Interval]:
    """Clear of its corners, and of the walls that run into it."""
    taken = []
    for other in walls:
        tips = (other.line.start, other.line.end)
        if other.id != wall.id and any(_runs_into(tip, wall) for tip in tips):
            faces = [(wall.line.shifted(side * wall.thickness / 2), side) for side in (-1, 1)]
            away = wall.line.local(other.line.middle).imag
            face = next(face for face, side in faces if side * away >= 0)
            meetings = (face.meet(other.line.shifted(side * other.thickness / 2)) for side in (-1, 1))
            if places := [wall.line.local(point).real for point in meetings if point is not None]:
                taken.append((min(places), max(places)))
    return [(low + JAMB, high - JAMB) for low, high in gaps(ends_of(wall, walls).clear, taken)]


def _runs_into(tip: complex, wall: Wall) -> bool:
    local = wall.line.local(tip)
    return NEAR <= local.real <= wall.line.length - NEAR and abs(local.imag) < wall.thickness / 2 + NEAR


def _end(own: _Arm, others: Sequence[Wall]) -> list[complex]:
    joint, arms = own.line.start, []
    for other in others:
        line = other.line
        if abs(line.start - joint) < NEAR:
            arms.append(_Arm(line, other.thickness))
        elif abs(line.end - joint) < NEAR:
            arms.append(_Arm(Line(line.end, line.start), other.thickness))
        elif _runs_into(joint, other) and line.meet(own.line) is not None:
            foot = line.at(line.local(joint).real)
            arms += [_Arm(Line(foot, tip), other.thickness, passes=True) for tip in (line.start, line.end)]
    if not arms:
        return [own.line.at(side * own.thickness / 2 * 1j) for side in (-1, 1)]
    arms.sort(key=lambda arm: cmath.phase(arm.line.direction / own.line.direction) % math.tau)
    right, left = _mitre(own, arms[-1], -1), _mitre(own, arms[0], 1)
    if arms[0].passes and arms[-1].passes:
        return [right, left]
    if through := next((arm for arm in arms if arm.passes), None):
        joint = through.line.at(math.copysign(through.thickness / 2, through.line.local(own.line.end).imag) * 1j)
    return [right, left] if Line(right, left).aims_at(joint) else [right, joint, left]


def _mitre(own: _Arm, neighbour: _Arm, side: int) -> complex:
    face = own.line.shifted(side * own.thickness / 2)
    point = face.meet(neighbour.line.shifted(-side * neighbour.thickness / 2))
    if point is None:
        return face.start
    is_inner = (neighbour.line.direction / own.line.direction).real > 0 and face.local(point).real > 0
    reach = own.line.length if is_inner else _LONGEST_MITRE * max(own.thickness, neighbour.thickness)
    return point if abs(point - face.start) <= reach else face.start
