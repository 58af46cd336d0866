"""Notes in the scene, Grease Pencil drawings, and marks on pictures."""

from .drawings import grease_pencil_create
from .markup import image_markup
from .notes import annotation_add, annotation_clear, annotation_dimension, annotation_text

__all__ = [
    "annotation_add",
    "annotation_clear",
    "annotation_dimension",
    "annotation_text",
    "grease_pencil_create",
    "image_markup",
]
