"""Undo, redo and checkpoints."""

from collections.abc import Callable
from pathlib import Path

import bpy

from ..api import checkpoints
from ..api.errors import BridgeError
from ..api.operations import LoadScene, OpenFile, Redo, RestoreCheckpoint, SaveCheckpoint, Undo
from ..link.call import Reply
from ..safety import snapshot
from ..safety.changes import ChangeTracker
from ..safety.transaction import NeedsRescue
from .proof import with_evidence
from .services import Job


def undo(_operation: Undo, job: Job) -> Reply:
    return _travel(job, "undone", lambda: job.services.transactions.undo(job.call.terms.gesture))


def redo(_operation: Redo, job: Job) -> Reply:
    return _travel(job, "redone", job.services.transactions.redo)


def save_checkpoint(operation: SaveCheckpoint, job: Job) -> Reply:
    job.services.save_checkpoint(Path(operation.folder))
    return Reply({})


def restore_checkpoint(operation: RestoreCheckpoint, job: Job) -> Reply:
    checkpoints.read_manifest(Path(operation.folder))
    job.services.save_checkpoint(Path(operation.keep_in))
    job.services.transactions.restore(Path(operation.folder))
    return Reply({})


def load_scene(operation: LoadScene, job: Job) -> Reply:
    checkpoints.read_manifest(Path(operation.folder))
    if not (job.edit and job.edit.rescue):
        raise NeedsRescue
    snapshot.restore(Path(operation.folder), job.services.watcher.document, as_a_copy=True)
    job.services.transactions.keep_modified()
    return Reply({})


def open_file(operation: OpenFile, _job: Job) -> Reply:
    if not bpy.app.background:
        raise BridgeError("That would drop the user's scene.")
    (snapshot.restore if Path(operation.path).is_dir() else snapshot.open_file)(Path(operation.path))
    return Reply({})


def _travel(job: Job, verb: str, move: Callable[[], str]) -> Reply:
    tracker = ChangeTracker()
    with job.services.watcher.reporting_to(tracker.note_updates):
        reply = Reply({verb: move()})
    changes = tracker.finish()
    job.call.extras["changes"] = changes.report()
    return with_evidence(reply, changes, job, picture=True) if job.call.terms.evidence else reply
