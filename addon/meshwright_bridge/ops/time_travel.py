"""Undo, redo and checkpoints."""

from collections.abc import Callable
from pathlib import Path

from ..api import checkpoints
from ..api.operations import Redo, RestoreCheckpoint, SaveCheckpoint, Undo
from ..link.call import Reply
from ..safety.changes import ChangeTracker
from .services import Job


def undo(_operation: Undo, job: Job) -> Reply:
    return Reply({"undone": _with_change_list(job, job.services.transactions.undo)})


def redo(_operation: Redo, job: Job) -> Reply:
    return Reply({"redone": _with_change_list(job, job.services.transactions.redo)})


def save_checkpoint(operation: SaveCheckpoint, job: Job) -> Reply:
    job.services.save_checkpoint(Path(operation.folder))
    return Reply({})


def restore_checkpoint(operation: RestoreCheckpoint, job: Job) -> Reply:
    checkpoints.read_manifest(Path(operation.folder))
    job.services.save_checkpoint(Path(operation.keep_in))
    job.services.transactions.restore(Path(operation.folder))
    return Reply({})


def _with_change_list(job: Job, move: Callable[[], str]) -> str:
    tracker = ChangeTracker()
    with job.services.watcher.reporting_to(tracker.note_updates):
        label = move()
    job.call.extras["changes"] = tracker.finish().report()
    return label
