"""Lights, cameras, the world and rendering."""
