"""Presets that repeat objects. Each is a new object, so that the scale of a surface or a path distorts nothing.

The graphs hold the limit on copies themselves, since their sliders can be moved later.
"""

import math
from typing import Any

import bpy
import numpy as np

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.nodes import MAX_COPIES, GeonodeAlongCurve, GeonodeArray, GeonodeScatter
from ...bulk import read
from ...evidence.solids import positions, triangle_areas
from ...picture.bounds import bounds_of
from ..common.acting import acting_on
from ..common.lookup import named, object_named, objects_named
from ..common.making import add_object
from ..common.values import in_metres, point_in_metres, refuse_past
from .groups import new_group
from .guides import copies_on, object_input, outline, path_named
from .modifier import finish
from .sketch import Flow, Sketch

_ROOM = 1.25
_SPARE_POINTS = 4


def geonode_scatter(order: GeonodeScatter) -> Json:
    surface, sources = object_named(order.surface, "MESH", "CURVE", "SURFACE", "FONT"), objects_named(order.sources)
    if order.scale_min > order.scale_max:
        raise BridgeError("`scale_min` is more than `scale_max`.")
    wanted = order.count if order.density is None else round(order.density * in_metres(_area(surface), 2))
    refuse_past(MAX_COPIES, wanted, "copies")
    graph = Sketch(new_group(order.name, "geometry"))
    ground = object_input(graph, "Surface", surface, transform_space="RELATIVE")["Geometry"]
    count, seed = graph.input("Count", "int", wanted, 0, MAX_COPIES), graph.input("Seed", "int", order.seed, 0, 1e6)
    slope = graph("InputNormal").parts()[2].math("ARCCOSINE")
    gentle = slope < graph.input("Max Slope", "angle", order.max_slope, 0, 180) + 1e-3
    weight: Flow | int = 1
    if order.vertex_group:
        weight = graph("InputNamedAttribute", named(surface.vertex_groups, order.vertex_group, "vertex group").name)
        gentle *= weight > 0
    # Blender strews points over all that it is given, and only then thins them, so the bare faces go first.
    ground = graph("SeparateGeometry", ground, gentle, domain="FACE")
    if order.vertex_group:
        weight = graph.math("DIVIDE", weight, graph("AttributeStatistic", ground, Attribute=weight)["Max"])
    area = graph("AttributeStatistic", ground, Attribute=graph("InputMeshFaceArea") * weight, domain="FACE")["Sum"]
    points = graph(
        "DistributePointsOnFaces",
        ground,
        distribute_method="POISSON",
        Distance_Min=graph.input("Min Distance", "distance", in_metres(order.min_distance), 0),
        Density_Max=(count + 10) * _SPARE_POINTS / area,
        Density_Factor=weight,
        Seed=seed,
    )
    # Chance gives only about as many as are asked for, so there are spare ones, and a random few are kept.
    shuffled = graph("SortElements", points, Sort_Weight=graph("RandomValue", Seed=seed))
    kept = graph("SeparateGeometry", shuffled, graph("InputIndex") < count)
    turns = zip("XYZ", order.random_rotation, strict=True)
    spread = graph.vector(*(graph.input(f"Turn {axis}", "angle", min(abs(most), 180), 0, 180) for axis, most in turns))
    turn = graph("RandomValue", data_type="FLOAT_VECTOR", Min=spread * -1, Max=spread, Seed=seed + 1)
    up = graph.input("Align to Surface", "bool", order.align_to_surface).mix((0, 0, 1), points["Normal"])
    rotation = graph("RotateRotation", turn, graph("AlignRotationToVector", Vector=up))
    least = graph.input("Scale Min", "float", order.scale_min, 0, 1000)
    most = graph.input("Scale Max", "float", order.scale_max, 0, 1000)
    scale = graph("RandomValue", Min=least, Max=most, Seed=seed + 2)
    return finish(new_host(order.name), graph, copies_on(graph, kept, sources, seed, Rotation=rotation, Scale=scale))


def geonode_array(order: GeonodeArray) -> Json:
    refuse_past(MAX_COPIES, math.prod(order.counts), "copies")
    if order.radius is not None and order.pattern != "ring":
        raise BridgeError("Only the pattern `ring` has a `radius`.")
    sources, graph = objects_named(order.sources), Sketch(new_group(order.name, "geometry"))
    size = np.max([(box := bounds_of([each])).high - box.low for each in sources], axis=0)
    room = np.where(size > 1e-6, size, size.max()) * _ROOM
    names = ("Around", "Rings", "Layers") if order.pattern == "ring" else ("Count X", "Count Y", "Count Z")
    across, deep, high = (
        graph.input(name, "int", count, 1, max(count, 1000)) for name, count in zip(names, order.counts, strict=True)
    )
    index = graph("InputIndex")
    row = ((index + 0.5) / across).math("FLOOR")
    x, y, z = index % across, row % deep, ((row + 0.5) / deep).math("FLOOR")
    if order.pattern == "ring":
        room[0] = room[1] = room[:2].max()
    elif order.pattern == "honeycomb":
        x, room[1] = x + y % 2 * 0.5, room[1] * math.sqrt(3) / 2
    spacing = graph.input("Spacing", "offset", point_in_metres(order.spacing or room))
    if order.pattern == "ring":
        radius = order.radius or room[0] * max(order.counts[0] / math.tau + 0.4, 1)
        _, outwards, upwards = spacing.parts()
        reach, angle = graph.input("Radius", "distance", in_metres(radius), 0) + y * outwards, x / across * math.tau
        place = graph.vector(angle.math("COSINE") * reach, angle.math("SINE") * reach, z * upwards)
        placing = {"Rotation": graph.vector(0, 0, angle)}
    else:
        place, placing = graph.vector(x, y, z) * spacing, {}
    points = graph("Points", (across * deep * high).math("MINIMUM", MAX_COPIES), place)
    host = new_host(order.name)
    host.location = order.location or sources[0].matrix_world.translation
    return finish(host, graph, copies_on(graph, points, sources, **placing))


def geonode_along_curve(order: GeonodeAlongCurve) -> Json:
    sources, (curve, rough_length) = objects_named(order.sources), path_named(order.curve)
    refuse_past(MAX_COPIES, rough_length / (order.spacing or math.inf), "copies")
    graph = Sketch(new_group(order.name, "geometry"))
    path = outline(graph, object_input(graph, "Curve", curve, transform_space="RELATIVE")["Geometry"])
    length = graph("CurveLength", path)
    is_open = 1 - graph("AttributeStatistic", path, Attribute=graph("InputSplineCyclic"), domain="CURVE")["Max"]
    if order.spacing:
        share = graph.input("Spacing", "distance", in_metres(order.spacing), 0) / length
        count = (graph.math("DIVIDE", 1.0001, share).math("FLOOR") + is_open).math("MINIMUM", MAX_COPIES)
    else:
        count = graph.input("Count", "int", order.count, 1, MAX_COPIES)
        share = graph.math("DIVIDE", 1, count - is_open)
    sample = graph("SampleCurve", path, use_all_curves=True, Factor=graph("InputIndex") * share)
    ahead = graph.input("Follow", "bool", order.follow).mix((1, 0, 0), sample["Tangent"])
    rotation = graph("AxesToRotation", ahead, (0, 0, 1), primary_axis="X", secondary_axis="Z")
    points, scale = graph("Points", count, sample["Position"]), graph.input("Scale", "float", 1, 0, 1000)
    return finish(new_host(order.name), graph, copies_on(graph, points, sources, Rotation=rotation, Scale=scale))


def new_host(name: str) -> Any:
    return add_object(name, bpy.data.meshes.new(name))


def _area(item: Any) -> float:
    with acting_on([item]):
        evaluated = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
        mesh = evaluated.to_mesh()
        points = positions(mesh) @ np.array(item.matrix_world.to_3x3()).T if mesh.vertices else np.empty((0, 3))
        corners = points[read(mesh.loop_triangles, "vertices", np.int32, 3).T]
        evaluated.to_mesh_clear()
    return float(triangle_areas(corners).sum())
