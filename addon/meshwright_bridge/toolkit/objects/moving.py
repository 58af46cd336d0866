"""Moving and reparenting in world space, whatever an object's parents are."""

from typing import Any

import numpy as np
from mathutils import Vector

from ...api import Json
from ...api.errors import BridgeError
from ...blender_context import evaluate
from ...exchange.clips import active_curves
from ...picture.survey import Points
from ..common.lookup import to_change
from ..measuring.shapes import ancestors, parent_space, world_of


def topmost(items: list[Any]) -> list[Any]:
    """The rest follow these, and would otherwise move twice."""
    named = set(items)
    return [item for item in items if named.isdisjoint(ancestors(item))]


def move(steps: dict[Any, Points]) -> None:
    """None of them may be another's descendant."""
    goals = {item: world_of(item).translation + Vector(step) for item, step in steps.items()}
    for item, step in steps.items():
        to_change(item).location += in_parent_space(item, step)
    evaluate()
    for item, goal in goals.items():
        if (world_of(item).translation - goal).length > 1e-4 * (1 + goal.length + np.linalg.norm(steps[item])):
            raise BridgeError(f"{item.name!r} cannot be moved there: a constraint, a driver or a simulation holds it.")


def in_parent_space(item: Any, step: Any) -> Vector:
    return parent_space(item).to_3x3().inverted_safe() @ Vector(step)


def is_keyed(item: Any) -> bool:
    return any(curve.data_path.startswith(("location", "rotation_", "scale")) for curve in active_curves(item))


def keyframe_warning(items: list[Any]) -> Json:
    keyed = [item.name for item in items if is_keyed(item)]
    return {"warning": f"Keyframes will undo this when the frame changes, on: {', '.join(keyed):.300}"} if keyed else {}


def set_parent(item: Any, parent: Any, bone: str = "") -> None:
    """It stays where it is. Under a parent its own values stay too, so its keyframes still hold."""
    if parent and (parent == item or item in ancestors(parent)):
        raise BridgeError(f"{item.name!r} cannot be a child of itself, or of its own child.")
    old = parent_space(item)
    to_change(item).parent = parent
    item.parent_type, item.parent_bone = "BONE" if bone else "OBJECT", bone
    item.matrix_parent_inverse.identity()
    if parent:
        item.matrix_parent_inverse = parent_space(item).inverted_safe() @ old
    elif not old.is_identity:
        item.matrix_basis = old @ item.matrix_basis


def own_data(item: Any) -> Any:
    """So that a change to it shows on no other object."""
    data = to_change(item).data
    if data.users - data.use_fake_user > 1 or not data.is_editable:
        item.data = data.copy()
    return to_change(item.data)
