"""Exports and copies of the file."""

from collections.abc import Coroutine
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..api import Json
from ..api.errors import BridgeError
from ..api.file_operations import Export, ListMissingPresets, SaveCopy
from ..api.permissions import Need, Permission
from ..api.presets import PRESETS
from ..exchange import features, scope
from ..link.call import Outcome, Reply
from ..safety import pixels, snapshot
from ..safety.file_rules import FileRules
from . import destination, worker
from .destination import Destination
from .services import Job


def list_missing(_operation: ListMissingPresets, _job: Job) -> Reply:
    return Reply({name: lack for name, preset in PRESETS.items() if (lack := features.lacking(preset.format))})


def export(operation: Export, job: Job) -> Outcome:
    features.require(PRESETS[operation.preset].format)
    scope.check(operation)
    place = destination.choose(operation, job.call.workspace)
    place.check()
    job.call.require(FileRules(job.call.workspace).need(Permission.WRITE, str(place.path)))
    for old in place.replaced:
        job.call.require(Need(Permission.DELETE, str(old)))
    return _through_a_worker(job, "export", {"export": asdict(operation)}, place)


def save_copy(operation: SaveCopy, job: Job) -> Outcome:
    place = Destination(job.call.workspace / operation.path)
    place.check()
    if pixels.unsaved_images():  # Packing them would change the user's file.
        return _through_a_worker(job, "copy", {}, place)
    place.path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with job.services.watcher.unseen():
            snapshot.save_copy(place.path, to_keep=True)
    except RuntimeError as error:
        raise BridgeError(f"{place.path} could not be written: {str(error).strip()}") from None
    return Reply({"files": [str(place.path)]})


def _through_a_worker(job: Job, mode: str, order: Json, place: Destination) -> Outcome:
    path = place.path
    draft = Path("out", f"{path.stem}{path.suffix.lower()}")

    def finish(outcome: Json, folder: Path) -> Reply:
        return Reply({"files": list(map(str, place.deliver(folder / draft)))} | outcome)

    names = {"draft": str(draft), "textures": destination.textures_name(path)}
    rest = worker.hand_over(job, mode, order | names, finish)
    destination.promised.add(path)
    return _keeping_the_name(path, rest)


async def _keeping_the_name(path: Path, rest: Coroutine[Any, Any, Reply]) -> Reply:
    try:
        return await rest
    finally:
        destination.promised.discard(path)
