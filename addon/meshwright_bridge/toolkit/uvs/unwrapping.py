"""Unwrapping and packing. Blender's operators work on stand-ins at their real size, and only the UVs come back."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.uvs import UvPack, UvUnwrap
from ...blender_context import overriding
from ...bulk import read
from ...exchange import uvs
from ..common.acting import acting_on
from ..common.lookup import named, objects_named, to_change
from ..common.values import in_metres, refuse_past
from ..mesh.stand_ins import stand_in
from ..mesh.workpiece import turn_and_scale
from .islands import face_islands, flat_and_real_areas
from .projections import projected

_MAX_FACES = 1_000_000
_MAX_MAPS = 8
_MOST_UNSOLVED = 0.01


def uv_unwrap(order: UvUnwrap) -> Json:
    if order.tile and order.method == "lightmap":
        raise BridgeError("A lightmap is always packed. Leave `tile` out.")
    return _lay_out(order, lambda holders: _unwrap(holders, order), is_packed=not order.tile)


def uv_pack(order: UvPack) -> Json:
    for item in objects_named(order.objects, "MESH"):
        if not item.data.uv_layers:
            raise BridgeError(f"{item.name!r} has no UV map. Make one with uv_unwrap.")
        named(item.data.uv_layers, _map_name(item.data, order), "UV map")
    return _lay_out(order, lambda holders: _pack(holders, order.margin, order.rotate, order.even), is_packed=True)


def _map_name(mesh: Any, order: UvUnwrap | UvPack) -> str:
    return order.uv_map or (mesh.uv_layers.active.name if mesh.uv_layers else "UVMap")


def _lay_out(order: UvUnwrap | UvPack, arrange: Callable[[list[Any]], None], *, is_packed: bool) -> Json:
    items = list({to_change(item.data): item for item in objects_named(order.objects, "MESH")}.values())
    refuse_past(_MAX_FACES, sum(len(item.data.polygons) for item in items), "faces")
    with ExitStack() as stack:
        holders = {item: stack.enter_context(_real_sized(item, _map_name(item.data, order))) for item in items}
        for group in [list(holders.values())] if order.together else ([holder] for holder in holders.values()):
            arrange(group)
            if is_packed:
                with _editing(group):
                    bpy.ops.mesh.select_all(action="DESELECT")
                    bpy.ops.uv.select_overlap()
        reports = {item.name: _report(item.name, holder.data, is_packed) for item, holder in holders.items()}
        for item, holder in holders.items():
            layers, name = item.data.uv_layers, _map_name(item.data, order)
            layer = layers.get(name) or layers.new(name=name, do_init=False)
            layer.uv.foreach_set("vector", uvs.of(holder.data.uv_layers.active).ravel())
            item.data.update()
            reports[item.name]["uv_map"] = layer.name
    return {"objects": reports}


@contextmanager
def _real_sized(item: Any, name: str) -> Iterator[Any]:
    layers = item.data.uv_layers
    if not item.data.polygons:
        raise BridgeError(f"{item.name!r} has no faces.")
    if name not in layers and len(layers) >= _MAX_MAPS:
        raise BridgeError(f"{item.name!r} has as many UV maps as it can: {', '.join(layers.keys())}.")
    with stand_in(item.data.copy()) as holder:
        mesh = holder.data
        holder.shape_key_clear()
        mesh.materials.clear()  # Or the shape of an image in one would squash the layout.
        mesh.transform(Matrix.Diagonal([*map(abs, turn_and_scale(item).to_scale()), 1]))
        mesh.uv_layers.active = mesh.uv_layers.get(name) or mesh.uv_layers.new(name=name, do_init=False)
        yield holder


@contextmanager
def _editing(holders: list[Any]) -> Iterator[None]:
    settings = bpy.context.tool_settings
    select_mode = tuple(settings.mesh_select_mode)
    try:
        settings.mesh_select_mode = False, False, True
        with overriding(settings, use_uv_select_sync=True), acting_on(holders, "EDIT"):
            bpy.ops.mesh.reveal()
            bpy.ops.mesh.select_all(action="SELECT")
            yield
    finally:
        settings.mesh_select_mode = select_mode


def _unwrap(holders: list[Any], order: UvUnwrap) -> None:
    for mesh in (holder.data for holder in holders):
        is_projected = order.method not in ("smart", "seams", "lightmap")
        start = projected(mesh, order.method) if is_projected else np.zeros((len(mesh.loops), 2))
        mesh.uv_layers.active.uv.foreach_set("vector", start.astype(np.float32).ravel())
        if pins := mesh.uv_layers.active.pin:
            pins.foreach_set("value", np.zeros(len(pins), bool))
    with _editing(holders):
        if order.method == "smart":
            bpy.ops.uv.smart_project(angle_limit=math.radians(order.angle))
        elif order.method == "seams":
            bpy.ops.uv.unwrap(method="ANGLE_BASED")
        elif order.method == "lightmap":
            bpy.ops.uv.lightmap_pack(PREF_MARGIN_DIV=max(order.margin * 10, 0.001))
    for mesh in (holder.data for holder in holders):
        flat, real = flat_and_real_areas(mesh)
        if order.method == "seams" and real[flat == 0].sum() > real.sum() * _MOST_UNSOLVED:
            raise BridgeError("A closed surface needs seams to open along. Mark them with mesh_mark, or use `smart`.")
        if order.tile:
            layer, is_true_to_size = mesh.uv_layers.active, order.method not in ("smart", "seams")
            scale = 1 if is_true_to_size else math.sqrt(real.sum() / (flat.sum() or 1))
            layer.uv.foreach_set("vector", uvs.of(layer).ravel() * (scale / order.tile))
    if not order.tile and order.method != "lightmap":
        _pack(holders, order.margin, rotate=order.method in ("smart", "seams"), even=order.method == "seams")


def _pack(holders: list[Any], margin: float, rotate: bool, even: bool) -> None:
    with _editing(holders):
        if even:
            bpy.ops.uv.average_islands_scale()
        bpy.ops.uv.pack_islands(
            udim_source="ACTIVE_UDIM",
            rotate=rotate,
            rotate_method="AXIS_ALIGNED",
            margin_method="FRACTION",
            margin=margin,
            shape_method="AABB",
        )


def _report(name: str, mesh: Any, is_packed: bool) -> Json:
    flat, real = flat_and_real_areas(mesh)
    if not (flat.sum() and real.sum()):
        raise BridgeError(f"That would leave the UVs of {name!r} with no area. Try another method, or less `margin`.")
    report = {
        "islands": len(np.unique(face_islands(mesh))),
        # The share of the texture that is not where the surface's area would put it.
        "stretch_percent": round(float(np.abs(flat / flat.sum() - real / real.sum()).sum()) * 50, 1),
        "metres_per_tile": in_metres(math.sqrt(real.sum() / flat.sum())),
    }
    if is_packed:
        report["coverage_percent"] = round(float(flat.sum()) * 100, 1)
        report["overlapping_faces"] = int(read(mesh.polygons, "select", np.bool_).sum())
    return report
