"""A patch of grid at z = 0, as lines for the app to draw behind a picture. It shows what floats and what sinks."""

import math

import numpy as np

from .bounds import Bounds
from .cameras import View

_MARGIN = 0.2


def floor_lines(view: View, subject: Bounds) -> list[list[float]]:
    """Each is x1, y1, x2, y2, as fractions of the picture from its top left."""
    decade = 10.0 ** math.floor(math.log10(subject.radius / 2))
    step = decade * max(factor for factor in (1, 2, 5) if decade * factor <= subject.radius / 2 * 1.001)
    low = np.floor((subject.low[:2] - subject.radius * _MARGIN) / step)
    high = np.ceil((subject.high[:2] + subject.radius * _MARGIN) / step)
    xs, ys = (np.arange(start, end + 1) * step for start, end in zip(low, high, strict=True))
    ends = [[(x, ys[0], 0, 1), (x, ys[-1], 0, 1)] for x in xs] + [[(xs[0], y, 0, 1), (xs[-1], y, 0, 1)] for y in ys]
    clip = np.array(ends) @ np.array(view.to_picture).T
    nearest = np.abs(clip[..., 3]).max() / 100
    clip = clip[(clip[..., 3] > nearest).any(axis=1)]
    for end in (0, 1):  # An end behind the camera is drawn in along its line.
        behind = clip[:, end, 3] < nearest
        this, other = clip[behind, end], clip[behind, 1 - end]
        clip[behind, end] = this + (other - this) * (nearest - this[:, 3:]) / (other - this)[:, 3:]
    lines: list[list[float]] = (clip[..., :2] / clip[..., 3:] * (0.5, -0.5) + 0.5).reshape(-1, 4).round(5).tolist()
    return [line for line in lines if max(map(abs, line)) < 1000]
