"""Curves and text."""
