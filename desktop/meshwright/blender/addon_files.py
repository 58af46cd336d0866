"""The add-on as files: its zip, and a copy that any Blender can reach."""

import hashlib
import shutil
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from meshwright_bridge.api.files import home
from meshwright_bridge.api.processes import BOOT_SCRIPT, PACKAGE

_COPIES_KEPT = 5  # An open Blender may still run from an earlier one.


def contents(folder: Path = PACKAGE) -> dict[str, bytes]:
    names = sorted(file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def fingerprint(folder: Path = PACKAGE) -> str:
    return hashlib.sha256(repr(contents(folder)).encode()).hexdigest()[:16]


def write_addon_zip(archive: Path) -> None:
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in contents().items():
            package.writestr(name, content)


def reachable_boot_script() -> Path:
    """In a copy of the add-on among the user's own files.

    A sandboxed Blender cannot see every folder that the app may be in. Any Blender outlives an update of the app, and
    would write bytecode into a signed one.
    """
    copies = home() / "addon"
    copy = copies / fingerprint()
    if not copy.exists():
        home().mkdir(parents=True, exist_ok=True, mode=0o700)
        copies.mkdir(exist_ok=True)
        _write_whole(copy)
        for old in sorted(copies.glob("[!.]*"), key=lambda each: each.stat().st_mtime)[:-_COPIES_KEPT]:
            shutil.rmtree(old, ignore_errors=True)
    return copy / BOOT_SCRIPT.name


def _write_whole(copy: Path) -> None:
    with tempfile.TemporaryDirectory(dir=copy.parent, prefix=".") as folder:
        draft = Path(folder) / copy.name
        for name, content in contents().items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        with suppress(OSError):  # Another process has made the same copy meanwhile.
            draft.rename(copy)
