"""Making armatures."""

import math
from collections.abc import Iterator
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

import bpy
from mathutils import Vector

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.rigging import ArmatureCreate, NewBone
from ..common.lookup import to_change, unknown
from ..common.making import Bone, add_bones, add_object, editing_bones
from .parts import rig_named

_LONGEST_NAME, _SHORTEST_BONE = 63, 1e-5


def armature_create(order: ArmatureCreate) -> Json:
    if not order.bones:
        raise BridgeError("Give at least one bone.")
    if order.add_to:
        rig = rig_named(order.add_to)
    else:
        rig = add_object(order.name, bpy.data.armatures.new(order.name))
        rig.show_in_front = True
    inward = rig.matrix_world.inverted_safe()
    bones = [replace(each, head=inward @ Vector(each.head), tail=inward @ Vector(each.tail)) for each in order.bones]
    if order.mirror:
        bones += list(_twins(bones, to_change(rig.data).bones.keys()))
    bones = _parents_first(bones, to_change(rig.data).bones.keys())
    add_bones(
        rig,
        (
            Bone(each.name, each.head, each.tail, each.parent or "", math.radians(each.roll), each.deforms)
            for each in bones
        ),
    )
    if joined := [each.name for each in bones if each.connected]:
        _connect(rig, joined)
    return {"armature": rig.name, "bones": [each.name for each in bones]}


def _twins(bones: list[NewBone], present: list[str]) -> Iterator[NewBone]:
    taken = {*present, *(each.name for each in bones)}
    sided = [each for each in bones if bpy.utils.flip_name(each.name) not in taken]
    if not sided:
        raise BridgeError("There is nothing to mirror. End the names of one side's bones in `.L` or `.R`.")
    taken |= {bpy.utils.flip_name(each.name) for each in sided}
    for each in sided:
        parent = bpy.utils.flip_name(each.parent or "")
        yield replace(
            each,
            name=bpy.utils.flip_name(each.name),
            head=(-each.head[0], each.head[1], each.head[2]),
            tail=(-each.tail[0], each.tail[1], each.tail[2]),
            parent=parent if parent in taken else each.parent,
            roll=-each.roll,
        )


def _parents_first(bones: list[NewBone], present: list[str]) -> list[NewBone]:
    """Refuses what Blender would rename or drop without a word."""
    by_name: dict[str, NewBone] = {}
    for each in bones:
        if each.name in by_name or each.name in present or not 0 < len(each.name.encode()) <= _LONGEST_NAME:
            raise BridgeError(f"Each bone needs a name of its own, of 1 to 63 letters, and {each.name!r:.80} is not.")
        if math.dist(each.head, each.tail) < _SHORTEST_BONE:
            raise BridgeError(f"The bone {each.name!r} has no length: its head is at its tail.")
        by_name[each.name] = each
    for each in bones:
        if each.parent and each.parent not in by_name and each.parent not in present:
            raise unknown("parent bone", each.parent, [*by_name, *present])
    try:
        names = list(TopologicalSorter({each.name: [each.parent] for each in bones}).static_order())
    except CycleError as error:
        raise BridgeError(f"These bones are their own ancestors: {', '.join(error.args[1][1:])}.") from None
    return [by_name[name] for name in names if name in by_name]


def _connect(rig: Any, names: list[str]) -> None:
    with editing_bones(rig) as bones:
        for bone in (bones[name] for name in names):
            if not bone.parent or (bone.head - bone.parent.tail).length > bone.length * 1e-3:
                raise BridgeError(f"{bone.name!r} cannot be connected: its head is not at a parent's tail.")
            bone.use_connect = True
