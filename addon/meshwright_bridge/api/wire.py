"""Frames: a JSON object, a NUL byte, then as many raw bytes as its `payload` field counts."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from . import Json
from .errors import BridgeError, Code

MAX_FRAME_BYTES = 64 * 1024 * 1024


class Frame(NamedTuple):
    message: Json
    payload: bytes | bytearray = b""


def encode(message: Json, payload: bytes = b"") -> bytes:
    if payload:
        message = message | {"payload": len(payload)}
    head = json.dumps(message, separators=(",", ":")).encode()
    _check_size(max(len(head), len(payload)))
    return b"".join((head, b"\0", payload))


class FrameReader:
    """Turns bytes that arrive in any pieces into frames, looking at each byte once."""

    def __init__(self, *, allow_payloads: bool) -> None:
        self._allow_payloads = allow_payloads
        self._buffer = bytearray()
        self._searched = 0
        self._head: Json | None = None

    @property
    def buffered(self) -> int:
        return len(self._buffer)

    def feed(self, data: bytes) -> Iterator[Frame]:
        self._buffer += data
        while True:
            if self._head is None:
                self._head = self._take_head()
            if self._head is None or len(self._buffer) < self._head.get("payload", 0):
                return
            head, self._head = self._head, None
            yield Frame(head, self._take(head.pop("payload", 0)))

    def _take(self, count: int) -> bytearray:
        """What is left is copied rather than what is taken, if that is less: a picture is megabytes."""
        if count * 2 < len(self._buffer):
            taken = self._buffer[:count]
            del self._buffer[:count]
        else:
            taken, self._buffer = self._buffer, self._buffer[count:]
            del taken[count:]
        return taken

    def _take_head(self) -> Json | None:
        if self._buffer and not self._buffer.startswith(b"{"):
            # Checked on the first byte, so that a web page's HTTP request never gets as far as its body.
            raise BridgeError("This port speaks NUL-terminated JSON, not HTTP or anything else.", Code.BAD_REQUEST)
        end = self._buffer.find(0, self._searched)
        _check_size(len(self._buffer) if end < 0 else end)
        if end < 0:
            self._searched = len(self._buffer)
            return None
        self._searched = 0
        try:
            head: Json = json.loads(self._take(end + 1)[:-1])
        except (ValueError, RecursionError) as error:
            raise BridgeError(f"The frame is not valid JSON: {error}", Code.BAD_REQUEST) from None
        size = head.get("payload", 0)
        if type(size) is not int or size < 0 or (size and not self._allow_payloads):
            raise BridgeError("The frame announces a payload that cannot be taken.", Code.BAD_REQUEST)
        _check_size(size)
        return head


def _check_size(size: int) -> None:
    if size > MAX_FRAME_BYTES:
        raise BridgeError(f"A message may hold at most {MAX_FRAME_BYTES // 2**20} MB.", Code.BAD_REQUEST)
