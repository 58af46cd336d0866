"""A server that the user added: kept running, and tried again less and less often while it is down."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from enum import Enum, auto

from meshwright.core.errors import UserError
from meshwright.core.events import end_task, explain
from meshwright.core.text import tr
from meshwright.core.tools import WINDOW_CLIENT, Tool, ToolResult
from meshwright.hub.channel import Channel, ServerGone, Way
from meshwright_bridge.api import Json

RETRY_S = (10.0, 30.0, 60.0, 120.0)
LIST_EVERY_S = 10.0
"""That is how a silent death shows, and how tools arrive that a server gains later."""


class State(Enum):
    STARTING = auto()
    CONNECTED = auto()
    DOWN = auto()


class OtherServer:
    def __init__(self, name: str, find_way: Callable[[], Awaitable[Way]], changed: Callable[[], object]) -> None:
        self.name, self.state = name, State.STARTING
        self.tools: list[Tool] = []
        self.last_error = ""
        self.retry_at = 0.0
        """By the monotonic clock."""
        self.tried = asyncio.Event()
        self._find_way, self._changed = find_way, changed
        self._channel: Channel | None = None
        self._failures = self._calls_under_way = 0
        self._hurry = asyncio.Event()
        self._keeper = asyncio.create_task(self._keep())

    def retry_now(self) -> None:
        self._hurry.set()

    async def call(self, name: str, arguments: Json, meta: Json | None, seconds: float) -> ToolResult:
        if self.state is not State.CONNECTED or self._channel is None:
            text = tr("{name} is not connected, so nothing was done. {cause}")
            raise UserError(text.format(name=self.name, cause=self.last_error))
        self._calls_under_way += 1
        try:
            return await self._channel.call(name, arguments, meta, seconds)
        finally:
            self._calls_under_way -= 1

    async def close(self) -> None:
        self.state = State.DOWN
        await end_task(self._keeper)
        if self._channel:
            await self._channel.close()

    async def _keep(self) -> None:
        log_name = "server-" + re.sub(r"\W", "_", self.name)[:40]
        while True:
            try:
                self._channel = Channel(await self._find_way(), WINDOW_CLIENT, log_name, self._channel)
                await self._watch(self._channel)
            except Exception as error:
                self.last_error = explain(error)
            delay = RETRY_S[min(self._failures, len(RETRY_S) - 1)]
            self._failures, self.retry_at = self._failures + 1, time.monotonic() + delay
            self._hurry.clear()
            self._set(State.DOWN, [])
            if self._channel:
                await asyncio.shield(self._channel.close())
            await _wait(self._hurry, delay)
            self._set(State.STARTING, [])

    async def _watch(self, channel: Channel) -> None:
        with suppress(ServerGone):
            self._set(State.CONNECTED, await channel.tools())
            while not await _wait(channel.ending, LIST_EVERY_S):
                if not self._calls_under_way:  # Some answer nothing else while a tool is at work.
                    self._set(State.CONNECTED, await channel.tools())
                    self._failures = 0
        await asyncio.to_thread(channel.log.drain)
        raise UserError(tr("It stopped. {cause}").format(cause=channel.log.last_words()).strip())

    def _set(self, state: State, tools: list[Tool]) -> None:
        self.tried.set()
        if (state, tools) != (self.state, self.tools):
            self.state, self.tools = state, tools
            self._changed()


async def _wait(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
    return event.is_set()
