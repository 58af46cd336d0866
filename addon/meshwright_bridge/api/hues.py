"""Everyday names for colours. They overlap, as a dark orange is also a fair brown."""

import colorsys
from collections.abc import Sequence

# Hue in degrees, saturation and value, as a screen shows them.
_RANGES = {
    "red": ((-25, 20), (0.35, 1), (0.25, 1)),
    "orange": ((12, 50), (0.45, 1), (0.6, 1)),
    "yellow": ((40, 70), (0.3, 1), (0.6, 1)),
    "green": ((65, 180), (0.15, 1), (0.1, 1)),
    "cyan": ((160, 205), (0.15, 1), (0.2, 1)),
    "blue": ((175, 260), (0.12, 1), (0.15, 1)),
    "purple": ((255, 325), (0.15, 1), (0.15, 1)),
    "pink": ((-25, 10), (0.15, 0.75), (0.7, 1)),
    "brown": ((5, 50), (0.2, 1), (0.1, 0.85)),
    "white": ((-25, 335), (0, 0.2), (0.8, 1)),
    "grey": ((-25, 335), (0, 0.2), (0.2, 0.92)),
    "black": ((-25, 335), (0, 1), (0, 0.3)),
}
NAMES = tuple(_RANGES)


def names_for(colour: Sequence[float]) -> list[str]:
    """Of a linear colour."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(min(max(part, 0), 1) ** (1 / 2.2) for part in colour))
    shown = ((hue * 360 + 25) % 360 - 25, saturation, value)
    return [
        name
        for name, ranges in _RANGES.items()
        if all(low <= part <= high for part, (low, high) in zip(shown, ranges, strict=True))
    ]
