"""The app's log, and the logs of its children."""

import logging
import os
import re
import threading
from collections import deque
from contextlib import closing, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import TextIO

from meshwright.core.paths import log_file

MAX_BYTES = 2**20

_KEY = re.compile(r"\bsk-[\w-]{8,}")
_SHORTEST_SECRET, _DRAIN_S = 8, 0.3
_secrets: set[str] = set()


def start_logging(name: str) -> None:
    handler = RotatingFileHandler(log_file(name), maxBytes=MAX_BYTES, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(_WithoutKeys("%(asctime)s %(name)s %(message)s"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("mcp.client.stdio").disabled = True  # It quotes a server's stray output, with keys cut in half.


def keep_out_of_logs(secret: str) -> None:
    if len(secret) >= _SHORTEST_SECRET:
        _secrets.add(secret)


def without_secrets(text: str) -> str:
    for secret in sorted(_secrets.copy(), key=len, reverse=True):
        text = text.replace(secret, "[key]")
    return _KEY.sub("[key]", text)


class _WithoutKeys(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


class ChildLog:
    """Takes a child's output, and gives back its last words if it fails."""

    def __init__(self, name: str) -> None:
        self._path = log_file(name)
        with suppress(OSError):  # There is none yet, or Windows has it open for another child.
            if self._path.stat().st_size > MAX_BYTES:
                self._path.replace(f"{self._path}.1")
        self.file: TextIO = self._path.open("a", encoding="utf-8")
        self._start = self.file.tell()

    def last_words(self) -> str:
        with self._path.open("rb") as file:
            file.seek(self._start)
            lines = file.read().decode(errors="replace").strip().splitlines()
        return without_secrets(" ".join(lines[-2:]))[-600:]


class ScrubbedLog:
    """As `ChildLog`, for a child that holds secrets and may print them, or print without end."""

    def __init__(self, name: str) -> None:
        reading, writing = os.pipe()
        self.file: TextIO = os.fdopen(writing, "w")
        self._last: deque[str] = deque(maxlen=2)
        self._copying = threading.Thread(target=self._copy, args=(reading, log_file(name)), daemon=True)
        self._copying.start()

    def drain(self) -> None:
        """A child of the child may hold the pipe open, so it waits only briefly."""
        self._copying.join(_DRAIN_S)

    def last_words(self) -> str:
        return " ".join(self._last.copy())[-600:]

    def _copy(self, reading: int, path: Path) -> None:
        handler = RotatingFileHandler(path, maxBytes=MAX_BYTES, backupCount=1, encoding="utf-8")
        with os.fdopen(reading, encoding="utf-8", errors="replace") as pipe, closing(handler):
            while line := pipe.readline(MAX_BYTES):
                if line := without_secrets(line.rstrip()):
                    self._last.append(line.strip())
                    handler.handle(logging.makeLogRecord({"msg": line}))
