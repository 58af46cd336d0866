"""Files as other programs and editors leave them, which Blender's importers would refuse or silently misread."""

import os
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path

from ..api.errors import BridgeError
from .readers import STL_HEADER, STL_TRIANGLE, unreadable

_MATERIAL_FILE = re.compile(rb'(?m)^mtllib +"?([^"\r\n]+?)"? *\r?$')


def tidied(path: Path, folder: Path) -> Path:
    """The file itself, or a tidy copy of it in `folder`."""
    if (suffix := path.suffix.lower()) not in (".stl", ".obj", ".ply"):
        return path
    data = path.read_bytes()
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise BridgeError(f"{path.name} is saved as UTF-16 text. Save it as UTF-8.")
    tidy = {".stl": _stl, ".obj": _text, ".ply": _ply}[suffix](data)
    if (
        suffix == ".stl"
        and tidy.lstrip().startswith(b"solid")
        and b"\0" not in tidy
        and b"endsolid" not in tidy[-1000:]
    ):
        raise unreadable(path, "It ends too soon.")
    if tidy == data:
        return path
    if suffix == ".obj":
        tidy = _MATERIAL_FILE.sub(
            lambda found: b"mtllib " + os.fsencode(os.path.relpath(path.parent / os.fsdecode(found[1]), folder)), tidy
        )
    (copy := folder / path.name).write_bytes(tidy)
    return copy


def missing_material_files(path: Path) -> list[str]:
    """Blender also tries the .mtl of the model's own name."""
    named = [] if path.with_suffix(".mtl").exists() else map(os.fsdecode, _MATERIAL_FILE.findall(path.read_bytes()))
    return [name for name in named if not (path.parent / name).exists()]


def _text(data: bytes) -> bytes:
    data = data.removeprefix(BOM_UTF8)
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def _stl(data: bytes) -> bytes:
    """Only its length tells a binary one, since both kinds may begin with "solid"."""
    length = STL_HEADER + STL_TRIANGLE * int.from_bytes(data[STL_HEADER - 4 : STL_HEADER], "little")
    if STL_HEADER < length <= len(data):
        return data[:length]
    return _text(data).lower()


def _ply(data: bytes) -> bytes:
    return re.sub(rb"[ \t]+(?=\r?\n)", b"", _text(data)) if b"format ascii" in data[:100] else data
