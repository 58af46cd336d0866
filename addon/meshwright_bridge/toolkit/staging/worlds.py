"""What surrounds the scene."""

import math
from typing import Any

import bpy

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.staging import WorldSet
from ..common.lookup import named, to_change
from ..common.making import new_world
from ..common.values import linear_colour, readable

_SKY_STRENGTH = 0.05  # Blender's sky has the real sun's brightness, which is far too much for its default exposure.
_COLUMN = 300


def world_set(order: WorldSet) -> Json:
    scene = to_change(bpy.context.scene)
    if sum(each is not None for each in (order.colour, order.sun_elevation, order.hdri, order.world)) != 1:
        raise BridgeError("Give exactly one of `colour`, `sun_elevation`, `hdri` and `world`.")
    if order.world is not None and order != WorldSet(world=order.world):
        raise BridgeError("A `world` comes back as it is, so it takes no `strength` or `rotation`.")
    world = _world_for(order) if order.world is None else named(bpy.data.worlds, order.world, "world")
    if (old := scene.world) and old.is_editable:
        old.use_fake_user = True  # Or saving would drop it.
    scene.world = world
    return {"world": world.name, "old_world": old and old.name}


def _world_for(order: WorldSet) -> Any:
    name = "Sky" if order.sun_elevation is not None else "Colour" if order.hdri is None else "HDRI"
    world, background = new_world(name)
    colour, strength = background.inputs[:2]
    strength.default_value = order.strength
    if order.colour is not None:
        colour.default_value = linear_colour(order.colour)
        world.color = colour.default_value[:3]
    elif order.sun_elevation is not None:
        sky = _feed(colour, "ShaderNodeTexSky")
        sky.sun_elevation, sky.sun_rotation = math.radians(order.sun_elevation), math.radians(180 - order.rotation)
        strength.default_value *= _SKY_STRENGTH
    elif order.hdri is not None:
        picture = _feed(colour, "ShaderNodeTexEnvironment")
        picture.image = _packed(order.hdri)
        mapping = _feed(picture.inputs[0], "ShaderNodeMapping")
        mapping.inputs["Rotation"].default_value[2] = -math.radians(order.rotation)
        _feed(mapping.inputs[0], "ShaderNodeTexCoord")
    return world


def _feed(socket: Any, kind: str) -> Any:
    node = socket.id_data.nodes.new(kind)
    node.location = socket.node.location.x - _COLUMN, socket.node.location.y
    socket.id_data.links.new(node.outputs[0], socket)
    return node


def _packed(path: str) -> Any:
    """A download may lie in a temp folder, and a missing image renders magenta."""
    file = readable(path)
    try:
        image = bpy.data.images.load(str(file))
    except RuntimeError:
        image = None
    if image is None or not all(image.size) or image.source != "FILE":
        raise BridgeError(f"{file.name} is not an image that Blender can read. An HDRI is an .hdr or .exr file.")
    image.pack()
    return image
