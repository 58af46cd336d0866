"""What is fitted in a wall's holes. Each stands on the middle of its sill, with X along the wall."""

import math

from .solid import Solid

_LINING, _LEAF = 0.035, 0.04


def _frame(solid: Solid, paint: str, width: float, height: float, depth: float, bar: float, foot: float) -> None:
    for side in (-1, 1):
        solid.box(paint, (side * (width - bar) / 2, 0, 0), (bar, depth, height))
    solid.box(paint, (0, 0, height - bar), (width - 2 * bar, depth, bar))
    solid.box(paint, (0, 0, 0), (width - 2 * bar, depth, foot))


def door(solid: Solid, width: float, height: float, wall: float, hinge: str, swing: float, paint: str) -> None:
    _frame(solid, "white", width, height, wall + 0.03, _LINING, 0.008)
    side, leaf, tall = (1 if hinge == "start" else -1), width - 2 * _LINING, height - _LINING - 0.012
    face = math.copysign(1, swing)
    with solid.placed((-side * leaf / 2, face * wall / 2, 0.01), side * swing):
        middle, y = side * leaf / 2, -face * _LEAF / 2
        solid.box(paint, (middle, y, 0), (leaf, _LEAF, tall))
        for low, high in ((0.09, 0.41), (0.5, 0.93)):
            solid.box(paint, (middle, y, low * tall), (leaf * 0.68, _LEAF + 0.012, (high - low) * tall))
        x, z = side * leaf * 0.92, min(1.0, tall / 2)
        solid.rod("steel", (x, y - 0.06, z), (x, y + 0.06, z), 0.011)
        for out in (y - 0.055, y + 0.055):
            solid.rod("steel", (x, out, z), (x - side * 0.12, out, z), 0.009)


def window(solid: Solid, width: float, height: float, wall: float) -> None:
    bar, depth, panes = 0.05, min(0.07, wall), math.ceil(width / 0.9)
    _frame(solid, "white", width, height, depth, bar, bar + 0.01)
    solid.box("white", (0, 0, 0.001), (width - 0.002, wall + 0.03, 0.02))
    for pane in range(1, panes):
        solid.box("white", (width * (pane / panes - 0.5), 0, bar + 0.01), (bar, depth, height - 2 * bar - 0.01))
    solid.box("glass", (0, 0, bar), (width - bar, 0.006, height - 1.5 * bar))
