"""Any constraint, on an object or a bone."""

from typing import Any

import bpy

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.rigging import ConstraintAdd, ConstraintChange, ConstraintRemove
from ...blender_context import evaluate
from ..common.lookup import choice, named, object_named, to_change
from ..common.rna import apply_settings, read_settings, set_property
from .parts import is_bone, part_named, set_world_matrix, world_matrix

_FOR_BONES = ("IK", "SPLINE_IK")


def constraint_add(order: ConstraintAdd) -> Json:
    item = to_change(object_named(order.object))
    part, kinds = part_named(item, order.bone), bpy.types.Constraint.bl_rna.properties["type"].enum_items
    kind = choice(order.type, kinds.keys(), "constraint type")
    if kind in _FOR_BONES and not is_bone(part):
        raise BridgeError(f"Only a bone can have an {kind} constraint. Name one in `bone`.")
    constraint = constrain(part, kind, target_named(order.target, order.target_bone, item))
    apply_settings(constraint, order.settings)
    return _checked(part, constraint)


def constraint_change(order: ConstraintChange) -> Json:
    part = part_named(to_change(object_named(order.object)), order.bone)
    constraint = named(part.constraints, order.constraint, "constraint")
    apply_settings(constraint, order.settings)
    return _checked(part, constraint)


def constraint_remove(order: ConstraintRemove) -> Json:
    part = part_named(to_change(object_named(order.object)), order.bone)
    going = [named(part.constraints, order.constraint, "constraint")] if order.constraint else list(part.constraints)
    if not going:
        raise BridgeError(f"{part.name!r} has no constraints.")
    names = [each.name for each in going]
    # An IK constraint moves the bones above its own too.
    above = part.parent_recursive[::-1] if any(each.type in _FOR_BONES for each in going) else []
    places = [(each, world_matrix(each)) for each in (*above, part)]
    for each in going:
        part.constraints.remove(each)
    evaluate()
    for each, matrix in places if order.keep_transform else ():
        if world_matrix(each) != matrix:
            set_world_matrix(each, matrix)
    return {"removed": names}


def target_named(name: str | None, bone: str | None, own: Any) -> Any:
    """An object, a bone or None."""
    item = object_named(name) if name else own if bone else None
    return item and part_named(item, bone)


def constrain(part: Any, kind: str, target: Any = None, **settings: object) -> Any:
    if target == part:
        raise BridgeError(f"{part.name!r} cannot be its own target.")
    constraint = part.constraints.new(kind)
    if target:
        holder = constraint.targets.new() if kind == "ARMATURE" else constraint
        if not hasattr(holder, "subtarget" if is_bone(target) else "target"):
            raise BridgeError(f"A {kind} constraint takes no target{' bone' * is_bone(target)}.")
        set_property(holder, "target", target.id_data.name)
        if is_bone(target):
            holder.subtarget = target.name
    for name, value in settings.items():
        setattr(constraint, name, value)
    return constraint


def fault_of(constraint: Any) -> str | None:
    for goal, bone in (("target", "subtarget"), ("pole_target", "pole_subtarget")):
        item, name = getattr(constraint, goal, None), getattr(constraint, bone, "")
        if item and name and name not in (item.data.bones if item.type == "ARMATURE" else item.vertex_groups):
            return f"names {name!r}, which {item.name!r} does not have"
    needs_none = constraint.type in ("IK", "PIVOT") or getattr(constraint, "use_eval_time", False)
    if hasattr(constraint, "target") and not constraint.target and not needs_none:
        return "has no target"
    return None if constraint.is_valid else "lacks something that it needs, or has the wrong kind of target"


def _checked(part: Any, constraint: Any) -> Json:
    evaluate()
    if fault := fault_of(constraint):
        raise BridgeError(f"The {constraint.type} constraint of {part.name!r} would do nothing: it {fault}.")
    return {"constraint": constraint.name, "settings": read_settings(constraint)}
