"""What listens on the port that other Blender add-ons use, and loading our bridge through the official one."""

import asyncio
import json
import os
from contextlib import suppress

import psutil

from meshwright.blender.addon_files import reachable_boot_script
from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright_bridge.api.files import home
from meshwright_bridge.api.processes import OFFICIAL_PORT
from meshwright_bridge.api.wire import encode

_QUESTION = b'{"type": "who_is_there"}'  # None of them knows it, and each refuses in its own way.
_UNFRAMED_S, _FRAMED_S, _LOAD_S = 0.3, 1.2, 60
_LOOPBACK = ("", "localhost", "127.0.0.1")


def usual_port() -> int:
    port = os.environ.get("BLENDER_MCP_PORT", "")
    return int(port) if port.isdecimal() and 0 < int(port) < 2**16 else OFFICIAL_PORT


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


async def is_official(port: int) -> bool | None:
    """None if the port is free. An add-on on another computer could never be reached by our link."""
    if os.environ.get("BLENDER_MCP_HOST", "") not in _LOOPBACK:
        return None
    try:
        return bool(await _exchange(port, _QUESTION + b"\0", _UNFRAMED_S + _FRAMED_S))
    except ConnectionRefusedError:
        return None
    except OSError:
        return False


async def load_bridge(port: int) -> int:
    """It runs until that Blender closes, and nothing is installed. Gives the id of Blender's process."""
    boot_script = await asyncio.to_thread(reachable_boot_script)
    code = f"import runpy\nresult = runpy.run_path({str(boot_script)!r})['join']({str(home())!r})"
    try:
        reply = json.loads(
            await _exchange(port, encode({"type": "execute", "code": code, "strict_json": True}), _LOAD_S)
        )
    except (OSError, ValueError):
        raise UserError(tr("The official add-on did not answer. Check that its server is running.")) from None
    if reply.get("status") != "ok":
        cause = str(reply.get("message")).strip().rpartition("\n")[2]
        raise UserError(tr("The bridge could not be loaded. {cause}").format(cause=cause))
    return int(reply["result"]["pid"])


async def _exchange(port: int, request: bytes, seconds: float) -> bytes:
    """Empty if the answer is not framed as the official add-on's are."""
    async with asyncio.timeout(seconds):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        try:
            writer.write(request)
            return (await reader.readuntil(b"\0"))[:-1]
        except (asyncio.IncompleteReadError, asyncio.LimitOverrunError):
            return b""
        finally:
            writer.close()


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
