"""Blender's official pieces: its MCP server in place of ours, and its add-on as a way to load our bridge."""

import asyncio
import json
import os
import re
import time
from contextlib import suppress
from dataclasses import replace

from meshwright.blender import discovery, neighbours
from meshwright.core.errors import UserError
from meshwright.core.events import Signal
from meshwright.core.text import tr
from meshwright.core.tools import WINDOW_CLIENT, ToolResult
from meshwright.hub import ways
from meshwright.hub.connection import ServerConnection
from meshwright_bridge.api import Json
from meshwright_bridge.api.instances import Instance
from meshwright_bridge.api.operations import ExecuteCode
from meshwright_bridge.api.processes import child_environment

_ASK_PID = "import os\nresult = {'meshwright_pid': os.getpid()}\nprint(result)"
_PID = re.compile(r"meshwright_pid\D{1,8}(\d+)")
_BETWEEN_SEARCHES_S, _ANNOUNCES_S = 2, 15


class SwappedServer:
    """The one that BLENDER_MCP_COMMAND names."""

    def __init__(self, command: list[str]) -> None:
        self.server = ServerConnection(ways.subprocess(command, child_environment()), WINDOW_CLIENT, "swapped-server")
        self.lacks_bridge = False
        """It reaches a Blender, and our bridge is not in that one."""
        self.searched: Signal[[]] = Signal()
        self._next_search = 0.0

    @staticmethod
    def from_environment() -> "SwappedServer | None":
        if not (command := os.environ.get("BLENDER_MCP_COMMAND", "").strip()):
            return None
        arguments = _arguments(os.environ.get("BLENDER_MCP_ARGS", ""))
        return SwappedServer(ways.command_line(command, arguments, child_environment()))

    async def call(self, name: str, arguments: Json) -> ToolResult:
        """It reports a failure inside a successful reply."""
        result = await self.server.call(name, arguments)
        fields = result.structured
        with suppress(ValueError):
            fields = fields or (parsed if isinstance(parsed := json.loads(result.text), dict) else {})
        inner = fields.get("result") if "code" not in arguments else None  # A script's `result` is its own affair.
        failed = any(isinstance(each, dict) and each.get("status") == "error" for each in (fields, inner))
        return replace(result, failed=result.failed or failed, structured=fields)

    async def its_blender(self) -> list[Instance]:
        """Otherwise the preview and the checkpoints would be of one Blender, and the edits in another."""
        await asyncio.sleep(self._next_search - time.monotonic())
        lacks_bridge = False
        try:
            pid = await self._blender_pid()
            found = [each for each in await discovery.open_blenders() if each.pid == pid]
            if lacks_bridge := not found:
                text = tr(
                    "The server in BLENDER_MCP_COMMAND drives a Blender that lacks Meshwright's bridge "
                    "(process {pid}). The chat, the preview and checkpoints need it there."
                )
                raise UserError(text.format(pid=pid))
            return found
        finally:
            self.lacks_bridge, self._next_search = lacks_bridge, time.monotonic() + _BETWEEN_SEARCHES_S
            self.searched.emit()

    async def check_that_it_drives(self, instance: Instance) -> None:
        if await self._blender_pid() != instance.pid:
            text = tr("The server in BLENDER_MCP_COMMAND now drives another Blender than {file}, so nothing was run.")
            raise UserError(text.format(file=instance.file_name))

    async def _blender_pid(self) -> int:
        answer = await self.server.call(ExecuteCode.NAME, {"code": _ASK_PID}, repeatable=True)
        if found := _PID.search(answer.text):
            return int(found[1])
        text = tr("The server in BLENDER_MCP_COMMAND reaches no Blender. {cause}")
        raise UserError(text.format(cause=answer.text[:300]))


async def load_bridge() -> Instance:
    pid = await neighbours.load_bridge(neighbours.usual_port())
    with suppress(TimeoutError):
        async with asyncio.timeout(_ANNOUNCES_S):
            while not (found := [each for each in await discovery.open_blenders() if each.pid == pid]):
                await asyncio.sleep(0.05)
            return found[-1]
    raise UserError(tr("The bridge was loaded, but does not answer. Blender's console may say why."))


def _arguments(text: str) -> list[str]:
    """A JSON list, or words as on a command line."""
    with suppress(ValueError):
        if isinstance(listed := json.loads(text), list):
            return list(map(str, listed))
    return ways.words(text)
