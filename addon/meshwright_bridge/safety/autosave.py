"""An engine's own checkpoint, from which it starts again if it dies. Its scene exists nowhere else."""

import time
from pathlib import Path

from ..api import checkpoints
from ..api.errors import BridgeError
from ..link.hush import Hush
from ..watcher import Watcher
from . import snapshot

_CHEAP_S = 0.05
_WORK_PER_SAVE = 4


class Autosave:
    """Saves before an edit is answered. A scene that is slow to save gets at most a fifth of the time instead."""

    def __init__(self, folder: Path, watcher: Watcher, hush: Hush) -> None:
        self._folder, self._watcher, self._hush = folder, watcher, hush
        self._saved_revision = watcher.revision
        self.problem = ""
        self._pending = False
        self._not_before = 0.0

    def note_edit(self) -> None:
        self._pending = self._pending or self._watcher.revision != self._saved_revision
        if self.problem:
            self._not_before = 0
        self.save_if_due()

    def save_if_due(self) -> None:
        started = time.monotonic()
        if not self._pending or started < self._not_before:
            return
        try:
            with self._hush.held(), self._watcher.own_work(), self._watcher.unseen():
                snapshot.save(self._folder / checkpoints.new_name(), self._watcher.document)
        except BridgeError as error:
            self.problem = str(error)
            self._not_before = time.monotonic() + 1
            return
        checkpoints.keep_newest(self._folder, 1)
        self._pending, self._saved_revision, self.problem = False, self._watcher.revision, ""
        cost = time.monotonic() - started
        self._not_before = 0 if cost < _CHEAP_S else time.monotonic() + cost * _WORK_PER_SAVE
