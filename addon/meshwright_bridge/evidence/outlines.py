"""A model's silhouettes and horizontal slices, drawn on a grid so that joins, overlaps and normals do not matter."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..api import Json
from ..picture.survey import Points
from .solids import Part, components

Mask = NDArray[np.bool_]

_CELLS, _SLICES = 128, 48
_SPECK = 6  # Cells. Less is a chink between two parts.
_WAIST = 0.03  # Of the widest slice.
_SLOPING = math.cos(math.radians(75)), math.cos(math.radians(12))


def describe(model: Part) -> Json:
    cell = np.maximum(model.high - model.low, 1e-6) / _CELLS
    views = [_cast(model, cell, axis) for axis in range(3)]
    facts: Json = {}
    for axis, (depths, _) in enumerate(views):
        holes = _holes(np.isfinite(depths), np.delete(cell, axis))
        facts |= {f"holes.{'xyz'[axis]}.{name}": value for name, value in holes.items()}
    facts["holes.side.count"] = max(facts["holes.x.count"], facts["holes.y.count"])
    tops, uprightness = views[2]
    seen = np.isfinite(tops)
    facts |= {
        "top.fill": seen.mean(),
        "top.level": np.median(tops[seen]) if seen.any() else model.high[2],
        "top.sloping": ((uprightness > _SLOPING[0]) & (uprightness < _SLOPING[1])).sum() / max(int(seen.sum()), 1),
    }
    return facts | _slices(model, cell, tops)


def _cast(model: Part, cell: Points, axis: int) -> tuple[Points, Points]:
    """Looking down an axis: where each ray lands, and how squarely. NaN where it passes through."""
    across, direction = np.delete(np.arange(3), axis), (-np.eye(3)[axis]).tolist()
    origins = np.tile(model.high + cell.max(), (_CELLS**2, 1))
    # Just off the middle of each cell, or rays would slip through the seams of a symmetrical model.
    places = np.argwhere(np.ones((_CELLS, _CELLS))) + np.array([0.49, 0.52])
    origins[:, across] = model.low[across] + places * cell[across]
    hits = (model.tree.ray_cast(origin, direction) for origin in origins.tolist())
    found = [(np.nan, np.nan) if place is None else (place[axis], abs(normal[axis])) for place, normal, _, _ in hits]
    depths, squareness = np.array(found).T.reshape(2, _CELLS, _CELLS)
    return depths, squareness


def _holes(silhouette: Mask, cell: Points) -> Json:
    holes = [each for each in _regions(_filled(silhouette) & ~silhouette) if len(each) >= _SPECK]
    if not holes:
        return {"count": 0, "width": 0, "fill": 0, "offset": 0}
    largest = max(holes, key=len)
    return {
        "count": len(holes),
        "width": ((np.ptp(largest, axis=0) + 1) * cell).max(),
        "fill": _fill(largest),
        "offset": np.linalg.norm((largest.mean(axis=0) + 0.5 - _CELLS / 2) * cell),
    }


def _slices(model: Part, cell: Points, tops: Points) -> Json:
    corners = ((model.points - model.low) / cell)[model.triangles]
    footprint = max(int(_filled(np.isfinite(tops)).sum()), 1)
    slices, hollow = [], 0
    for height in ((np.arange(_SLICES) + 0.501) / _SLICES).tolist():
        walls = _cut(corners, height * _CELLS)
        inside = _filled(walls)
        regions = _regions(inside)
        largest = max(regions, key=len, default=np.empty((0, 2)))
        width = math.sqrt(len(largest) / footprint)
        slices.append({"height": height, "regions": len(regions), "width": width, "fill": _fill(largest)})
        open_above = inside & ~walls & (tops < model.low[2] + height * _CELLS * cell[2])
        hollow += bool(open_above.sum() > inside.sum() / 4)
    return {"slices": slices, "hollow": hollow / _SLICES, "bulges": _bulges([each["width"] for each in slices])}


def _cut(corners: Points, level: float) -> Mask:
    """The cells where triangles cross a level."""
    above = corners[:, :, 2] > level
    crosses = above != np.roll(above, -1, axis=1)
    start, end = corners[crosses], np.roll(corners, -1, axis=1)[crosses]
    share = (level - start[:, 2:]) / (end[:, 2:] - start[:, 2:])
    ends = (start + share * (end - start))[:, :2].reshape(-1, 2, 2)
    steps = np.linspace(0, 1, 2 + int(2 * np.abs(ends[:, 1] - ends[:, 0]).max(initial=0)))[:, None, None]
    cells = (ends[:, 0] + steps * (ends[:, 1] - ends[:, 0])).astype(int).clip(0, _CELLS - 1)
    walls = np.zeros((_CELLS, _CELLS), bool)
    walls[cells[..., 0], cells[..., 1]] = True
    return walls


def _bulges(widths: list[float]) -> int:
    """How often the model swells and then narrows, going up."""
    margin, count, swelling, extreme = _WAIST * max(widths), 0, True, 0.0
    for width in [*widths, 0]:
        if (width > extreme) == swelling:
            extreme = width
        elif abs(width - extreme) > margin:
            count, swelling, extreme = count + swelling, not swelling, width
    return count


def _filled(mask: Mask) -> Mask:
    """With all that it encloses."""
    labels = _labels(~np.pad(mask, 1), diagonals=False)
    return np.asarray(labels != labels[0, 0])[1:-1, 1:-1]


def _regions(mask: Mask) -> list[NDArray[Any]]:
    cells, labels = np.argwhere(mask), _labels(mask, diagonals=True)[mask]
    return [cells[labels == label] for label in np.unique(labels)]


def _labels(mask: Mask, *, diagonals: bool) -> NDArray[Any]:
    """The same number for cells that hang together, and 0 outside the mask. Linking whole runs keeps it quick."""
    padded = np.pad(mask, ((0, 0), (1, 1)))
    starts = padded & ~np.roll(padded, 1, axis=1)
    runs = starts.cumsum().reshape(padded.shape) * padded
    links = []
    for shift in (-1, 0, 1) if diagonals else (0,):
        below, below_starts = np.roll(runs[1:], shift, axis=1), np.roll(starts[1:], shift, axis=1)
        meet = padded[:-1] & (below > 0) & (starts[:-1] | below_starts)
        links.append(np.column_stack([runs[:-1][meet], below[meet]]))
    return np.asarray(components(int(runs.max()) + 1, np.concatenate(links))[runs[:, 1:-1]])


def _fill(region: NDArray[Any]) -> float:
    """The share of its box that it covers: 1 for a rectangle, and 0.79 for a disc."""
    return float(len(region) / np.prod(np.ptp(region, axis=0) + 1)) if len(region) else 0.0
