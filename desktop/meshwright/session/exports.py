"""Writing the scene to files: the export buttons, full renders, and the results at the end of a run."""

import asyncio
import re
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from meshwright.blender.link import BlenderError, Link
from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.store.chats import Saved
from meshwright_bridge.api.errors import Code
from meshwright_bridge.api.files import unused_path
from meshwright_bridge.api.operations import DrawPreview, Export
from meshwright_bridge.api.permissions import Terms
from meshwright_bridge.api.window_operations import Render
from meshwright_bridge.api.wire import Frame

RESULT_NAMES = ("scene.blend", "scene.glb", "preview.png")

_PICTURE = DrawPreview(1600, 1200)
_UNHURRIED = Terms(timeout=3600)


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
        raise UserError(
            tr("The results cannot be written to {workspace}: {cause}.").format(
                workspace=workspace, cause=error.strerror
            )
        ) from None
    return Rendered(path, reply["result"]["light_added"])


async def save_as(link: Link, path: Path) -> None:
    """To a file that the user has chosen, and which they may have chosen to replace."""
    draft = unused_path(path.with_suffix(".blend"))
    await _write(link, [draft])
    try:
        draft.replace(path)
    except OSError as error:
        raise UserError(tr("{path} could not be saved: {cause}.").format(path=path, cause=error.strerror)) from None


async def export(link: Link, extension: str, workspace: Path) -> Saved:
    """Names the file after the scene, and never replaces one."""
    stem = Path(link.instance.file).stem or "scene"
    path = unused_path(workspace / f"{stem}.{extension}")
    while extension == "obj" and path.with_suffix(".mtl").exists():
        path = unused_path(path.with_stem(f"{path.stem}-2"))
    saved = await _write(link, [path])
    if not saved.files:
        raise UserError(" ".join(saved.notes))
    return saved


async def save_results(link: Link, folder: Path) -> Saved:
    """Earlier results in the folder are moved aside, but the file that is open stays exactly where it is."""
    paths = [folder / name for name in RESULT_NAMES]
    try:
        for path in paths:
            if path.exists() and not (link.instance.file and path.resolve() == Path(link.instance.file).resolve()):
                path.rename(unused_path(path.with_stem(f"{path.stem}-earlier")))
    except OSError as error:
        raise UserError(
            tr("The results cannot be written to {folder}: {cause}.").format(folder=folder, cause=error.strerror)
        ) from None
    return await _write(link, list(map(unused_path, paths)))


def check_writable(folder: Path) -> None:
    """Before a run, which costs money."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(
            tr("The results cannot be written to {folder}: {cause}.").format(folder=folder, cause=error.strerror)
        ) from None


def results_folder(workspace: Path, prompt: str) -> Path:
    words = "-".join(re.findall(r"\w+", prompt.lower())[:6])[:40]
    return unused_path(workspace / f"{time.strftime('%Y-%m-%d-%H%M')}-{words}".rstrip("-"))


async def _write(link: Link, paths: list[Path]) -> Saved:
    saved = Saved(files=[])
    problems: list[str] = []

    async def models(paths: list[Path]) -> None:
        try:
            outcome = (await link.call(Export(tuple(map(str, paths))), _UNHURRIED)).message["result"]
        except BlenderError as error:
            (saved.notes if error.code == Code.EMPTY else problems).append(str(error))
        else:
            saved.files += outcome["written"]
            saved.notes += outcome["notes"]
            problems.extend(outcome["errors"])

    async def picture(path: Path) -> None:
        try:
            frame = await link.call(_PICTURE)
            await asyncio.to_thread(_write_picture, frame, path)
            saved.files.append(str(path))
        except (BlenderError, OSError) as error:
            problems.append(tr("{name} could not be written: {cause}").format(name=path.name, cause=error))

    pictures, others = (
        [path for path in paths if path.suffix == ".png"],
        [path for path in paths if path.suffix != ".png"],
    )
    await asyncio.gather(*([models(others)] if others else []), *map(picture, pictures))
    saved.files.sort(key=lambda file: list(map(str, paths)).index(file))
    if problems:
        raise PartlySaved(problems, saved)
    return saved


def _write_picture(frame: Frame, path: Path) -> None:
    from meshwright.core.pictures import picture_png  # Pillow is not needed to open the window.

    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        try:
            file.write(picture_png(frame.payload, _PICTURE.width, _PICTURE.height, frame.message["result"]["floor"]))
            file.flush()
        except OSError:
            path.unlink()
            raise
