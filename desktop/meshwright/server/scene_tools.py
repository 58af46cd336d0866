"""The tools that keep whole scenes in a store. A stored scene is a checkpoint, zipped."""

import asyncio
import io
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

import mcp_types as types

from meshwright.core.errors import UserError
from meshwright.server.access import Access
from meshwright.server.offers import Offer, Request
from meshwright.server.replies import Replies
from meshwright.store.scenes import SceneStore
from meshwright_bridge.api.checkpoints import ARRAYS, MANIFEST, SCENE, checkpoints_folder
from meshwright_bridge.api.operations import Effect, LoadScene, SaveCheckpoint
from meshwright_bridge.api.schema import Between

_LONGEST_NAME, _LAST_VERSION = 200, 2**53


@dataclass(frozen=True)
class Save:
    """Store the whole scene under a name, and get its version. The user's own file is not touched."""

    name: str
    version: Annotated[
        int, "To replace a scene: the version that you last saw. Any other is a conflict.", Between(0, _LAST_VERSION)
    ] = 0


@dataclass(frozen=True)
class Load:
    """Replace the open scene with a stored one, and get its version. `undo` brings the old scene back."""

    name: str


@dataclass(frozen=True)
class List:
    """List the stored scenes, each with its version, time and size."""


@dataclass(frozen=True)
class Delete:
    """Delete a stored scene for good."""

    name: str
    version: Annotated[int, "The version that you last saw. Any other is a conflict.", Between(1, _LAST_VERSION)]


class SceneTools:
    def __init__(self, access: Access, store: SceneStore, replies: Replies) -> None:
        self._access, self._store, self._replies = access, store, replies

    def offers(self) -> list[Offer]:
        return [
            Offer("save_scene", "Store the scene", Effect.SYSTEM, Save, self._save),
            Offer("load_scene", "Load a stored scene", Effect.TIME_TRAVEL, Load, self._load),
            Offer("list_scenes", "List the stored scenes", Effect.READ, List, self._list),
            Offer("delete_scene", "Delete a stored scene", Effect.SYSTEM, Delete, self._delete),
        ]

    async def _save(self, wanted: Save, request: Request) -> types.CallToolResult:
        name = _clean(wanted.name)
        with _passing_folder() as folder:
            await self._access.call(SaveCheckpoint(str(folder)), request)
            data = await asyncio.to_thread(_pack, folder)
        return self._replies.ok(asdict(await asyncio.to_thread(self._store.save, name, data, wanted.version)))

    async def _load(self, wanted: Load, request: Request) -> types.CallToolResult:
        scene, data = await asyncio.to_thread(self._store.load, _clean(wanted.name))
        with _passing_folder() as folder:
            await asyncio.to_thread(_unpack, data, folder)
            reply, _ = await self._access.call(LoadScene(str(folder), scene.name), request)
        return self._replies.data({"status": "ok", "note": reply.get("note"), "result": asdict(scene)})

    async def _list(self, _wanted: List, _request: Request) -> types.CallToolResult:
        return self._replies.ok({"scenes": list(map(asdict, await asyncio.to_thread(self._store.scenes)))})

    async def _delete(self, wanted: Delete, _request: Request) -> types.CallToolResult:
        await asyncio.to_thread(self._store.delete, name := _clean(wanted.name), wanted.version)
        return self._replies.ok({"deleted": name})


def _clean(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not 0 < len(name) <= _LONGEST_NAME or any(unicodedata.category(each) in ("Cc", "Cs") for each in name):
        raise UserError(f"A scene's name must be from 1 to {_LONGEST_NAME} characters of plain text.")
    return name


@contextmanager
def _passing_folder() -> Iterator[Path]:
    """Where a sandboxed Blender can reach it."""
    try:
        checkpoints_folder().mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(dir=checkpoints_folder(), suffix=".partial") as folder:
            yield Path(folder, "scene")
    except OSError as error:
        raise UserError(f"The scene could not be copied through {checkpoints_folder()}: {error.strerror}.") from None


def _pack(folder: Path) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for part in folder.iterdir():
            archive.write(part, part.name)
    return file.getvalue()


def _unpack(data: bytes, folder: Path) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            archive.extractall(folder, {SCENE, MANIFEST, *{ARRAYS}.intersection(archive.namelist())})
    except (zipfile.BadZipFile, zlib.error, KeyError) as error:
        raise UserError(f"That stored scene is damaged ({error}), so nothing was loaded.") from None
