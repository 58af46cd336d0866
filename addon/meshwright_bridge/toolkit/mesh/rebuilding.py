"""Edits that a modifier works out on a stand-in: booleans and decimation."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.mesh import MeshBoolean, MeshDecimate
from ...evidence.solids import Surface, triangle_count
from ...evidence.topology import examine
from ...exchange.stage import transform
from ..common.lookup import named, object_named, to_change
from ..common.meshes import area_of, own_mesh
from ..common.values import refuse_past
from ..measuring.shapes import SHAPED, world_of
from .cutting import part_count
from .stand_ins import overwrite, refuse_if_layered, shown_copy, stand_in
from .workpiece import sharers, turn_and_scale

_MAX_BOOLEAN_FACES = 1_000_000


def mesh_boolean(order: MeshBoolean) -> Json:
    target, cutter = to_change(object_named(order.target, "MESH")), object_named(order.cutter, *SHAPED)
    if target == cutter:
        raise BridgeError("The target and the cutter must be different objects.")
    turn_and_scale(target)
    with stand_in(shown_copy(cutter)) as tool:
        if not (tool.data.polygons and target.data.polygons):
            raise BridgeError("The target and the cutter both need faces.")
        refuse_past(_MAX_BOOLEAN_FACES, len(tool.data.polygons) + len(target.data.polygons), "faces")
        transform(tool.data, world_of(target).inverted() @ world_of(cutter))
        if cutter.type != "MESH":  # The caps of a text or a curve are loose from its sides.
            tool.modifiers.new("Weld", "WELD").merge_threshold = 1e-5 * max(tool.dimensions)
        with _modified(
            target,
            "BOOLEAN",
            object=tool,
            operation=order.operation.upper(),
            solver="EXACT",
            use_self=part_count(tool.data) > 1 or part_count(target.data) > 1,
            material_mode="TRANSFER" if any(tool.data.materials) else "INDEX",
        ) as result:
            if not result.polygons:
                cause = "they do not overlap" if order.operation == "intersect" else "the cutter covers all of it"
                raise BridgeError(f"That would leave nothing of {target.name!r}: {cause}.")
            if math.isclose(area_of(result), area_of(target.data), rel_tol=1e-7) and _same_counts(result, target.data):
                raise BridgeError(
                    f"That changes nothing: {cutter.name!r} does not cross the surface of {target.name!r}."
                )
            own_mesh(target)
            overwrite(target, result)
    if order.hide_cutter and cutter.is_editable:
        to_change(cutter).hide_render = True
        if cutter.name in bpy.context.view_layer.objects:
            cutter.hide_set(True)
    return {"faces": len(target.data.polygons), "watertight": examine(Surface(target, target.data)).watertight}


def _same_counts(one: Any, other: Any) -> bool:
    return (len(one.vertices), len(one.polygons)) == (len(other.vertices), len(other.polygons))


def mesh_decimate(order: MeshDecimate) -> Json:
    item = object_named(order.object, "MESH")
    if not (before := triangle_count(item.data)):
        raise BridgeError(f"{item.name!r} has no faces.")
    ratio, faces = order.triangles / before if order.triangles else order.ratio, len(item.data.polygons)
    if order.method != "planar" and not 0 < ratio < 1:
        raise BridgeError(f"It has {before:,} triangles. Ask for fewer than that, and more than none.")
    settings: Json
    if order.method == "planar":
        settings = {
            "decimate_type": "DISSOLVE",
            "angle_limit": math.radians(order.angle),
            "delimit": {"MATERIAL", "UV"},
        }
    elif order.method == "unsubdivide":  # Each pass halves the faces, and two undo a subdivision.
        settings = {"decimate_type": "UNSUBDIV", "iterations": max(round(-math.log2(ratio)), 1)}
    else:
        settings = {"ratio": ratio}
    if order.protect:
        settings |= {"vertex_group": named(item.vertex_groups, order.protect, "vertex group").name}
        settings |= {"invert_vertex_group": True}
    with _modified(item, "DECIMATE", **settings) as result:
        if not result.polygons or (triangle_count(result) >= before and len(result.polygons) >= faces):
            raise BridgeError(f"The {order.method} method cannot make {item.name!r} lighter with those settings.")
        overwrite(item, result)
    return {"triangles_before": before, "triangles": triangle_count(item.data)} | sharers(item)


@contextmanager
def _modified(item: Any, kind: str, **settings: object) -> Iterator[Any]:
    """Its own mesh under this one modifier. Those that it has stay live."""
    refuse_if_layered(item)
    with stand_in(item.data.copy()) as holder:
        modifier = holder.modifiers.new(kind, kind)
        for name, value in settings.items():
            setattr(modifier, name, value)
        with stand_in(shown_copy(holder)) as result:
            yield result.data
