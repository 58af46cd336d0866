"""The engine: a windowless Blender that we own, restart when it dies or sticks, and end when we end."""

import asyncio
import importlib.util
import secrets
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from meshwright.blender.addon_files import reachable_boot_script
from meshwright.blender.discovery import probe
from meshwright.blender.installed import find_blender, require_blender
from meshwright.blender.link import BlenderError, Link
from meshwright.core.errors import UserError
from meshwright.core.events import end_task
from meshwright.core.logs import ChildLog
from meshwright.core.text import tr
from meshwright_bridge.api.errors import Code
from meshwright_bridge.api.instances import Instance, instances_folder
from meshwright_bridge.api.operations import Ping
from meshwright_bridge.api.permissions import Terms
from meshwright_bridge.api.processes import BUNDLE, NO_CONSOLE, blender_command, child_environment, wheel_command

_MAX_SHORT_LIVES = 5


class Engine:
    _instance: Instance
    _settling: asyncio.Task[None]

    def __init__(self, file: Path | None = None, blender: str = "") -> None:
        self.id = f"engine-{secrets.token_hex(4)}"
        self._file, self._blender = file, blender
        self._process: asyncio.subprocess.Process | None = None
        self._keeper: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._settling = asyncio.create_task(self._start())

    def suspect(self) -> None:
        """For after a Stop or a timeout: restarts it if it is still busy, since nothing else ends a native call."""
        if self._keeper and self._settling.done():
            self._settling = asyncio.create_task(self._unstick())

    async def ready(self) -> None:
        """Waits out a start, or a restart that we caused."""
        await asyncio.shield(self._settling)

    async def failure(self) -> None:
        """Raises once the engine has died for good."""
        assert self._keeper
        await asyncio.shield(self._keeper)

    async def stop(self) -> None:
        for task in (self._settling, self._keeper):
            await end_task(task)
        if self._process and self._process.stdin:
            self._process.stdin.close()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._process.wait(), 1)
            self._kill()
            await self._process.wait()
        (instances_folder() / f"{self.id}.json").unlink(missing_ok=True)

    async def _start(self) -> None:
        if self._file and not self._file.is_file():
            raise UserError(tr("There is no file {file}.").format(file=self._file))
        command = [*await self._command(), "engine", "--id", self.id]
        command += ["--file", str(self._file.absolute())] if self._file else []
        await self._spawn(command)
        self._keeper = asyncio.create_task(self._keep_alive(command))

    async def _unstick(self) -> None:
        suspect = self._instance
        with suppress(OSError):
            link = await Link.open(suspect)
            try:
                await link.call(Ping(), Terms(timeout=1))
                return
            except BlenderError as error:
                if error.code == Code.TIMEOUT:
                    self._kill()
            finally:
                link.close()
        while self._instance is suspect and self._keeper and not self._keeper.done():
            await asyncio.sleep(0.02)

    async def _command(self) -> list[str]:
        # The wheel first: whoever installed it wants it used, and it is found with no process to start.
        if not self._blender and importlib.util.find_spec("bpy"):
            return wheel_command(sys.executable)
        # Whoever has the app from an installer cannot add the wheel, and is not told of it.
        if executable := await (require_blender if BUNDLE else find_blender)(self._blender):
            return blender_command(executable, await asyncio.to_thread(reachable_boot_script))
        raise UserError(
            tr(
                "The engine needs Blender 4.5 or later, and none was found. "
                "Install it from blender.org, or install Meshwright with its `engine` extra."
            )
        )

    async def _spawn(self, command: list[str]) -> None:
        log = ChildLog("engine")
        with log.file:
            self._process = await asyncio.create_subprocess_exec(
                *command,
                stdin=subprocess.PIPE,
                stdout=log.file,
                stderr=log.file,
                env=child_environment(),
                creationflags=NO_CONSOLE,
                start_new_session=True,  # Ctrl+C in a terminal must leave it up until its work is saved.
            )
        while not (instance := await probe(instances_folder() / f"{self.id}.json")):
            if self._process.returncode is not None:
                raise UserError(tr("The engine could not start. {cause}").format(cause=log.last_words()))
            await asyncio.sleep(0.02)
        self._instance = instance

    async def _keep_alive(self, command: list[str]) -> None:
        short_lives = 0
        while self._process and short_lives < _MAX_SHORT_LIVES:
            born = time.monotonic()
            await self._process.wait()
            short_lives = short_lives + 1 if time.monotonic() - born < 1 else 0
            assert self._process.stdin
            self._process.stdin.close()
            await self._spawn(command)  # It finds its own last checkpoint.
        raise UserError(tr("The engine keeps stopping as soon as it starts."))

    def _kill(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
