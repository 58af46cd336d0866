"""How near two surfaces come, and whether they cut into each other."""

import numpy as np

from ...api.errors import BridgeError
from ...evidence.contact import touching
from ...evidence.solids import Part
from ...picture.survey import Points
from .shapes import area_vectors

_MOST_PROBES, _STARTS, _ROUNDS = 20_000, 16, 100
_GRAZE = 5e-4  # Of the smaller one's size. Less deep than this is only touching.


def nearest_points(one: Part, other: Part) -> tuple[Points, Points]:
    """One on each."""
    pairs = [*_approaches(one, other), *(pair[::-1] for pair in _approaches(other, one))]
    if not pairs and len(one.points) == len(other.points) == 1:
        return one.points[0], other.points[0]
    if not pairs:
        raise BridgeError(f"Neither {one.owner!r} nor {other.owner!r} has any faces.")
    return min(pairs, key=lambda pair: float(np.linalg.norm(pair[0] - pair[1])))


def _approaches(source: Part, target: Part) -> list[tuple[Points, Points]]:
    """From the nearest vertices. Going back and forth from those finds where two edges pass each other."""
    if not len(target.triangles):
        return []
    probes = source.points[:: len(source.points) // _MOST_PROBES + 1].tolist()
    hits = [(probe, *target.tree.find_nearest(probe)) for probe in probes]
    pairs = []
    for here, there, _, _, apart in sorted(hits, key=lambda hit: hit[4])[:_STARTS]:
        for _ in range(_ROUNDS if len(source.triangles) else 0):
            here = source.tree.find_nearest(there)[0]
            there, _, _, nearer = target.tree.find_nearest(here)
            if nearer >= apart:
                break
            apart = nearer
        pairs.append((np.array(here), np.array(there)))
    return pairs


def intersects(one: Part, other: Part) -> bool:
    """More than touching: they still meet with the skin of one moved a little, whether inwards or outwards."""
    if not (len(one.triangles) and len(other.triangles)):
        return False
    if len(one.triangles) > len(other.triangles):
        one, other = other, one
    depth = max(_GRAZE * min(one.size, other.size), 1e-6 * float(np.abs(one.points).max()))
    faces, normals = area_vectors(one), np.zeros_like(one.points)
    faces /= np.linalg.norm(faces, axis=1, keepdims=True).clip(1e-30)
    np.add.at(normals, one.triangles, faces[:, None])
    normals *= depth / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-30)
    return all(touching(Part(one.owner, one.points + way * normals, one.triangles), other, 0) for way in (-1, 1))
