"""Digests of each object, which tell whether an edit left it alone."""

import hashlib
from collections import defaultdict
from typing import Any

import bpy
import numpy as np

from ..api import Json
from .pieces import Piece


def of_objects(pieces: list[Piece]) -> Json:
    owned = defaultdict(list)
    for piece in pieces:
        owned[piece.surface.name].append(piece)
    return {item.name: _of_object(item, owned[item.name]) for item in bpy.context.view_layer.objects}


def _of_object(item: Any, pieces: list[Piece]) -> Json:
    materials = [slot.material for slot in item.material_slots if slot.material]
    return {
        "transform": _digest([item.matrix_world]),
        "mesh": _digest([array for each in pieces for array in (each.surface.local, each.surface.triangles)]),
        "materials": _digest(
            [array for each in pieces for array in (each.slots, each.colours)]
            + [value for material in materials for value in _shader_values(material)]
        ),
        "visibility": _digest([item.visible_get(), item.hide_render]),
    }


def _shader_values(material: Any) -> list[Any]:
    nodes = material.node_tree.nodes if material.node_tree else ()
    return [each.default_value for node in nodes for each in node.inputs if each.type in ("VALUE", "RGBA", "VECTOR")]


def _digest(arrays: list[Any]) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update((np.array(array, float).round(5) + 0.0).tobytes())  # The sum turns -0.0 into 0.0.
    return digest.hexdigest()[:16]
