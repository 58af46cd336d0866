"""The MCP protocol around a toolbox."""

from importlib.metadata import version
from typing import Any

import mcp_types as types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from meshwright.core.prompts import prompt
from meshwright.core.tools import TERMS_META
from meshwright.server.tools import Toolbox
from meshwright_bridge.api.permissions import Terms
from meshwright_bridge.api.schema import parse


def make_server(toolbox: Toolbox) -> Server[Any]:
    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=toolbox.listing())

    async def call_tool(_context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        meta: dict[str, Any] = dict(params.meta or {})
        return await toolbox.call(params.name, params.arguments or {}, parse(Terms, meta.get(TERMS_META, {})))

    return Server(
        "meshwright",
        version=version("meshwright"),
        instructions=prompt("server"),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def serve_stdio(toolbox: Toolbox) -> None:
    server = make_server(toolbox)
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())
