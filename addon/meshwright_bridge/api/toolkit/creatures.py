"""Skinned bodies, their rigs and their gaits."""
