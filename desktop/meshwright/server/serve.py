"""The MCP protocol around a toolbox, and its transport on standard input and output."""

from dataclasses import replace
from importlib.metadata import version
from typing import Any

import mcp_types as types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from meshwright.core.prompts import prompt
from meshwright.core.tools import TERMS_META, WINDOW_CLIENT
from meshwright.server import library
from meshwright.server.progress import Progress
from meshwright.server.tools import Toolbox
from meshwright_bridge.api import Json
from meshwright_bridge.api.permissions import Terms
from meshwright_bridge.api.schema import parse

Context = ServerRequestContext[Any]


def make_server(toolbox: Toolbox, *, for_the_app: bool) -> Server[Any]:
    """Only the app, which starts a server of its own, may send along what the user has allowed."""

    async def call(context: Context, name: str, arguments: Json) -> types.CallToolResult:
        meta: Json = dict(context.meta or {})
        asked, client, progress = parse(Terms, meta.get(TERMS_META, {})), _client(context), Progress()
        if for_the_app:
            terms = replace(asked, client="" if client == WINDOW_CLIENT else client)
        else:
            terms = Terms(document=asked.document, client=client)
        with progress.reported_to(context.session.report_progress):
            return await toolbox.call(name, arguments, terms, progress)

    async def list_tools(_context: Context, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=toolbox.listing())

    async def list_resources(_context: Context, _params: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=library.resources())

    async def read_resource(context: Context, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        contents = await library.read_resource(params.uri, lambda name: call(context, name, {}))
        return types.ReadResourceResult(contents=[contents])

    async def list_prompts(_context: Context, _params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=library.prompts())

    async def get_prompt(_context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        return library.get_prompt(params.name, params.arguments or {})

    return Server(
        "meshwright",
        version=version("meshwright"),
        instructions=prompt("server"),
        on_list_tools=list_tools,
        on_call_tool=lambda context, params: call(context, params.name, params.arguments or {}),
        on_list_resources=list_resources,
        on_read_resource=read_resource,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )


async def serve_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


def _client(context: Context) -> str:
    params = context.session.client_params
    name = params and (params.client_info.title or params.client_info.name)
    return " ".join((name or "").split())[:60] or "An MCP client"
