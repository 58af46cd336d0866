"""Adding, changing, listing, applying and removing modifiers."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.base import MAX_POINTS
from ...api.toolkit.modifiers import ModifierAdd, ModifierApply, ModifierConfigure, ModifierList, ModifierRemove
from ..common.acting import acting_on
from ..common.lookup import choice, named, object_named, to_change
from ..common.rna import apply_settings, read_settings
from ..common.values import refuse_past
from ..nodes.modifier import inputs_of, set_inputs
from ..objects.baking import MOVING_MODIFIERS, apply_modifiers
from ..physics.fluids import check_size
from .estimate import refuse_if_too_heavy

_NEEDS = {
    **dict.fromkeys(("ARMATURE", "CURVE", "HOOK", "LATTICE", "MESH_DEFORM"), ("object",)),
    **dict.fromkeys(("SHRINKWRAP", "SURFACE_DEFORM"), ("target",)),
    "BOOLEAN": ("object", "collection"),
    "NODES": ("node_group",),
}


def modifier_add(order: ModifierAdd) -> Json:
    item, kinds = to_change(object_named(order.object)), bpy.types.Modifier.bl_rna.properties["type"].enum_items
    kind = choice(order.type, kinds.keys(), "modifier type")
    if (modifier := item.modifiers.new(order.name or kinds[kind].name, kind)) is None:
        raise BridgeError(f"{item.name!r}, of type {item.type}, cannot have a {kind} modifier, or already has its one.")
    if kind == "SKIN" and not item.data.skin_vertices:
        with acting_on([item]):
            bpy.ops.mesh.customdata_skin_add()
    try:
        _configure(item, modifier, order)
        _refuse_if_too_much(item, modifier, len(item.modifiers), order)
    except BaseException:
        item.modifiers.remove(modifier)
        raise
    return _described(modifier, everything=True)


def modifier_configure(order: ModifierConfigure) -> Json:
    if not (order.settings or order.inputs) and order.position is None:
        raise BridgeError("Give `settings`, `inputs` or `position`.")
    item = to_change(object_named(order.object))
    modifier = named(item.modifiers, order.modifier, "modifier")
    place = item.modifiers.find(modifier.name)
    try:
        _configure(item, modifier, order)
    finally:  # The settings before a wrong one have been made.
        with _switched_off_on_failure(item):
            _refuse_if_too_much(item, modifier, place, order)
    return _described(modifier, everything=False)


@contextmanager
def _switched_off_on_failure(item: Any) -> Iterator[None]:
    """The scene is evaluated once more before it is rolled back, and a refused stack would hang Blender then."""
    try:
        yield
    except BaseException:
        for modifier in item.modifiers:
            modifier.show_viewport = False
        raise


def _configure(item: Any, modifier: Any, order: ModifierAdd | ModifierConfigure) -> None:
    place = item.modifiers.find(modifier.name)
    if order.position is not None:
        try:
            item.modifiers.move(place, order.position)
        except RuntimeError:
            raise BridgeError(f"It cannot go there. Places are from 0 to {len(item.modifiers) - 1}.") from None
        if item.modifiers.find(modifier.name) != order.position:
            raise BridgeError("Blender keeps this modifier, or one in its way, in a fixed place.")
    apply_settings(modifier, order.settings)
    if order.inputs:
        if not getattr(modifier, "node_group", None):
            raise BridgeError("Only a NODES modifier with a `node_group` has `inputs`. Use `settings`.")
        set_inputs(modifier, order.inputs)


def _refuse_if_too_much(item: Any, modifier: Any, old_place: int, order: ModifierAdd | ModifierConfigure) -> None:
    if order.inputs and getattr(modifier, "node_group", None):
        for name, value in inputs_of(modifier).items():
            if name in order.inputs and type(value) is int and "seed" not in name.lower():
                refuse_past(MAX_POINTS, value, f"as {name!r}")
    if order.settings and getattr(modifier, "domain_settings", None):
        check_size(modifier.domain_settings)
    refuse_if_too_heavy(item, min(old_place, item.modifiers.find(modifier.name)))


def modifier_list(order: ModifierList) -> Json:
    return {
        "modifiers": [_described(each, everything=order.all_settings) for each in object_named(order.object).modifiers]
    }


def _described(modifier: Any, *, everything: bool) -> Json:
    facts = {"modifier": modifier.name, "type": modifier.type, "shown": modifier.show_viewport}
    facts["settings"] = read_settings(modifier, changed_only=not everything)
    if getattr(modifier, "node_group", None):
        facts["inputs"] = inputs_of(modifier)
    if (needs := _NEEDS.get(modifier.type)) and not any(getattr(modifier, each) for each in needs):
        facts["warning"] = f"It does nothing until its `{needs[0]}` is set."
    return facts


def modifier_apply(order: ModifierApply) -> Json:
    item = to_change(object_named(order.object))
    if item.type != "MESH":
        raise BridgeError(f"{item.name!r} is not a mesh. `curve_to_mesh` converts it, and applies its modifiers.")
    if order.modifier:
        chosen = [named(item.modifiers, order.modifier, "modifier")]
    elif not (chosen := [each for each in item.modifiers if each.show_viewport and each.type not in MOVING_MODIFIERS]):
        raise BridgeError(f"{item.name!r} has no modifier to apply, other than any that must be named.")
    names, earlier = [each.name for each in chosen], item.modifiers[: item.modifiers.find(chosen[0].name)]
    is_out_of_order = any(each.show_viewport for each in earlier)
    if is_out_of_order or not chosen[0].show_viewport:
        item.modifiers.move(len(earlier), 0)
        chosen[0].show_viewport = True
        with _switched_off_on_failure(item):
            refuse_if_too_heavy(item, 0)
    apply_modifiers(item, chosen)
    result = {"applied": names, "left": item.modifiers.keys(), "faces": len(item.data.polygons)}
    return result | ({"warning": "It was not first in the stack, so the shape may differ."} if is_out_of_order else {})


def modifier_remove(order: ModifierRemove) -> Json:
    item = to_change(object_named(order.object))
    modifier = named(item.modifiers, order.modifier, "modifier")
    place, could_lighten = item.modifiers.find(modifier.name), modifier.type in ("DECIMATE", "REMESH", "NODES", "MASK")
    item.modifiers.remove(modifier)
    if could_lighten:
        with _switched_off_on_failure(item):
            refuse_if_too_heavy(item, place)
    return {"left": item.modifiers.keys()}
