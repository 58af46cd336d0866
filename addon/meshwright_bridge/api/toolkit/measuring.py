"""Measuring and checking."""
