"""Geometry Nodes."""
