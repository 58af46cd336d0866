"""What listens on the port that other Blender add-ons use. Ours never needs it, but users of those ask."""

import asyncio
import os
from contextlib import suppress

import psutil

from meshwright.core.text import tr

_USUAL_PORT = 9876
_QUESTION = b'{"type": "who_is_there"}'  # None of them knows it, and each refuses in its own way.
_UNFRAMED_S, _FRAMED_S = 0.3, 1.2


def usual_port() -> int:
    port = os.environ.get("BLENDER_MCP_PORT", "")
    return int(port) if port.isdecimal() and 0 < int(port) < 2**16 else _USUAL_PORT


async def occupant(port: int) -> str | None:
    """None if the port is free."""
    try:
        async with asyncio.timeout(_UNFRAMED_S):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
    except OSError:
        return None
    try:
        kind, process = await asyncio.gather(_kind(reader, writer), asyncio.to_thread(_process, port))
    finally:
        writer.close()
    return f"{kind} ({process})" if process else kind


async def _kind(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> str:
    if early := await _answer(reader, writer, _QUESTION, _UNFRAMED_S):
        if early.startswith(b"{") and b'"status"' in early:
            return tr("the community add-on, mcp-for-blender")
    elif b'"jsonrpc"' in (late := await _answer(reader, writer, b"\n\0", _FRAMED_S)):
        return tr("a JSON-RPC add-on, such as mcp-blender")
    elif late.endswith(b"\0"):
        return tr("the official Blender Lab add-on")
    return tr("another program")


async def _answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, data: bytes, seconds: float) -> bytes:
    writer.write(data)
    with suppress(OSError):
        return await asyncio.wait_for(reader.read(4096), seconds)
    return b""


def _process(port: int) -> str:
    with suppress(psutil.Error):  # macOS tells only an administrator.
        for each in psutil.net_connections("tcp"):
            if each.status == psutil.CONN_LISTEN and each.laddr and each.laddr.port == port and each.pid:
                return tr("{name}, process {number}").format(name=psutil.Process(each.pid).name(), number=each.pid)
    return ""
