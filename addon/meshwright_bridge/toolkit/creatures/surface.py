"""From blobs to one closed mesh, by surface nets."""

from itertools import product

import numpy as np

from ...evidence.solids import components
from .anatomy import Array, Blob, Species


def skin_of(species: Species) -> tuple[Array, Array]:
    """Points and triangles."""
    x, y, z = _grid(species)
    half = np.ones((len(x), len(y), len(z)), np.float32)
    for blob in species.blobs:
        _add(blob, half, (x, y, z), 2 * species.cell)
    field = np.maximum(np.concatenate([half[::-1], half]), -z)
    _thicken_pinches(field)
    points, quads = _net(field, (np.concatenate([-x[::-1], x]), y, z))
    triangles = np.concatenate([quads[:, :3], quads[:, [0, 2, 3]]])
    islands = components(len(points), np.concatenate([quads[:, :2], quads[:, 1:3], quads[:, 2:]]))
    is_kept = islands == np.bincount(islands).argmax()  # A thin tip can leave a crumb.
    points, triangles = points[is_kept], (np.cumsum(is_kept) - 1)[triangles[is_kept[triangles[:, 0]]]]
    return _relaxed(points, triangles), triangles


def _grid(species: Species) -> list[Array]:
    """The lines along each axis, for the left half. They are closer where they cross the head."""
    cell, lines = species.cell, []
    whole = np.array([blob.box(3 * cell) for blob in species.blobs])
    head = np.array([blob.box(0) for blob in species.parts["head"]])
    for axis, start in enumerate((cell / 4, whole[:, 0, 1].min(), -cell / 2)):
        places, end = [start], whole[:, 1, axis].max()
        low, high = head[:, 0, axis].min(), head[:, 1, axis].max()
        while places[-1] < end:
            places.append(places[-1] + (cell / 2 if low < places[-1] < high else cell))
        lines.append(np.array(places, np.float32))
    return lines


def _add(blob: Blob, field: Array, lines: tuple[Array, ...], margin: float) -> None:
    low, high = blob.box(1.5 * blob.blend + margin)
    window = tuple(slice(*np.searchsorted(line, ends)) for line, *ends in zip(lines, low, high, strict=True))
    own = blob.distance(*np.ix_(*(line[part] for line, part in zip(lines, window, strict=True))))
    sign = -1 if blob.carves else 1
    before = sign * field[window]
    overlap = np.maximum(blob.blend - np.abs(before - own), 0)
    field[window] = sign * (np.minimum(before, own) - overlap**2 / (4 * blob.blend))


def _corners(grid: Array) -> list[Array]:
    """Views of each cell's eight corners. The bits of a view's number are its steps in x, y and z."""
    return [grid[x, y, z] for x, y, z in product((slice(-1), slice(1, None)), repeat=3)]


def _thicken_pinches(field: Array) -> None:
    """Where inside or outside meets itself only across a diagonal, the net would not be a manifold."""
    while True:
        inside = _corners(field < 0)
        pinched: list[tuple[Array, tuple[int, ...]]] = []
        for u, v in ((1, 2), (1, 4), (2, 4)):
            crossed = (inside[0] == inside[u + v]) & (inside[u] == inside[v]) & (inside[0] != inside[u])
            pinched.append((crossed, (0, u, v, u + v)))
        count = sum(corner.view(np.uint8) for corner in inside)
        for first in range(4):
            alone = (inside[first] == inside[7 - first]) & (count == np.where(inside[first], 2, 6))
            pinched.append((alone, tuple(range(8))))
        if not (pinched := [each for each in pinched if each[0].any()]):
            return
        values = _corners(field)
        for cells, numbers in pinched:
            at = np.nonzero(cells)
            outside = [np.where(values[each][at] < 0, np.inf, values[each][at]) for each in numbers]
            least = np.min(outside, axis=0)
            for each in numbers:
                values[each][at] = np.where(values[each][at] == least, -1e-5, values[each][at])


def _net(field: Array, lines: tuple[Array, ...]) -> tuple[Array, Array]:
    """A quad across each grid edge that the skin cuts, and a point in each cell at the mean of its cuts."""
    cuts, cells, steps = [], [], np.eye(3, dtype=int)
    for axis in range(3):
        starts = np.argwhere(np.diff(field < 0, axis=axis))
        ends = starts + steps[axis]
        here, there = field[tuple(starts.T)], field[tuple(ends.T)]
        a, b = (np.stack([line[at] for line, at in zip(lines, each.T, strict=True)], 1) for each in (starts, ends))
        cuts.append(a + (b - a) * (here / (here - there))[:, None])
        u, v = steps[(axis + 1) % 3], steps[(axis + 2) % 3]
        around = np.stack([np.ravel_multi_index(tuple((starts - back).T), field.shape) for back in (u + v, v, 0, u)], 1)
        cells.append(np.where(here[:, None] < 0, around, around[:, ::-1]))
    owners = np.unique(np.concatenate(cells).ravel(), return_inverse=True)[1]
    return _means(owners, np.repeat(np.concatenate(cuts), 4, axis=0)), owners.reshape(-1, 4)


def _relaxed(points: Array, triangles: Array) -> Array:
    """Taubin's smoothing, which does not shrink. The soles stay flat on the ground."""
    starts, ends = triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()
    is_sole = points[:, 2] < points[:, 2].min() + 1e-3
    for step in (0.5, -0.52) * 2:
        points = points + step * (_means(starts, points[ends]) - points)
    points[:, 2] = np.where(is_sole, 0, np.maximum(points[:, 2], 0))
    return points


def _means(groups: Array, points: Array) -> Array:
    sums, counts = [np.bincount(groups, along) for along in points.T], np.bincount(groups)
    means = np.stack(sums, 1) / counts[:, None]
    return np.asarray(means)
