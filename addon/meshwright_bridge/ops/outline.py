"""The scene tree's operations: reading it, and what the user does to its rows."""

from typing import Any

import bpy

from ..api.errors import BridgeError
from ..api.window_operations import ReadOutline, Rename, Select, SetVisible
from ..blender_context import evaluate
from ..bulk import having
from ..link.call import Reply
from ..safety import poses, user_mode
from .outline_rows import Reading, collection_nodes
from .services import Job

_GONE = "That object is no longer in the scene."


def read(operation: ReadOutline, job: Job) -> Reply:
    last = job.services.outline
    last = last if last and last.version == operation.since else None
    job.services.outline = reading = Reading(last)
    rows, removed = reading.changes_since(last)
    return Reply(
        {
            "version": reading.version,
            "whole": last is None,
            "rows": rows,
            "removed": removed,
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
    chosen = [item for item in having(bpy.data.objects, operation.ids) if item.visible_get()]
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
    found = having(bpy.data.objects, [operation.id]) or having(bpy.data.collections, [operation.id])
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
    for node in collection_nodes():
        if node.collection.session_uid in ids:
            node.hide_viewport = hide
            # Only where they are set: each write reapplies the animation, and `exclude` resets the children's too.
            for owner, switch in () if hide else ((node, "exclude"), (node.collection, "hide_viewport")):
                if getattr(owner, switch):
                    setattr(owner, switch, False)
    evaluate()
    present = set(having(layer.objects, ids))
    for item in having(bpy.data.objects, ids):
        if item not in present:
            raise BridgeError(f"{item.name} is in a collection that is switched off. Show that first.")
        item.hide_set(hide)
        if not hide and item.hide_viewport:
            item.hide_viewport = False
    poses.write(posed)
    if (
        hide
        and (mode := job.edit.mode)
        and not any(each.visible_get() for each in having(bpy.data.objects, [mode.active]))
    ):
        raise BridgeError("That would hide the object that you are working on. Go to Object Mode in Blender first.")
    job.edit.note_write(None)
    return Reply({})


def object_with(uid: int) -> Any:
    if found := having(bpy.data.objects, [uid]):
        return found[0]
    raise BridgeError(_GONE)
