"""One plain colour for a material, for solid shading, where its shader nodes cannot go."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

Colour = tuple[float, ...]

UNSET = (0.8, 0.8, 0.8)
_MAX_DEPTH = 12
_MAX_STOOD_IN = 500

_last_shown: dict[int, Colour] = {}


def show_in_viewport(names: Iterable[str]) -> None:
    """Scripts set a shader's colour and forget the viewport's, which leaves every model grey."""
    for name in names:
        material = bpy.data.materials.get((name, None))
        socket = material and _colour_input(material)
        if not socket or not (colour := _estimate(socket)):
            continue
        present = material.diffuse_color[:3]
        chosen_by_user = not any(
            np.allclose(present, ours) for ours in (UNSET, _last_shown.get(material.session_uid, UNSET))
        )
        if not chosen_by_user and not np.allclose(present, colour):
            material.diffuse_color[:3] = _last_shown[material.session_uid] = colour
            if socket.node.type == "BSDF_PRINCIPLED":
                material.roughness = socket.node.inputs["Roughness"].default_value
                material.metallic = socket.node.inputs["Metallic"].default_value


def apparent(material: Any) -> Colour:
    """Its viewport colour if that was ever set, and otherwise its shader's."""
    own = tuple(material.diffuse_color[:3])
    if max(abs(part - UNSET[0]) for part in own) > 1e-6 or not (socket := _colour_input(material)):
        return own
    return _estimate(socket) or own


def stand_ins() -> dict[int, Colour]:
    """For the materials that solid shading would leave grey, by session id."""
    used = [material for material in bpy.data.materials if material.users][:_MAX_STOOD_IN]
    return {each.session_uid: colour for each in used if (colour := apparent(each)) != each.diffuse_color[:3]}


@contextmanager
def standing_in(colours: dict[int, Colour]) -> Iterator[None]:
    """Written to the evaluated copies, by a call that tells nobody, so the user's file and viewport see nothing."""
    graph = bpy.context.evaluated_depsgraph_get()
    copies = [each.evaluated_get(graph) for each in bpy.data.materials if each.session_uid in colours]
    before = [(copy, copy.diffuse_color[:]) for copy in copies if copy.is_evaluated]
    try:
        for copy, old in before:
            copy.diffuse_color.foreach_set((*colours[copy.original.session_uid], old[3]))
        yield
    finally:
        for copy, old in before:
            copy.diffuse_color.foreach_set(old)


def _colour_input(material: Any) -> Any:
    output = material.node_tree and material.node_tree.get_output_node("ALL")
    waiting = [output.inputs[0]] if output else []
    for _ in range(_MAX_DEPTH):
        for node in [link.from_node for socket in waiting for link in socket.links]:
            if socket := node.inputs.get("Base Color") or node.inputs.get("Color"):
                return socket if socket.type == "RGBA" else None
            waiting = [socket for socket in node.inputs if socket.type == "SHADER"]
    return None


def _estimate(socket: Any, depth: int = 0) -> Colour | None:
    if not socket.is_linked:
        return tuple(socket.default_value[:3])
    node = socket.links[0].from_node
    if node.type == "RGB":
        return tuple(node.outputs[0].default_value[:3])
    if node.type == "VALTORGB":
        return _mean([node.color_ramp.evaluate(position)[:3] for position in np.linspace(0.1, 0.9, 9)])
    inputs = [each for each in node.inputs if each.type == "RGBA" and each.enabled and each.name != "Mortar"]
    colours = [colour for each in inputs if depth < _MAX_DEPTH and (colour := _estimate(each, depth + 1))]
    if colours and getattr(node, "blend_type", "") == "MULTIPLY":
        return _mean([colours[0], tuple(np.prod(colours, axis=0))])
    return _mean(colours) if colours else None


def _mean(colours: list[Colour]) -> Colour:
    return tuple(np.mean(colours, axis=0).tolist())


def to_srgb(linear: Any) -> Any:
    """Of an array of values from 0 to 1."""
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
