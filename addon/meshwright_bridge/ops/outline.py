"""The scene tree: its rows, and what the user does to them."""

import secrets
from collections.abc import Collection, Iterator
from typing import Any

import bpy
import numpy as np

from ..api.errors import BridgeError
from ..api.window_operations import COLLECTION, ReadOutline, Rename, Select, SetVisible, State
from ..blender_context import evaluate
from ..link.call import Reply
from ..safety import poses, user_mode
from .services import Job

_GONE = "That object is no longer in the scene."
# Plain numbers: a flag's own arithmetic would double the time.
_SELECTED, _ACTIVE, _HIDDEN, _UNSEEN, _LINKED = map(int, State)


def read(operation: ReadOutline, job: Job) -> Reply:
    layer, version = bpy.context.view_layer, secrets.token_hex(4)
    rows = {row[0]: row for row in _rows(layer.layer_collection, "", layer)}
    last_version, last = job.services.outline
    job.services.outline = version, rows
    whole = operation.since != last_version
    return Reply(
        {
            "version": version,
            "whole": whole,
            "rows": [row for key, row in rows.items() if whole or last.get(key) != row],
            "removed": [] if whole else list(last.keys() - rows.keys()),
            "document": job.services.watcher.document,
            "mode": bpy.context.mode,
        }
    )


def select(operation: Select, job: Job) -> Reply:
    if operation.leave_mode:
        user_mode.leave()
    if bpy.context.mode != "OBJECT":
        return Reply({"done": False})
    layer = bpy.context.view_layer
    chosen = [item for item in _having(bpy.data.objects, operation.ids) if item.visible_get()]
    before = set(layer.objects.selected), layer.objects.active
    if operation.how == "replace":
        for item in set(layer.objects.selected) - set(chosen):
            item.select_set(False)
    for item in chosen:
        item.select_set(operation.how != "remove")
    if chosen and operation.how != "remove":
        layer.objects.active = next((item for item in chosen if item.session_uid == operation.ids[-1]), chosen[-1])
    if (set(layer.objects.selected), layer.objects.active) != before:
        job.services.history.add_selection_step()
    return Reply({"done": True})


def rename(operation: Rename, _job: Job) -> Reply:
    found = _having(bpy.data.objects, [operation.id]) or _having(bpy.data.collections, [operation.id])
    name = " ".join(operation.name.replace("\0", "").splitlines()).strip()
    if not found:
        raise BridgeError(_GONE)
    if found[0].library or found[0].override_library:
        raise BridgeError(f"{found[0].name} is linked from another file, and can be renamed only there.")
    if not name:
        raise BridgeError("A name cannot be empty.")
    found[0].name = name
    return Reply({"name": found[0].name})


def set_visible(operation: SetVisible, job: Job) -> Reply:
    layer, hide, ids = bpy.context.view_layer, not operation.visible, set(operation.ids)
    assert job.edit
    posed = poses.read()
    for node in _nodes(layer.layer_collection):
        if node.collection.session_uid in ids:
            node.hide_viewport = hide
            # Only where they are set: each write reapplies the animation, and `exclude` resets the children's too.
            for owner, switch in () if hide else ((node, "exclude"), (node.collection, "hide_viewport")):
                if getattr(owner, switch):
                    setattr(owner, switch, False)
    evaluate()
    present = set(layer.objects)
    for item in _having(bpy.data.objects, ids):
        if item not in present:
            raise BridgeError(f"{item.name} is in a collection that is switched off. Show that first.")
        item.hide_set(hide)
        if not hide and item.hide_viewport:
            item.hide_viewport = False
    poses.write(posed)
    if (
        hide
        and (mode := job.edit.mode)
        and not any(each.visible_get() for each in _having(bpy.data.objects, [mode.active]))
    ):
        raise BridgeError("That would hide the object that you are working on. Go to Object Mode in Blender first.")
    job.edit.note_write(None)
    return Reply({})


def object_with(uid: int) -> Any:
    if found := _having(bpy.data.objects, [uid]):
        return found[0]
    raise BridgeError(_GONE)


def _having(data: Any, uids: Collection[int]) -> list[Any]:
    every = np.empty(len(data), np.int32)
    data.foreach_get("session_uid", every)
    places = np.flatnonzero(np.isin(every, list(uids))).tolist()
    items = data.values() if len(places) > 20 else data  # Indexing walks a linked list.
    return [items[place] for place in places]


def _nodes(node: Any) -> Iterator[Any]:
    for child in node.children:
        yield child
        yield from _nodes(child)


def _rows(node: Any, key: str, layer: Any) -> Iterator[tuple[Any, ...]]:
    for child in node.children:
        collection = child.collection
        hidden = child.exclude or child.hide_viewport or collection.hide_viewport
        state = hidden * _HIDDEN | (not child.is_visible) * _UNSEEN | bool(collection.library) * _LINKED
        child_key = f"{key}{collection.session_uid}/"
        yield child_key, key, collection.session_uid, collection.name, COLLECTION, state
        yield from _rows(child, child_key, layer)
    uids, active = {item: item.session_uid for item in node.collection.objects}, layer.objects.active
    for item, uid in uids.items():
        seen = item.visible_get(view_layer=layer)
        state = (seen and item.select_get(view_layer=layer)) * _SELECTED
        state |= (item == active) * _ACTIVE | (item.library is not None) * _LINKED
        if not seen:
            state |= _UNSEEN | (item.hide_viewport or item.hide_get(view_layer=layer)) * _HIDDEN
        parent = uids.get(item.parent)
        yield f"{key}{uid}", f"{key}{parent}" if parent else key, uid, item.name, item.type, state
