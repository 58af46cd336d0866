"""The scene as the window shows it: a summary and a picture, each fetched again only when it is out of date."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from meshwright.core.errors import UserError
from meshwright.core.events import Signal, Tasks
from meshwright.session.connection import Connection
from meshwright_bridge.api import Json
from meshwright_bridge.api.operations import DrawPreview, GetObjectsSummary, JumpToObject

_QUIET_S, _MAX_DELAY_S = 0.025, 0.15


@dataclass(frozen=True)
class PreviewFrame:
    pixels: bytes
    """Premultiplied RGBA."""
    width: int
    height: int
    floor: list[list[float]]
    size_m: list[float] | None
    """Of what is framed. None if the scene is empty."""


class _Refresher:
    """Fetches one at a time. Changes during a fetch cause one more, after a rest that leaves Blender half its time."""

    def __init__(self, fetch: Callable[[], Awaitable[None]], tasks: Tasks) -> None:
        self._fetch, self._tasks = fetch, tasks
        self._stale = self._running = False
        self._quiet_at = 0.0

    def request(self, quiet_s: float = 0) -> None:
        """With `quiet_s`, lets a burst of edits go first, for a moment."""
        self._stale, self._quiet_at = True, time.monotonic() + quiet_s
        if not self._running:
            self._running = True
            self._tasks.spawn(self._run())

    async def _run(self) -> None:
        try:
            while self._stale:
                latest = time.monotonic() + _MAX_DELAY_S
                while (wait := min(self._quiet_at, latest) - time.monotonic()) > 0:
                    await asyncio.sleep(wait)
                self._stale, started = False, time.monotonic()
                await self._fetch()
                await asyncio.sleep(min(time.monotonic() - started, 2) if self._stale else 0)
        finally:
            self._running = False


class SceneView:
    def __init__(self, connection: Connection) -> None:
        self.summary: Json | None = None
        self.frame: PreviewFrame | None = None
        self.preview_problem = ""
        self.summary_changed: Signal[[]] = Signal()
        self.frame_changed: Signal[[]] = Signal()
        self._connection = connection
        self._wanted: DrawPreview | None = None
        self._connected = False
        self._tree = _Refresher(self._fetch_summary, connection.tasks)
        self._preview = _Refresher(self._fetch_frame, connection.tasks)
        connection.changed.connect(self._connection_changed)
        connection.event.connect(self._received)

    def show(self, wanted: DrawPreview | None) -> None:
        """Sets the picture to keep fresh. None while nobody can see it."""
        if wanted != self._wanted:
            self._wanted = wanted
            self._preview.request()

    async def focus(self, name: str) -> str | None:
        """Gives Blender's remark, if it could not do all of it."""
        result = await self._connection.server.call(JumpToObject.NAME, {"name": name}, repeatable=True)
        if result.failed:
            raise UserError(result.text)
        remark: str | None = result.structured["result"]["message"]
        return remark

    def _connection_changed(self) -> None:
        connected = self._connection.instance is not None
        if connected != self._connected:
            self._connected = connected
            self._tree.request()
            self._preview.request()

    def _received(self, event: Json) -> None:
        if event["event"] == "changed":
            self._preview.request(_QUIET_S)
            if event["tree"]:
                self._tree.request(_QUIET_S)

    async def _fetch_summary(self) -> None:
        summary = None
        if self._connected:
            result = await self._connection.server.call(GetObjectsSummary.NAME, {}, repeatable=True)
            summary = self.summary if result.failed else result.structured["result"]
        if summary != self.summary:
            self.summary = summary
            self.summary_changed.emit()

    async def _fetch_frame(self) -> None:
        if not self._connected:
            self.frame, self.preview_problem = None, ""
        elif wanted := self._wanted:
            try:
                reply, pixels = await self._connection.link.call(wanted)
                result = reply["result"]
                self.frame = PreviewFrame(pixels, wanted.width, wanted.height, result["floor"], result.get("size_m"))
                self.preview_problem = ""
            except UserError as error:
                self.preview_problem = str(error)
        self.frame_changed.emit()
