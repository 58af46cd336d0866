"""Blender as a program on this computer: finding it, and opening it."""

import asyncio
import re
import shutil
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from meshwright.blender.places import candidates
from meshwright.core.errors import UserError
from meshwright.core.logs import ChildLog
from meshwright.core.text import tr
from meshwright_bridge.api.processes import NO_CONSOLE, child_environment

OLDEST = (4, 5)
DOWNLOAD_PAGE = "https://www.blender.org/download/"

_AFTER_LAUNCHER_S = 30


@dataclass(frozen=True)
class Installed:
    program: str
    version: tuple[int, int]
    store: str = ""

    @property
    def name(self) -> str:
        return f"Blender {self.version[0]}.{self.version[1]}" + (f" ({self.store})" if self.store else "")


async def all_installed() -> list[Installed]:
    """Newest first, with those that are too old."""
    found = await asyncio.gather(*(_identify(*each) for each in (await asyncio.to_thread(candidates)).items()))
    return sorted(filter(None, found), key=lambda each: each.version, reverse=True)


async def check_choice(chosen: str) -> Installed:
    path = Path(chosen).expanduser()
    found = await _identify(
        str(path / "Contents/MacOS/Blender" if path.suffix == ".app" else shutil.which(path) or path)
    )
    if found is None:
        raise UserError(tr("{path} is not a Blender that can be started.").format(path=chosen))
    if found.version < OLDEST:
        raise UserError(tr("{path} is {name}. Meshwright needs 4.5 or later.").format(path=chosen, name=found.name))
    return found


async def find_blender(chosen: str = "") -> str | None:
    """The one that the user chose, or else the newest in the usual places."""
    found = [await check_choice(chosen)] if chosen else await all_installed()
    return next((each.program for each in found if each.version >= OLDEST), None)


async def require_blender(chosen: str = "") -> str:
    if executable := await find_blender(chosen):
        return executable
    raise UserError(tr("Blender was not found. Install 4.5 or later from blender.org, or say where it is in Settings."))


class LaunchedBlender:
    """A windowed Blender with the bridge running, installed or not. It is the user's, and outlives the app."""

    def __init__(self, executable: str, boot_script: Path, file: Path | None) -> None:
        self._log, self._last_alive = ChildLog("blender"), time.monotonic()
        with self._log.file:
            self._process = subprocess.Popen(
                [executable, *([str(file)] if file else []), "--python", str(boot_script), "--", "window"],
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
            raise UserError(tr("Blender closed while it was starting. {cause}").format(cause=self._log.last_words()))


async def output_of(*command: str) -> tuple[int | None, str]:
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


async def _identify(program: str, store: str = "") -> Installed | None:
    try:
        async with asyncio.timeout(30):
            _, output = await output_of(program, "--version")
    except OSError:
        return None
    match = re.search(r"^Blender (\d+)\.(\d+)", output, re.MULTILINE)
    return Installed(program, (int(match[1]), int(match[2])), store) if match else None
