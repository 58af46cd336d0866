"""Baked values as a shader's inputs, and every image as a file that the target can read."""

import re
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..api.files import unused_path
from ..api.presets import Preset
from ..picture.colours import to_srgb
from ..safety import pixels
from . import shaders
from .shaders import ALPHA, COLOUR, EMISSION, NORMAL

_SUFFIXES = {"JPEG": ".jpg", "PNG": ".png"}
_NAMES = {COLOUR: "colour", EMISSION: "emission"}
_QUALITY = 92
_SRGB = to_srgb(np.linspace(0, 1, 2**16, dtype=np.float32))


def drop_missing(material: Any) -> list[str]:
    """They would bake as magenta. Returns their names."""
    missing = []
    for tree in shaders.trees(material.node_tree):
        for node in [each for each in tree.nodes if each.type == "TEX_IMAGE" and each.image]:
            if any(output.is_linked for output in node.outputs) and not node.image.size[0]:
                missing.append(bpy.path.basename(node.image.filepath) or node.image.name)
                tree.nodes.remove(node)
    return missing


def drop_instancer_attributes(material: Any) -> None:
    """They would bake as black."""
    for tree in shaders.trees(material.node_tree):
        for node in [each for each in tree.nodes if getattr(each, "attribute_type", "GEOMETRY") != "GEOMETRY"]:
            tree.nodes.remove(node)


def plug_in(material: Any, shader: Any, values: dict[str, Any], preset: Preset) -> None:
    """Each value is one linear colour, or an image of them."""
    tree = material.node_tree
    if EMISSION in values:
        strength = shader.inputs["Emission Strength"]
        _unplug(tree, strength)
        strength.default_value = max(float(values[EMISSION].max()), 1)
        values[EMISSION] = values[EMISSION] / strength.default_value
    if ALPHA in values and values[ALPHA].ndim > 1:  # Engines read transparency from the colour's image.
        colour = values.get(COLOUR, shader.inputs[COLOUR].default_value[:3])
        values[COLOUR] = np.dstack([np.broadcast_to(colour, values[ALPHA].shape), values[ALPHA][..., 0]])
    for channel, value in values.items():
        socket = shader.inputs[channel]
        _unplug(tree, socket)
        if value.ndim > 1:
            tree.links.new(_image_output(material, channel, values, preset), socket)
        elif channel != NORMAL:
            socket.default_value = (*value, 1) if socket.type == "RGBA" else float(value.mean().clip(0, 1))


def put_alpha_in_an_image(material: Any, shader: Any, preset: Preset) -> None:
    """Blender 5.2 writes a plain alpha to USD as opaque."""
    alpha = np.full((4, 4, 3), shader.inputs[ALPHA].default_value, np.float32)
    output = _image_output(material, "Opacity", {"Opacity": alpha}, preset)
    material.node_tree.links.new(output, shader.inputs[ALPHA])


def write_all(materials: set[Any], folder: Path, prefix: str) -> None:
    """As PNG or JPEG. Engines find textures by name across a project, hence the prefix."""
    nodes = {node for material in materials for node in shaders.all_nodes(material)}
    images = {node.image for node in nodes if node.type == "TEX_IMAGE" and node.image}
    for image in sorted(images, key=lambda image: image.name):
        folder.mkdir(parents=True, exist_ok=True)
        name = re.sub(r"[^\w-]+", "_", f"{prefix}-{re.sub(r'[.][A-Za-z]{3,4}$', '', image.name)}")[:60]
        path = unused_path(folder / f"{name}{_SUFFIXES.get(image.file_format, '.png')}")
        _write(image, path)
        written = bpy.data.images.load(str(path))
        written.colorspace_settings.name = "Non-Color" if image.colorspace_settings.is_data else "sRGB"
        written.alpha_mode = image.alpha_mode if image.alpha_mode in ("NONE", "CHANNEL_PACKED") else "STRAIGHT"
        image.user_remap(written)


def _write(image: Any, path: Path) -> None:
    if image.file_format in _SUFFIXES and image.source == "FILE" and not image.is_dirty:
        packed = image.packed_file
        path.write_bytes(packed.data if packed else Path(bpy.path.abspath(image.filepath)).read_bytes())
        return
    if image.is_float:
        image = image_of(image.name, pixels.read(image), is_data=image.colorspace_settings.is_data)
    image.file_format = "JPEG" if path.suffix == ".jpg" else "PNG"
    image.save(filepath=str(path), quality=_QUALITY if path.suffix == ".jpg" else 0, save_copy=True)


def _image_output(material: Any, channel: str, values: dict[str, Any], preset: Preset) -> Any:
    tree, part = material.node_tree, COLOUR if channel == ALPHA else channel
    name = f"{material.name}-{_NAMES.get(part, part.lower())}"
    if not (node := tree.nodes.get(name)):
        node = tree.nodes.new("ShaderNodeTexImage")
        node.name, node.image = name, image_of(name, values[part], is_data=part not in (COLOUR, EMISSION))
        node.image.file_format = "JPEG" if preset.jpeg and part == COLOUR and values[part].shape[2] == 3 else "PNG"
    if channel == NORMAL:
        return _through(tree, node.outputs["Color"], "ShaderNodeNormalMap", "Color").outputs[0]
    if channel != ALPHA:
        return node.outputs["Color"]
    if preset.format == "glb" and np.mean((values[ALPHA] > 0.05) & (values[ALPHA] < 0.95)) < 0.05:
        cut = _through(tree, node.outputs["Alpha"], "ShaderNodeMath", 0)  # A cut-out needs no sorting.
        cut.operation = "ROUND"
        return cut.outputs[0]
    return node.outputs["Alpha"]


def image_of(name: str, linear: Any, *, is_data: bool) -> Any:
    height, width, parts = linear.shape
    values = np.ones((height, width, 4), np.float32)
    values[..., :parts] = np.fmin(np.fmax(linear, 0), 1)
    if not is_data:
        values[..., :3] = _SRGB[(values[..., :3] * (len(_SRGB) - 1)).astype(np.uint16)]
    image = bpy.data.images.new(name, width, height, alpha=parts == 4, is_data=is_data)
    image.pixels.foreach_set(values.ravel())
    return image


def _through(tree: Any, output: Any, kind: str, inlet: str | int) -> Any:
    node = tree.nodes.new(kind)
    tree.links.new(output, node.inputs[inlet])
    return node


def _unplug(tree: Any, socket: Any) -> None:
    for link in socket.links:
        tree.links.remove(link)
