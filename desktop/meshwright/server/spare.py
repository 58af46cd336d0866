"""A second, throwaway Blender, for files that are not open. It waits a while for the next call."""

import asyncio
import os
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from meshwright.blender.discovery import Target
from meshwright.blender.engine import Engine
from meshwright.blender.installed import find_blender
from meshwright.blender.link import BlenderError, Link
from meshwright.core.errors import UserError
from meshwright.server.access import Access
from meshwright.server.offers import Request
from meshwright_bridge.api.checkpoints import engine_folder
from meshwright_bridge.api.files import is_same_file
from meshwright_bridge.api.official_operations import GetPathInfo
from meshwright_bridge.api.operations import ExecuteCode, OpenFile, Operation, SaveCheckpoint
from meshwright_bridge.api.permissions import MAX_APPROVALS_A_CALL, Grant, Need, Terms
from meshwright_bridge.api.schema import parse
from meshwright_bridge.api.wire import Frame

_WAITS_S = 60


class Spare:
    def __init__(self, access: Access) -> None:
        self._access, self._lock = access, asyncio.Lock()
        self._running: tuple[Engine, Target] | None = None
        self._idle: asyncio.TimerHandle | None = None
        self._ending: set[asyncio.Task[None]] = set()

    async def call(self, operation: Operation, request: Request, file: Path | None = None) -> Frame:
        if file and not os.path.isfile(file):  # noqa: PTH113  (Path.is_file raises for a name that is too long.)
            raise UserError(f"There is no file {file}.")
        async with self._lock:
            live = await self._live_link()
            program = await _program(request, live)
            if self._idle:
                self._idle.cancel()
            try:
                engine, target = self._running or self._start(program)
                await engine.ready()
                frame = await self._asking_as_needed(operation, request, file, await target.link(), live)
            except BaseException:
                self._end()
                raise
            if isinstance(operation, ExecuteCode):  # Nothing of one script may reach the next.
                self._end()
                self._start(program)
            self._idle = asyncio.get_running_loop().call_later(_WAITS_S, self._end)
            return frame

    async def close(self) -> None:
        if self._idle:
            self._idle.cancel()
        self._end()
        await asyncio.gather(*self._ending)

    async def _live_link(self) -> Link | None:
        with suppress(UserError):
            return await self._access.link()
        return None

    async def _asking_as_needed(
        self, operation: Operation, request: Request, file: Path | None, link: Link, live: Link | None
    ) -> Frame:
        terms = Terms(
            request.terms.workspace,
            request.terms.timeout,
            request.terms.grants,
            users_file=live.instance.file if live else "",
        )
        for _ in range(MAX_APPROVALS_A_CALL):
            if file:
                await _open(file, link, live, terms)
            try:
                return await link.call(operation, terms)
            except BlenderError as error:
                if "need" not in error.reply:
                    raise
                need = parse(Need, error.reply["need"])
            await self._access.require(need, request, operation.label(), getattr(operation, "code", ""))
            terms = replace(terms, grants=(*terms.grants, Grant.once(need)))
        raise UserError(f"One call may ask at most {MAX_APPROVALS_A_CALL} times.")

    def _start(self, program: str) -> tuple[Engine, Target]:
        engine = Engine(blender=program)
        engine.start()
        self._running = engine, Target(engine.id)
        return self._running

    def _end(self) -> None:
        """In a task of its own, which a cancelled call cannot cut short."""
        running, self._running = self._running, None
        if running:
            self._ending.add(task := asyncio.create_task(_stop(*running)))
            task.add_done_callback(self._ending.discard)


async def _program(request: Request, live: Link | None) -> str:
    """Beside a Blender that is open, the newest installed one: the `bpy` wheel may be older than its files."""
    chosen = os.environ.get("BLENDER_PATH") or request.settings.blender
    return chosen or (live and live.instance.kind != "engine" and await find_blender("")) or ""


async def _open(file: Path, link: Link, live: Link | None, terms: Terms) -> None:
    """With its unsaved changes, if the connected Blender has it open."""
    if live and is_same_file(file, live.instance.file):
        is_changed = live.instance.kind != "window" or (await live.call(GetPathInfo())).message["result"]["is_dirty"]
        if is_changed:
            file = engine_folder(link.instance.id) / "unsaved"
            await asyncio.to_thread(shutil.rmtree, file, ignore_errors=True)
            await live.call(SaveCheckpoint(str(file)), terms)
    await link.call(OpenFile(str(file)), terms)


async def _stop(engine: Engine, target: Target) -> None:
    target.close()
    await engine.stop()
    await asyncio.to_thread(shutil.rmtree, engine_folder(engine.id), ignore_errors=True)
