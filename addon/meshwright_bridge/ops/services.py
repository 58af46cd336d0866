"""What an operation is handed to do its work."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..link.call import Call
from ..picture.painter import Painter
from ..safety import snapshot
from ..safety.history import History
from ..safety.transaction import Edit, Transactions
from ..watcher import Watcher
from .namespace import Namespace
from .outline_rows import Reading


class Services:
    def __init__(self, watcher: Watcher, history: History, catch_up: Callable[[], None]) -> None:
        self.watcher, self.history = watcher, history
        self.transactions = Transactions(watcher, history, catch_up)
        self.painter = Painter(watcher)
        self.namespace = Namespace()
        self.outline: Reading | None = None
        """The scene tree, as it was last read."""

    def save_checkpoint(self, folder: Path) -> None:
        with self.watcher.unseen():
            snapshot.save(folder, self.watcher.document)


@dataclass(frozen=True)
class Job:
    call: Call
    services: Services
    edit: Edit | None
    """Set inside a transaction."""
