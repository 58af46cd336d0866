"""Blender as a program on this computer: finding it, opening it, and installing the add-on into it."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from pathlib import Path

from meshwright.core.errors import UserError
from meshwright.core.logs import ChildLog
from meshwright_bridge.api.files import home
from meshwright_bridge.api.processes import BOOT_SCRIPT, NO_CONSOLE, PACKAGE, child_environment

OLDEST = (4, 5)
NOT_FOUND = "Blender was not found. Install 4.5 or later from blender.org, or say where it is in Settings."

_AFTER_LAUNCHER_S = 30
_PLACES = {
    "win32": [
        "C:/Program Files/Blender Foundation/Blender*/blender.exe",
        "C:/Program Files (x86)/Steam/steamapps/common/Blender/blender.exe",
    ],
    "darwin": [
        "/Applications/Blender*.app/Contents/MacOS/Blender",
        "~/Applications/Blender*.app/Contents/MacOS/Blender",
        "~/Library/Application Support/Steam/steamapps/common/Blender/Blender.app/Contents/MacOS/Blender",
    ],
    "linux": [
        "/usr/local/bin/blender",
        "/snap/bin/blender",
        "/opt/blender*/blender",
        "~/blender*/blender",
        "~/.local/share/Steam/steamapps/common/Blender/blender",
        "~/.local/share/flatpak/exports/bin/org.blender.Blender",
        "/var/lib/flatpak/exports/bin/org.blender.Blender",
    ],
}


async def find_blender(chosen: str = "") -> str | None:
    """The one that the user chose, or else the first in the usual places that is new enough."""
    if chosen:
        path = Path(chosen).expanduser()
        executable = str(path / "Contents/MacOS/Blender" if path.suffix == ".app" else shutil.which(path) or path)
        version = await _version(executable)
        if version is None:
            raise UserError(f"{chosen} is not a Blender that can be started.")
        if version < OLDEST:
            raise UserError(f"{chosen} is Blender {version[0]}.{version[1]}. Meshwright needs 4.5 or later.")
        return executable
    for executable in _candidates():
        if (await _version(executable) or (0, 0)) >= OLDEST:
            return executable
    return None


async def require_blender(chosen: str = "") -> str:
    if executable := await find_blender(chosen):
        return executable
    raise UserError(NOT_FOUND)


class LaunchedBlender:
    """A windowed Blender with the bridge running, installed or not. It is the user's, and outlives the app."""

    def __init__(self, executable: str, file: Path | None) -> None:
        self._log, self._last_alive = ChildLog("blender"), time.monotonic()
        with self._log.file:
            self._process = subprocess.Popen(
                [executable, *([str(file)] if file else []), "--python", str(BOOT_SCRIPT), "--", "window"],
                stdin=subprocess.DEVNULL,
                stdout=self._log.file,
                stderr=self._log.file,
                env=child_environment(),
                creationflags=NO_CONSOLE,
                start_new_session=True,
            )
        threading.Thread(target=self._process.wait, daemon=True).start()  # Or it would linger as a zombie.

    def check(self) -> None:
        if self._process.returncode is None:
            self._last_alive = time.monotonic()
        # A launcher may end well while the Blender that it started carries on.
        if self._process.returncode or time.monotonic() - self._last_alive > _AFTER_LAUNCHER_S:
            raise UserError(f"Blender closed while it was starting. {self._log.last_words()}")


async def install_addon(executable: str) -> None:
    home().mkdir(parents=True, exist_ok=True, mode=0o700)
    with tempfile.TemporaryDirectory(dir=home()) as folder:  # Not the temp folder, which Flatpak hides from Blender.
        archive = Path(folder) / "meshwright_bridge.zip"
        write_addon_zip(archive)
        command = ("--command", "extension", "install-file", "--repo", "user_default", "--enable", str(archive))
        code, output = await _output(executable, *command)
    if code or not re.search(r"STATUS (Rei|I)nstalled", output):
        raise UserError(f"Blender could not install the add-on: {output.strip()[-600:]}")


def write_addon_zip(archive: Path) -> None:
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as package:
        for file in sorted([*PACKAGE.rglob("*.py"), PACKAGE / "blender_manifest.toml"]):
            package.write(file, file.relative_to(PACKAGE))


def _candidates() -> list[str]:
    found = list(filter(None, [shutil.which("blender")]))
    for place in _PLACES.get(sys.platform, []):
        pattern = Path(place).expanduser()
        found += sorted(map(str, Path(pattern.anchor).glob(os.path.relpath(pattern, pattern.anchor))), reverse=True)
    return list(dict.fromkeys(found))


async def _version(executable: str) -> tuple[int, int] | None:
    try:
        async with asyncio.timeout(30):
            _, output = await _output(executable, "--version")
    except OSError:
        return None
    match = re.search(r"^Blender (\d+)\.(\d+)", output, re.MULTILINE)
    return (int(match[1]), int(match[2])) if match else None


async def _output(*command: str) -> tuple[int | None, str]:
    process = await asyncio.create_subprocess_exec(
        *command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=child_environment(),
        creationflags=NO_CONSOLE,
    )
    try:
        output, _ = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    return process.returncode, output.decode(errors="replace")
