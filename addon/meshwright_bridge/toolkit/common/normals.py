"""Custom normals, which most imported models have."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ...bulk import read
from .lookup import to_change

_KEPT = "meshwright_normals"


@contextmanager
def keeping_normals(item: Any) -> Iterator[None]:
    """Blender stores them relative to the faces around, so cutting or mirroring those would turn them."""
    if item.type != "MESH" or not (mesh := item.data).has_custom_normals:
        yield
        return
    normals = read(mesh.corner_normals, "vector", np.float32, 3) @ np.array(item.matrix_basis.to_3x3().inverted_safe())
    to_change(mesh).attributes.new(_KEPT, "FLOAT_VECTOR", "CORNER").data.foreach_set("vector", normals.ravel())
    try:
        yield
        normals = read(mesh.attributes[_KEPT].data, "vector", np.float32, 3) @ np.array(item.matrix_basis.to_3x3())
    finally:
        mesh.attributes.remove(mesh.attributes[_KEPT])
    mesh.normals_split_custom_set(normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-20))
