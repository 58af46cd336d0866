"""Measuring, checking and comparing with references."""

from .quality import measure_quality
from .references import reference_image_add, silhouette_compare
from .sizes import measure, measure_angles, measure_distance

__all__ = [
    "measure",
    "measure_angles",
    "measure_distance",
    "measure_quality",
    "reference_image_add",
    "silhouette_compare",
]
