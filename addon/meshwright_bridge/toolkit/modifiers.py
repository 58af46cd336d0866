"""Modifiers."""

import bpy

from ..api import Json
from ..api.errors import BridgeError
from ..api.toolkit.modifiers import ModifierAdd
from .common.lookup import choice, object_named, to_change
from .common.rna import apply_settings, read_settings


def modifier_add(order: ModifierAdd) -> Json:
    item, kinds = to_change(object_named(order.object)), bpy.types.Modifier.bl_rna.properties["type"].enum_items
    kind = choice(order.type, kinds.keys(), "modifier type")
    if (modifier := item.modifiers.new(kinds[kind].name, kind)) is None:
        raise BridgeError(f"An object of type {item.type} cannot have a {kind} modifier.")
    apply_settings(modifier, order.settings)
    return {"modifier": modifier.name, "settings": read_settings(modifier)}
