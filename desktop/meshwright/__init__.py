"""Meshwright: chat with Claude, and watch the model appear in Blender."""
