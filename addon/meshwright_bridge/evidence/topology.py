"""Faults of one surface: holes, edges that too many faces share, and faces that look the wrong way."""

import math
from dataclasses import dataclass

import numpy as np

from ..picture.survey import Points
from .solids import Surface, triangle_areas

# A sheet's rim could enclose about as much as its area, and a hole in a solid much less.
_HOLE_RATIO = 0.3


@dataclass(frozen=True)
class Topology:
    open_edges: int
    holed_parts: int
    crowded_edges: int
    clashing_edges: int
    """Between faces that look opposite ways."""
    inverted_parts: int

    @property
    def watertight(self) -> bool:
        return not (self.open_edges or self.crowded_edges)


def examine(surface: Surface) -> Topology:
    edges, islands, count = surface.edges, surface.islands, int(surface.islands.max()) + 1
    faces_at = np.bincount(surface.corner_edges, minlength=len(edges))
    forwards = surface.corner_vertices == edges[surface.corner_edges, 0]
    clashing = (faces_at == 2) & (np.bincount(surface.corner_edges, forwards, len(edges)) != 1)
    rim, owners = edges[faces_at == 1], islands[surface.triangles[:, 0]]
    starts, ends = surface.points[rim.T]
    lengths: Points = np.linalg.norm(ends - starts, axis=1)
    rims = np.bincount(islands[rim[:, 0]], lengths, count)
    areas = np.bincount(owners, triangle_areas(surface.points[surface.triangles.T]), count)
    # In the object's own space: Blender turns a mirrored object's faces round by itself.
    a, b, c = (surface.local - surface.local.mean(axis=0))[surface.triangles.T]
    spans: Points = np.cross(b, c)
    tetrahedra: Points = np.einsum("ij,ij->i", a, spans) / 6
    volumes = np.bincount(owners, tetrahedra, count)
    unsound = np.bincount(islands[edges[(faces_at != 2) | clashing, 0]], minlength=count) > 0
    inverted = ~unsound & (volumes < -1e-9 * np.abs(volumes).max())
    return Topology(
        open_edges=len(rim),
        holed_parts=int(((rims > 0) & (rims**2 / (4 * math.pi) < _HOLE_RATIO * areas)).sum()),
        crowded_edges=surface.crowded_edges,
        clashing_edges=int(clashing.sum()),
        inverted_parts=int((inverted & ~_cavities(surface, volumes > 0)).sum()) if inverted.any() else 0,
    )


def _cavities(surface: Surface, outward: np.ndarray) -> np.ndarray:
    """The inner wall of a hollow solid rightly faces inwards."""
    low, high = np.full((len(outward), 3), np.inf), np.full((len(outward), 3), -np.inf)
    np.minimum.at(low, surface.islands, surface.local)
    np.maximum.at(high, surface.islands, surface.local)
    inside = np.zeros(len(outward), bool)
    sizes: Points = np.prod(high - low, axis=1)[outward]
    for shell in np.flatnonzero(outward)[np.argsort(-sizes)][:200]:
        inside |= (low > low[shell]).all(axis=1) & (high < high[shell]).all(axis=1)
    return inside
