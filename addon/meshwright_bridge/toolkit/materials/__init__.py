"""Materials."""

from .preview import material_preview
from .shading import material_create, material_set, material_texture
from .slots import material_assign, material_list

__all__ = [
    "material_assign",
    "material_create",
    "material_list",
    "material_preview",
    "material_set",
    "material_texture",
]
