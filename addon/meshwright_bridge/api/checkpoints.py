"""A checkpoint on disk: a folder that holds the scene, what a .blend leaves out, and a manifest."""

import json
import secrets
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

from .errors import BridgeError
from .files import home, unused_path
from .schema import parse

FORMAT = 1
SCENE, ARRAYS, MANIFEST = "scene.blend", "arrays.npz", "checkpoint.json"


@dataclass(frozen=True)
class UnusedData:
    collection: str
    name: str


@dataclass(frozen=True)
class Manifest:
    format: int
    file: str
    document: str
    scene_bytes: int
    unused: tuple[UnusedData, ...]
    images: tuple[str, ...]
    posed: tuple[str, ...]
    """Their arrays are stored in this order, after those of the images."""
    scene: str
    view_layer: str
    autopack: bool


def checkpoints_folder() -> Path:
    return home() / "checkpoints"


def new_name() -> str:
    """Sorts by age."""
    return f"{time.time_ns():020d}-{secrets.token_hex(2)}"


def engine_folder(engine_id: str) -> Path:
    """Where an engine keeps its own latest checkpoint."""
    return home() / "engines" / engine_id


def listed(parent: Path) -> list[Path]:
    """The whole checkpoints in `parent`, oldest first."""
    return sorted(path for path in parent.glob("[0-9]*") if not path.suffix)


def keep_newest(parent: Path, count: int) -> None:
    for folder in listed(parent)[:-count]:
        shutil.rmtree(folder, ignore_errors=True)


def read_manifest(folder: Path) -> Manifest:
    if not folder.is_dir():
        raise BridgeError("That checkpoint is no longer kept.")
    try:
        data = json.loads((folder / MANIFEST).read_bytes())
        if data["format"] <= FORMAT:
            manifest = parse(Manifest, data)
            if (folder / SCENE).stat().st_size != manifest.scene_bytes:
                raise ValueError("its scene is not whole")
            return manifest
    except (OSError, ValueError, KeyError, TypeError, BridgeError) as error:
        raise set_aside(folder, error) from None
    raise BridgeError("That checkpoint was made by a newer Meshwright. Update the app to restore it.")


def set_aside(folder: Path, cause: Exception) -> BridgeError:
    kept = folder.rename(unused_path(folder.with_suffix(".damaged")))
    return BridgeError(f"That checkpoint is damaged ({cause}), so nothing was restored. It is set aside as {kept}.")
