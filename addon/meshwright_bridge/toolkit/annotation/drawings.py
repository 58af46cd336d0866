"""Grease Pencil."""

import bpy
import numpy as np

from ...api import Json
from ...api.toolkit.annotation import GreasePencilCreate
from ..common.making import add_object
from ..common.values import in_units, linear_colour
from .notes import check_strokes


def grease_pencil_create(order: GreasePencilCreate) -> Json:
    check_strokes(order.strokes)
    material = bpy.data.materials.new(order.name)
    bpy.data.materials.create_gpencil_data(material)
    material.grease_pencil.color = linear_colour(order.colour)
    pencil = getattr(bpy.data, "grease_pencils_v3", bpy.data.grease_pencils).new(order.name)  # Its name before 5.0.
    pencil.materials.append(material)
    layer = pencil.layers.new("Lines")
    layer.use_lights = False
    drawing = layer.frames.new(bpy.context.scene.frame_start if order.frame is None else order.frame).drawing
    drawing.add_strokes([len(stroke) for stroke in order.strokes])
    points, count = np.concatenate(order.strokes, dtype=np.float32), len(order.strokes)
    drawing.attributes["position"].data.foreach_set("vector", points.ravel())
    values = [
        ("radius", "FLOAT", "POINT", [(order.thickness or in_units(0.02)) / 2] * len(points)),
        ("cyclic", "BOOLEAN", "CURVE", [order.closed or bool(order.fill)] * count),
    ]
    if order.fill:
        material.grease_pencil.fill_color = linear_colour(order.fill)
        if bpy.app.version >= (5, 1):  # Each stroke now says whether it is filled.
            values.append(("fill_id", "INT", "CURVE", list(range(1, count + 1))))
        else:
            material.grease_pencil.show_fill = True
    for name, kind, domain, each in values:
        (drawing.attributes.get(name) or drawing.attributes.new(name, kind, domain)).data.foreach_set("value", each)
    drawing.tag_positions_changed()
    return {"object": add_object(order.name, pencil).name, "strokes": count}
