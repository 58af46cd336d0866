"""Baking to textures and colour attributes."""
