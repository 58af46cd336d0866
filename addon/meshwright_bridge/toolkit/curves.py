"""Curves and 3D text."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import bpy
import numpy as np

from ..api import Json
from ..api.errors import BridgeError
from ..api.toolkit.base import MAX_FACES
from ..api.toolkit.curves import MAX_CHARACTERS, MAX_CURVE_POINTS, CurveCreate, CurveFromEdges, CurveToMesh, TextCreate
from ..bulk import read
from ..evidence.solids import positions
from .common.lookup import object_named
from .common.making import add_object
from .common.meshes import faces_at_edges
from .common.rna import apply_settings
from .common.values import in_metres, in_units, readable, refuse_past
from .measuring.shapes import world_of
from .measuring.sizes import checked_edges, edge_angles
from .objects.baking import convert_to_mesh
from .objects.copies import duplicate

_SHARP, _POINTS_PER_LETTER = 30, 20


def curve_create(order: CurveCreate) -> Json:
    points, is_filled = np.array(order.points, float), order.fill is not None
    least = 3 if order.closed or is_filled else 2
    if len(np.unique(points, axis=0)) < least:
        raise BridgeError(f"This curve needs at least {least} different points.")
    if any(len(each) not in (0, len(points)) for each in (order.taper, order.handles)):
        raise BridgeError(f"`taper` and `handles` each need {len(points)} entries, one for each point.")
    if (order.handles and order.type != "BEZIER") or (order.taper and not order.radius):
        raise BridgeError("`handles` need the type BEZIER, and `taper` needs a `radius`.")
    curve, origin = new_curve(order.name, order.radius), points[0].copy()
    if order.fill is not None:
        if np.ptp(points[:, 2]) > 1e-6 * np.ptp(points, axis=0).max():
            raise BridgeError("To be filled, all points must be at one height. Turn the object afterwards.")
        curve.dimensions, curve.extrude, curve.offset = "2D", order.fill / 2, -order.radius
        curve.fill_mode = "BOTH"
    spline = add_spline(curve, points - origin, order.type, closed=order.closed or is_filled)
    spline.use_smooth = not is_filled
    controls = spline.bezier_points or spline.points
    if order.taper:
        controls.foreach_set("radius", order.taper)
    for control, (left, right) in zip(controls, order.handles, strict=False):
        control.handle_left_type = control.handle_right_type = "FREE"
        control.handle_left, control.handle_right = left - origin, right - origin
    apply_settings(curve, order.settings)
    _refuse_if_too_fine(curve, len(points), is_straight=order.type == "POLY")
    item = add_object(order.name, curve)
    item.location = origin + np.array([0, 0, (order.fill or 0) / 2])  # Blender extrudes both ways.
    return {"object": item.name, "length_m": in_metres(spline.calc_length())}


def curve_from_edges(order: CurveFromEdges) -> Json:
    source = object_named(order.object, "MESH")
    mesh, world = source.data, world_of(source)
    edges = read(mesh.edges, "vertices", np.int32, 2)
    if order.indices:
        edges = edges[checked_edges(order.indices, len(edges))]
    elif order.edges == "selected":
        edges = edges[read(mesh.edges, "select", bool)]
    elif order.edges == "boundary":
        edges = edges[faces_at_edges(mesh) == 1]
    elif order.edges == "sharp":
        edges = edges[edge_angles(mesh, world) > _SHARP]
    if not len(edges):
        raise BridgeError(f"{source.name!r} has no {order.edges} edges.")
    refuse_past(MAX_CURVE_POINTS, len(edges), "points")
    curve = new_curve(order.name or f"{source.name} edges", order.radius)
    _refuse_if_too_fine(curve, len(edges), is_straight=order.type == "POLY")
    points = positions(mesh) @ np.array(world.to_3x3()).T  # With no scale of its own, the radius is true.
    for chain in _chains(edges.tolist()):
        closed = chain[0] == chain[-1]
        add_spline(curve, points[chain[:-1] if closed else chain], order.type, closed=closed)
    item = add_object(order.name or f"{source.name} edges", curve)
    item.location = world.translation
    length = sum(spline.calc_length() for spline in curve.splines)
    return {"object": item.name, "splines": len(curve.splines), "length_m": in_metres(length)}


def _chains(edges: list[list[int]]) -> Iterator[list[int]]:
    """Runs of vertices from one end or fork to the next. A loop ends with its first."""
    neighbours = defaultdict(set)
    for one, other in edges:
        neighbours[one].add(other)
        neighbours[other].add(one)
    passing = {vertex for vertex, around in neighbours.items() if len(around) == 2}
    for start in sorted(neighbours, key=passing.__contains__):
        while neighbours[start]:
            chain = [start]
            while neighbours[last := chain[-1]] and (len(chain) == 1 or last in passing):
                chain.append(neighbours[last].pop())
                neighbours[chain[-1]].discard(last)
            yield chain


def curve_to_mesh(order: CurveToMesh) -> Json:
    item = object_named(order.object, "CURVE", "FONT", "SURFACE")
    if order.keep_original:
        item = duplicate([item])
        item.name = f"{order.object} mesh"
    convert_to_mesh(item)
    item.data.name = item.name
    return {"object": item.name, "vertices": len(item.data.vertices), "faces": len(item.data.polygons)}


def text_create(order: TextCreate) -> Json:
    size = order.size or in_units(1)
    text = new_text(order.name, order.text, size)
    depth = size / 10 if order.depth is None else order.depth
    text.align_x, text.extrude, text.bevel_depth = order.align, max(depth / 2 - order.bevel, 0), order.bevel
    if order.font:
        try:
            text.font = bpy.data.fonts.load(str(readable(order.font)), check_existing=True)
        except RuntimeError:
            raise BridgeError(f"{order.font} is not a font that Blender can read.") from None
    apply_settings(text, order.settings)
    _refuse_if_too_fine(text, len(text.body) * _POINTS_PER_LETTER, is_straight=False)
    item = add_object(order.name, text)
    item.location, item.rotation_euler = order.location, [math.radians(each) for each in order.rotation]
    return {"object": item.name}


def new_text(name: str, body: str, size: float) -> Any:
    if not body.strip():
        raise BridgeError("Give some text.")
    refuse_past(MAX_CHARACTERS, len(body), "characters")
    text = bpy.data.curves.new(name, "FONT")
    text.body, text.size = body.replace("\0", ""), size
    return text


def new_curve(name: str, radius: float) -> Any:
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions, curve.bevel_depth, curve.use_fill_caps = "3D", radius, True
    return curve


def add_spline(curve: Any, points: Sequence[Any] | Any, kind: str = "POLY", *, closed: bool = False) -> Any:
    spline, points = curve.splines.new(kind), np.array(points, np.float32)
    spline.use_cyclic_u = closed
    if kind == "BEZIER":
        spline.bezier_points.add(len(points) - 1)
        spline.bezier_points.foreach_set("co", points.ravel())
        automatic = bpy.types.BezierSplinePoint.bl_rna.properties["handle_left_type"].enum_items["AUTO"].value
        for side in ("handle_left_type", "handle_right_type"):
            spline.bezier_points.foreach_set(side, np.full(len(points), automatic, np.int32))
        spline.bezier_points[0].handle_left_type = "AUTO"  # Each such write works out all the handles.
    else:
        spline.points.add(len(points) - 1)
        spline.points.foreach_set("co", np.pad(points, ((0, 0), (0, 1)), constant_values=1).ravel())
        spline.order_u, spline.use_endpoint_u = min(4, len(points)), not closed
    return spline


def _refuse_if_too_fine(curve: Any, points: int, *, is_straight: bool) -> None:
    along = points * (1 if is_straight else max(curve.resolution_u, curve.render_resolution_u))
    around = 4 + 2 * curve.bevel_resolution if curve.bevel_depth else 2
    if profile := curve.bevel_object:
        around = sum(len(each.points) + len(each.bezier_points) * each.resolution_u for each in profile.data.splines)
    refuse_past(MAX_FACES, along * around, "faces")
