"""Keeps something that is read from Blender fresh, without crowding Blender or the user."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from meshwright.blender.link import BlenderError
from meshwright.session.connection import Connection
from meshwright_bridge.api.errors import Code

QUIET_S = 0.025
"""After a change, long enough for the next of a burst of edits to go first."""

_MAX_DELAY_S = 0.15


class Refresher:
    """Fetches one at a time, and by itself when the link is made or lost."""

    def __init__(self, fetch: Callable[[], Awaitable[None]], connection: Connection) -> None:
        self._fetch, self._connection = fetch, connection
        self._stale = self._running = self._connected = False
        self._quiet_at, self._hurried = 0.0, False
        connection.changed.connect(self._connection_changed)

    def request(self, quiet_s: float = 0) -> None:
        """With no `quiet_s`, the user is waiting for it."""
        self._stale, self._quiet_at = True, time.monotonic() + quiet_s
        if not quiet_s:
            self._hurried = True
        if not self._running:
            self._running = True
            self._connection.tasks.spawn(self._run())

    def _connection_changed(self) -> None:
        if (connected := self._connection.instance is not None) != self._connected:
            self._connected = connected
            self.request()

    async def _run(self) -> None:
        try:
            rested = 0.0
            while self._stale:
                latest = time.monotonic() + _MAX_DELAY_S
                while not self._hurried and (wait := max(min(self._quiet_at, latest), rested) - time.monotonic()) > 0:
                    await asyncio.sleep(min(wait, QUIET_S))
                self._stale, started = False, time.monotonic()
                self._hurried = False
                try:
                    await self._fetch()
                except BlenderError as error:
                    self._stale |= error.code == Code.TIMEOUT
                    if error.code not in (Code.TIMEOUT, Code.DISCONNECTED):
                        raise
                # While the user works in Blender, it keeps half of its time.
                rested = time.monotonic() + min(time.monotonic() - started, 2)
        finally:
            self._running = False
