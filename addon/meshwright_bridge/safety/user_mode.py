"""Leaving the user's mode for an edit, and going back to it. Undo is only whole in Object Mode."""

from contextlib import suppress
from dataclasses import dataclass

import bpy
import numpy as np

from .. import bulk
from ..blender_context import evaluate


@dataclass(frozen=True)
class Mode:
    name: str
    active: int
    objects: frozenset[int]
    """Session ids, which outlive an undo and a rename."""


def current() -> Mode | None:
    """None in Object Mode."""
    objects = bpy.context.view_layer.objects
    active = objects.active
    if active is None or active.mode == "OBJECT":
        return None
    together = frozenset(bulk.ids_in(objects)[bulk.where_choice(objects, "mode", [active.mode])].tolist())
    return Mode(active.mode, active.session_uid, together)


def leave() -> Mode | None:
    mode = current()
    if mode:
        _switch("OBJECT")
    _leave_strays()
    return mode


def enter(mode: Mode) -> bool:
    """False if its object is gone or hidden."""
    objects = bpy.context.view_layer.objects
    found = {item.session_uid: item for item in bulk.having(objects, mode.objects) if item.visible_get()}
    if mode.active not in found:
        return False
    for item in list(objects.selected):
        if item.session_uid not in found and item.type == found[mode.active].type:
            item.select_set(False)  # It would join the others in Edit Mode.
    for item in found.values():
        item.select_set(True)
    objects.active = found[mode.active]
    with suppress(RuntimeError, TypeError):  # The edit may have made it a type that lacks this mode.
        _switch(mode.name)
    return current() is not None


def _leave_strays() -> None:
    """A script can make another object active while the first is still in Edit Mode."""
    objects = bpy.context.view_layer.objects
    active = objects.active
    for stray in bulk.at(bpy.data.objects, np.flatnonzero(bulk.where_choice(bpy.data.objects, "mode", ["EDIT"]))):
        if stray.mode == "EDIT" and stray.name in objects:
            objects.active = stray
            _switch("OBJECT")
            objects.active = active


def _switch(name: str) -> None:
    active = bpy.context.view_layer.objects.active
    hidden = active.hide_viewport
    if hidden:
        active.hide_viewport = False  # Blender refuses to change the mode of a hidden object.
    bpy.ops.object.mode_set(mode=name)
    if hidden:
        active.hide_viewport = True
    evaluate()
