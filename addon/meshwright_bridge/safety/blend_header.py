"""The one field of a .blend file that we write ourselves: the path that Blender gives a recovered file.

`bpy.data.filepath` is read-only, and only an auto-save, which 4.5 cannot be asked for, fills this field.
"""

import os
import struct
from pathlib import Path

from ..api.errors import BridgeError

_PATH_OFFSET, _PATH_BYTES = 80, 1024  # Of `FileGlobal.filepath`.
_HEADERS = {
    b"BLENDER-v": (12, struct.Struct("<4si16x")),  # Up to 4.5.
    b"BLENDER17-01v": (17, struct.Struct("<4s12xq8x")),
}


def set_recovery_path(blend: Path, path: str) -> None:
    """`blend` must be uncompressed."""
    with blend.open("r+b") as file:
        start = file.read(17)
        for magic, (size, block) in _HEADERS.items():
            if start.startswith(magic):
                file.seek(size)
                while len(head := file.read(block.size)) == block.size:
                    code, length = block.unpack(head)
                    if code == b"GLOB" and length >= _PATH_OFFSET + _PATH_BYTES:
                        file.seek(_PATH_OFFSET, os.SEEK_CUR)
                        file.write(os.fsencode(path)[: _PATH_BYTES - 1].ljust(_PATH_BYTES, b"\0"))
                        return
                    file.seek(max(length, 0), os.SEEK_CUR)
    raise BridgeError("The checkpoint's .blend file is not in a layout that this add-on knows.")
