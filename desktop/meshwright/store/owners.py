"""Records that belong to a running process, and which chat each process has open."""

import os
from contextlib import suppress
from pathlib import Path

import psutil
from pydantic import Field

from meshwright.core.errors import UserError
from meshwright.store import documents
from meshwright_bridge.api.files import home


class Owned(documents.Document):
    pid: int = Field(default_factory=os.getpid)
    pid_started: float = Field(default_factory=lambda: psutil.Process().create_time())

    def is_abandoned(self) -> bool:
        try:
            process = psutil.Process(self.pid)
            return abs(process.create_time() - self.pid_started) > 2 or process.status() == psutil.STATUS_ZOMBIE
        except psutil.Error:
            return True


class _Hold(Owned):
    chat: str


def hold_chat(chat_id: str) -> None:
    """Two windows in one chat would each drop the other's turns."""
    documents.save(_Hold(chat=chat_id), _folder() / f"{os.getpid()}.json")


def chats_open_elsewhere() -> set[str]:
    held = set()
    for path in _folder().glob("*.json"):
        with suppress(UserError):
            if (hold := documents.load(_Hold, path, set_aside=False)) and hold.is_abandoned():
                path.unlink(missing_ok=True)
            elif hold and hold.pid != os.getpid():
                held.add(hold.chat)
    return held


def _folder() -> Path:
    return home() / "open-chats"
