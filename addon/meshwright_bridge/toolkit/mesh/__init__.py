"""Making, selecting and editing meshes."""

from .creating import mesh_from_data, mesh_primitive

__all__ = ["mesh_from_data", "mesh_primitive"]
