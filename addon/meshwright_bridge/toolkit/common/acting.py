"""Blender's operators work on a mode and a selection. These lend them one, and give the user's back."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

from ... import bulk
from ...api.errors import BridgeError
from ...blender_context import evaluate
from ...safety import user_mode


@contextmanager
def in_object_mode() -> Iterator[None]:
    mode = user_mode.leave()
    try:
        yield
    finally:
        user_mode.leave()
        if mode:
            user_mode.enter(mode)


@contextmanager
def keeping_selection() -> Iterator[None]:
    objects = bpy.context.view_layer.objects
    selected, active = bulk.ids_in(objects.selected).tolist(), objects.active and objects.active.session_uid
    layer = bpy.context.view_layer.as_pointer()
    try:
        yield
    finally:
        if bpy.context.view_layer.as_pointer() == layer:  # Otherwise another scene has been made current.
            evaluate()
            select_only(bulk.having(objects, selected), next(iter(bulk.having(objects, [active or 0])), None))


def select_only(items: Sequence[Any], active: Any) -> None:
    objects = bpy.context.view_layer.objects
    present = set(objects.selected)
    for item in present.symmetric_difference(items):
        item.select_set(item not in present)
    if objects.active != active:
        objects.active = active


@contextmanager
def acting_on(items: Sequence[Any], mode: str = "OBJECT") -> Iterator[None]:
    """They alone are selected, and the first is active, however they were hidden, locked or switched off."""
    with ExitStack() as stack:
        for item in items:
            stack.enter_context(_within_reach(item))
        evaluate()
        stack.enter_context(keeping_selection())
        select_only(items, items[0])
        if mode != "OBJECT":
            try:
                bpy.ops.object.mode_set(mode=mode)
            except TypeError:
                raise BridgeError(f"{items[0].name!r} is of a type that has no {mode.lower()} mode.") from None
        try:
            yield
        finally:
            user_mode.leave()


@contextmanager
def _within_reach(item: Any) -> Iterator[None]:
    root, space = bpy.context.scene.collection, bpy.context.space_data
    is_outside_local_view = space and getattr(space, "local_view", None) and not item.local_view_get(space)
    locked = item.hide_select or any(each.hide_select for each in item.users_collection)
    if item.visible_get() and not locked and not is_outside_local_view:
        yield
        return
    uid, lent = item.session_uid, root not in item.users_collection
    flags = {"hide_viewport": item.hide_viewport, "hide_select": item.hide_select}
    if lent:
        root.objects.link(item)
    item.hide_viewport = item.hide_select = False
    evaluate()
    was_hidden = item.hide_get()
    item.hide_set(False)
    if is_outside_local_view:
        item.local_view_set(space, True)
    try:
        yield
    finally:
        for kept in bulk.having(bpy.data.objects, [uid]):  # A join removes objects.
            if is_outside_local_view:
                kept.local_view_set(space, False)
            kept.hide_set(was_hidden)
            kept.hide_viewport, kept.hide_select = flags.values()
            if lent:
                root.objects.unlink(kept)
