"""One life of a connection to an MCP server."""

import asyncio
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, TextIO, TypeVar, cast

from meshwright.core.errors import UserError
from meshwright.core.events import load_in_background
from meshwright.core.logs import ScrubbedLog, without_secrets
from meshwright.core.prompts import as_json
from meshwright.core.text import tr
from meshwright.core.tools import Picture, Tool, ToolResult
from meshwright_bridge.api import Json

if TYPE_CHECKING:
    from mcp import Client
    from mcp_types import CallToolResult

T = TypeVar("T")
Way = Callable[[TextIO], Any]
"""Gives what `mcp.Client` connects to. A subprocess writes its errors to the file."""

MAX_TOOLS = 5000
_ANSWER_S, _LAST_CHANCE_S, _MOST_PAGES = 120, 3, 500  # A first start may download the server.


class ServerGone(UserError):
    pass


class Channel:
    """One task enters and leaves the client, and is ended by an event: anything else can leave the server running."""

    def __init__(self, way: Way, client_name: str, log_name: str, previous: "Channel | None" = None) -> None:
        self.ending = asyncio.Event()
        self.log = ScrubbedLog(log_name)
        self._client: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        self._owner: asyncio.Task[None] = asyncio.create_task(
            self._own(way, client_name, previous._owner if previous else None)
        )

    async def close(self) -> None:
        self.ending.set()
        await asyncio.wait([self._owner], timeout=_LAST_CHANCE_S)
        if not self._client.done() and not self._owner.cancelling():  # It has never answered.
            self._owner.cancel()
        await asyncio.wait([self._owner])

    async def tools(self) -> list[Tool]:
        async def listed(client: "Client") -> list[Tool]:
            tools: list[Tool] = []
            cursor = None
            for _ in range(_MOST_PAGES):
                page = await client.list_tools(cursor=cursor, cache_mode="bypass")
                for tool in page.tools:
                    hints, description = tool.annotations, tool.description or ""
                    title = tool.title or (hints and hints.title) or tool.name
                    tools.append(
                        Tool(tool.name, title, description, tool.input_schema, bool(hints and hints.read_only_hint))
                    )
                if len(tools) > MAX_TOOLS:
                    break
                if not (cursor := page.next_cursor):
                    return tools
            raise UserError(tr("The tool server lists more than {limit:,} tools.").format(limit=MAX_TOOLS))

        return await self._use(listed)

    async def call(self, name: str, arguments: Json, meta: Json | None, seconds: float) -> ToolResult:
        def called(client: "Client") -> Awaitable["CallToolResult"]:
            return client.call_tool(name, arguments, meta=cast(Any, meta), read_timeout_seconds=seconds)

        return _plain(await self._use(called))

    async def _use(self, work: Callable[["Client"], Awaitable[T]]) -> T:
        try:
            client = await asyncio.wait_for(asyncio.shield(self._client), _ANSWER_S)
        except TimeoutError:
            raise UserError(tr("The tool server did not start. {cause}").format(cause=self.log.last_words())) from None
        from mcp.shared.exceptions import ConnectionClosedError, MCPError, RequestTimeoutError

        gone = tr("The tool server stopped during this call, so it may or may not have run. Look before repeating it.")
        if self._owner.done():
            raise ServerGone(gone)
        try:
            return await work(client)
        except ConnectionClosedError:
            self.ending.set()
            raise ServerGone(gone) from None
        except RequestTimeoutError:
            text = tr("The tool server did not answer in time, so the call may or may not have run.")
            raise UserError(text) from None
        except (MCPError, ValueError) as error:
            raise UserError(tr("The tool server refused the call: {error}").format(error=_cause(error))) from None

    async def _own(self, way: Way, client_name: str, previous: "asyncio.Task[None] | None") -> None:
        cause = ""
        try:
            if previous:
                await asyncio.wait([previous])
            await load_in_background("mcp")
            import mcp
            from mcp_types import Implementation

            me = Implementation(name=client_name, version=version("meshwright"))
            options: Json = {"read_timeout_seconds": _ANSWER_S, "validate_tool_results": False}
            async with mcp.Client(way(self.log.file), client_info=me, **options) as client:
                self._client.set_result(client)
                await self.ending.wait()
        except Exception as error:
            self.log.file.close()
            await asyncio.to_thread(self.log.drain)
            cause = self.log.last_words() or _cause(error)
        finally:
            if not self._client.done():
                self._client.set_exception(UserError(tr("The tool server did not start. {cause}").format(cause=cause)))
                self._client.exception()  # Nobody need be waiting.
            self.ending.set()
            self.log.file.close()


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return without_secrets(str(error) or type(error).__name__)[:600]


def _plain(result: "CallToolResult") -> ToolResult:
    texts, pictures = [], []
    for block in result.content:
        part: Any = getattr(block, "resource", block)
        data = getattr(part, "data", None) or getattr(part, "blob", None)
        if data and (part.mime_type or "").startswith("image/"):
            pictures.append(Picture(part.mime_type, data))
        else:
            texts.append(
                part.text if hasattr(part, "text") else f"[{block.type}: {getattr(part, 'uri', part.mime_type)}]"
            )
    structured = result.structured_content
    text = "\n".join(texts) or (as_json(structured) if structured else "")
    return ToolResult(text, result.is_error, tuple(pictures), structured if isinstance(structured, dict) else {})
