"""Passing materials that show what a map is to hold."""

import colorsys
from typing import Any

import bpy
import numpy as np

from ...api.errors import BridgeError
from ...bulk import read
from ...exchange import probes, shaders, textures
from ..common.making import new_material
from ..materials.shading import CHANNELS
from ..nodes.graph import feed
from ..nodes.sketch import Flow, Sketch

SHAPE_MAPS = ("curvature", "edges", "cavity")
ID_MAPS = ("material_id", "object_id", "face_set_id")

_ID = "meshwright_id"
_EDGE_SHARE, _GOLDEN = 0.015, 0.618034


def paint_for(name: str, material: Any, size: float) -> Any:
    """What to wear in place of this material. `size` is the model's."""
    if name in (*SHAPE_MAPS, *ID_MAPS, "facing"):
        paint, _ = new_material("Meshwright")
        graph = Sketch(paint.node_tree)
        feed(paint.node_tree.get_output_node("ALL").inputs[0], graph("Emission", _glow(graph, name, size)).socket)
    else:
        paint = material.copy() if material else bpy.data.materials.new("Meshwright")
        shaders.tidy(paint)
        paint = probes.probe(paint, CHANNELS.get(name, shaders.NORMAL), joined=False)
        if name not in ("ao", "position") and (missing := textures.drop_missing(paint)):
            raise BridgeError(f"{material.name!r} cannot be baked, as images are missing: {', '.join(missing)}.")
    if name != "lighting":
        paint.cycles.emission_sampling = "NONE"  # Or each face would be set up as a lamp.
    return paint


def mark_ids(name: str, mesh: Any, owner: str, worn: list[Any], legend: dict[str, Any]) -> None:
    """Gives each face its colour. `legend` gathers them, over all the meshes."""
    if name == "object_id":
        labels, places = [owner], np.zeros(len(mesh.polygons), int)
    elif name == "material_id":
        labels = [each.name if each else "none" for each in worn]
        places = read(mesh.polygons, "material_index", np.int32).clip(0, len(worn) - 1)
    elif sets := mesh.attributes.get(".sculpt_face_set"):
        numbers, places = np.unique(read(sets.data, "value", np.int32), return_inverse=True)
        labels = [f"{owner} {number}" for number in numbers]
    else:
        raise BridgeError(f"{owner!r} has no face sets.")
    for label in labels:
        legend.setdefault(label, (*colorsys.hsv_to_rgb(len(legend) * _GOLDEN % 1, 1, 1), 1))
    layer = mesh.attributes.get(_ID) or mesh.attributes.new(_ID, "FLOAT_COLOR", "FACE")
    layer.data.foreach_set("color", np.array([legend[label] for label in labels], np.float32)[places].ravel())


def _glow(graph: Sketch, name: str, size: float) -> Flow:
    def enclosed(*, inside: bool) -> Flow:
        """Unlike Blender's pointiness, this finds the edges of a mesh with few vertices too."""
        open_sky = graph("AmbientOcclusion", inside=inside, only_local=True, samples=4, Distance=size * _EDGE_SHARE)
        return (1 - open_sky["AO"]) * 2

    if name in ID_MAPS:
        return graph("Attribute", attribute_name=_ID)
    if name == "facing":
        return graph("NewGeometry")["Normal"] * 0.5 + 0.5
    if name == "curvature":
        return (enclosed(inside=True) - enclosed(inside=False)) * 0.5 + 0.5
    return enclosed(inside=True) if name == "edges" else 1 - enclosed(inside=False)
