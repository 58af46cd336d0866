"""Placing objects by their relation to others."""

from .relations import place, place_on_floor, place_touching
from .rows import place_aligned, place_spread

__all__ = ["place", "place_aligned", "place_on_floor", "place_spread", "place_touching"]
