"""The files that the app saves by itself: the results of a turn, a full render, and the engine's scene."""

import asyncio
import re
import tempfile
import time
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from meshwright.blender.link import BlenderError, Link
from meshwright.core.errors import UserError
from meshwright.core.events import end_task
from meshwright.core.text import tr
from meshwright.session.exports import BY_THE_USER, export
from meshwright.store.chats import Saved
from meshwright_bridge.api.errors import Code
from meshwright_bridge.api.file_operations import Export, SaveCopy
from meshwright_bridge.api.files import is_same_file, unused_path
from meshwright_bridge.api.operations import DrawPreview
from meshwright_bridge.api.permissions import Terms
from meshwright_bridge.api.window_operations import Render
from meshwright_bridge.api.wire import Frame

RESULT_NAMES = ("scene.blend", "scene.glb", "preview.png")

_PICTURE = DrawPreview(1600, 1200)


class PartlySaved(UserError):
    def __init__(self, problems: list[str], saved: Saved) -> None:
        super().__init__(" ".join(problems))
        self.saved = saved


@dataclass(frozen=True)
class Rendered:
    file: Path
    light_added: bool


async def render(link: Link, wanted: Render, workspace: Path, advanced: Callable[[float], None]) -> Rendered:
    """It may have taken an hour, so it is saved at once."""
    stem = Path(link.instance.file).stem or "scene"
    try:
        await asyncio.to_thread(workspace.mkdir, parents=True, exist_ok=True)
        reply, png = await link.call(wanted, Terms(timeout=86_400), advanced)
        path = unused_path(workspace / f"{stem}-render.png")
        await asyncio.to_thread(path.write_bytes, png)
    except OSError as error:
        raise _unwritable(workspace, error) from None
    return Rendered(path, reply["result"]["light_added"])


async def save_as(link: Link, path: Path) -> None:
    """To a file that the user has chosen, and which they may have chosen to replace."""
    draft = unused_path(path.with_suffix(".blend"))
    await link.call(SaveCopy(str(draft)), BY_THE_USER)
    try:
        draft.replace(path)
    except OSError as error:
        raise UserError(tr("{path} could not be saved: {cause}.").format(path=path, cause=error.strerror)) from None


class Results:
    """A turn's .blend, GLB and picture. Earlier ones are moved aside, but not the open file or the turn's exports."""

    def __init__(self, link: Link, folder: Path, exported: Collection[str] = ()) -> None:
        paths = [folder / name for name in RESULT_NAMES]
        try:
            for path in paths:
                if path.exists() and str(path) not in exported and not is_same_file(path, link.instance.file):
                    path.rename(unused_path(path.with_stem(f"{path.stem}-earlier")))
        except OSError as error:
            raise _unwritable(folder, error) from None
        self._link, self._paths, self._saved = link, [str(unused_path(path)) for path in paths], Saved(files=[])
        self._model: asyncio.Task[str] | None = None

    async def save(self, *, wait_for_model: bool) -> Saved:
        """The model is begun in any case, so that it is of the scene as it is now."""
        self._model = asyncio.create_task(self._attempt(self._write_model, self._paths[1]))
        writes = [self._attempt(self._write_copy, self._paths[0]), self._attempt(self._write_picture, self._paths[2])]
        if problems := list(filter(None, await asyncio.gather(*writes, *([self._model] if wait_for_model else [])))):
            await end_task(self._model)
            raise PartlySaved(problems, self._saved)
        return self._saved

    async def add_model(self) -> None:
        if self._model and (problem := await self._model):
            gone = tr("Blender closed before the GLB was written.")
            self._saved.notes.append(gone if self._link.closed else problem)

    async def _attempt(self, write: Callable[[str], Awaitable[None]], path: str) -> str:
        """Returns the problem, if there is one."""
        try:
            await write(path)
        except (BlenderError, OSError) as error:
            if not isinstance(error, BlenderError) or error.code != Code.EMPTY:
                return tr("{name} could not be written: {cause}").format(name=Path(path).name, cause=error)
            self._saved.notes.append(str(error))
        else:
            self._saved.files = sorted([*self._saved.files, path], key=self._paths.index)
        return ""

    async def _write_copy(self, path: str) -> None:
        await self._link.call(SaveCopy(path), BY_THE_USER)

    async def _write_model(self, path: str) -> None:
        lost = (await export(self._link, Export("web", path))).lost
        self._saved.notes += lost

    async def _write_picture(self, path: str) -> None:
        await asyncio.to_thread(_write_png, await self._link.call(_PICTURE), Path(path))


def check_writable(folder: Path) -> None:
    """Before a run, which costs money."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unwritable(folder, error) from None


def results_folder(workspace: Path, prompt: str) -> Path:
    words = "-".join(re.findall(r"\w+", prompt.lower())[:6])[:40]
    return unused_path(workspace / f"{time.strftime('%Y-%m-%d-%H%M')}-{words}".rstrip("-"))


def _unwritable(folder: Path, error: OSError) -> UserError:
    return UserError(
        tr("The results cannot be written to {folder}: {cause}.").format(folder=folder, cause=error.strerror)
    )


def _write_png(frame: Frame, path: Path) -> None:
    from meshwright.core.pictures import picture_png  # Pillow is not needed to open the window.

    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        try:
            file.write(picture_png(frame.payload, _PICTURE.width, _PICTURE.height, frame.message["result"]["floor"]))
            file.flush()
        except OSError:
            path.unlink()
            raise
