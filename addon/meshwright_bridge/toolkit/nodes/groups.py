"""Node groups, and the inputs and outputs that they show."""

import math
from typing import Any

import bpy
import numpy as np

from ...api.errors import BridgeError
from ...api.toolkit.nodes import Socket
from ..common.rna import for_blender, unit_factor
from ..common.values import in_units
from .graph import add_node

_SUBTYPES = {
    "distance": ("Float", "DISTANCE"),
    "angle": ("Float", "ANGLE"),
    "factor": ("Float", "FACTOR"),
    "offset": ("Vector", "TRANSLATION"),
}


def new_group(name: str, kind: str) -> Any:
    group = bpy.data.node_groups.new(name, f"{kind.title()}NodeTree")
    add_node(group, "GroupInput")
    add_node(group, "GroupOutput")
    if kind == "geometry":
        group.is_modifier = True
        expose(group, Socket("Geometry", "geometry"))
        expose(group, Socket("Geometry", "geometry"), "OUTPUT")
    return group


def expose(group: Any, wanted: Socket, side: str = "INPUT") -> Any:
    if any(each.name == wanted.name for each in interface_of(group, side)):
        raise BridgeError(f"{group.name!r} already has an {side.lower()} {wanted.name!r}.")
    kind, subtype = _SUBTYPES.get(wanted.type, (wanted.type.title(), ""))
    try:
        socket = group.interface.new_socket(wanted.name, in_out=side, socket_type=f"NodeSocket{kind}")
    except TypeError:
        raise BridgeError(f"This kind of group cannot have a {wanted.type} socket.") from None
    if subtype:
        socket.subtype = subtype
    if subtype == "FACTOR":
        socket.min_value, socket.max_value = 0, 1
    for name, limit in (("min_value", wanted.min), ("max_value", wanted.max)):
        if limit is not None:
            if not hasattr(socket, name):
                raise BridgeError(f"A {wanted.type} socket has no least or greatest value.")
            setattr(socket, name, round(limit) if kind == "Int" else limit * unit_of(socket))
    if wanted.default is not None:
        if not hasattr(socket, "default_value"):
            raise BridgeError(f"A {wanted.type} socket has no default.")
        socket.default_value = for_interface(socket, wanted.default)
    return socket


def for_interface(socket: Any, value: Any) -> Any:
    """A value for a group's input, in Blender's units and within the input's range."""
    rna = socket.bl_rna.properties["default_value"]
    try:
        given = for_blender(socket, rna, value)
    except ValueError as error:
        raise BridgeError(f"`{socket.name}` cannot be {value!r:.80}: {error}.") from None
    if rna.type == "FLOAT":
        given = np.multiply(given, unit_of(socket) / unit_factor(rna)).tolist()
    if hasattr(socket, "min_value") and not np.allclose(np.clip(given, socket.min_value, socket.max_value), given):
        low, high = (each / unit_of(socket) for each in (socket.min_value, socket.max_value))
        raise BridgeError(f"`{socket.name}` goes from {low:.6g} to {high:.6g}.")
    return given


def from_interface(socket: Any, value: Any) -> Any:
    if value is not None and socket.bl_rna.properties["default_value"].type == "FLOAT":
        return np.char.mod("%.6g", np.array(value, float) / unit_of(socket)).astype(float).tolist()
    return value.name if isinstance(value, bpy.types.ID) else value


def unit_of(socket: Any) -> float:
    """Blender 4.5's type information leaves out the units of a group's inputs."""
    subtype = getattr(socket, "subtype", "")
    if subtype in ("DISTANCE", "TRANSLATION"):
        return in_units(1)
    return math.radians(1) if subtype in ("ANGLE", "EULER") or socket.socket_type == "NodeSocketRotation" else 1


def interface_of(group: Any, side: str = "INPUT") -> list[Any]:
    return [each for each in group.interface.items_tree if each.item_type == "SOCKET" and each.in_out == side]
