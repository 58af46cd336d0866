"""Keeping the checkpoints within their room on disk."""

import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from meshwright.store.unfinished import all_unfinished
from meshwright_bridge.api.checkpoints import checkpoints_folder, engine_folder, listed
from meshwright_bridge.api.instances import instances_folder

MAX_COUNT = 400
_ALWAYS_KEPT = 2
_ABANDONED_S = 3600


def prune(megabytes: int, keep: Collection[str] = ()) -> None:
    """Removes the oldest. It spares `keep`, the newest two, and any that is the last copy of unfinished work."""
    engines = [
        folder for folder in engine_folder("").glob("*") if not (instances_folder() / f"{folder.name}.json").exists()
    ]
    folders = [each for parent in (checkpoints_folder(), *engines) for each in listed(parent)]
    spared = {*keep, *(newest.name for note in all_unfinished() if (newest := note.newest_checkpoint()))}
    room = megabytes * 2**20
    for rank, folder in enumerate(sorted(folders, key=lambda folder: folder.name, reverse=True)):
        room -= _size(folder)
        if rank >= _ALWAYS_KEPT and folder.name not in spared and (room < 0 or rank >= MAX_COUNT):
            shutil.rmtree(folder, ignore_errors=True)
    for parent in (checkpoints_folder(), *engines):
        with suppress(OSError):
            for leftover in parent.glob("*.partial"):
                if time.time() - leftover.stat().st_mtime > _ABANDONED_S:
                    shutil.rmtree(leftover)
            if parent in engines:
                parent.rmdir()  # Only if it is empty.


def discard(name: str) -> None:
    shutil.rmtree(checkpoints_folder() / name, ignore_errors=True)


def _size(folder: Path) -> int:
    with suppress(OSError):  # Another window may be pruning too.
        return sum(file.stat().st_size for file in folder.iterdir())
    return 0
