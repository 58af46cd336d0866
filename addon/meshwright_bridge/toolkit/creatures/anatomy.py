"""A species as data: joints, and blobs that give a signed distance. Its height is 1, and only its left is described."""

import tomllib
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Waves that share no direction or length, so that their sum does not repeat.
_WAVES = np.array([(0.9, 0.5, 0.3), (-0.4, 1.0, -0.6), (0.6, -0.7, 1.1), (1.3, 1.7, 0.4), (-0.8, 0.9, 1.9)])


@dataclass(frozen=True)
class Blob:
    path: Array
    """Rows of x, y, z and radius: balls, joined by cones."""
    squash: tuple[float, float, float] = (1, 1, 1)
    blend: float = 0.02
    """How far it melts into what came before."""
    colour: str = ""
    carves: bool = False
    ragged: tuple[float, float] = (0, 1)
    """The depth and the length of ripples."""

    def distance(self, x: Array, y: Array, z: Array) -> Array:
        """The coordinates need only broadcast together."""
        place = [along / scale for along, scale in zip((np.abs(x), y, z), self.squash, strict=True)]
        balls = (self.path / (*self.squash, 1)).tolist()
        cones = list(pairwise(balls)) or [(balls[0], balls[0])]
        nearest = np.minimum.reduce([self._to_cone(place, start, end) for start, end in cones])
        depth, length = self.ragged
        if depth:
            waves = (_WAVES * 2 * np.pi / length).tolist()
            nearest += depth / 2 * sum(np.sin(a * x + b * y + c * z + a) for a, b, c in waves)
        return np.asarray(nearest)

    def _to_cone(self, place: list[Array], start: list[float], end: list[float]) -> Array:
        axis = [b - a for a, b in zip(start[:3], end, strict=False)]
        offsets = [along - a for along, a in zip(place, start, strict=False)]
        along = sum(offset * step for offset, step in zip(offsets, axis, strict=True))
        share = np.clip(along / (sum(step**2 for step in axis) or 1), 0, 1)
        squares = [(offset - share * step) ** 2 + 1e-12 for offset, step in zip(offsets, axis, strict=True)]
        away = np.sqrt(sum(squares))
        slope = np.sqrt(sum(square / scale**2 for square, scale in zip(squares, self.squash, strict=True))) / away
        return np.asarray((away - start[3] - share * (end[3] - start[3])) / slope)

    def box(self, margin: float) -> tuple[Array, Array]:
        reach = self.path[:, 3:] * self.squash + margin + 2.5 * self.ragged[0]
        return (self.path[:, :3] - reach).min(axis=0), (self.path[:, :3] + reach).max(axis=0)


@dataclass(frozen=True)
class Species:
    metres: float
    cell: float
    """Of the grid that it is meshed on. The head gets half."""
    colours: dict[str, str]
    """The first covers whatever nothing else does."""
    joints: dict[str, Array]
    parts: dict[str, list[Blob]]
    markings: list[Blob]
    """Painted under the colours of the parts."""
    features: list[Blob]
    """Painted last, each moved to the nearest place on the skin."""

    @property
    def blobs(self) -> list[Blob]:
        return [blob for part in self.parts.values() for blob in part]


def species_named(name: str) -> Species:
    data = read_table(f"species/{name}")
    return Species(
        data["metres"],
        data["cell"],
        data["colours"],
        {chain: rows(text) for chain, text in data["joints"].items()},
        {part: _blobs(listed) for part, listed in data["parts"].items()},
        _blobs(data["paint"]["markings"]),
        _blobs(data["paint"]["features"]),
    )


def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text("utf-8"))


def rows(text: str) -> Array:
    return np.array([row.split() for row in text.split(",")], float)


def _blobs(listed: list[dict[str, Any]]) -> list[Blob]:
    return [Blob(rows(each.pop("path")), **each) for each in listed]
