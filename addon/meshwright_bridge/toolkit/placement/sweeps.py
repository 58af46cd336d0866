"""How far one surface can slide along an axis before it meets another."""

import math
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ...evidence.solids import Part
from ...picture.survey import Points
from ..measuring.shapes import middle

_SLIM = 1 - 4e-5  # So that it slides past what it only grazes, and lands on what is exactly as wide.
_known_extents = WeakKeyDictionary[Part, tuple[Points, Points]]()


def _only(shape: Part, chosen: NDArray[np.bool_]) -> Part:
    """These of its triangles."""
    used, renumbered = np.unique(shape.triangles[chosen], return_inverse=True)
    return Part(shape.owner, shape.points[used], renumbered.reshape(-1, 3))


def reaching_below(shape: Part, height: float) -> Part:
    return _only(shape, _extents(shape)[0][2] < height)


def in_line_with(shape: Part, other: Part, axis: int = 2) -> Part:
    """The triangles that could meet the other, were either to slide along the axis."""
    lows, highs = _extents(shape)
    within = (lows <= other.high[:, None]) & (highs >= other.low[:, None])
    return _only(shape, within[axis - 1] & within[axis - 2])


def _extents(shape: Part) -> tuple[Points, Points]:
    """Of each triangle, by axis. They are kept, as many things may land on one terrain."""
    if shape not in _known_extents:
        corners = np.stack([shape.points[corner].T for corner in shape.triangles.T]).copy()
        _known_extents[shape] = corners.min(axis=0), corners.max(axis=0)
    return _known_extents[shape]


def travel_from_afar(mover: Part, obstacle: Part, axis: int, sign: int) -> float:
    """As `travel`, had it come from far behind. Negative if it is already past where it would have stopped."""
    if not len(obstacle.triangles):
        return math.inf
    behind = mover.high[axis] - obstacle.low[axis] if sign > 0 else obstacle.high[axis] - mover.low[axis]
    return travel(mover, obstacle, axis, sign, float(behind))


def travel(mover: Part, obstacle: Part, axis: int, sign: int, back: float = 0) -> float:
    """Infinite if they never meet. It starts from a little over `back` behind, so as to notice what it rests on."""
    obstacle = in_line_with(obstacle, mover, axis)
    if not len(obstacle.triangles):
        return math.inf
    back += 1e-3 * (mover.size or obstacle.size)
    # Both are turned so that it falls along -Z, and brought to the origin, where Blender's floats are finest.
    order, flip = [(axis + 1) % 3, (axis + 2) % 3, axis], np.array([1, 1, -sign])
    falling, ground = ((each.points - middle(mover))[:, order] * flip for each in (mover, obstacle))
    above = Part("", falling * (_SLIM, _SLIM, 1) + (0, 0, back), mover.triangles)
    below = Part("", ground, obstacle.triangles)
    if len(above.triangles) and not len((above := in_line_with(above, below)).triangles):
        return math.inf
    fall = _first_hit(above.points, below, -1)
    if len(above.triangles):
        within = ((below.points >= above.low) & (below.points <= above.high))[:, :2].all(axis=1)
        fall = min(fall, _first_hit(below.points[within], above, 1))
        fall = min(fall, _first_crossing(above, below, min(fall, above.high[2] - below.low[2] + above.size)))
    return fall - back


def _first_hit(points: Points, shape: Part, way: int) -> float:
    """Vertices against faces. The nearest go first, so that most need no ray."""
    least = shape.low[2] - points[:, 2] if way > 0 else points[:, 2] - shape.high[2]
    order, best = np.argsort(least), math.inf
    for point, at_least in zip(points[order].tolist(), least[order].tolist(), strict=True):
        if at_least >= best:
            break
        if (distance := shape.tree.ray_cast(point, (0, 0, way))[3]) is not None:
            best = min(best, distance)
    return best


def _first_crossing(above: Part, below: Part, limit: float) -> float:
    """Edges against edges, as when one plank lands across another. Only those that meet within the limit are tried."""
    edges = np.stack([above.triangles, np.roll(above.triangles, 1, axis=1)], axis=2).reshape(-1, 2)
    edges = edges[above.points[edges, 2].min(axis=1) - limit < below.high[2]]
    if not len(edges) or limit <= 0:
        return math.inf
    count = len(above.points)
    a, b = np.divmod(np.unique(edges.min(axis=1).astype(np.int64) * count + edges.max(axis=1)), count)
    sheets = np.column_stack([a, b, b + count, a, b + count, a + count]).reshape(-1, 3)
    swept = Part("", np.concatenate([above.points, above.points - (0, 0, limit)]), sheets)
    if not (pairs := swept.tree.overlap(below.tree)):
        return math.inf
    sheet, triangle = np.array(pairs).T
    start, along = above.points[a[sheet // 2], None], (above.points[b] - above.points[a])[sheet // 2, None]
    corners = below.points[below.triangles[triangle]]
    sides, apart = np.roll(corners, 1, axis=1) - corners, corners - start
    with np.errstate(divide="ignore", invalid="ignore"):
        own, theirs = (np.cross(apart, each)[..., 2] / np.cross(along, sides)[..., 2] for each in (sides, along))
        falls = own * along[..., 2] - apart[..., 2] - theirs * sides[..., 2]
    crossing = (own >= 0) & (own <= 1) & (theirs >= 0) & (theirs <= 1) & (falls >= 0)
    return float(falls[crossing].min(initial=math.inf))
