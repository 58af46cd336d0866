"""Other objects as the presets' graphs see them: surfaces, paths and things to copy."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...api.errors import BridgeError
from ...bulk import read
from ...evidence.solids import geometry_of, positions
from ...picture.bounds import with_descendants
from ..common.acting import acting_on
from ..common.lookup import object_named
from ..common.values import refuse_past
from .sketch import Flow, Sketch

_MOST_PARTS = 100


def object_input(graph: Sketch, name: str, item: Any, **options: Any) -> Flow:
    return graph("ObjectInfo", graph.input(name, "object", item.name), **options)


def path_named(name: str) -> tuple[Any, float]:
    """With its length in the scene, which for a curve is that of its control points."""
    item = object_named(name, "CURVE", "CURVES", "MESH")
    with acting_on([item]):
        geometry = geometry_of(item.evaluated_get(bpy.context.evaluated_depsgraph_get()))
        if geometry.curves and len(geometry.curves.points) > 1:
            points = positions(geometry.curves)
            steps = np.diff(points, axis=0)
        elif geometry.mesh and geometry.mesh.edges and not geometry.mesh.polygons:
            starts, ends = positions(geometry.mesh)[read(geometry.mesh.edges, "vertices", np.int32, 2).T]
            steps = ends - starts
        else:
            raise BridgeError(f"{name!r} is no path. That is a curve with no bevel or fill, or a mesh of edges alone.")
    return item, float(np.linalg.norm(steps @ np.array(item.matrix_world.to_3x3()).T, axis=1).sum())


def outline(graph: Sketch, geometry: Flow) -> Flow:
    """Its curves, and the open edges of its mesh as curves."""
    parts = graph("SeparateComponents", geometry)
    return _joined(graph, [parts["Curve"], graph("MeshToCurve", parts["Mesh"], graph("InputMeshEdgeNeighbors") < 2)])


def copies_on(graph: Sketch, points: Flow, sources: list[Any], seed: Flow | int = 0, **placing: Any) -> Flow:
    """Each source keeps its own rotation and scale, and its children."""
    refuse_past(_MOST_PARTS, len(with_descendants(sources)), "separate objects to copy")
    models = [
        _model(graph, "Source" if len(sources) == 1 else f"Source {number}", source)
        for number, source in enumerate(sources, 1)
    ]
    if len(models) > 1:
        placing["Instance_Index"] = graph("RandomValue", data_type="INT", Min=0, Max=len(models) - 1, Seed=seed + 3)
    return graph("InstanceOnPoints", points, Instance=_joined(graph, models), Pick_Instance=True, **placing)


def _model(graph: Sketch, name: str, source: Any) -> Flow:
    root = object_input(graph, name, source, As_Instance=True)
    children = [graph("ObjectInfo", each.name, As_Instance=True) for each in source.children_recursive]
    parts = [
        graph(
            "Transform",
            each["Geometry"],
            Rotation=each["Rotation"],
            Scale=each["Scale"],
            Translation=(0, 0, 0) if each is root else each["Location"] - root["Location"],
        )
        for each in (root, *children)
    ]
    return graph("GeometryToInstance", _joined(graph, parts)) if children else parts[0]


def _joined(graph: Sketch, parts: Sequence[Flow]) -> Flow:
    if len(parts) == 1:
        return parts[0]
    whole = graph("JoinGeometry")
    for part in parts:
        graph.tree.links.new(part.socket, whole.socket.node.inputs[0])
    return whole
