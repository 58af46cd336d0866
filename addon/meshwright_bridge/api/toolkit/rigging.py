"""Armatures, poses and constraints."""
