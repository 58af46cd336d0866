"""Sculpting and remeshing. Brushes need a window, so the work is done on arrays and attributes."""

from .filters import sculpt_filter
from .levels import sculpt_multires, sculpt_setup
from .regions import sculpt_extract, sculpt_face_sets, sculpt_mask
from .remeshing import sculpt_remesh

__all__ = [
    "sculpt_extract",
    "sculpt_face_sets",
    "sculpt_filter",
    "sculpt_mask",
    "sculpt_multires",
    "sculpt_remesh",
    "sculpt_setup",
]
