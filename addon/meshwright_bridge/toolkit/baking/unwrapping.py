"""A UV map that a bake can go on."""

import math
from typing import Any

import bpy
import numpy as np

from ...api.errors import BridgeError
from ...blender_context import overriding
from ...bulk import read
from ...exchange import uvs
from ..common.acting import acting_on
from ..common.lookup import to_change
from ..materials.scratch import passing_scene, put_in

_SLACK, _MOST_SPOILT = 1e-3, 0.02


def fit_uv_map(item: Any, gap: float) -> tuple[str, bool]:
    """Its name, and whether it is new. A map that tiles or overlaps is left, for the materials that use it."""
    layers = item.data.uv_layers
    with passing_scene():  # On a copy, so that what is selected or hidden in the mesh neither matters nor changes.
        copy = put_in(bpy.context.scene, item.data.copy())
        copy.shape_key_clear()
        copy.data.transform(item.matrix_world)
        if layers and _is_fit(copy):
            return layers.active.name, False
        with acting_on([copy], "EDIT"):
            bpy.ops.mesh.reveal()
            bpy.ops.mesh.select_all(action="SELECT")
            bpy.ops.uv.smart_project(angle_limit=math.radians(66), margin_method="FRACTION", island_margin=gap)
        points = uvs.of(copy.data.uv_layers.active)
    if (layer := to_change(item.data).uv_layers.new(name="Bake" if layers else "UVMap", do_init=False)) is None:
        raise BridgeError(f"The UV map of {item.name!r} tiles or overlaps, and there is no room for another.")
    layer.uv.foreach_set("vector", points.ravel())
    layers.active = layer
    item.data.update()
    return layer.name, True


def _is_fit(item: Any) -> bool:
    mesh = item.data
    points = uvs.of(mesh.uv_layers.active)
    if not -_SLACK <= points.min() <= points.max() <= 1 + _SLACK:
        return False
    flat = uvs.areas(mesh, points)
    areas = read(mesh.loop_triangles, "area", np.float32)
    if flat.sum() > 1 + _SLACK or areas[flat < 1e-12].sum() > areas.sum() * _MOST_SPOILT:
        return False
    with overriding(bpy.context.scene.tool_settings, use_uv_select_sync=True), acting_on([item], "EDIT"):
        bpy.ops.mesh.reveal()
        bpy.ops.mesh.select_all(action="DESELECT")
        bpy.ops.uv.select_overlap()
    areas = read(mesh.polygons, "area", np.float32)
    return bool(areas[read(mesh.polygons, "select", np.bool_)].sum() <= areas.sum() * _MOST_SPOILT)
