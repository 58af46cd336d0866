"""Where Meshwright keeps its state, and how a file gets there whole or not at all."""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path


def home() -> Path:
    if moved := os.environ.get("MESHWRIGHT_HOME"):
        return Path(moved).expanduser().absolute()
    match sys.platform:
        case "win32":
            return Path.home() / "AppData" / "Local" / "Meshwright"
        case "darwin":
            return Path.home() / "Library" / "Application Support" / "Meshwright"
    # XDG_DATA_HOME is ignored: Flatpak changes it for Blender, and both sides must name one folder.
    return Path.home() / ".local" / "share" / "meshwright"


def write_atomically(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Replaces `path` in one step, with a file that only the user can read."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        Path(temporary).replace(path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def unused_path(path: Path, is_taken: Callable[[Path], bool] = Path.exists) -> Path:
    """`path`, or the first of `name-2.ext`, `name-3.ext`... that is free."""
    candidate, number = path, 1
    while is_taken(candidate):
        number += 1
        candidate = path.with_name(f"{path.stem}-{number}{path.suffix}")
    return candidate


def is_same_file(path: Path, blend_file: str) -> bool:
    """`blend_file` is empty for a scene that was never saved."""
    return path.exists() and Path(blend_file).is_file() and path.samefile(blend_file)
