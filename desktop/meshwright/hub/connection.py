"""An MCP server in a subprocess, started again when it dies."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from meshwright.core.errors import UserError
from meshwright.core.events import load_in_background
from meshwright.core.logs import ChildLog
from meshwright.core.text import tr
from meshwright.core.tools import Picture, Tool, ToolResult
from meshwright_bridge.api import Json

if TYPE_CHECKING:
    from mcp import Client

T = TypeVar("T")


class ServerConnection:
    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        self._command, self._environment = command, environment
        self._process: _Process | None = None

    def start(self) -> "_Process":
        if self._process is None or self._process.ending.is_set():
            self._process = _Process(self._command, self._environment, self._process)
        return self._process

    async def close(self) -> None:
        if self._process:
            self._process.ending.set()
            await asyncio.wait([self._process.owner])

    async def tools(self) -> list[Tool]:
        async def listed(client: "Client") -> list[Tool]:
            tools, cursor = [], None
            while True:
                page = await client.list_tools(cursor=cursor, cache_mode="bypass")
                for tool in page.tools:
                    read_only = bool(tool.annotations and tool.annotations.read_only_hint)
                    title, description = tool.title or tool.name, tool.description or ""
                    tools.append(Tool(tool.name, title, description, tool.input_schema, read_only))
                if not (cursor := page.next_cursor):
                    return tools

        return await self._use(listed, repeatable=True)

    async def call(
        self, name: str, arguments: Json, meta: Json | None = None, *, repeatable: bool = False
    ) -> ToolResult:
        """A call that is not repeatable is sent at most once."""
        if not repeatable:
            await self.tools()  # Finds a server that died while idle, when the call has certainly not run.
        result = await self._use(lambda client: client.call_tool(name, arguments, meta=cast(Any, meta)), repeatable)
        return ToolResult(
            text="\n".join(block.text for block in result.content if block.type == "text"),
            failed=result.is_error,
            pictures=tuple(Picture(block.mime_type, block.data) for block in result.content if block.type == "image"),
            structured=result.structured_content or {},
        )

    async def _use(self, work: Callable[["Client"], Awaitable[T]], repeatable: bool) -> T:
        process = self.start()
        client = await asyncio.shield(process.client)
        from mcp.shared.exceptions import ConnectionClosedError, MCPError

        try:
            return await work(client)
        except ConnectionClosedError:
            process.ending.set()
            if repeatable:
                return await self._use(work, repeatable=False)
            raise UserError(
                tr("The tool server stopped during this call, so it may or may not have run. Look before repeating it.")
            ) from None
        except MCPError as error:
            raise UserError(tr("The tool server refused the call: {error}").format(error=error)) from None


class _Process:
    """One task enters and leaves the client, and is ended by an event: anything else can leave the server running."""

    def __init__(self, command: list[str], environment: dict[str, str], previous: "_Process | None") -> None:
        self.client: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        self.ending = asyncio.Event()
        self.owner: asyncio.Task[None] = asyncio.create_task(
            self._own(command, environment, previous.owner if previous else None)
        )

    async def _own(self, command: list[str], environment: dict[str, str], previous: asyncio.Task[None] | None) -> None:
        log = ChildLog("server")
        try:
            if previous:
                await previous
            await load_in_background("mcp")
            import mcp

            parameters = mcp.StdioServerParameters(command=command[0], args=command[1:], env=environment)
            async with mcp.Client(mcp.stdio_client(parameters, errlog=log.file)) as client:
                self.client.set_result(client)
                await self.ending.wait()
        except Exception as error:
            if not self.client.done():
                self.client.set_exception(
                    UserError(tr("The tool server did not start. {cause}").format(cause=log.last_words() or error))
                )
                self.client.exception()  # Nobody need be waiting.
        finally:
            self.ending.set()
            log.file.close()
