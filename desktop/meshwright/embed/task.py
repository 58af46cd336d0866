"""`run_3d_task`: the whole verified agent, as one tool."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import mcp_types as types
from mcp.server import Server

from meshwright.core.errors import UserError
from meshwright.core.events import load_in_background
from meshwright.hub.connection import ServerConnection
from meshwright.server.access import Access
from meshwright.server.offers import Offer, Request
from meshwright.server.replies import Replies
from meshwright_bridge.api import Json
from meshwright_bridge.api.operations import Effect, Look
from meshwright_bridge.api.permissions import Need, Permission

if TYPE_CHECKING:
    from meshwright.session.session import Session

_NAME = "run_3d_task"


@dataclass(frozen=True)
class RunTask:
    """Hand a whole job to Meshwright's own agent, which plans it, builds it in the open scene, checks it and mends it.

    It answers with each check and its evidence, a picture, and the .blend and GLB that it saved. It can take minutes,
    and spends the user's own API credit, so they are asked first.
    """

    prompt: Annotated[str, "What to make or change, with every size and detail that matters."]


class TaskTool:
    def __init__(self, access: Access, replies: Replies, server: Callable[[], Server[Any]]) -> None:
        self._access, self._replies, self._server = access, replies, server
        self._running: asyncio.Task[Json] | None = None

    def offer(self) -> Offer:
        return Offer(_NAME, "Run a whole 3D task", Effect.RUN_CODE, RunTask, self._run)

    async def close(self) -> None:
        if self._running:
            await asyncio.wait([self._running])

    async def _run(self, task: RunTask, request: Request) -> types.CallToolResult:
        session = await self._session_for(task, request)
        await session.check_request(task.prompt)
        instance = (await self._access.link()).instance
        need = Need(Permission.SPEND, f"Meshwright's agent, with {session.settings.model}")
        await self._access.require(need, request, _NAME, task.prompt)
        if self._running and not self._running.done():
            raise UserError("Another task is running. Wait for it to end.")
        session.entry_changed.connect(lambda entry: setattr(request.progress, "message", getattr(entry, "title", None)))
        # A task of its own, so that a cancelled call still saves what was built.
        self._running = running = asyncio.create_task(_perform(session, instance.id, task.prompt))
        try:
            report = await asyncio.shield(running)
        except asyncio.CancelledError:
            session.stop() if session.run else running.cancel()
            raise
        answer = self._replies.data({"status": "ok" if report["ok"] else "error", "result": report})
        answer.is_error = not report["ok"]
        answer.content += await self._picture(request)
        return answer

    async def _session_for(self, task: RunTask, request: Request) -> "Session":
        await load_in_background("meshwright.session.session")  # Most servers never need it.
        from meshwright.session.results import results_folder
        from meshwright.session.session import Session

        out = results_folder(Path(request.terms.workspace), task.prompt)
        return Session(out, verify=True, server=lambda _id: ServerConnection(lambda _log: self._server(), _NAME))

    async def _picture(self, request: Request) -> list[types.ContentBlock]:
        try:
            return (await self._replies.of(await self._access.call(Look(), request))).content[1:]
        except UserError:  # There is nothing to see, and the report says why.
            return []


async def _perform(session: "Session", instance_id: str, prompt: str) -> Json:
    from meshwright.session.connection import Wanted
    from meshwright.session.summary import summary_of

    try:
        await session.connection.connect(Wanted(instance=instance_id))
        return summary_of(await session.send(prompt))
    finally:
        await session.close()
