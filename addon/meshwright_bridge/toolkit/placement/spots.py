"""Where on or in a thing another would be put."""

import numpy as np

from ...bulk import Mask
from ...evidence.solids import Part
from ...picture.survey import Points
from ..measuring.shapes import middle
from .sweeps import reaching_below

_CELLS = 41
_LEVEL, _SAME_HEIGHT, _LEAST_SHARE = 0.97, 0.02, 0.3
_MOST_LAYERS = 20


def resting_spot(target: Part, mover: Part) -> Points:
    """The middle of the widest level area that is open to the sky, such as a seat. Else the middle of the whole."""
    steps = (np.arange(_CELLS) + 0.5) / _CELLS
    extent, top = target.high - target.low, target.high[2] + target.size
    cells = target.low[:2] + np.stack(np.meshgrid(steps, steps, indexing="ij"), axis=2) * extent[:2]
    hits = [target.tree.ray_cast((x, y, top), (0, 0, -1)) for x, y in cells.reshape(-1, 2).tolist()]
    heights = np.array([place.z if place and abs(normal.z) > _LEVEL else np.nan for place, normal, _, _ in hits])
    alike = np.abs(heights[:, None] - heights) <= _SAME_HEIGHT * extent[2] + 1e-6 * target.size
    area = alike[alike.sum(axis=1).argmax()].reshape(_CELLS, _CELLS)
    if area.sum() <= _LEAST_SHARE * sum(hit[0] is not None for hit in hits):
        return middle(target)
    low, high = cells[area].min(axis=0), cells[area].max(axis=0)
    spot = (low + high) / 2
    is_small = ((mover.high - mover.low)[:2] < (high - low) / 2).all()
    if is_small and not area.flat[np.linalg.norm(cells - spot, axis=2).argmin()]:  # As on an L-shaped desk.
        while (inner := _eroded(area)).any():
            area = inner
        spot = cells[area][np.linalg.norm(cells[area] - spot, axis=1).argmin()]
    return np.array([*spot, 0])


def _eroded(area: Mask) -> Mask:
    around = np.pad(area, 1)
    return np.asarray(area & around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:])


def without_lid(container: Part, spot: Points) -> Part:
    """What is left when all is taken off that covers its inner floor at this spot."""
    step, floor = 1e-5 * container.size, container.low[2]
    height = middle(container)[2]
    for _ in range(_MOST_LAYERS):
        place, normal, _, _ = container.tree.ray_cast((*spot[:2], height), (0, 0, -1))
        if place is None:
            break
        floor, height = place.z, place.z - step
        if normal.z > 0:
            break
    ceiling = container.tree.ray_cast((*spot[:2], floor + step), (0, 0, 1))[0]
    return reaching_below(container, (floor + ceiling.z) / 2) if ceiling else container
