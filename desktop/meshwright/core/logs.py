"""The app's log, and the logs of its children."""

import logging
from logging.handlers import RotatingFileHandler
from typing import TextIO

from meshwright.core.paths import log_file

_MAX_BYTES = 2**20


def start_logging(name: str) -> None:
    handler = RotatingFileHandler(log_file(name), maxBytes=_MAX_BYTES, backupCount=1, encoding="utf-8", delay=True)
    logging.basicConfig(handlers=[handler], level=logging.WARNING, format="%(asctime)s %(name)s %(message)s")


class ChildLog:
    """Takes a child's output, and gives back its last words if it fails."""

    def __init__(self, name: str) -> None:
        self._path = log_file(name)
        if self._path.exists() and self._path.stat().st_size > _MAX_BYTES:
            self._path.write_bytes(b"")
        self.file: TextIO = self._path.open("a", encoding="utf-8")
        self._start = self.file.tell()

    def last_words(self) -> str:
        with self._path.open("rb") as file:
            file.seek(self._start)
            lines = file.read().decode(errors="replace").strip().splitlines()
        return " ".join(lines[-2:])[-600:]
