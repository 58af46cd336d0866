"""The server's way to its Blender, and to the user who approves what it does."""

import asyncio
from dataclasses import asdict, replace

from meshwright.blender.discovery import Target
from meshwright.blender.engine import Engine
from meshwright.blender.link import BlenderError, Link
from meshwright.core.errors import UserError
from meshwright.server.offers import Request
from meshwright_bridge.api.errors import Code
from meshwright_bridge.api.file_operations import LONGEST_S
from meshwright_bridge.api.instances import Instance
from meshwright_bridge.api.operations import Operation
from meshwright_bridge.api.permissions import DENIED, Need
from meshwright_bridge.api.wire import Frame

_IN_A_WORKER = ("export", "import_file", "render_viewport_to_path", "render_thumbnail_to_path", "render_animation")


class Access:
    def __init__(self, target: Target, engine: Engine | None) -> None:
        self._target, self._engine = target, engine
        self._last: Link | None = None
        self._under_way: list[object] = []

    async def link(self) -> Link:
        if self._engine:
            await self._engine.ready()
        return await self._target.link()

    async def call(self, operation: Operation, request: Request) -> Frame:
        link = await self.link()
        last, self._last = self._last, link
        if last and _is_other_file(last.instance, link.instance) and operation.effect().edits:
            raise UserError(
                f"Blender was restarted, and has {link.instance.file_name} open in place of "
                f"{last.instance.file_name}. This call was not run. Look at the scene before you edit it."
            )
        terms = replace(request.terms, timeout=LONGEST_S) if operation.NAME in _IN_A_WORKER else request.terms
        self._under_way.append(ticket := object())
        try:
            return await link.call(operation, terms, request.progress.advance)
        except (BlenderError, asyncio.CancelledError) as error:
            is_first = self._under_way[0] is ticket  # Otherwise the engine may be rightly busy with another's call.
            if self._engine and is_first and getattr(error, "code", Code.TIMEOUT) == Code.TIMEOUT:
                self._engine.suspect()
            raise
        finally:
            self._under_way.remove(ticket)

    async def require(self, need: Need, request: Request, label: str, code: str = "") -> None:
        """For what the add-on does not see. The question goes to the window on our Blender."""
        if any(grant.covers(need) for grant in request.terms.grants):
            return
        question = {"type": "ask", "need": asdict(need), "label": label, "code": code, "client": request.terms.client}
        question["window"] = request.terms.window
        request.progress.message = "Waiting for the user's approval"
        try:
            reply, _ = await (await self.link()).request(question)
        except UserError:
            raise BlenderError(need.refusal(need.nobody_to_ask), Code.DENIED) from None
        finally:
            request.progress.message = None
        if not reply["result"]["allow"]:
            raise BlenderError(need.refusal(DENIED), Code.DENIED)


def _is_other_file(before: Instance, now: Instance) -> bool:
    return before.id != now.id and before.file != now.file
