"""One lasting connection to one bridge."""

import asyncio
import itertools
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import cast

from meshwright.core.errors import UserError
from meshwright.core.events import Signal
from meshwright.core.text import tr
from meshwright_bridge.api import Json
from meshwright_bridge.api.errors import BridgeError, Code
from meshwright_bridge.api.instances import Instance
from meshwright_bridge.api.operations import Operation
from meshwright_bridge.api.permissions import Terms
from meshwright_bridge.api.wire import Frame, FrameReader, encode

GRACE_S = 3
"""How long past a call's limit we wait for the add-on to say that it stopped it."""


class BlenderError(UserError):
    def __init__(self, message: str, code: str, reply: Json | None = None) -> None:
        super().__init__(message)
        self.code, self.reply = code, reply or {}


@dataclass(frozen=True)
class _Waiting:
    reply: asyncio.Future[Frame]
    progressed: Callable[[Json], None]


class Link(asyncio.Protocol):
    _transport: asyncio.Transport

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.event: Signal[[Json]] = Signal()
        self.lost: Signal[[]] = Signal()
        self.closed = False
        self._reader = FrameReader(allow_payloads=True)
        self._waiting: dict[int, _Waiting] = {}
        self._ids = itertools.count(1)

    @classmethod
    async def open(cls, instance: Instance) -> "Link":
        _, link = await asyncio.get_running_loop().create_connection(lambda: cls(instance), "127.0.0.1", instance.port)
        return link

    def close(self) -> None:
        self._transport.abort()

    async def call(
        self,
        operation: Operation,
        terms: Terms = Terms(),  # noqa: B008
        advanced: Callable[[float], None] | None = None,
    ) -> Frame:
        message = {"type": "call", "op": operation.NAME, "args": asdict(operation), "terms": asdict(terms)}
        return await self.request(message, terms.timeout + GRACE_S, advanced)

    async def request(
        self, message: Json, patience: float | None = None, advanced: Callable[[float], None] | None = None
    ) -> Frame:
        """Sends it once, and never again. If we stop waiting, for any reason, Blender is told to stop too."""
        loop, request_id = asyncio.get_running_loop(), next(self._ids)
        try:
            async with asyncio.timeout(patience) as limit:

                def progressed(progress: Json) -> None:
                    if advanced and "done" in progress:
                        advanced(progress["done"])
                    if patience and not limit.expired():
                        limit.reschedule(None if progress["progress"] == "asking" else loop.time() + patience)

                self._send(message | {"id": request_id})
                self._waiting[request_id] = _Waiting(loop.create_future(), progressed)
                frame = await self._waiting[request_id].reply
        except TimeoutError:
            raise BlenderError(
                tr(
                    "Blender is busy with work that cannot be interrupted, and did not answer in time. "
                    "This call was cancelled: whatever it changes is rolled back when Blender is free."
                ),
                Code.TIMEOUT,
            ) from None
        finally:
            if self._waiting.pop(request_id, None) and not self.closed:
                self._send({"type": "cancel", "target": request_id, "id": next(self._ids)})
        if frame.message["status"] != "ok":
            raise BlenderError(frame.message["message"], frame.message["code"], frame.message)
        return frame

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        try:
            for frame in self._reader.feed(data):
                self._received(frame)
        except BridgeError:
            self.close()  # Something other than a bridge has this port now.

    def connection_lost(self, _error: Exception | None) -> None:
        self.closed = True
        message = tr(
            "The link to Blender broke during this call, so it may or may not have run. Look before repeating it."
        )
        for waiting in self._waiting.values():
            if not waiting.reply.done():
                waiting.reply.set_exception(BlenderError(message, Code.DISCONNECTED))
        self.lost.emit()

    def _send(self, message: Json) -> None:
        if self.closed:
            raise BlenderError(tr("Blender is not connected, so nothing was done."), Code.DISCONNECTED)
        try:
            self._transport.write(encode(message | {"token": self.instance.token}))
        except BridgeError as error:
            raise BlenderError(str(error), error.code) from None

    def _received(self, frame: Frame) -> None:
        message = frame.message
        if message.get("event") == "instance":
            self.instance = replace(self.instance, file=message["file"], document=message["document"])
        if "event" in message:
            self.event.emit(message)
        elif (waiting := self._waiting.get(message.get("id", 0))) and not waiting.reply.done():
            if "progress" in message:
                waiting.progressed(message)
            else:
                self._waiting.pop(message["id"]).reply.set_result(frame)
