"""Custom normals, which most imported models have."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ...bulk import read
from .lookup import to_change

_KEPT = "meshwright_normals"


@contextmanager
def keeping_normals(item: Any) -> Iterator[list[Any]]:
    """Blender stores them relative to the faces around, so cutting or mirroring those would turn them.

    Objects that are made from this one meanwhile go in the list.
    """
    keepers = [item]
    if item.type != "MESH" or not (mesh := item.data).has_custom_normals:
        yield keepers
        return
    normals = read(mesh.corner_normals, "vector", np.float32, 3) @ np.array(item.matrix_basis.to_3x3().inverted_safe())
    to_change(mesh).attributes.new(_KEPT, "FLOAT_VECTOR", "CORNER").data.foreach_set("vector", normals.ravel())
    try:
        yield keepers
        for keeper in (each for each in keepers if each.data.polygons):
            normals = read(keeper.data.attributes[_KEPT].data, "vector", np.float32, 3)
            normals = normals @ np.array(keeper.matrix_basis.to_3x3())
            keeper.data.normals_split_custom_set(normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-20))
    finally:
        for keeper in keepers:
            if kept := keeper.data.attributes.get(_KEPT):
                keeper.data.attributes.remove(kept)
