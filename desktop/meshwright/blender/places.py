"""Where each system and each store puts Blender."""

import glob
import os
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path

_PLACES = {
    "win32": {
        "$ProgramFiles/Blender Foundation/Blender*/blender.exe": "",
        "$LOCALAPPDATA/Programs/Blender Foundation/Blender*/blender.exe": "",
        "~/scoop/apps/blender/current/blender.exe": "Scoop",
    },
    "darwin": {
        "/Applications/Blender*.app/Contents/MacOS/Blender": "",
        "/Applications/Blender*/Blender*.app/Contents/MacOS/Blender": "",
        "~/Applications/Blender*.app/Contents/MacOS/Blender": "",
    },
    "linux": {
        "/usr/local/bin/blender": "",
        "/usr/bin/blender": "",
        "/opt/blender*/blender": "",
        "~/blender*/blender": "",
        "~/Applications/blender*/blender": "",
        "/snap/bin/blender": "Snap",
        "~/.local/share/flatpak/exports/bin/org.blender.Blender": "Flatpak",
        "/var/lib/flatpak/exports/bin/org.blender.Blender": "Flatpak",
    },
}
_STEAM = {
    "win32": (["${ProgramFiles(x86)}/Steam"], "blender.exe"),
    "darwin": (["~/Library/Application Support/Steam"], "Blender.app/Contents/MacOS/Blender"),
    "linux": (["~/.local/share/Steam", "~/.steam/steam", "~/.var/app/com.valvesoftware.Steam/data/Steam"], "blender"),
}
_LIBRARY = re.compile(r'"path"\s+"(.+)"')


def candidates(system: str = sys.platform) -> dict[str, str]:
    """Each program that may be a Blender, with the store that it came from."""
    found = dict.fromkeys(filter(None, [shutil.which("blender")]), "")
    for place, store in _PLACES.get(system, {}).items():
        start, _, rest = place.partition("/")
        pattern = f"{glob.escape(_expand(start))}/{rest}"
        found |= dict.fromkeys(sorted(glob.glob(pattern), reverse=True), store)  # noqa: PTH207
    roots, program = _STEAM.get(system, ([], ""))
    for library in (library for root in roots for library in _steam_libraries(Path(_expand(root)))):
        if (path := library / "steamapps/common/Blender" / program).is_file():
            found[str(path)] = "Steam"
    # Links stay as they are, since Snap goes by the name that it is called by.
    first_names = {Path(path).resolve(): path for path in reversed(found)}
    return {path: store for path, store in found.items() if path in first_names.values()}


def _steam_libraries(root: Path) -> list[Path]:
    """Steam keeps programs on other drives too."""
    with suppress(OSError):
        listing = (root / "steamapps/libraryfolders.vdf").read_text("utf-8", errors="replace")
        return [root, *(Path(path.replace("\\\\", "\\")) for path in _LIBRARY.findall(listing))]
    return [root]


def _expand(path: str) -> str:
    return os.path.expanduser(os.path.expandvars(path))  # noqa: PTH111  (A Path would turn "" into ".".)
