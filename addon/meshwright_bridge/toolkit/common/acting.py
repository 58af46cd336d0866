"""Blender's operators work on a mode and a selection. These lend them one, and give the user's back."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

from ... import bulk
from ...api.errors import BridgeError
from ...blender_context import evaluate, overriding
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
        stack.enter_context(_within_reach(items))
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
def _within_reach(items: Sequence[Any]) -> Iterator[None]:
    root, space = bpy.context.scene.collection, bpy.context.space_data
    is_local = getattr(space, "local_view", None)
    outside = {item.session_uid for item in items if is_local and not item.local_view_get(space)}
    locked = {item for each in (root, *root.children_recursive) if each.hide_select for item in each.all_objects}
    away = [
        item
        for item in items
        if item.hide_select or item in locked or item.session_uid in outside or not item.visible_get()
    ]
    if not away:
        yield
        return
    flags = {item.session_uid: (item.hide_viewport, item.hide_select) for item in away}
    lent = set(flags).difference(bulk.ids_in(root.objects).tolist())
    for item in away:
        if item.session_uid in lent:
            root.objects.link(item)
        item.hide_viewport = item.hide_select = False
    evaluate()
    hidden = {item.session_uid for item in away if item.hide_get()}
    for item in away:
        item.hide_set(False)
        if item.session_uid in outside:
            item.local_view_set(space, True)
    try:
        yield
    finally:
        for item in bulk.having(bpy.data.objects, flags):  # A join removes objects.
            if item.session_uid in outside:
                item.local_view_set(space, False)
            item.hide_set(item.session_uid in hidden)
            item.hide_viewport, item.hide_select = flags[item.session_uid]
            if item.session_uid in lent:
                root.objects.unlink(item)


@contextmanager
def without_modifiers(modifiers: Iterable[Any]) -> Iterator[None]:
    with ExitStack() as stack:
        for modifier in modifiers:
            stack.enter_context(overriding(modifier, show_viewport=False))
        yield
