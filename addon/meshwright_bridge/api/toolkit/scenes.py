"""Scenes and the file."""
