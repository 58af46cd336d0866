"""Undo, redo and checkpoints."""

from collections.abc import Callable
from pathlib import Path

from ..api import checkpoints
from ..api.operations import Redo, RestoreCheckpoint, SaveCheckpoint, Undo
from ..link.call import Reply
from ..safety import user_mode
from ..safety.changes import ChangeTracker
from .services import Job


def undo(_operation: Undo, job: Job) -> Reply:
    services = job.services
    if rescue := services.history.rescue():
        tracker = ChangeTracker()
        services.transactions.restore(rescue)
        job.call.extras["changes"] = tracker.finish().report()
        return Reply({"undone": services.history.last_label})
    return Reply({"undone": _step(job, services.history.undo)})


def redo(_operation: Redo, job: Job) -> Reply:
    return Reply({"redone": _step(job, job.services.history.redo)})


def save_checkpoint(operation: SaveCheckpoint, job: Job) -> Reply:
    job.services.save_checkpoint(Path(operation.folder))
    return Reply({})


def restore_checkpoint(operation: RestoreCheckpoint, job: Job) -> Reply:
    checkpoints.read_manifest(Path(operation.folder))
    job.services.save_checkpoint(Path(operation.keep_in))
    job.services.transactions.restore(Path(operation.folder))
    return Reply({})


def _step(job: Job, move: Callable[[], str]) -> str:
    tracker, mode = ChangeTracker(), user_mode.current()
    job.services.watcher.on_own_update = tracker.note_updates
    try:
        label = move()
    finally:
        job.services.watcher.on_own_update = None
    job.call.extras["changes"] = tracker.finish().report()
    if mode and not user_mode.current():
        job.services.transactions.enter(mode)
    return label
