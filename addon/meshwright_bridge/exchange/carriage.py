"""Which of a shader's inputs a format can carry as they are."""

from typing import Any, NamedTuple

from ..api.presets import Preset
from .shaders import ALPHA, COLOUR, EMISSION, NORMAL, feeding

_CLIPPING = {"GREATER_THAN", "LESS_THAN", "ROUND", "SUBTRACT"}


class Layout(NamedTuple):
    """How an image lies on a UV map."""

    map: str = ""
    place: tuple[float, ...] = (0, 0, 0)
    turn: tuple[float, ...] = (0, 0, 0)
    scale: tuple[float, ...] = (1, 1, 1)


PLAIN_LAYOUT = Layout()


def carries(preset: Preset, socket: Any) -> bool:
    return not socket.is_linked or (preset.look != "vertices" and _is_understood(preset, socket, socket.name))


def _is_understood(preset: Preset, socket: Any, channel: str) -> bool:
    node, is_gltf = feeding(socket), preset.format == "glb"
    if node is None:
        return True
    linked = [each for each in node.inputs if each.is_linked and each.enabled]
    match node.type:
        case "TEX_IMAGE":
            is_colour = socket.links[0].from_socket.type == "RGBA"
            is_fit = (is_gltf or not is_colour) if channel == ALPHA else (is_gltf or is_colour)
            is_one_file = node.image and node.image.source in ("FILE", "GENERATED")
            lies_right = layout_of(node) if is_gltf else layout_of(node) == PLAIN_LAYOUT
            return bool(is_fit and channel != NORMAL and is_one_file and lies_right)
        case "NORMAL_MAP":
            fits = channel == NORMAL and node.space == "TANGENT" and not node.inputs["Strength"].is_linked
            return fits and _is_understood(preset, node.inputs["Color"], COLOUR)
        case "VERTEX_COLOR":
            fits = channel in (COLOUR, ALPHA)
        case "SEPARATE_COLOR":
            fits = channel in ("Roughness", "Metallic") and node.mode == "RGB"
        case "MATH":
            fits = len(linked) == 1 and (
                (node.operation == "MULTIPLY" and channel not in (COLOUR, EMISSION))
                or (channel == ALPHA and node.operation in _CLIPPING)
            )
        case "MIX":
            whole = not node.inputs[0].is_linked and node.inputs[0].default_value == 1
            kinds = [feeding(each).type for each in linked]
            fits = channel == COLOUR and node.blend_type == "MULTIPLY" and whole and len(set(kinds)) == len(kinds)
        case _:
            fits = False
    return (
        is_gltf
        and fits
        and bool(linked or node.type == "VERTEX_COLOR")
        and all(_is_understood(preset, each, channel) for each in linked)
    )


def layout_of(image_node: Any) -> Layout | None:
    """None unless it lies flat on a UV map."""
    vector, tiling = image_node.inputs["Vector"], PLAIN_LAYOUT[1:]
    if (mapping := feeding(vector)) and mapping.type == "MAPPING" and mapping.vector_type == "POINT":
        if any(each.is_linked for each in mapping.inputs[1:]) or not mapping.inputs[0].is_linked:
            return None
        vector, tiling = mapping.inputs[0], tuple(each.default_value[:] for each in mapping.inputs[1:])
    if image_node.projection != "FLAT" or (vector.is_linked and vector.links[0].from_socket.name != "UV"):
        return None
    return Layout(getattr(feeding(vector), "uv_map", ""), *tiling)
