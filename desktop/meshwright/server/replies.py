"""Turning the add-on's replies into MCP results, with no more text than a model can use."""

import base64
import itertools
import json
import math
from dataclasses import dataclass
from typing import Annotated

import mcp_types as types

from meshwright.blender.link import BlenderError
from meshwright.core.errors import UserError
from meshwright_bridge.api import Json

MAX_CHARACTERS = 12_000
_PAGE = MAX_CHARACTERS - 300  # Leaves room to say how to get the rest.
_KEPT_CHARACTERS = 20_000_000
_KEPT_REPLIES = 20


@dataclass(frozen=True)
class ReadMore:
    """Read another page of a reply that was too long to show whole."""

    reply: Annotated[int, "The number that the cut reply gave."]
    page: int


class Replies:
    def __init__(self) -> None:
        self._long: dict[int, str] = {}
        self._numbers = itertools.count(1)

    def success(self, reply: Json, png: bytes | None = None) -> types.CallToolResult:
        # The result goes last, so that a long one pushes nothing else off the first page.
        shown = {
            key: reply[key] for key in ("status", "note", "report", "changes", "stderr", "stdout") if reply.get(key)
        }
        shown["result"] = reply["result"]
        content: list[types.ContentBlock] = [self._text(json.dumps(shown, ensure_ascii=False, separators=(",", ":")))]
        if png:
            content.append(types.ImageContent(data=base64.b64encode(png).decode(), mime_type="image/png"))
        return types.CallToolResult(content=content, structured_content=shown)

    def failure(self, error: Exception) -> types.CallToolResult:
        text, details = str(error), {"status": "error", "message": str(error)[:_PAGE]}
        if isinstance(error, BlenderError):
            details["code"] = error.code
            for stream in ("stdout", "stderr"):
                text += f"\n\n{stream}:\n{error.reply[stream]}" if error.reply.get(stream) else ""
        return types.CallToolResult(content=[self._text(text)], structured_content=details, is_error=True)

    def read_more(self, wanted: ReadMore) -> types.CallToolResult:
        if wanted.reply not in self._long:
            raise UserError(f"Reply {wanted.reply} is not kept. Make the call again.")
        return types.CallToolResult(content=[types.TextContent(text=self._page(wanted.reply, wanted.page))])

    def _text(self, text: str) -> types.TextContent:
        text = text.encode(errors="replace").decode()
        if len(text) > MAX_CHARACTERS:
            number = next(self._numbers)
            while len(self._long) >= _KEPT_REPLIES or sum(map(len, self._long.values())) > _KEPT_CHARACTERS:
                del self._long[min(self._long)]
            self._long[number] = text
            text = self._page(number, 1)
        return types.TextContent(text=text)

    def _page(self, number: int, page: int) -> str:
        text = self._long[number]
        pages = math.ceil(len(text) / _PAGE)
        if not 1 <= page <= pages:
            raise UserError(f"Reply {number} has pages 1 to {pages}.")
        advice = f" For more, call read_more(reply={number}, page={page + 1}), or ask for less." if page < pages else ""
        return f"{text[(page - 1) * _PAGE : page * _PAGE]}\n[Page {page} of {pages}.{advice}]"
