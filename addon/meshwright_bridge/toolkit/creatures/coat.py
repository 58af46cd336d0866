"""Colouring a skin. It is cut along each colour's border, so plain materials give clean markings in any format."""

from dataclasses import replace

import numpy as np

from .anatomy import Array, Blob, Species

_SLIVER = 0.08
"""A border that passes a vertex closer than this share of an edge goes through the vertex."""


class Coat:
    def __init__(self, species: Species, points: Array, triangles: Array) -> None:
        self.points, self.triangles = points, triangles
        self.colours = np.zeros(len(triangles), np.int32)
        """For each triangle, a place among the species' colours."""
        self._names = list(species.colours)
        features = [self._on_the_skin(blob) for blob in species.features]
        for blob in species.markings:
            self._paint(blob)
        for blob in species.blobs:
            if blob.colour:
                self._paint(blob, blob.blend / 4 + species.cell / 5)
        for blob in features:
            self._refine(blob, species.cell / 2)
            self._paint(blob)

    def _on_the_skin(self, blob: Blob) -> Blob:
        path = blob.path.copy()
        for ball in path:
            gaps = np.linalg.norm(self.points - ball[:3], axis=1)
            near = np.argpartition(gaps, 8)[:8]
            middle = self.points[near].mean(axis=0)
            normal = np.linalg.svd(self.points[near] - middle)[2][2]
            ball[:3] += normal * (normal @ (middle - ball[:3]))
        return replace(blob, path=path)

    def _refine(self, blob: Blob, cell: float) -> None:
        """A pupil is smaller than a cell of the grid."""
        longest = blob.path[:, 3].min() * min(blob.squash) * 0.8
        for margin in (cell, cell / 2):
            is_near = np.abs(self._distances(blob, margin)) < margin
            touched = np.flatnonzero(is_near[self.triangles].any(axis=1))
            edges = self._edges(touched)
            edges = edges[is_near[edges].all(axis=1)]
            edges = edges[np.linalg.norm(np.subtract(*self.points[edges.T]), axis=1) > longest]
            self._split(touched, edges, np.full(len(edges), 0.5))

    def _paint(self, blob: Blob, margin: float = 0) -> None:
        depths = self._distances(blob, margin + 0.04) - margin
        inside = (depths < 0).view(np.uint8)[self.triangles]
        touched = np.flatnonzero((inside[:, 0] + inside[:, 1] + inside[:, 2]) % 3)
        edges = self._edges(touched)
        edges = edges[depths[edges].prod(axis=1) < 0]
        shares = depths[edges[:, 0]] / np.subtract(*depths[edges.T])
        depths[edges[shares < _SLIVER, 0]] = depths[edges[shares > 1 - _SLIVER, 1]] = 0
        is_cut = depths[edges].prod(axis=1) < 0
        self._split(touched, edges[is_cut], shares[is_cut])
        depths = np.pad(depths, (0, is_cut.sum()))
        self.colours[sum(depths[corner] for corner in self.triangles.T) < 0] = self._names.index(blob.colour)

    def _distances(self, blob: Blob, reach: float) -> Array:
        """Exact within `reach`."""
        (_, *low), (_, *high), (_, y, z) = *blob.box(reach), self.points.T
        near = np.flatnonzero((y > low[0]) & (y < high[0]) & (z > low[1]) & (z < high[1]))
        distances = np.ones(len(self.points))
        distances[near] = blob.distance(*self.points[near].T)
        return distances

    def _edges(self, chosen: Array) -> Array:
        keys = np.unique(_keys(self.triangles[chosen]))
        return np.stack([keys >> 32, keys & 0xFFFFFFFF], 1)

    def _split(self, touched: Array, edges: Array, shares: Array) -> None:
        """`edges` are in the order of `_edges`, and `touched` holds every triangle that has one of them."""
        first, keys, (starts, ends) = len(self.points), edges[:, 0] << 32 | edges[:, 1], self.points[edges.T]
        self.points = np.concatenate([self.points, starts + (ends - starts) * shares[:, None]])
        while (is_marked := np.isin(own := _keys(self.triangles[touched]), keys)).any():
            rows = np.flatnonzero(is_marked.any(axis=1))
            touched, side = touched[rows], is_marked[rows].argmax(axis=1)
            middle = first + np.searchsorted(keys, own[rows, side])
            a, b, c = (self.triangles[touched, (side + step) % 3] for step in range(3))
            added = len(self.triangles) + np.arange(len(touched))
            self.triangles[touched] = np.stack([a, middle, c], 1)
            self.triangles = np.concatenate([self.triangles, np.stack([middle, b, c], 1)])
            self.colours = np.concatenate([self.colours, self.colours[touched]])
            touched = np.concatenate([touched, added])


def _keys(triangles: Array) -> Array:
    """One number for each side, the same from both of its triangles."""
    following = np.roll(triangles, -1, axis=1)
    return np.asarray(np.minimum(triangles, following) << 32 | np.maximum(triangles, following))
