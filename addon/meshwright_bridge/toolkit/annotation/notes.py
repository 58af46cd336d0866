"""Notes and dimensions. They are curves and texts, since Blender's own annotations hold no text."""

import math
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.annotation import AnnotationAdd, AnnotationClear, AnnotationDimension, AnnotationText
from ...api.toolkit.base import MAX_POINTS
from ...blender_context import evaluate
from ...picture.bounds import visible_bounds
from ..common.lookup import object_named, to_change, unknown
from ..common.making import add_object, plain_material
from ..common.values import in_metres, refuse_past
from ..curves import add_spline, new_curve, new_text
from ..measuring.shapes import Families, middle
from ..objects.moving import set_parent
from ..objects.removal import delete

_LAYER, _COLLECTION = "annotation_layer", "Annotations"
_UNITS = {"m": 1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
_LINE = 0.04  # Its radius, as a share of the lettering's size.

Note = AnnotationAdd | AnnotationText | AnnotationDimension


def annotation_add(order: AnnotationAdd) -> Json:
    check_strokes(order.strokes)
    radius = order.thickness / 2 if order.thickness else _scene_lettering() * _LINE
    return {"objects": [_lines(order, "Note", order.strokes, radius).name]}


def check_strokes(strokes: tuple[tuple[Any, ...], ...]) -> None:
    if not strokes or min(map(len, strokes)) < 2:
        raise BridgeError("Give at least one stroke, each of at least two points.")
    refuse_past(MAX_POINTS // 10, sum(map(len, strokes)), "points")


def annotation_text(order: AnnotationText) -> Json:
    if not (order.location or order.object):
        raise BridgeError("Give a `location`, an `object`, or both.")
    size, made = order.size or _scene_lettering(), []
    item, place = order.object and object_named(order.object), np.array(order.location)
    if item:
        shape = Families().shape(item)
        if order.location:
            end = shape.tree.find_nearest(place)[0] if len(shape.triangles) else middle(shape)
            made.append(_lines(order, "Note line", [[place, end]], size * _LINE))
        else:
            place = np.array([*middle(shape)[:2], shape.high[2]])
    upright = Matrix.Translation(place) @ Matrix.Rotation(math.pi / 2, 4, "X")
    made.append(_label(order, order.text, upright, size))
    for note in made if item else ():
        set_parent(note, item)
    return {"objects": [note.name for note in made]}


def annotation_dimension(order: AnnotationDimension) -> Json:
    if bool(order.points) == bool(order.object):
        raise BridgeError("Give either `points` or `object`.")
    if order.points:
        start, end = map(Vector, order.points)
        is_upright = abs((end - start).normalized().z) > 0.9
        spans = [(start, end, Vector((1, 0, 0) if is_upright else (0, 0, 1)))]
    else:
        shape = Families().shape(object_named(order.object or ""))
        (left, front, low), (right, back, high) = shape.low, shape.high
        sides = [
            ((left, front, low), (right, front, low), (0, -1, 0)),
            ((right, front, low), (right, back, low), (1, 0, 0)),
            ((left, front, low), (left, front, high), (-1, 0, 0)),
        ]
        spans = [(Vector(start), Vector(end), Vector(out)) for start, end, out in sides]
    longest = max((end - start).length for start, end, _ in spans)
    if not (spans := [span for span in spans if (span[1] - span[0]).length > 1e-5 * longest]):
        raise BridgeError("That has no length to measure.")
    made = [note for span in spans for note in _dimension(order, *span, size=order.size or longest / 8)]
    lengths = [in_metres((end - start).length) for start, end, _ in spans]
    return {"objects": [note.name for note in made], "lengths_m": lengths}


def _dimension(order: AnnotationDimension, start: Vector, end: Vector, out: Vector, size: float) -> list[Any]:
    along, offset = (end - start).normalized(), 1.5 * size if order.offset is None else order.offset
    out = (out - out.project(along)).normalized() * math.copysign(1, offset)
    first, last, head = start + out * abs(offset), end + out * abs(offset), min(size / 2, (end - start).length / 4)
    strokes = [[first, last], [start, first + out * size / 3], [end, last + out * size / 3]]
    for tip, inwards in ((first, along), (last, -along)):
        strokes += [[tip, tip + (inwards + out * side) * head] for side in (-0.35, 0.35)]
    metres = in_metres((end - start).length)
    unit = order.unit if order.unit != "auto" else "m" if metres >= 1 else "cm" if metres >= 0.1 else "mm"
    words = f"{order.caption or ''} {round(metres / _UNITS[unit], 3 if unit == 'm' else 2):g} {unit}".strip()
    # It reads the right way round from the front, the right and above.
    facing = along.cross(out)
    facing *= math.copysign(1, facing.dot(Vector((0.5, -1, 0.7))))
    along *= math.copysign(1, along.dot(Vector((1, 0.5, 0.7))))
    up = facing.cross(along)
    place = (first + last) / 2 + (out * size * 1.4 if up.dot(out) < 0 else Vector())
    pose = Matrix.Translation(place) @ Matrix((along, up, facing)).transposed().to_4x4()
    return [_lines(order, "Dimension", strokes, size * _LINE), _label(order, words, pose, size)]


def annotation_clear(order: AnnotationClear) -> Json:
    scene = bpy.context.scene
    notes = [item for item in scene.objects if _LAYER in item]
    drawing = scene.annotation if hasattr(scene, "annotation") else scene.grease_pencil
    drawn = list(drawing.layers) if drawing and order.hand_drawn else []
    if order.layer:
        if order.layer not in (layers := {*(item[_LAYER] for item in notes), *(each.info for each in drawn)}):
            raise unknown("layer of notes", order.layer, layers)
        notes = [item for item in notes if item[_LAYER] == order.layer]
        drawn = [each for each in drawn if each.info == order.layer]
    if not (notes or drawn):
        raise BridgeError("There are no notes to clear. What was drawn by hand goes only with `hand_drawn`.")
    for layer in drawn:
        to_change(drawing).layers.remove(layer)
    home = _home()
    is_emptied = home and not home.children and set(home.objects) <= set(notes)
    delete([*notes, home] if is_emptied else notes)
    return {"objects_removed": len(notes), "hand_drawn_layers_removed": len(drawn)}


def _scene_lettering() -> float:
    return visible_bounds()[0].radius / 8


def _lines(order: Note, name: str, strokes: Any, radius: float) -> Any:
    curve = new_curve(name, radius)
    curve.bevel_resolution = 1
    for stroke in strokes:
        add_spline(curve, stroke)
    return _add_note(order, name, curve)


def _label(order: Note, words: str, pose: Matrix, size: float) -> Any:
    name = f"Note {' '.join(words.split()):.30}"
    text = new_text(name, words, size)
    text.align_x, text.offset_y = "CENTER", size * (0.35 + words.count("\n"))
    item = _add_note(order, name, text)
    item.matrix_basis = pose
    evaluate()
    return item


def _add_note(order: Note, name: str, data: Any) -> Any:
    if (home := _home()) is None:
        home = bpy.data.collections.new(_COLLECTION)
        home[_LAYER] = ""
        bpy.context.scene.collection.children.link(home)
    data.materials.append(plain_material(f"Note {order.colour}", order.colour))
    item = add_object(name, data, home)
    item[_LAYER], item.hide_render, item.show_in_front = order.layer, True, True
    return item


def _home() -> Any:
    return next((each for each in bpy.context.scene.collection.children_recursive if _LAYER in each), None)
