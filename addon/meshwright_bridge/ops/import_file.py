"""Imports. A worker reads the file, so a damaged one cannot crash the user's Blender, which appends the result."""

import tempfile
from dataclasses import replace
from pathlib import Path

import bpy

from ..api import Json
from ..api.errors import BridgeError
from ..api.file_operations import IMPORT_SUFFIXES, ImportFile
from ..api.permissions import Permission
from ..blender_context import evaluate, metres_per_unit
from ..exchange import features
from ..link.call import Outcome, Prepared, Reply
from ..safety.file_rules import FileRules
from . import parcel, worker
from .services import Job

MAX_BYTES = 4 * 2**30

_PARCEL = "parcel.blend"


def read(operation: ImportFile, job: Job) -> Outcome:
    path = job.call.workspace / Path(operation.path).expanduser()
    if path.suffix.lower() not in IMPORT_SUFFIXES:
        raise BridgeError(f"{path.name} cannot be imported. The formats are {', '.join(IMPORT_SUFFIXES)}.")
    features.require(path.suffix.lower()[1:])
    job.call.require(FileRules(job.call.workspace).need(Permission.READ, str(path)))
    if not path.is_file():
        raise BridgeError(f"There is no file {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise BridgeError(f"{path.name} is larger than {MAX_BYTES // 2**30} GB, which is the most that is imported.")
    job.call.terms = replace(job.call.terms, document=job.services.watcher.document)  # It is scaled for this one.
    render = bpy.context.scene.render
    order = {"path": str(path), "unit": operation.unit, "parcel": _PARCEL, "metres_per_unit": metres_per_unit()}
    return worker.hand_over(job, "import", order | {"fps": render.fps, "fps_base": render.fps_base}, _take, scene=False)


def _take(outcome: Json, folder: Path) -> Reply:
    return Prepared(outcome, (folder / _PARCEL).read_bytes())


def append(_operation: ImportFile, job: Job) -> Reply:
    assert job.call.prepared
    outcome = dict(job.call.prepared.result)
    with tempfile.TemporaryDirectory(dir=bpy.app.tempdir) as folder:
        (path := Path(folder) / _PARCEL).write_bytes(job.call.prepared.payload)
        collection = parcel.take(path, outcome["collection"], by_copying=outcome.pop("by_copying"))
    bpy.context.scene.collection.children.link(collection)
    evaluate()
    layer, objects = bpy.context.view_layer, list(collection.all_objects)
    for item in list(layer.objects.selected):
        item.select_set(False)
    for item in (each for each in objects if each.visible_get()):
        item.select_set(True)
    return Reply(outcome | {"collection": collection.name, "objects": len(objects)})
