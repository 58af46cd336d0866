"""Actions: the clips that objects play."""

from typing import Any

import bpy

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.animation import ActionAssign, ActionCreate, ActionList
from ...exchange.clips import curves_of
from ..common.lookup import named, object_named, to_change
from .timeline import timeline

_MOST_LISTED, _MOST_USERS = 200, 10


def action_create(order: ActionCreate) -> Json:
    if order.name in bpy.data.actions:
        raise BridgeError(f"There is an action {order.name!r} already. Choose another name, or use `action_assign`.")
    source = order.copy_of and named(bpy.data.actions, order.copy_of, "action")
    action = source.copy() if source else bpy.data.actions.new(order.name)
    action.name, action.use_fake_user = order.name, True
    return _assign(object_named(order.object), action) if order.object else {"action": action.name}


def action_assign(order: ActionAssign) -> Json:
    return _assign(object_named(order.object), order.action and named(bpy.data.actions, order.action, "action"))


def _assign(item: Any, action: Any) -> Json:
    playing = to_change(item).animation_data_create()
    if playing.use_tweak_mode:
        raise BridgeError(f"A strip of {item.name!r} is being edited in the NLA editor. Finish that first.")
    if (old := playing.action) and old.is_editable:
        old.use_fake_user = True  # Or saving would drop it.
    playing.action = action or None
    if action and not playing.action_slot:
        slots = playing.action_suitable_slots
        if action.slots and not slots:
            raise BridgeError(f"{action.name!r} animates other data than objects.")
        playing.action_slot = slots[0] if slots else action.slots.new("OBJECT", item.name)
    curves = curves_of(playing.action, playing.action_slot)
    if curves and not any(_fits(item, curve) for curve in curves):
        raise BridgeError(f"{action.name!r} animates nothing that {item.name!r} has, but `{curves[0].data_path}`.")
    return {"action": action.name if action else None, "played_before": old and old.name}


def _fits(item: Any, curve: Any) -> bool:
    try:
        item.path_resolve(curve.data_path)
    except ValueError:
        return False
    return True


def action_list(_order: ActionList) -> Json:
    rows = [
        {
            "name": action.name,
            "frames": list(action.frame_range),
            "curves": sum(len(curves_of(action, slot)) for slot in action.slots),
            "played_by": [user.name for slot in action.slots for user in slot.users()][:_MOST_USERS],
            "is_asset": action.asset_data is not None,
        }
        for action in bpy.data.actions[:_MOST_LISTED]
    ]
    return {"actions": rows, "unlisted": len(bpy.data.actions) - len(rows), "timeline": timeline()}
