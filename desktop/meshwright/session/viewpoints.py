"""Moving the preview's own camera."""

import math
from dataclasses import replace

from meshwright_bridge.api.operations import FLAT_VIEWS, TAN_HALF_VIEW, Viewpoint

_NEAREST, _FARTHEST = 1e-4, 1e9


def facing(side: str) -> Viewpoint:
    return Viewpoint(*FLAT_VIEWS[side], flat=True)


def orbited(viewpoint: Viewpoint, right: float, down: float) -> Viewpoint:
    elevation = min(max(viewpoint.elevation + down, -90), 90)
    return replace(viewpoint, azimuth=viewpoint.azimuth - right, elevation=elevation, flat=False)


def panned(fixed: Viewpoint, right: float, down: float) -> Viewpoint:
    """The scene follows the pointer, which has moved by these fractions of the picture's height."""
    azimuth, elevation = math.radians(fixed.azimuth), math.radians(fixed.elevation)
    across = (math.cos(azimuth), math.sin(azimuth), 0)
    up = (-math.sin(azimuth) * math.sin(elevation), math.cos(azimuth) * math.sin(elevation), math.cos(elevation))
    height = 2 * fixed.distance * TAN_HALF_VIEW
    moves = zip(fixed.target, across, up, strict=True)
    return replace(
        fixed, target=tuple(at + height * (down * upward - right * sideways) for at, sideways, upward in moves)
    )


def zoomed(fixed: Viewpoint, factor: float) -> Viewpoint:
    return replace(fixed, distance=min(max(fixed.distance / factor, _NEAREST), _FARTHEST))
