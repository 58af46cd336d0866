"""Blender's Python reference and the index of its manual, read from the running Blender."""
