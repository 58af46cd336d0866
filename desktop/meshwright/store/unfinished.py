"""A note for each session whose work may exist nowhere else. It outlives a crash, and is how the next start knows."""

from collections.abc import Callable
from pathlib import Path

from meshwright.core.errors import UserError
from meshwright.store import documents
from meshwright.store.chats import Id
from meshwright.store.owners import Owned
from meshwright_bridge.api import checkpoints
from meshwright_bridge.api.files import home


class Unfinished(Owned):
    id: Id
    chat: Id
    title: str
    document: str
    checkpoint: Id | None = None
    engine: Id | None = None

    def save(self) -> None:
        documents.save(self, _folder() / f"{self.id}.json")

    def delete(self) -> None:
        (_folder() / f"{self.id}.json").unlink(missing_ok=True)

    def newest_checkpoint(self) -> Path | None:
        folders = checkpoints.listed(checkpoints.engine_folder(self.engine)) if self.engine else []
        folders += [checkpoints.checkpoints_folder() / self.checkpoint] if self.checkpoint else []
        return max(filter(Path.is_dir, folders), key=lambda folder: folder.name, default=None)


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
