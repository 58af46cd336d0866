"""What a sculptor adds detail with: Multires levels, dynamic topology and symmetry."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.base import MAX_FACES
from ...api.toolkit.sculpt import SculptMultires, SculptSetup
from ...blender_context import overriding
from ...bulk import Mask, read
from ..common.acting import acting_on
from ..common.lookup import modifier_of, object_named, to_change
from ..common.values import refuse_past
from ..mesh.stand_ins import overwrite, refuse_if_layered, shown_copy, stand_in
from .clay import write_attribute

_CHOSEN = "meshwright_chosen"


def sculpt_setup(order: SculptSetup) -> Json:
    item = object_named(order.object, "MESH")
    mesh = to_change(item.data)
    if order.dynamic_topology:
        refuse_if_layered(item)
    if order.detail or order.dynamic_topology is not None:
        with acting_on([item], "SCULPT"):  # Its settings exist only once the mode has been entered.
            if order.dynamic_topology not in (None, item.use_dynamic_topology_sculpting):
                bpy.ops.sculpt.dynamic_topology_toggle()
            if order.detail:
                settings = bpy.context.tool_settings.sculpt
                settings.detail_type_method, settings.constant_detail_resolution = "CONSTANT", 1 / order.detail
    if order.dynamic_topology:
        with acting_on([item], "SCULPT"):
            if not item.use_dynamic_topology_sculpting:
                raise BridgeError("Blender keeps dynamic topology off while a mesh has UVs, attributes or modifiers.")
    if order.symmetry is not None:
        mesh.use_mirror_x, mesh.use_mirror_y, mesh.use_mirror_z = (axis in order.symmetry for axis in "xyz")
    return {"symmetry": [axis for axis in "xyz" if getattr(mesh, f"use_mirror_{axis}")]}


def sculpt_multires(order: SculptMultires) -> Json:
    item, action = to_change(object_named(order.object, "MESH")), order.action
    if not (mesh := to_change(item.data)).polygons:
        raise BridgeError(f"{item.name!r} has no faces.")
    modifier = modifier_of(item, "MULTIRES")
    before = modifier.total_levels if modifier else 0
    if action == "subdivide":
        refuse_past(MAX_FACES, len(mesh.loops) * 4 ** (before + order.levels - 1), "faces")
    elif action in ("unsubdivide", "rebuild"):
        if mesh.shape_keys or (before and action == "rebuild"):
            refuse_if_layered(item)
    elif not before:
        raise BridgeError(f"{item.name!r} has no Multires levels.")
    elif action.startswith("delete") and not 0 <= order.levels - (action == "delete_lower") < before:
        raise BridgeError(f"It has levels 0 to {before}, so that would delete none.")
    modifier = modifier or item.modifiers.new("Multires", "MULTIRES")
    with acting_on([item]):
        try:
            _change_levels(item, modifier, action, order.levels)
        except RuntimeError as error:
            raise BridgeError(f"Blender cannot {action} it: {str(error).removeprefix('Error: ').strip()}") from None
    modifier.levels = modifier.sculpt_levels = modifier.render_levels = modifier.total_levels
    return {"modifier": modifier.name, "levels": modifier.total_levels, "base_faces": len(item.data.polygons)}


def _change_levels(item: Any, modifier: Any, action: str, levels: int) -> None:
    operators, name, total = bpy.ops.object, modifier.name, modifier.total_levels
    match action:
        case "subdivide" | "unsubdivide":
            for _ in range(levels):
                getattr(operators, f"multires_{action}")(modifier=name)
        case "rebuild":
            operators.multires_rebuild_subdiv(modifier=name)
        case "apply_base":
            operators.multires_base_apply(modifier=name)
        case "delete_higher":
            modifier.levels = levels
            operators.multires_higher_levels_delete(modifier=name)
        case "erase_detail":
            _change_levels(item, modifier, "delete_higher", 0)
            _change_levels(item, modifier, "subdivide", total)
        case "delete_lower":
            _raise_base(item, modifier, levels)


def _raise_base(item: Any, modifier: Any, level: int) -> None:
    """Blender has no operator for it. The top level becomes the mesh, and is unsubdivided as far as this one."""
    if item.data.shape_keys:
        refuse_if_layered(item)
    remaining = modifier.total_levels - level
    with _top(item, modifier) as top:
        _change_levels(item, modifier, "delete_higher", 0)
        overwrite(item, top.data)
    _change_levels(item, modifier, "unsubdivide", remaining)


@contextmanager
def _top(item: Any, multires: Any) -> Iterator[Any]:
    """A stand-in with the top level's mesh. Meanwhile that is all that the object shows."""
    with ExitStack() as stack:
        for modifier in item.modifiers:
            stack.enter_context(overriding(modifier, show_viewport=modifier == multires))
        stack.enter_context(overriding(multires, levels=multires.total_levels))
        stack.enter_context(overriding(bpy.context.scene.render, use_simplify=False))
        yield stack.enter_context(stand_in(shown_copy(item)))


@contextmanager
def top_level(item: Any, chosen: Mask) -> Iterator[tuple[Any, Any]]:
    """The mesh to sculpt, and how far each of its vertices is among the chosen. Changes to it are kept."""
    if not (multires := modifier_of(item, "MULTIRES")) or not multires.total_levels:
        yield item.data, chosen
        return
    write_attribute(item.data, _CHOSEN, "FLOAT", "POINT", chosen.astype(np.float32))
    try:
        with _top(item, multires) as top:
            yield top.data, read(top.data.attributes[_CHOSEN].data, "value", np.float32)
            with acting_on([item, top]):
                bpy.ops.object.multires_reshape(modifier=multires.name)
    finally:
        item.data.attributes.remove(item.data.attributes[_CHOSEN])
