"""Cycles works out a channel of a material, over a canvas."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ..bulk import read
from ..safety import pixels
from .canvas import Canvas
from .probes import probe
from .shaders import NORMAL
from .stage import add_object

_MARGIN = 4


def over_uvs(canvas: Canvas, material: Any, channel: str, side: int) -> Any:
    """Linear RGB, bottom row first. What no face covers has the average, which is what shows from afar."""
    image = clear_image(side)
    with _wearing(canvas.item, material, channel) as nodes:
        bake_into(nodes, image)
        kind = "NORMAL" if channel == NORMAL else "EMIT"
        bpy.ops.object.bake(type=kind, margin=_MARGIN, margin_type="EXTEND", use_clear=False)
    values = np.fmax(pixels.read(image), 0)  # Also where a shader divided by zero.
    bpy.data.images.remove(image)
    covered = values[..., 3:] > 0
    if (sample := values[::3, ::3][covered[::3, ::3, 0]]).size:
        np.copyto(values, sample.mean(axis=0, dtype=float), where=~covered)
    return values[..., :3]


def at_corners(item: Any, material: Any, channel: str) -> Any:
    colours = item.data.color_attributes
    name = bake_into_corners(colours)
    with _wearing(item, material, channel):
        bpy.ops.object.bake(type="EMIT", target="VERTEX_COLORS")
    return np.nan_to_num(read(colours[name].data, "color", np.float32, 4)[:, :3])


def anywhere(material: Any, channel: str) -> Any:
    """For a channel that is the same all over."""
    patch = add_object("Patch", bpy.data.meshes.new("Patch"))
    patch.data.from_pydata([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [], [(0, 1, 2)])
    value = at_corners(patch, material, channel)[0]
    bpy.data.objects.remove(patch)
    return value


@contextmanager
def _wearing(item: Any, material: Any, channel: str) -> Iterator[Any]:
    scene, glowing = bpy.context.scene, probe(material, channel)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    glowing.cycles.emission_sampling = "NONE"  # Or each face would be set up as a lamp.
    for each in scene.objects:
        each.select_set(each == item)
    bpy.context.view_layer.objects.active = item
    item.data.materials.clear()
    item.data.materials.append(glowing)
    yield glowing.node_tree.nodes
    bpy.data.materials.remove(glowing)


def clear_image(side: int) -> Any:
    image = bpy.data.images.new("Bake", side, side, alpha=True, float_buffer=True, is_data=True)
    image.generated_color = 0, 0, 0, 0
    return image


def bake_into(nodes: Any, image: Any) -> None:
    """Cycles bakes into the active image node."""
    nodes.active = nodes.new("ShaderNodeTexImage")
    nodes.active.image, nodes.active.select = image, True


def bake_into_corners(colours: Any) -> str:
    """Gives the name of the new layer among these colour attributes."""
    colours.active_color = layer = colours.new("meshwright_baked", "FLOAT_COLOR", "CORNER")
    return str(layer.name)
