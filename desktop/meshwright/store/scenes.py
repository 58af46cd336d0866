"""Named scenes with versions: what a store of them must do, and the one in SQLite."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from meshwright.core.errors import UserError

FORMAT = 1
MAX_BYTES = 900 * 2**20  # SQLite takes a billion.
_WAIT_S = 60
# A deleted scene keeps its row, so that a version is never given out twice.
_TABLE = "CREATE TABLE IF NOT EXISTS scenes (name TEXT PRIMARY KEY, version INTEGER, saved REAL, data BLOB)"


@dataclass(frozen=True)
class StoredScene:
    name: str
    version: int
    saved: float
    """Seconds since 1970."""
    size_bytes: int


class Conflict(UserError):
    def __init__(self, name: str, expected: int, present: int) -> None:
        """A version of 0 stands for no scene."""
        now = f"it is at version {present}" if present else "it is not stored"
        known = f"version {expected} was expected" if expected else "it was to be new"
        super().__init__(f"Conflict over the scene {name!r}: {now}, and {known}. Nothing was changed.")


class NoSuchScene(UserError):
    def __init__(self, name: str) -> None:
        super().__init__(f"No scene named {name!r} is stored. `list_scenes` names them.")


class SceneStore(Protocol):
    """Its methods run on threads. `version` is the one that the caller knows, and any other raises `Conflict`."""

    def save(self, name: str, data: bytes, version: int) -> StoredScene: ...
    def load(self, name: str) -> tuple[StoredScene, bytes]: ...
    def scenes(self) -> list[StoredScene]: ...
    def delete(self, name: str, version: int) -> None: ...


class SqliteScenes:
    def __init__(self, path: Path) -> None:
        self._path = path

    def save(self, name: str, data: bytes, version: int) -> StoredScene:
        if len(data) > MAX_BYTES:
            raise UserError(f"A stored scene may hold at most {MAX_BYTES // 2**20} MB. Export it as a .blend instead.")
        with self._transaction() as database:
            scene = StoredScene(name, _last_version(database, name, version) + 1, time.time(), len(data))
            database.execute("REPLACE INTO scenes VALUES (?, ?, ?, ?)", (name, scene.version, scene.saved, data))
        return scene

    def load(self, name: str) -> tuple[StoredScene, bytes]:
        with self._transaction() as database:
            row = database.execute("SELECT version, saved, data FROM scenes WHERE name = ?", (name,)).fetchone()
        if row is None or row[2] is None:
            raise NoSuchScene(name)
        return StoredScene(name, row[0], row[1], len(row[2])), row[2]

    def scenes(self) -> list[StoredScene]:
        with self._transaction() as database:
            rows = database.execute("SELECT name, version, saved, length(data) FROM scenes ORDER BY name").fetchall()
        return [StoredScene(*row) for row in rows if row[3] is not None]

    def delete(self, name: str, version: int) -> None:
        with self._transaction() as database:
            _last_version(database, name, version)
            database.execute("UPDATE scenes SET data = NULL WHERE name = ?", (name,))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with closing(sqlite3.connect(self._path, timeout=_WAIT_S, isolation_level=None)) as database, database:
                if not self._path.stat().st_size:
                    database.execute("PRAGMA auto_vacuum = FULL")  # So that deleting gives the room back.
                database.execute("BEGIN IMMEDIATE")
                if (found := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                    raise UserError(f"{self._path} was written by a newer Meshwright, and is left as it is.")
                if not found:
                    database.execute(_TABLE)
                    database.execute(f"PRAGMA user_version = {FORMAT}")
                yield database
        except (OSError, sqlite3.Error) as error:
            raise UserError(f"The scenes in {self._path} cannot be used: {error}.") from None


def _last_version(database: sqlite3.Connection, name: str, expected: int) -> int:
    query = "SELECT version, length(data) NOT NULL FROM scenes WHERE name = ?"
    last, is_there = database.execute(query, (name,)).fetchone() or (0, False)
    if expected != (present := last if is_there else 0):
        raise Conflict(name, expected, present)
    return int(last)
