"""Nodes, sockets and links in any tree, checked against Blender's own type information."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import bpy
from mathutils import Color

from ...api.errors import BridgeError
from ..common.lookup import unknown
from ..common.rna import apply_settings

_PREFIX = re.compile(r"^(Shader|Geometry|Function)?Node")
# These run code or name files, which only the guard may judge.
_CLOSED = re.compile(r"NodeScript|NodeImport|NodeTexIES|NodeBake|CustomGroup")


def add_node(tree: Any, kind: str) -> Any:
    """By Blender's identifier, with or without its prefix, or by the name in its menus."""
    family = tree.bl_idname.removesuffix("Tree")
    fitting = [each for each, names in _node_types().items() if _plain(kind) in names]
    for identifier in sorted(fitting, key=lambda each: not each.startswith(family)):
        with suppress(RuntimeError):  # It belongs in another kind of tree.
            return tree.nodes.new(identifier)
    if fitting:
        raise BridgeError(f"A {kind} node cannot go in a {family} tree.")
    raise unknown("node type", kind, (_PREFIX.sub("", each) for each in _node_types() if each.startswith(family)))


def in_use(sockets: Any) -> list[Any]:
    """A node keeps the sockets of its other modes, often under the same names."""
    return [each for each in sockets if not each.is_unavailable and each.identifier != "__extend__"]


def socket_named(sockets: Sequence[Any], key: str, noun: str) -> Any:
    """By identifier, by name or by number. It serves a group's interface too."""
    for field in ("identifier", "name"):
        found = [each for each in sockets if _plain(getattr(each, field)) == _plain(key)]
        if len(found) > 1:
            raise BridgeError(f"More than one {noun} is {key!r}. Use {' or '.join(each.identifier for each in found)}.")
        if found:
            return found[0]
    if key.isdecimal() and int(key) < len(sockets):
        return sockets[int(key)]
    raise unknown(noun, key, (key_of(each, sockets) for each in sockets))


def key_of(socket: Any, among: Sequence[Any]) -> str:
    return str(
        socket.name if socket.name and sum(each.name == socket.name for each in among) == 1 else socket.identifier
    )


def input_of(node: Any, key: str) -> Any:
    return socket_named(in_use(node.inputs), key, f"{node.name} input")


def output_of(node: Any, key: str) -> Any:
    return socket_named(in_use(node.outputs), key, f"{node.name} output")


def feed(socket: Any, value: Any) -> None:
    """With another node's output or a plain value. None only unlinks it."""
    links = socket.id_data.links
    if isinstance(value, bpy.types.NodeSocket):
        if value.node == socket.node or value.type == "SHADER" != socket.type or not links.new(value, socket).is_valid:
            ends = (f"{each.node.name}.{each.name} ({each.type.lower()})" for each in (value, socket))
            raise BridgeError(f"{' cannot feed '.join(ends)}: the types do not fit, or it makes a loop.")
        return
    if socket.is_linked and not socket.is_output:
        for link in socket.links:
            links.remove(link)
    if value is None:
        return
    if not hasattr(socket, "default_value") or socket.hide_value:
        raise BridgeError(f"{socket.node.name}.{socket.name} takes a link, such as `@Node.Output`, and no value.")
    try:
        apply_settings(socket, {"default_value": value})
    except BridgeError as error:
        raise BridgeError(str(error).replace("default_value", f"{socket.node.name}.{socket.name}")) from None


def shown_colour(linear: Sequence[float]) -> str:
    parts = Color(linear[:3]).from_scene_linear_to_srgb()
    return "#" + bytes(round(255 * min(max(part, 0), 1)) for part in parts).hex()


@cache
def _node_types() -> dict[str, set[str]]:
    kinds = {name: getattr(bpy.types, name) for name in dir(bpy.types) if _PREFIX.match(name)}
    return {
        name: {_plain(name), _plain(_PREFIX.sub("", name)), _plain(kind.bl_rna.name)}
        for name, kind in kinds.items()
        if issubclass(kind, bpy.types.Node) and not _CLOSED.search(name)
    }


def _plain(name: str) -> str:
    return re.sub(r"[ _]", "", name).lower()
