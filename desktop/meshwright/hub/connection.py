"""A server that the app cannot do without, started again as soon as it is needed."""

import math
from collections.abc import Awaitable, Callable
from typing import TypeVar

from meshwright.core.tools import Tool, ToolResult
from meshwright.hub.channel import Channel, ServerGone, Way
from meshwright_bridge.api import Json

T = TypeVar("T")


class ServerConnection:
    def __init__(self, way: Way, client_name: str, log_name: str = "server") -> None:
        self._way, self._client_name, self._log_name = way, client_name, log_name
        self._channel: Channel | None = None

    def start(self) -> Channel:
        if self._channel is None or self._channel.ending.is_set():
            self._channel = Channel(self._way, self._client_name, self._log_name, self._channel)
        return self._channel

    async def close(self) -> None:
        if self._channel:
            await self._channel.close()

    async def tools(self) -> list[Tool]:
        return await self._repeating(Channel.tools)

    async def call(
        self, name: str, arguments: Json, meta: Json | None = None, *, repeatable: bool = False
    ) -> ToolResult:
        """A call that is not repeatable is sent at most once."""
        if repeatable:
            return await self._repeating(lambda channel: channel.call(name, arguments, meta, math.inf))
        await self.tools()  # Finds a server that died while idle, when the call has certainly not run.
        return await self.start().call(name, arguments, meta, math.inf)

    async def _repeating(self, work: Callable[[Channel], Awaitable[T]]) -> T:
        try:
            return await work(self.start())
        except ServerGone:
            return await work(self.start())
