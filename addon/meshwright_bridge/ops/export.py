"""Exports: where the file goes, and moving it there whole once a worker has written and checked it."""

import os
import re
import shutil
import tempfile
from collections.abc import Coroutine
from dataclasses import asdict
from pathlib import Path
from typing import Any

import bpy

from ..api import Json
from ..api.errors import BridgeError
from ..api.file_operations import Export, ListMissingPresets, SaveCopy
from ..api.permissions import Need, Permission
from ..api.presets import PRESETS, models_folder
from ..exchange import features, scope
from ..link.call import Outcome, Reply
from ..safety.file_rules import FileRules
from . import worker
from .services import Job

_DRAFTS = "out"
_FORMATS = {f".{preset.format}" for preset in PRESETS.values()} | {".gltf", ".usd", ".jpg", ".gif", ".3mf"}
_UNFIT_FOR_A_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^[. ]+|[. ]+$')

_promised: set[Path] = set()
"""The files that workers are busy with."""


def list_missing(_operation: ListMissingPresets, _job: Job) -> Reply:
    return Reply({name: lack for name, preset in PRESETS.items() if (lack := features.lacking(preset.format))})


def export(operation: Export, job: Job) -> Outcome:
    features.require(PRESETS[operation.preset].format)
    scope.check(operation)
    path = _destination(operation, job.call.workspace)
    job.call.require(FileRules(job.call.workspace).need(Permission.WRITE, str(path)))
    if operation.replace and any(map(os.path.lexists, _with_companions(path))):
        job.call.require(Need(Permission.WRITE, str(path.resolve())))
    return _write(job, "export", {"export": asdict(operation)}, path, replace=operation.replace)


def save_copy(operation: SaveCopy, job: Job) -> Outcome:
    return _write(job, "copy", {}, job.call.workspace / operation.path, replace=False)


def _destination(operation: Export, workspace: Path) -> Path:
    suffix, path = f".{PRESETS[operation.preset].format}", workspace / Path(operation.path).expanduser()
    if path.suffix.lower() in _FORMATS and not path.is_dir():
        if path.suffix.lower() != suffix:
            raise BridgeError(f"The {operation.preset} preset writes {suffix} files, and {path.name} is not one.")
        return path
    folder, name, number = models_folder(path), _name_for(operation), 1
    path = folder / f"{name}{suffix}"
    while _is_taken(path, replace=operation.replace):
        path = folder / f"{name}-{(number := number + 1)}{suffix}"
    return path


def _name_for(operation: Export) -> str:
    names = {"scene": Path(bpy.data.filepath).stem, "collection": operation.collection}
    if operation.scope == "selection":
        objects = bpy.context.view_layer.objects
        names["selection"] = (objects.active if objects.active in objects.selected[:] else objects.selected[0]).name
    name = _UNFIT_FOR_A_NAME.sub("_", names[operation.scope].encode()[:150].decode(errors="ignore"))
    return f"{name}_" if re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name, re.IGNORECASE) else name or "scene"


def _with_companions(path: Path) -> list[Path]:
    if path.suffix.lower() not in (".obj", ".fbx"):
        return [path]
    materials = [path.with_suffix(".mtl")] if path.suffix.lower() == ".obj" else []
    return [path, *materials, path.with_name(_textures_name(path))]


def _textures_name(path: Path) -> str:
    return re.sub(r"\s", "_", f"{path.stem}-{path.suffix[1:].lower()}-textures")


def _is_taken(path: Path, *, replace: bool) -> bool:
    is_open = bool(bpy.data.filepath) and path.resolve() == Path(bpy.data.filepath).resolve()
    return is_open or path in _promised or (not replace and any(map(os.path.lexists, _with_companions(path))))


def _write(job: Job, mode: str, order: Json, path: Path, *, replace: bool) -> Outcome:
    if _is_taken(path, replace=replace):
        taken = next(filter(os.path.lexists, _with_companions(path)), path)
        why = "is in use" if replace or path in _promised else "already exists, and is not replaced unasked"
        raise BridgeError(f"{taken} {why}. Choose another name.")
    nearest = next(folder for folder in path.parents if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise BridgeError(f"{nearest} is not a folder that can be written to.")
    draft = Path(_DRAFTS) / f"{path.stem}{path.suffix.lower()}"

    def finish(outcome: Json, folder: Path) -> Reply:
        return Reply({"files": list(map(str, _deliver(folder / draft, path, replace=replace)))} | outcome)

    rest = worker.hand_over(job, mode, order | {"draft": str(draft), "textures": _textures_name(path)}, finish)
    _promised.add(path)
    return _keeping_the_name(path, rest)


async def _keeping_the_name(path: Path, rest: Coroutine[Any, Any, Reply]) -> Reply:
    try:
        return await rest
    finally:
        _promised.discard(path)


def _deliver(draft: Path, path: Path, *, replace: bool) -> list[Path]:
    """Copied in beside its place first, so that a full disk leaves no half of a file. The model arrives last."""
    companions = sorted(
        each.relative_to(draft.parent) for each in draft.parent.rglob("*") if each.is_file() and each != draft
    )
    moves = {name: path.parent / name for name in companions} | {Path(draft.name): path}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".", suffix=".partial") as aside:
            for number, name in enumerate(moves):
                shutil.copyfile(draft.parent / name, Path(aside, str(number)))
            if taken := next((each for each in moves.values() if os.path.lexists(each) and not replace), None):
                raise BridgeError(f"{taken} has appeared meanwhile, and is not replaced unasked.")
            for number, target in enumerate(moves.values()):
                target.parent.mkdir(exist_ok=True)
                Path(aside, str(number)).replace(target)
    except OSError as error:
        raise BridgeError(f"{path} could not be written: {error.strerror}.") from None
    return [path, *sorted({path.parent / name.parts[0] for name in companions})]
