"""Which parts rest on something, and which hang in the air."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from mathutils import Vector

from ..blender_context import metres_per_unit
from ..picture.survey import Points
from .solids import Part

_MOST_PROBES = 200
_SLACK, _LEAST_SLACK_M = 0.02, 0.0005


@dataclass(frozen=True)
class Floater:
    parts: list[Part]
    """They touch each other, and nothing else."""
    gap: float
    nearest: str | None
    """None is the floor."""


def floaters(
    parts: list[Part], fixed: Callable[[Points, Points], Iterator[Part]], tolerance: float, on_time: Callable[[], None]
) -> list[Floater]:
    """`fixed` gives the rest of the scene within a box. It is taken to be held up."""
    lows, highs = np.array([part.low for part in parts]), np.array([part.high for part in parts])
    loose = lows[:, 2] > [slack(part.size, tolerance) for part in parts]

    def gather(group: list[int]) -> list[int]:
        for member in group:
            close = (
                loose
                & (lows <= highs[member] + tolerance).all(axis=1)
                & (highs >= lows[member] - tolerance).all(axis=1)
            )
            for other in np.flatnonzero(close).tolist():
                on_time()
                if touching(parts[member], parts[other], tolerance):
                    loose[other] = False
                    group.append(other)
        return group

    def leans_on_the_rest(part: Part) -> bool:
        on_time()
        return any(touching(part, other, tolerance) for other in fixed(part.low - tolerance, part.high + tolerance))

    held, groups = gather(np.flatnonzero(~loose).tolist()), []
    while loose.any():
        loose[first := int(loose.argmax())] = False
        group = gather([first])
        if any(leans_on_the_rest(parts[member]) for member in group):
            held += group
        else:
            groups.append(group)
    return [
        _measure([parts[member] for member in group], [parts[member] for member in held], fixed, on_time)
        for group in groups
    ]


def slack(size: float, tolerance: float) -> float:
    """A gap that is nothing to a landscape is plain to see under a mug."""
    return min(tolerance, max(size * _SLACK, _LEAST_SLACK_M / metres_per_unit()))


def touching(one: Part, other: Part, tolerance: float) -> bool:
    tolerance = slack(min(one.size, other.size), tolerance)
    if (one.low > other.high + tolerance).any() or (other.low > one.high + tolerance).any():
        return False
    if one.tree.overlap(other.tree):
        return True
    return distance(one, other, tolerance) <= tolerance or _is_inside(one, other) or _is_inside(other, one)


def _measure(
    group: list[Part], held: list[Part], fixed: Callable[[Points, Points], Iterator[Part]], on_time: Callable[[], None]
) -> Floater:
    low, high = np.min([part.low for part in group], axis=0), np.max([part.high for part in group], axis=0)
    gap, nearest = float(low[2]), None
    for other in sorted([*held, *fixed(low - gap, high + gap)], key=lambda other: _box_gap(low, high, other))[:5]:
        for part in sorted(group, key=lambda part: _box_gap(other.low, other.high, part))[:3]:
            on_time()
            if (apart := distance(part, other, gap)) < gap:
                gap, nearest = apart, other.owner
    return Floater(group, gap, nearest)


def _box_gap(low: Points, high: Points, part: Part) -> float:
    gaps: Points = np.maximum(low - part.high, part.low - high)
    return math.hypot(*gaps.clip(0))


def distance(one: Part, other: Part, within: float) -> float:
    """Infinite if it is over `within`. Going back and forth from the best corner finds edges that cross."""
    best = np.inf
    for source, target in ((one, other), (other, one)):
        outside = np.linalg.norm(
            np.maximum(np.maximum(target.low - source.points, source.points - target.high), 0), axis=1
        )
        close = np.flatnonzero(outside <= max(within, outside.min()))
        probes = source.points[close[:: len(close) // _MOST_PROBES + 1]].tolist()
        place, _, _, apart = min(
            (target.tree.find_nearest(probe) for probe in probes), key=lambda hit: np.inf if hit[0] is None else hit[3]
        )
        for tree in (source.tree, target.tree) * 4:
            if place is not None:
                best = min(best, apart)
                place, _, _, apart = tree.find_nearest(place)
    return float(best) if best <= within else np.inf


def _is_inside(inner: Part, outer: Part) -> bool:
    """Buried in it, like an axle in a hub. A ray upwards then leaves through the back of a face."""
    if not ((inner.low >= outer.low).all() and (inner.high <= outer.high).all()):
        return False
    _, normal, _, _ = outer.tree.ray_cast(Vector(inner.points[0]), Vector((0, 0, 1)))
    return bool(normal and normal.z > 0)
