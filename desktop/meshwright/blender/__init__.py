"""Reaching Blender: the link, discovery, installed copies and the engine."""
