"""Putting what a material's images lie on into the first UV map, which is all that many programs read."""

from typing import Any

import numpy as np
from mathutils import Euler, Matrix

from ..bulk import read
from . import shaders
from .carriage import PLAIN_LAYOUT, layout_of
from .facts import face_slots


def put_render_map_first(mesh: Any) -> None:
    layers = mesh.uv_layers
    if layers and (place := next((at for at, layer in enumerate(layers) if layer.active_render), 0)):
        (first, first_uvs), (main, main_uvs) = ((layer.name, of(layer)) for layer in (layers[0], layers[place]))
        layers[0].name = "meshwright_swap"
        layers[place].name = first
        layers[0].name, layers[0].active_render = main, True
        layers[0].uv.foreach_set("vector", main_uvs.ravel())
        layers[place].uv.foreach_set("vector", first_uvs.ravel())
    if layers:
        layers.active_index = 0


def apply_mapping(material: Any, meshes: list[Any]) -> None:
    """If all its images are tiled alike. Baking a tiled floor to one texture would blur it."""
    tree = material.node_tree
    nodes = shaders.all_nodes(material)
    images = [node for node in nodes if node.type == "TEX_IMAGE"]
    layouts = {layout_of(node) if node.id_data == tree else None for node in images}
    has_patterns = any(node.type.startswith("TEX_") and node.type not in ("TEX_IMAGE", "TEX_COORD") for node in nodes)
    if len(layouts) != 1 or not (layout := layouts.pop()) or layout == PLAIN_LAYOUT or has_patterns:
        return
    matrix = np.array(Matrix.LocRotScale(layout.place, Euler(layout.turn), layout.scale))
    for mesh in (each for each in meshes if each.uv_layers):
        worn = np.array([each == material for each in mesh.materials])[face_slots(mesh)]
        corners = np.repeat(worn, read(mesh.polygons, "loop_total", np.int32))
        source = of(mesh.uv_layers.get(layout.map) or mesh.uv_layers[0])[corners]
        write(mesh, corners, source @ matrix[:2, :2].T + matrix[:2, 3])
    for link in [link for node in images for link in node.inputs["Vector"].links]:
        tree.links.remove(link)


def of(layer: Any) -> Any:
    return read(layer.uv, "vector", np.float32, 2)


def write(mesh: Any, corners: Any, uvs: Any) -> None:
    layer = mesh.uv_layers[0] if mesh.uv_layers else mesh.uv_layers.new(name="UVMap", do_init=False)
    whole = of(layer)
    whole[corners] = uvs
    layer.uv.foreach_set("vector", whole.ravel())


def areas(mesh: Any, uvs: Any) -> Any:
    """Of the mesh's triangles, in the texture."""
    a, b, c = uvs[read(mesh.loop_triangles, "loops", np.int32, 3).T]
    return abs((b - a)[:, 0] * (c - a)[:, 1] - (b - a)[:, 1] * (c - a)[:, 0]) / 2
