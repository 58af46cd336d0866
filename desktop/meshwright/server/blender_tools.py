"""The add-on's operations as tools: on the connected Blender, or on a file in a second one."""

import inspect
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import mcp_types as types

from meshwright.blender.discovery import NoBlender
from meshwright.server.access import Access
from meshwright.server.offers import Offer, Request
from meshwright.server.replies import Replies, screenshot
from meshwright.server.spare import Spare
from meshwright_bridge.api.official_operations import DOCS, SUMMARIES, ScreenshotArea, ScreenshotWindow
from meshwright_bridge.api.operations import OPERATIONS, ExecuteCode, Operation


@dataclass(frozen=True)
class OnFile:
    """It opens a .blend in a second Blender with no window. If that file is the open one, unsaved changes count."""

    blend_file: Annotated[str, "A relative path leads to the workspace."]


@dataclass(frozen=True)
class ScriptOnFile(OnFile):
    """Run Python on a .blend, in a second Blender with no window. Assign a dict to `result` to return data.

    Changes are dropped unless the script saves them, and saving over that file needs the user's approval.
    """

    code: str


class BlenderTools:
    def __init__(self, access: Access, spare: Spare, replies: Replies) -> None:
        self._access, self._spare, self._replies = access, spare, replies

    def offers(self) -> list[Offer]:
        return [
            *(self._offer(kind) for kind in OPERATIONS.values() if kind.TITLE and not kind.IN_TOOLKIT),
            *(self._for_files(kind, OnFile, inspect.getdoc(kind) or "") for kind in SUMMARIES),
            self._for_files(ExecuteCode, ScriptOnFile, ""),
        ]

    def toolkit_offers(self) -> list[Offer]:
        from meshwright_bridge.api.toolkit import TOOLKIT  # It would slow the server's start.

        return list(map(self._offer, TOOLKIT.values()))

    def _offer(self, kind: type[Operation]) -> Offer:
        return Offer(kind.NAME, kind.TITLE, kind.EFFECT, kind, self._live)

    def _for_files(self, kind: type[Operation], arguments: type, preface: str) -> Offer:
        name, title = f"{kind.NAME}_for_cli", f"{kind.TITLE}, in another file"
        return Offer(name, title, kind.EFFECT, arguments, partial(self._on_file, kind), preface)

    async def _live(self, operation: Operation, request: Request) -> types.CallToolResult:
        try:
            frame = await self._access.call(operation, request)
        except NoBlender:
            if not isinstance(operation, DOCS):
                raise
            frame = await self._spare.call(operation, request)
        if isinstance(operation, ScreenshotArea | ScreenshotWindow):
            return await screenshot(frame, operation.size_limit_in_bytes)
        return self._replies.bare(frame) if isinstance(operation, DOCS) else await self._replies.of(frame)

    async def _on_file(self, kind: type[Operation], wanted: OnFile, request: Request) -> types.CallToolResult:
        operation = ExecuteCode(wanted.code) if isinstance(wanted, ScriptOnFile) else kind()
        file = request.terms.workspace / Path(wanted.blend_file).expanduser()
        return self._replies.bare(await self._spare.call(operation, request, file))
