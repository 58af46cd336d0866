"""A note for each session whose work may exist nowhere else. It outlives a crash, and is how the next start knows."""

import os
from collections.abc import Callable
from pathlib import Path

import psutil
from pydantic import Field

from meshwright.core.errors import UserError
from meshwright.store import documents
from meshwright.store.chats import Id
from meshwright_bridge.api import checkpoints
from meshwright_bridge.api.files import home


class Unfinished(documents.Document):
    id: Id
    chat: Id
    title: str
    document: str
    checkpoint: Id | None = None
    engine: Id | None = None
    pid: int = Field(default_factory=os.getpid)
    pid_started: float = Field(default_factory=lambda: psutil.Process().create_time())

    def save(self) -> None:
        documents.save(self, _folder() / f"{self.id}.json")

    def delete(self) -> None:
        (_folder() / f"{self.id}.json").unlink(missing_ok=True)

    def newest_checkpoint(self) -> Path | None:
        folders = checkpoints.listed(checkpoints.engine_folder(self.engine)) if self.engine else []
        folders += [checkpoints.checkpoints_folder() / self.checkpoint] if self.checkpoint else []
        return max(filter(Path.is_dir, folders), key=lambda folder: folder.name, default=None)

    def is_abandoned(self) -> bool:
        try:
            process = psutil.Process(self.pid)
            return abs(process.create_time() - self.pid_started) > 2 or process.status() == psutil.STATUS_ZOMBIE
        except psutil.Error:
            return True


def all_unfinished(report: Callable[[str], object] = lambda _problem: None) -> list[Unfinished]:
    """Newest first."""
    notes: list[Unfinished] = []
    for path in sorted(_folder().glob("*.json"), reverse=True):
        try:
            notes += filter(None, [documents.load(Unfinished, path)])
        except UserError as error:
            report(str(error))
    return notes


def _folder() -> Path:
    return home() / "unfinished"
