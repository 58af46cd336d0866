"""Keeps something that is read from Blender fresh, without crowding Blender or the user."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from meshwright.blender.link import BlenderError
from meshwright.session.connection import Connection
from meshwright_bridge.api import Json
from meshwright_bridge.api.errors import Code

_QUIET_S = 0.025  # After a call's change, long enough for the next of a burst to go first.
_MAX_DELAY_S = 0.15
_REST_FOR_WORK = 3  # So it takes at most a quarter of Blender's time, unless the user is waiting for it.
_LONGEST_REST_S = 10


class Refresher:
    """Fetches one at a time, and by itself when the link is made or lost. A fetch gives its reply, if it had one."""

    def __init__(self, fetch: Callable[[], Awaitable[Json | None]], connection: Connection) -> None:
        self._fetch, self._connection = fetch, connection
        self._stale = self._running = self._connected = False
        self._quiet_at = self._rested_at = self._last_cost_s = 0.0
        self._hurried = False
        connection.changed.connect(self._connection_changed)

    def hurry(self) -> None:
        """The user is waiting for it."""
        self._hurried = True
        self.request(burst=False)

    def request(self, *, burst: bool) -> None:
        """`burst` if a program made the change, and may be about to make another."""
        self._stale, self._quiet_at = True, time.monotonic() + burst * _QUIET_S
        if not self._running:
            self._running = True
            self._connection.tasks.spawn(self._run())

    def _connection_changed(self) -> None:
        if (connected := self._connection.instance is not None) != self._connected:
            self._connected = connected
            self.hurry()

    async def _run(self) -> None:
        try:
            while self._stale:
                await self._wait_its_turn()
                self._stale = self._hurried = False
                try:
                    if reply := await self._fetch():
                        self._rest_after(reply["seconds"])
                except BlenderError as error:
                    self._stale |= error.code == Code.TIMEOUT
                    if error.code not in (Code.TIMEOUT, Code.DISCONNECTED):
                        raise
        finally:
            self._running = False

    def _rest_after(self, cost_s: float) -> None:
        usual, self._last_cost_s = min(cost_s, self._last_cost_s), cost_s  # One slow fetch may be a shader's first use.
        self._rested_at = time.monotonic() + min(usual * _REST_FOR_WORK, _LONGEST_REST_S)

    async def _wait_its_turn(self) -> None:
        latest = time.monotonic() + _MAX_DELAY_S
        while not self._hurried and (wait := max(min(self._quiet_at, latest), self._rested_at) - time.monotonic()) > 0:
            await asyncio.sleep(min(wait, _QUIET_S))
