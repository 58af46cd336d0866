"""Control shapes for bones."""

import math
from itertools import pairwise
from typing import Any

import bpy

from ...api import Json
from ...api.toolkit.rigging import BoneShapeAssign
from ..common.lookup import object_named
from ..common.values import screen_colour
from .parts import bones_named, rig_named

Line = list[tuple[float, float, float]]


def _ring(sides: int) -> Line:
    """Around the bone, which runs along Y."""
    return [
        (math.cos(step * math.tau / sides) / 2, 0, math.sin(step * math.tau / sides) / 2) for step in range(sides + 1)
    ]


def _in_three_planes(line: Line) -> list[Line]:
    return [line, [(y, z, x) for x, y, z in line], [(z, x, y) for x, y, z in line]]


_SQUARE: Line = [(-0.5, 0, -0.5), (0.5, 0, -0.5), (0.5, 0, 0.5), (-0.5, 0, 0.5), (-0.5, 0, -0.5)]
_LINES: dict[str, list[Line]] = {
    "CIRCLE": [_ring(32)],
    "SQUARE": [_SQUARE],
    "CUBE": [line for y in (-0.5, 0.5) for line in _in_three_planes([(x, y, z) for x, _, z in _SQUARE])],
    "SPHERE": _in_three_planes(_ring(32)),
    "DIAMOND": _in_three_planes(_ring(4)),
    "ARROW": [[(0, 0, 0), (0, 1, 0)], [(-0.2, 0.7, 0), (0, 1, 0), (0.2, 0.7, 0)]],
    "CROSS": _in_three_planes([(-0.5, 0, 0), (0.5, 0, 0)]),
}


def bone_shape_assign(order: BoneShapeAssign) -> Json:
    bones = bones_named(rig_named(order.armature), order.bones)
    shape = object_named(order.custom, "MESH", "CURVE", "EMPTY") if order.custom else widget(order.shape)
    for bone in bones:
        bone.custom_shape, bone.custom_shape_scale_xyz = shape, (order.scale,) * 3
        if order.colour:
            shown = screen_colour(order.colour)[:3]
            bone.color.palette, colours = "CUSTOM", bone.color.custom
            colours.normal = shown
            colours.select, colours.active = ([part + (1 - part) * pale for part in shown] for pale in (0.4, 0.7))
    return {"shape": shape and shape.name, "bones": [bone.name for bone in bones]}


def widget(shape: str) -> Any:
    """It is in no collection, so that nothing draws, renders or exports it. The bones keep it in the file."""
    name = f"WGT-{shape.title()}"
    if shape == "NONE" or name in bpy.data.objects:
        return bpy.data.objects.get(name)
    ends = [end for line in _LINES[shape] for edge in pairwise(line) for end in edge]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(ends, [(index, index + 1) for index in range(0, len(ends), 2)], [])
    return bpy.data.objects.new(name, mesh)
