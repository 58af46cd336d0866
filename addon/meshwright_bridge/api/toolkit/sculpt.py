"""Sculpting and remeshing."""
