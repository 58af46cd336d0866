"""Baking."""

from .results import bake_maps, bake_vertex_colours

__all__ = ["bake_maps", "bake_vertex_colours"]
