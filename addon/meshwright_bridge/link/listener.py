"""Accepts loopback connections, checks their token and bounds what each can cost."""

import asyncio
import hmac
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol, cast

from ..api import Json
from ..api.errors import BridgeError, Code
from ..api.wire import MAX_FRAME_BYTES, FrameReader, encode
from .hush import Hush

MAX_CONNECTIONS = 128
MAX_UNSENT_BYTES = 2 * MAX_FRAME_BYTES
STRANGER_PATIENCE_S = 30


class Receiver(Protocol):
    def received(self, peer: "Peer", message: Json) -> None: ...
    def lost(self, peer: "Peer") -> None: ...
    def broadcast(self, event: Json) -> None: ...


class Listener:
    def __init__(self, token: str, receiver: Receiver) -> None:
        self.token, self.receiver = token.encode(), receiver
        self.peers: list[Peer] = []
        self.loop = asyncio.SelectorEventLoop()
        self._socket = socket.create_server(("127.0.0.1", 0))
        self.port: int = self._socket.getsockname()[1]
        self.hush = Hush(self.soon)
        self._closing = asyncio.Event()
        self._open_door: asyncio.Server | None = None
        self._thread = threading.Thread(target=self._run, name="meshwright-socket", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def soon(self, work: Callable[[], object]) -> None:
        """Hands work to the socket thread."""
        with suppress(RuntimeError):  # Already closed.
            self.loop.call_soon_threadsafe(work)

    def catch_up(self) -> None:
        """Returns once all that has arrived is read. A native call holds that thread still, and a Stop with it."""
        done = threading.Event()
        self.soon(lambda: self.loop.call_soon(self.loop.call_soon, done.set))
        with self.hush.held(still=False):
            done.wait(1)

    def answer_anyone(self, port: int | None) -> None:
        """Serves the official add-on's protocol there, with no token. None stops it. Raises if the port is taken."""

        async def change() -> None:
            if self._open_door:
                self._open_door.close()
                self._open_door = None
            for peer in self.peers:
                if isinstance(peer, Anyone):
                    peer.transport.abort()
            if port:
                self._open_door = await self.loop.create_server(lambda: Anyone(self), "127.0.0.1", port)

        asyncio.run_coroutine_threadsafe(change(), self.loop).result(5)

    def close(self) -> None:
        self.soon(self._closing.set)
        self._thread.join(1)

    def strangers(self) -> list["Peer"]:
        return [peer for peer in self.peers if not peer.trusted and not peer.transport.is_closing()]

    def _run(self) -> None:
        self.loop.run_until_complete(self._serve())
        self.loop.close()

    async def _serve(self) -> None:
        server = await self.loop.create_server(lambda: Peer(self), sock=self._socket)
        await self._closing.wait()
        for each in filter(None, (server, self._open_door)):
            each.close()
        self.receiver.broadcast({"event": "closing"})
        for peer in self.peers:
            peer.transport.abort()
        await asyncio.sleep(0)


class Peer(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, listener: Listener) -> None:
        self.listener = listener
        self.trusted = False
        self.one_shot = self.hung_up = False
        self.reader = FrameReader(allow_payloads=False)
        self._patience: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.listener.peers.append(self)
        self._wait_for_token()
        if len(self.listener.peers) > MAX_CONNECTIONS:
            self.listener.strangers()[0].refuse(BridgeError("Too many connections are open.", Code.BUSY))

    def data_received(self, data: bytes) -> None:
        try:
            for frame in self.reader.feed(data):
                message = self._admit(frame.message)
                self.trusted = True
                self.listener.receiver.received(self, message)
        except BridgeError as error:
            self.refuse(error)
        self._wait_for_token()
        if not self.trusted:
            self._bound_strangers()

    def eof_received(self) -> bool:
        self.hung_up = True
        return self.one_shot  # Such a client may close its own half and still wait for the reply.

    def connection_lost(self, _error: Exception | None) -> None:
        self.listener.peers.remove(self)
        if self._patience:
            self._patience.cancel()
        self.listener.receiver.lost(self)

    def send(self, message: Json, payload: bytes = b"") -> None:
        if self.transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            self.transport.abort()
        if not self.transport.is_closing():
            self.transport.write(encode(message, payload))

    def refuse(self, error: BridgeError) -> None:
        self.reader = FrameReader(allow_payloads=False)
        self.send(error_reply(error))
        self.transport.close()

    def _admit(self, message: Json) -> Json:
        if not hmac.compare_digest(str(message.get("token")).encode(errors="replace"), self.listener.token):
            raise BridgeError("The token is missing or wrong.", Code.UNAUTHORIZED)
        return message

    def _wait_for_token(self) -> None:
        if self._patience:
            self._patience.cancel()
        if not self.trusted:
            self._patience = self.listener.loop.call_later(STRANGER_PATIENCE_S, self.transport.abort)

    def _bound_strangers(self) -> None:
        """All connections that have shown no token share the room of one frame."""
        strangers = self.listener.strangers()
        if sum(peer.reader.buffered for peer in strangers) > MAX_FRAME_BYTES:
            largest = max(strangers, key=lambda peer: peer.reader.buffered)
            largest.refuse(BridgeError("Too much was sent ahead of a token.", Code.UNAUTHORIZED))


class Anyone(Peer):
    """It may run a script under the guard, and no more: it cannot grant itself anything, or answer a question."""

    def _admit(self, message: Json) -> Json:
        if message.get("type") != "execute" or self.trusted:
            raise BridgeError("This port takes one `execute` request on each connection.", Code.BAD_REQUEST)
        request = {key: message.get(key) for key in ("type", "code", "strict_json")}
        return request | {"terms": {"client": "A program on the open port"}}


def error_reply(error: BridgeError) -> Json:
    return {"status": "error", "code": error.code, "message": str(error)}
