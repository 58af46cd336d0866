"""Where an export goes, and moving it there whole."""

import os
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import bpy

from ..api.errors import BridgeError
from ..api.file_operations import IMPORT_SUFFIXES, Export
from ..api.files import is_same_file, unused_path
from ..api.presets import PRESETS, models_folder

_SUFFIXES = {*IMPORT_SUFFIXES, ".png", ".jpg", ".gif", ".mp4", ".3mf"}
_UNFIT_FOR_A_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^[. ]+|[. ]+$')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)

promised: set[Path] = set()
"""The files that workers are busy with."""


@dataclass(frozen=True)
class Destination:
    path: Path
    replaced: tuple[Path, ...] = ()
    """What is there now and may go. Nothing else is ever written over."""

    def check(self) -> None:
        if _is_in_use(self.path):
            raise BridgeError(f"{self.path} is in use. Choose another name.")
        if taken := [each for each in _existing(self.path) if each not in self.replaced]:
            raise BridgeError(f"{taken[0]} already exists, and is not replaced unasked. Choose another name.")
        nearest = next(folder for folder in self.path.parents if folder.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise BridgeError(f"{nearest} is not a folder that can be written to.")

    def deliver(self, draft: Path) -> list[Path]:
        """With all that lies beside the draft. They are copied in first, so a full disk leaves no half of a file."""
        folder = self.path.parent
        others = sorted(
            each.relative_to(draft.parent) for each in draft.parent.rglob("*") if each.is_file() and each != draft
        )
        moves = {draft.parent / name: folder / name for name in others} | {draft: self.path}
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder, prefix=".", suffix=".partial") as aside:
                copies = [shutil.copyfile(file, Path(aside, str(number))) for number, file in enumerate(moves)]
                if taken := [each for each in _existing(self.path) if each not in self.replaced]:
                    raise BridgeError(f"{taken[0]} has appeared meanwhile, and is not replaced unasked.")
                for copy, target in zip(copies, moves.values(), strict=True):
                    target.parent.mkdir(exist_ok=True)
                    copy.replace(target)
        except OSError as error:
            raise BridgeError(f"{self.path} could not be written: {error.strerror}.") from None
        return [self.path, *sorted({folder / name.parts[0] for name in others})]


def choose(order: Export, workspace: Path) -> Destination:
    suffix, path = f".{PRESETS[order.preset].format}", workspace / Path(order.path).expanduser()
    if path.suffix.lower() not in _SUFFIXES or path.is_dir():
        path = models_folder(path) / f"{_name_for(order)}{suffix}"
        if not order.replace or _is_in_use(path):
            return Destination(unused_path(path, lambda each: _is_in_use(each) or bool(_existing(each))))
    elif path.suffix.lower() != suffix:
        raise BridgeError(f"The {order.preset} preset writes {suffix} files, and {path.name} is not one.")
    return Destination(path, _existing(path) if order.replace else ())


def textures_name(path: Path) -> str:
    """Of the folder beside it. Many readers of an .mtl stop at a space."""
    return re.sub(r"\s", "_", f"{path.stem}-{path.suffix[1:].lower()}-textures")


def _name_for(order: Export) -> str:
    name = order.collection if order.scope == "collection" else Path(bpy.data.filepath).stem
    if order.scope == "selection":
        objects = bpy.context.view_layer.objects
        name = (objects.active if objects.active in objects.selected[:] else objects.selected[0]).name
    name = _UNFIT_FOR_A_NAME.sub("_", name.encode()[:150].decode(errors="ignore"))
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name or "scene"


def _existing(path: Path) -> tuple[Path, ...]:
    """Of the file and what would come with it."""
    textures = path.with_name(textures_name(path))
    others = {".obj": [path.with_suffix(".mtl"), textures], ".fbx": [textures]}.get(path.suffix.lower(), [])
    return tuple(filter(os.path.lexists, [path, *others]))


def _is_in_use(path: Path) -> bool:
    return path in promised or is_same_file(path, bpy.data.filepath)
