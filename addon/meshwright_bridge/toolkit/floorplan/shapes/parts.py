"""What many pieces of furniture are made of. A piece stands on the middle of its footprint, and faces -Y."""

import random
from itertools import pairwise

from .solid import Solid, Vertex

_BOOKS = ("terracotta", "navy", "cream", "mustard", "sage", "charcoal", "cream")


def legs(solid: Solid, paint: str, width: float, depth: float, height: float, radius: float = 0.022) -> None:
    for x in (-width / 2, width / 2):
        for y in (-depth / 2, depth / 2):
            solid.rod(paint, (x, y, 0), (x, y, height), radius * 0.65, radius)


def cabinet(
    solid: Solid, paint: str, foot: Vertex, size: Vertex, columns: int, rows: int = 1, grip: float = 0.8
) -> None:
    """Several rows are drawers. One row is doors, with handles at `grip` of their height."""
    (width, depth, height), columns = size, max(columns, 1)
    across, tall, front = width / columns, height / rows, -depth / 2
    with solid.placed(foot):
        solid.box(paint, (0, 0.0175, 0), (width, depth - 0.035, height))
        for column in range(columns):
            x = across * (column + 0.5) - width / 2
            for row in range(rows):
                solid.box(paint, (x, front + 0.026, tall * row + 0.005), (across - 0.01, 0.018, tall - 0.01))
                if rows > 1:
                    solid.box("black", (x, front + 0.009, tall * (row + 0.68)), (across * 0.3, 0.018, 0.012))
                else:
                    edge, reach = x + (across / 2 - 0.045) * (-1 if column % 2 else 1), max(0.1, tall * 0.14)
                    solid.box("black", (edge, front + 0.009, tall * grip - reach / 2), (0.012, 0.018, reach))


def books(solid: Solid, foot: Vertex, width: float, depth: float, height: float) -> None:
    """A row that starts at `foot`, and is the same each time."""
    (x, y, z), chance = foot, random.Random(round(foot[2] * 100))
    while (thickness := chance.uniform(0.03, 0.06)) + x < foot[0] + width:
        size = (thickness - 0.002, depth * chance.uniform(0.8, 1), height * chance.uniform(0.72, 1))
        solid.box(chance.choice(_BOOKS), (x + thickness / 2, y, z), size)
        x += thickness


def vase(solid: Solid, paint: str, foot: Vertex, height: float) -> None:
    profile = ((0.16, 0), (0.28, 0.25), (0.26, 0.5), (0.11, 0.8), (0.13, 1))
    solid.lathe(paint, foot, [(radius * height, up * height) for radius, up in profile])


def lamp(solid: Solid, foot: Vertex, radius: float, height: float) -> None:
    (x, y, z), shade = foot, min(1.5 * radius, height / 2)
    solid.lathe("brass", foot, [(radius * 0.7, 0), (radius * 0.7, 0.018)])
    solid.rod("brass", foot, (x, y, z + height - shade), 0.01)
    solid.lathe("lampshade", (x, y, z + height - shade), [(radius, 0), (radius * 0.7, shade)])


def tap(solid: Solid, foot: Vertex, height: float, reach: float) -> None:
    x, y, z = foot
    path = [(0, 0), (0, 0.8), (0.25, 1), (0.8, 1), (1, 0.8)]
    points = [(x, y - out * reach, z + up * height) for out, up in path]
    for start, end in pairwise(points):
        solid.rod("steel", start, end, 0.012)


def disc(solid: Solid, paint: str, middle: Vertex, radius: float, thickness: float) -> None:
    """It stands out from `middle` towards the front."""
    with solid.placed(middle, lean=90):
        solid.lathe(paint, (0, 0, 0), [(radius, 0), (radius, thickness)])
