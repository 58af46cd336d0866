"""A material's nodes: tidying them, and what its look depends on."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ..picture.colours import UNSET, Colour

COLOUR, ALPHA, EMISSION, NORMAL, GLASS = "Base Color", "Alpha", "Emission Color", "Normal", "Transmission Weight"
CHANNELS = (COLOUR, "Roughness", "Metallic", ALPHA, EMISSION, NORMAL, GLASS)
"""Named as the Principled shader's inputs."""

_PLACE_NODES = {"AMBIENT_OCCLUSION", "ATTRIBUTE", "BEVEL", "NEW_GEOMETRY", "OBJECT_INFO", "VERTEX_COLOR", "WIREFRAME"}
_FLEETING_NODES = {"CAMERA", "FRESNEL", "LAYER_WEIGHT", "LIGHT_PATH", "PARTICLE_INFO", "SHADERTORGB"}


def tidy(material: Any) -> None:
    """Leaves one output, fed by a shader, with no link that does nothing."""
    has_nodes = material.node_tree is not None and (bpy.app.version >= (5, 0) or material.use_nodes)
    if not has_nodes or not (output := material.node_tree.get_output_node("EEVEE") or _any_output(material)):
        reset(material)
        output = _any_output(material)
    tree = material.node_tree
    for node in [each for each in tree.nodes if each.type == "OUTPUT_MATERIAL" and each != output]:
        tree.nodes.remove(node)
    output.target, output.is_active_output = "ALL", True
    for link in [each for each in tree.links if each.is_muted]:
        tree.links.remove(link)
    for node in [each for each in tree.nodes if each.type == "REROUTE" or (each.mute and each != output)]:
        _dissolve(tree, node)
    if not (feeds := output.inputs[0].links):
        is_fog = output.inputs["Volume"].is_linked
        reset(material).inputs[ALPHA].default_value = 0.1 if is_fog else 1
    elif feeds[0].from_socket.type != "SHADER":  # Blender shows a bare colour as a glow.
        glow = tree.nodes.new("ShaderNodeEmission")
        tree.links.new(feeds[0].from_socket, glow.inputs[0])
        tree.links.new(glow.outputs[0], output.inputs[0])
    colour = (shader := principled(material)) and shader.inputs[COLOUR]
    if colour and not colour.is_linked and np.allclose(colour.default_value[:3], UNSET):
        colour.default_value[:3] = material.diffuse_color[:3]  # Only the viewport's was set, which the user sees.


def reset(material: Any) -> Any:
    """To one Principled shader with the viewport's colour, which it returns."""
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    tree = material.node_tree
    tree.nodes.clear()
    shader = tree.nodes.new("ShaderNodeBsdfPrincipled")
    tree.links.new(shader.outputs[0], tree.nodes.new("ShaderNodeOutputMaterial").inputs[0])
    shader.inputs[COLOUR].default_value = material.diffuse_color
    shader.inputs["Roughness"].default_value = material.roughness
    shader.inputs["Metallic"].default_value = material.metallic
    return shader


def prune(material: Any) -> None:
    """The OBJ and USD exporters take the first shader that they find, connected or not."""
    nodes, output = material.node_tree.nodes, material.node_tree.get_output_node("ALL")
    for node in set(nodes) - all_nodes(material) - {output}:
        nodes.remove(node)


def colour_of(material: Any) -> Colour | None:
    """Of a material that an exporter can read, or an importer has made. None if images give it its colour."""
    if not (shader := material.node_tree and principled(material)):
        return tuple(material.diffuse_color[:3])
    nodes = upstream([socket := shader.inputs[COLOUR]])
    if any(node.type == "TEX_IMAGE" and node.image and node.image.size[0] for node in nodes):
        return None
    factors = [each for node in nodes for each in node.inputs if each.type == "RGBA" and each.enabled] or [socket]
    return next((tuple(each.default_value[:3]) for each in factors if not each.is_linked), (1, 1, 1))


def principled(material: Any) -> Any:
    """The shader, if it is a lone Principled one. That is all that exporters understand."""
    node = feeding(material.node_tree.get_output_node("ALL").inputs[0])
    return node if node and node.type == "BSDF_PRINCIPLED" else None


def has_displacement(material: Any) -> bool:
    return bool(material.node_tree.get_output_node("ALL").inputs["Displacement"].is_linked)


def feeding(socket: Any) -> Any:
    return socket.links[0].from_node if socket.is_linked else None


def upstream(sockets: list[Any]) -> set[Any]:
    """Every node that these inputs depend on, and all that is in the groups among them."""
    seen: set[Any] = set()
    waiting = list(sockets)
    while waiting:
        if (node := feeding(waiting.pop())) and node not in seen:
            seen.add(node)
            waiting += node.inputs
    groups = (node.node_tree for node in seen if node.type == "GROUP" and node.node_tree)
    return seen | {node for group in groups for tree in trees(group) for node in tree.nodes}


def trees(tree: Any) -> Iterator[Any]:
    found = [tree]
    for each in found:
        found += {node.node_tree for node in each.nodes if node.type == "GROUP" and node.node_tree} - set(found)
        yield each


def varies(nodes: set[Any]) -> bool:
    return any(node.type.startswith("TEX_") or node.type in (*_PLACE_NODES, "UVMAP") for node in nodes)


def depends_on_place(nodes: set[Any]) -> bool:
    """If not, faces that share a part of the UV map look alike, and can share its pixels."""
    return any(
        node.type in _PLACE_NODES
        or (node.type == "TEX_COORD" and any(each.is_linked and each.name != "UV" for each in node.outputs))
        or uses_generated_coordinates(node)
        for node in nodes
    )


def differs_by_object(nodes: set[Any]) -> bool:
    """Even between objects that share a mesh."""
    return any(
        node.type == "OBJECT_INFO"
        or (node.type == "NEW_GEOMETRY" and any(node.outputs[name].is_linked for name in ("Position", "Normal")))
        or (node.type == "TEX_COORD" and node.object and node.outputs["Object"].is_linked)
        for node in nodes
    )


def cannot_be_baked(nodes: set[Any]) -> bool:
    return any(
        node.type in _FLEETING_NODES or getattr(node, "attribute_type", "GEOMETRY") != "GEOMETRY" for node in nodes
    )


def all_nodes(material: Any) -> set[Any]:
    return upstream(list(material.node_tree.get_output_node("ALL").inputs))


def uses_generated_coordinates(node: Any) -> bool:
    is_pattern = node.type.startswith("TEX_") and node.type not in ("TEX_IMAGE", "TEX_ENVIRONMENT", "TEX_WHITE_NOISE")
    return is_pattern and "Vector" in node.inputs and not node.inputs["Vector"].is_linked


def _any_output(material: Any) -> Any:
    return material.node_tree.get_output_node("CYCLES")


def _dissolve(tree: Any, node: Any) -> None:
    through = [(link.from_socket, link.to_socket) for link in node.internal_links]
    for inlet, outlet in through or ([(node.inputs[0], node.outputs[0])] if node.type == "REROUTE" else []):
        for target in [link.to_socket for link in outlet.links] if inlet.is_linked else ():
            tree.links.new(inlet.links[0].from_socket, target)
    tree.nodes.remove(node)
