"""Copies of a material that glow with the value of one channel, so that any mix of shaders can be baked as PBR."""

from typing import Any

import numpy as np

from . import shaders
from .shaders import ALPHA, COLOUR, EMISSION, GLASS, NORMAL

# The faces to bake are joined into one object, so what was each object's own is stored on its points.
OBJECT, GENERATED, COLOURS = "meshwright_object", "meshwright_generated", "meshwright_colours"
OBJECT_INFO = {"Location": "meshwright_location", "Color": "meshwright_colour", "Random": "meshwright_random"}
FACING, TO_WORLD = "meshwright_facing", ("meshwright_row_x", "meshwright_row_y", "meshwright_row_z")

_OUTWARDS = ("VECTOR", "OBJECT", "WORLD")
_STRENGTHS = {"BSDF_PRINCIPLED": "Emission Strength", "EMISSION": "Strength"}
_Inputs = dict[str, str | float]
_MATT: _Inputs = {COLOUR: "Color", "Roughness": 1}
_METAL: _Inputs = {COLOUR: "Color", "Roughness": "Roughness", "Metallic": 1}
_GLASS: _Inputs = {COLOUR: "Color", "Roughness": "Roughness", GLASS: 1}
_AS_PBR: dict[str, _Inputs] = {
    "BSDF_PRINCIPLED": {channel: channel for channel in shaders.CHANNELS},
    "BSDF_METALLIC": _METAL | {COLOUR: "Base Color"},
    "EEVEE_SPECULAR": {COLOUR: "Base Color", "Roughness": "Roughness"},
    "EMISSION": {EMISSION: "Color", "Roughness": 1},
    **dict.fromkeys(("BSDF_GLOSSY", "BSDF_ANISOTROPIC"), _METAL),
    **dict.fromkeys(("BSDF_GLASS", "BSDF_REFRACTION"), _GLASS),
    **dict.fromkeys(("BSDF_TRANSPARENT", "HOLDOUT"), {ALPHA: 0}),  # noqa: RUF024
    **dict.fromkeys(
        ("BSDF_DIFFUSE", "BSDF_HAIR", "BSDF_SHEEN", "BSDF_TOON", "BSDF_TRANSLUCENT", "SUBSURFACE_SCATTERING"), _MATT
    ),
}
"""For each shader, the input or the number that each channel is. The rest are 0, and alpha is 1."""


def sources(material: Any, channel: str) -> set[Any]:
    """The nodes that decide this channel."""
    output = material.node_tree.get_output_node("ALL")
    every = shaders.upstream([output.inputs[0]])
    inputs = [output.inputs["Displacement"]] if channel == NORMAL else []
    kinds = [node for node in every if node.type in _AS_PBR and (channel == ALPHA or node.type != "BSDF_TRANSPARENT")]
    parts = [_parts(node, channel) for node in kinds]
    inputs += [each for part in parts for each in part if not isinstance(each, int | float) and each.is_linked]
    if channel != NORMAL and (inputs or len({_plain_value(*part) for part in parts}) > 1):
        inputs += [node.inputs[0] for node in every if node.type == "MIX_SHADER"]
    found = shaders.upstream(inputs)
    # Inside a group, the trail ends at its inputs, and any node outside may feed those.
    return every if any(node.type == "GROUP_INPUT" for node in found) else found


def probe(material: Any, channel: str, *, joined: bool = True) -> Any:
    copy = material.copy()
    waiting = [copy.node_tree]
    for tree in waiting:
        for node in list(tree.nodes):
            if node.type == "GROUP" and node.node_tree:
                node.node_tree = node.node_tree.copy()
                waiting.append(node.node_tree)
            if joined:
                _use_stored_coordinates(tree, node)
        if channel != NORMAL:
            _make_glow(tree, channel)
    copy.displacement_method = "BUMP"
    return copy


def _use_stored_coordinates(tree: Any, node: Any) -> None:
    def stored(name: str) -> Any:
        attribute = tree.nodes.new("ShaderNodeAttribute")
        attribute.attribute_name = name
        return attribute.outputs["Vector"]

    own = {}
    if node.type == "TEX_COORD":
        own = {"Generated": GENERATED, "Normal": FACING} | ({} if node.object else {"Object": OBJECT})
    elif node.type == "OBJECT_INFO":
        own = OBJECT_INFO
    elif node.type == "VECT_TRANSFORM" and (node.vector_type, node.convert_from, node.convert_to) == _OUTWARDS:
        turned = tree.nodes.new("ShaderNodeCombineXYZ")
        for part, row in zip(turned.inputs, TO_WORLD, strict=True):
            product = tree.nodes.new("ShaderNodeVectorMath")
            product.operation = "DOT_PRODUCT"
            _feed(tree, product.inputs[0], node.inputs[0])
            tree.links.new(stored(row), product.inputs[1])
            tree.links.new(product.outputs["Value"], part)
        _move_links(tree, node.outputs[0], turned.outputs[0])
    elif node.type == "VERTEX_COLOR":
        node.layer_name = node.layer_name or COLOURS
    elif shaders.uses_generated_coordinates(node):
        tree.links.new(stored(GENERATED), node.inputs["Vector"])
    for output, name in own.items():
        if node.outputs[output].is_linked:
            _move_links(tree, node.outputs[output], stored(name))


def _make_glow(tree: Any, channel: str) -> None:
    for node in [each for each in tree.nodes if each.type == "ADD_SHADER" and channel != EMISSION]:
        # Only light adds up. The other channels are those of the surfaces that it is added to.
        added = [each.links[0].from_socket for each in node.inputs if each.is_linked]
        if surfaces := [each for each in added if each.node.type != "EMISSION"] or added:
            mix = tree.nodes.new("ShaderNodeMixShader")
            tree.links.new(surfaces[0], mix.inputs[1])
            tree.links.new(surfaces[0 if channel == COLOUR else -1], mix.inputs[2])
            _move_links(tree, node.outputs[0], mix.outputs[0])
    for node in [each for each in tree.nodes if each.type == "MIX_SHADER" and channel != ALPHA]:
        # A see-through part has no colour of its own, and must not darken the other.
        for clear, other in (node.inputs[1:], node.inputs[1:][::-1]):
            if other.is_linked and getattr(shaders.feeding(clear), "type", "") == "BSDF_TRANSPARENT":
                tree.links.new(other.links[0].from_socket, clear)
    for node in [each for each in tree.nodes if each.type in _AS_PBR]:
        glow = tree.nodes.new("ShaderNodeEmission")
        for target, source in zip(glow.inputs, _parts(node, channel), strict=False):
            _feed(tree, target, source)
        _move_links(tree, node.outputs[0], glow.outputs[0])


def _parts(node: Any, channel: str) -> tuple[Any, Any]:
    """A shader's value for this channel and its strength, each an input or a number."""
    name = NORMAL if channel == NORMAL else _AS_PBR[node.type].get(channel, float(channel == ALPHA))
    strength = _STRENGTHS.get(node.type) if channel == EMISSION else None
    return node.inputs.get(name, 0) if isinstance(name, str) else name, node.inputs[strength] if strength else 1


def _plain_value(value: Any, strength: Any) -> tuple[float, ...]:
    value, strength = (np.array(getattr(each, "default_value", each)) for each in (value, strength))
    return tuple(np.resize(value * strength, 3))


def _feed(tree: Any, target: Any, source: Any) -> None:
    value = getattr(source, "default_value", source)
    if getattr(source, "is_linked", False):
        tree.links.new(source.links[0].from_socket, target)
    elif target.type == "RGBA" and isinstance(value, int | float):
        target.default_value = (value, value, value, 1)
    else:
        target.default_value = value


def _move_links(tree: Any, old: Any, new: Any) -> None:
    for target in [link.to_socket for link in old.links]:
        tree.links.new(new, target)
