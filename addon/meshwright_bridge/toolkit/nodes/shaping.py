"""Presets that shape a mesh along a curve."""

import math
from typing import Any

import numpy as np

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.base import MAX_FACES
from ...api.toolkit.nodes import MAX_LEVEL, GeonodeDeform, GeonodeSweep
from ...bulk import read
from ...evidence.solids import positions
from ..common.acting import acting_on
from ..common.lookup import object_named, to_change
from ..common.values import in_metres, refuse_past
from .copies import new_host
from .groups import new_group
from .guides import object_input, outline, path_named
from .modifier import count_of, finish
from .sketch import Flow, Sketch

_BENDS, _FACES_UNASKED = 32, 100_000
_SHARP = math.radians(35)


def geonode_deform(order: GeonodeDeform) -> Json:
    item, (curve, _) = to_change(object_named(order.object, "MESH")), path_named(order.curve)
    if item == curve:
        raise BridgeError("An object cannot bend along itself.")
    with acting_on([item]):
        size, faces = item.dimensions.copy(), max(count_of(item).triangles, 1)
    axis = "xyz".index(order.axis) if order.axis else int(np.argmax(size))
    if not size[axis]:
        raise BridgeError(f"{item.name!r} has no length along {'xyz'[axis]}.")
    level = _level_to_bend(item.data, axis, faces) if order.subdivisions is None else order.subdivisions
    refuse_past(MAX_FACES, faces * 4**level, "triangles")
    graph = Sketch(new_group("Bend Along Curve", "geometry"))
    # It is worked out in the scene's space, where the object's own scale cannot shear it.
    own, guide = graph("ObjectInfo", graph("SelfObject")), object_input(graph, "Curve", curve)
    placed = graph(
        "Transform", guide["Geometry"], Translation=guide["Location"], Rotation=guide["Rotation"], Scale=guide["Scale"]
    )
    path = outline(graph, placed)
    most = max(level, min(MAX_LEVEL, int(math.log(MAX_FACES / faces, 4))))
    mesh = graph("SubdivideMesh", graph.given("Geometry"), graph.input("Subdivisions", "int", level, 0, most))
    x, y, z = (graph("InputPosition") * own["Scale"]).parts()
    along, left, up = (x, y, z) if axis == 0 else (y, x * -1, z) if axis == 1 else (z, x, y)
    span, length = graph("AttributeStatistic", mesh, Attribute=along), graph("CurveLength", path)
    stretch = graph.input("Stretch", "bool", order.stretch).mix(1, length / span["Range"])
    distance = (along - span["Min"]) * stretch + graph.input("Offset", "distance", in_metres(order.offset))
    within = graph("Clamp", distance, 0, length)
    sample = graph("SampleCurve", path, use_all_curves=True, Factor=within / length)
    ahead, right = sample["Tangent"], sample["Normal"]
    place = sample["Position"] + ahead * (distance - within) - right * left + right.math("CROSS_PRODUCT", ahead) * up
    local = graph("TransformPoint", place, graph("InvertMatrix", own["Transform"]))
    return finish(item, graph, graph("SetPosition", mesh, Position=local))


def geonode_sweep(order: GeonodeSweep) -> Json:
    profile, (curve, _) = object_named(order.profile, "CURVE", "MESH", "FONT"), path_named(order.curve)
    refuse_past(MAX_FACES, _point_count(profile, 12) * _point_count(curve, order.resolution), "faces")
    graph = Sketch(new_group(order.name, "geometry"))
    shape = object_input(graph, "Profile", profile)
    path = outline(graph, object_input(graph, "Curve", curve, transform_space="RELATIVE")["Geometry"])
    path = graph("SetSplineResolution", path, Resolution=graph.input("Resolution", "int", order.resolution, 1, 64))
    # Half a turn, as Blender would hang the profile upside down.
    scale = shape["Scale"] * graph.input("Scale", "float", order.scale, 0, 1000) * (-1, -1, 1)
    section = _facing_out(graph, graph("Transform", outline(graph, shape["Geometry"]), Scale=scale))
    progress = graph("SplineParameter")
    tilt = graph("InputCurveTilt") + progress * graph.input("Twist", "angle", order.twist)
    mesh = graph(
        "CurveToMesh",
        graph("SetCurveTilt", path, Tilt=tilt),
        section,
        Scale=progress.mix(1, graph.input("Taper", "float", order.taper, 0, 100)),
        Fill_Caps=graph.input("Fill Caps", "bool", order.fill_caps),
    )
    mesh = graph("SetShadeSmooth", mesh, domain="EDGE", Shade_Smooth=graph("InputMeshEdgeAngle") < _SHARP)
    material = graph.input("Material", "material", profile.active_material and profile.active_material.name)
    return finish(new_host(order.name), graph, graph("SetMaterial", mesh, Material=material))


def _facing_out(graph: Sketch, section: Flow) -> Flow:
    """One that was drawn clockwise would be swept inside out."""
    here, following = graph("InputPosition"), graph("OffsetPointInCurve", Offset=1)["Point Index"]
    turn = here.math("CROSS_PRODUCT", graph("FieldAtIndex", data_type="FLOAT_VECTOR", Value=here, Index=following))
    area = graph("AccumulateField", turn.parts()[2], graph("CurveOfPoint"))["Total"]
    return graph("ReverseCurve", section, area < 0)


def _level_to_bend(mesh: Any, axis: int, faces: int) -> int:
    if not mesh.edges:
        return 0
    along = positions(mesh)[:, axis]
    longest = np.ptp(along[read(mesh.edges, "vertices", np.int32, 2)], axis=1).max() / (np.ptp(along) or 1)
    needed = math.ceil(math.log2(max(longest * _BENDS, 1)))
    return max(min(needed, int(math.log(_FACES_UNASKED / faces, 4))), 0)


def _point_count(item: Any, resolution: int) -> int:
    if item.type != "CURVE":
        return len(getattr(item.data, "vertices", ()))
    return sum(
        len(each.points) if each.type == "POLY" else (len(each.points) + len(each.bezier_points)) * resolution
        for each in item.data.splines
    )
