"""Meshwright's MCP server, in the caller's own process. docs/embedding.md describes it."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

import anyio
from mcp.server import Server

from meshwright.blender.discovery import Target
from meshwright.blender.engine import Engine
from meshwright.embed.task import TaskTool
from meshwright.server.access import Access
from meshwright.server.blender_tools import BlenderTools
from meshwright.server.http import serve_http
from meshwright.server.replies import Replies
from meshwright.server.scene_tools import SceneTools
from meshwright.server.serve import make_server, serve_stdio
from meshwright.server.spare import Spare
from meshwright.server.tools import Hook, Policy, Proceed, Toolbox, ToolCall, Veto
from meshwright.store.checkpoints import prune
from meshwright.store.scenes import Conflict, NoSuchScene, SceneStore, SqliteScenes, StoredScene
from meshwright.store.settings import readable_settings
from meshwright_bridge.api.files import home
from meshwright_bridge.api.permissions import Grant, Permission

__all__ = [
    "Conflict",
    "Hook",
    "NoSuchScene",
    "Proceed",
    "SceneStore",
    "SqliteScenes",
    "StoredScene",
    "ToolCall",
    "Veto",
    "open_server",
    "serve_http",
    "serve_stdio",
]


@asynccontextmanager
async def open_server(
    *,
    engine: bool = False,
    instance: str | None = None,
    workspace: str | Path | None = None,
    allow: Iterable[str] = (),
    all_tools: bool = False,
    hook: Hook | None = None,
    store: SceneStore | None = None,
    _for_the_app: bool = False,
) -> AsyncIterator[Server[Any]]:
    """Give it to `mcp.Client`, `serve_stdio` or `serve_http`. Every process that it starts ends with the block."""
    if engine and instance:
        raise ValueError("Choose an engine or an instance, not both.")
    grants = tuple(Grant(Permission(kind), reach="any") for kind in allow)
    policy = Policy(Path(workspace).expanduser().absolute() if workspace else None, grants, all_tools)
    ending = AsyncExitStack()
    try:
        own = await ending.enter_async_context(_running_engine()) if engine else None
        target = Target(own.id if own else instance)
        ending.callback(target.close)
        access, replies = Access(target, own), Replies()
        spare, task = Spare(access), TaskTool(access, replies, lambda: server)
        ending.push_async_callback(spare.close)
        ending.push_async_callback(task.close)
        scenes = SceneTools(access, SqliteScenes(home() / "scenes.sqlite") if store is None else store, replies)
        blender = BlenderTools(access, spare, replies)
        offers = [*blender.offers(), *scenes.offers(), task.offer()]
        server = make_server(Toolbox(offers, blender.toolkit_offers, replies, policy, hook), for_the_app=_for_the_app)
        yield server
    finally:
        with anyio.CancelScope(shield=True):  # Under anyio, a cancellation would cut each wait short.
            await ending.aclose()


@asynccontextmanager
async def _running_engine() -> AsyncIterator[Engine]:
    engine = Engine(blender=readable_settings().blender)
    engine.start()
    try:
        yield engine
    finally:
        await engine.stop()
        await asyncio.to_thread(prune, readable_settings().checkpoint_megabytes)
