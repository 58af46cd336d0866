"""The session's hold on one Blender: choosing it, keeping the link up, and running the MCP server beside it."""

import asyncio
import secrets
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any

from meshwright.blender import discovery, installed
from meshwright.blender.addon_files import reachable_boot_script
from meshwright.blender.discovery import NoBlender, OtherAddon, Target
from meshwright.blender.engine import Engine
from meshwright.blender.link import BlenderError, Link
from meshwright.core.errors import UserError
from meshwright.core.events import Signal, Tasks, end_task
from meshwright.core.paths import own_command
from meshwright.core.text import tr, tr_later
from meshwright.core.tools import WINDOW_CLIENT
from meshwright.hub import ways
from meshwright.hub.channel import Way
from meshwright.hub.connection import ServerConnection
from meshwright.session.official import SwappedServer
from meshwright.store.settings import Settings
from meshwright_bridge.api import Json
from meshwright_bridge.api.instances import Instance
from meshwright_bridge.api.operations import Operation, Ping
from meshwright_bridge.api.permissions import Terms
from meshwright_bridge.api.processes import child_environment

NOT_CONNECTED = tr_later("Blender is not connected. Launch it, or work without its window.")

_SEARCH_EVERY_S = 0.4
_BUSY_AFTER_S = _SERVER_AFTER_S = 1.0


class Status(Enum):
    SEARCHING = auto()
    STARTING = auto()
    CONNECTED = auto()
    BUSY = auto()


@dataclass(frozen=True)
class Wanted:
    """Which Blender the command line asked for."""

    engine: bool = False
    instance: str | None = None
    file: Path | None = None


class Connection:
    def __init__(
        self, settings: Callable[[], Settings], tasks: Tasks, make_server: Callable[[str], ServerConnection]
    ) -> None:
        self.status = Status.SEARCHING
        self.choices: list[Instance] = []
        self.trouble = ""
        self.engine: Engine | None = None
        self.changed: Signal[[]] = Signal()
        self.event: Signal[[Json]] = Signal()
        self.lost: Signal[[bool]] = Signal()
        """True if Blender crashed, and False if it was closed."""
        self.edited_by_hand: Signal[[]] = Signal()
        """In Blender, through the window's tree and sliders, or by another program."""
        self.addon_differs: Signal[[str]] = Signal()
        """Names the versions, when Blender's add-on is not this app's own."""
        self.in_window = False
        """A window approves calls, and goes on looking for a Blender when it has none."""
        self.window_name = secrets.token_hex(4)
        """By which the questions of this window's own calls come back to it, and not to another on the same Blender."""
        self.swapped: SwappedServer | None = None
        """It drives the user's Blender in place of our server. An engine, as for the example, is always ours."""
        self._settings, self.tasks, self._make_server = settings, tasks, make_server
        self._link: Link | None = None
        self._server: tuple[str, ServerConnection] | None = None
        self._keeper: asyncio.Task[None] | None = None
        self._attached = asyncio.Event()

    @property
    def instance(self) -> Instance | None:
        return self._link.instance if self._link else None

    @property
    def link(self) -> Link:
        if self._link is None:
            raise UserError(tr(NOT_CONNECTED))
        return self._link

    @property
    def server(self) -> ServerConnection:
        return self._server_for(self.link.instance.id)

    async def edit_by_hand(self, operation: Operation, terms: Terms) -> Json:
        reply, _ = await self.link.call(operation, replace(terms, gesture=terms.gesture or secrets.token_hex(4)))
        self.edited_by_hand.emit()
        result: Json = reply["result"]
        return result

    async def connect(self, wanted: Wanted) -> None:
        """Once, or not at all: for a command that has nobody to offer a choice."""
        if wanted.engine or (wanted.file and not wanted.instance):
            return await self.use_engine(wanted.file)
        target = self._target(wanted.instance)
        instance = (await target.link()).instance
        if wanted.file and not _has_open(instance, wanted.file):
            target.close()
            raise UserError(
                tr("That Blender has {file} open, not {name}.").format(file=instance.file_name, name=wanted.file.name)
            )
        return await self._hold(self._follow(target))

    async def open(self, wanted: Wanted) -> None:
        """Connects now if it can, and otherwise as soon as it can."""
        if wanted.engine:
            await self.use_engine(wanted.file)
        elif wanted.file and not wanted.instance:
            try:
                await self._open_file(wanted.file)
            except UserError:
                self.search()
                raise
        else:
            self.search(wanted.instance)

    def search(self, instance_id: str | None = None) -> None:
        self._keep(self._follow(self._target(instance_id)))

    async def use_engine(self, file: Path | None = None) -> None:
        await self._hold(self._run_engine(Engine(file, self._settings().blender)))

    async def launch(self, file: Path | None = None) -> None:
        await self._hold(self._launch(file))

    async def wait_for_engine(self) -> None:
        """An engine that died comes back by itself."""
        if self.engine and self._keeper:
            await self.engine.ready()
            await self._wait_until_attached(self._keeper)

    async def let_go(self) -> None:
        """Of the present Blender, before another is taken."""
        await end_task(self._keeper)

    async def close(self) -> None:
        await end_task(self._keeper)
        if self._server:
            await self._server[1].close()
        if self.swapped:
            await self.swapped.server.close()

    def _target(self, wanted: str | None) -> Target:
        return Target(wanted, self.swapped.its_blender) if self.swapped else Target(wanted)

    async def _open_file(self, file: Path) -> None:
        holders = [each for each in await discovery.open_blenders() if _has_open(each, file)]
        if holders:
            self.search(holders[0].id)
        elif self.swapped or await installed.find_blender(self._settings().blender):
            await self.launch(file)
        else:
            await self.use_engine(file)

    def _keep(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """One task at a time holds a Blender. The next starts when the last has let go."""
        previous = self._keeper

        async def in_turn() -> None:
            try:
                await end_task(previous)
                await work
            finally:
                work.close()

        self._attached.clear()
        self._keeper = asyncio.create_task(in_turn())
        return self._keeper

    async def _hold(self, work: Coroutine[Any, Any, None]) -> None:
        keeper = self._keep(work)
        keeper.add_done_callback(self._search_again)
        await self._wait_until_attached(keeper)
        self.tasks.spawn(_report_failure(keeper))

    def _search_again(self, keeper: asyncio.Task[None]) -> None:
        if self.in_window and keeper is self._keeper and not keeper.cancelled():
            self.search()

    async def _wait_until_attached(self, keeper: asyncio.Task[None]) -> None:
        attached = asyncio.ensure_future(self._attached.wait())
        try:
            await asyncio.wait([attached, keeper], return_when=asyncio.FIRST_COMPLETED)
        finally:
            attached.cancel()
        if keeper.done() and not keeper.cancelled():
            keeper.result()

    async def _run_engine(self, engine: Engine) -> None:
        self._set(Status.STARTING)
        if not self.in_window:
            self._server_for(engine.id)  # The two start side by side.
        following = None
        try:
            engine.start()
            await engine.ready()
            self.engine = engine
            following = asyncio.create_task(self._follow(Target(engine.id)))
            await engine.failure()
        finally:
            if following:
                following.cancel()
                await asyncio.wait([following])
            self.engine = None
            await engine.stop()

    async def _launch(self, file: Path | None) -> None:
        if file and not file.is_file():
            raise UserError(tr("There is no file {file}.").format(file=file))
        self._set(Status.STARTING)
        executable, since = await installed.require_blender(self._settings().blender), time.time()
        boot_script = await asyncio.to_thread(reachable_boot_script)
        blender = installed.LaunchedBlender(executable, boot_script, file and file.absolute())
        while not (
            new := [each for each in await discovery.running() if each.started > since and each.kind == "window"]
        ):
            blender.check()
            await asyncio.sleep(0.1)
        await self._follow(self._target(new[0].id))

    async def _follow(self, target: Target) -> None:
        try:
            while True:
                try:
                    await self._attach(await target.link())
                except UserError as absence:
                    if isinstance(absence, OtherAddon) and str(absence) != self.trouble:
                        self.addon_differs.emit(str(absence))
                    if isinstance(absence, NoBlender):
                        self._set(Status.SEARCHING, absence.choices)
                    else:
                        self._set(Status.SEARCHING, trouble=str(absence))
                    await asyncio.sleep(_SEARCH_EVERY_S)
        finally:
            target.close()

    async def _attach(self, link: Link) -> None:
        gone, said_goodbye = asyncio.Event(), False

        def received(event: Json) -> None:
            nonlocal said_goodbye
            said_goodbye |= event["event"] == "closing"
            if event["event"] == "instance":
                self.changed.emit()
            if event.get("by_hand") or (event["event"] == "call" and event.get("changes")):
                self.edited_by_hand.emit()
            self.event.emit(event)

        link.event.connect(received)
        link.lost.connect(gone.set)
        link.lost.connect(self._attached.clear)
        await link.request(
            {"type": "subscribe", "approver": self.in_window, "window": self.in_window and self.window_name}
        )
        self._link = link
        # A window's tree and preview do not need the server, and should not compete with its start.
        delay = _SERVER_AFTER_S if self.in_window else 0
        starting = asyncio.get_running_loop().call_later(delay, self._server_for, link.instance.id)
        self._attached.set()
        self._set(Status.CONNECTED)
        if mismatch := discovery.addon_mismatch(link.instance):
            self.addon_differs.emit(mismatch)
        try:
            with suppress(BlenderError):
                await self._take_pulse(link, gone)
        finally:
            starting.cancel()
            self._link = None
            self._attached.clear()
            self._set(Status.STARTING if self.engine else Status.SEARCHING)
        self.lost.emit(not said_goodbye)

    async def _take_pulse(self, link: Link, gone: asyncio.Event) -> None:
        """A Blender in a native call cannot say that it is busy. It shows by not answering."""
        while not gone.is_set():
            alarm = asyncio.get_running_loop().call_later(_BUSY_AFTER_S, self._set, Status.BUSY)
            try:
                await link.request({"type": "call", "op": Ping.NAME})
            finally:
                alarm.cancel()
            self._set(Status.CONNECTED)
            with suppress(TimeoutError):
                await asyncio.wait_for(gone.wait(), _BUSY_AFTER_S)

    def _server_for(self, instance_id: str) -> ServerConnection:
        if self._server is None or self._server[0] != instance_id:
            if self._server:
                self.tasks.spawn(self._server[1].close())
            self._server = (instance_id, self._make_server(instance_id))
            self._server[1].start()
        return self._server[1]

    def _set(self, status: Status, choices: list[Instance] | None = None, trouble: str = "") -> None:
        if (status, choices or [], trouble) != (self.status, self.choices, self.trouble):
            self.status, self.choices, self.trouble = status, choices or [], trouble
            self.changed.emit()


def own_server(options: list[str]) -> Way:
    return ways.subprocess([*own_command(), "mcp", "--for-the-app", *options], child_environment())


def server_connection(options: list[str], *, in_window: bool = False) -> ServerConnection:
    return ServerConnection(own_server(options), WINDOW_CLIENT if in_window else "meshwright run")


async def _report_failure(keeper: asyncio.Task[None]) -> None:
    await asyncio.shield(keeper)


def _has_open(instance: Instance, file: Path) -> bool:
    return bool(instance.file) and Path(instance.file).resolve() == file.resolve()
