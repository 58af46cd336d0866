"""Notes, dimensions and reference pictures in the scene."""
