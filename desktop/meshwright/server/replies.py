"""Turning the add-on's replies into MCP results, with no more text than a model can use."""

import asyncio
import base64

import mcp_types as types

from meshwright.blender.link import BlenderError
from meshwright.core.errors import UserError
from meshwright.core.pages import PAGE, Pages
from meshwright.core.pictures import screenshot_png, sheet_png
from meshwright.core.prompts import as_json
from meshwright_bridge.api import Json
from meshwright_bridge.api.wire import Frame

_SCREENSHOT_BYTES = 768 * 1024  # As base64, the 1 MB that some clients take.


class Replies:
    def __init__(self) -> None:
        self.pages = Pages()

    async def of(self, frame: Frame) -> types.CallToolResult:
        reply, pixels = frame
        # The result goes last, so that a long one pushes nothing else off the first page.
        shown = {
            key: reply[key] for key in ("status", "note", "report", "changes", "stderr", "stdout") if reply.get(key)
        }
        png = None
        if sheet := pixels and reply["sheet"]:
            png = await asyncio.to_thread(sheet_png, pixels, sheet["size"], sheet["labels"], sheet["floors"])
        return self.data(shown | {"result": reply["result"]}, png)

    def bare(self, frame: Frame) -> types.CallToolResult:
        """The result with nothing around it, as the official server gives it for files and documentation."""
        result = frame.message["result"]
        output = {stream: frame.message[stream] for stream in ("stdout", "stderr") if frame.message.get(stream)}
        return self.data(output | (result if isinstance(result, dict) else {"result": result}))

    def ok(self, result: object, png: bytes | None = None) -> types.CallToolResult:
        return self.data({"status": "ok", "result": result}, png)

    def data(self, fields: Json, png: bytes | None = None) -> types.CallToolResult:
        text = types.TextContent(text=self.pages.first(as_json(fields)))
        return types.CallToolResult(content=[text, _image(png)] if png else [text], structured_content=fields)

    def failure(self, error: Exception) -> types.CallToolResult:
        text, details = str(error), {"status": "error", "message": str(error)[:PAGE]}
        if isinstance(error, BlenderError):
            details["code"] = error.code
            for stream in ("stdout", "stderr"):
                text += f"\n\n{stream}:\n{error.reply[stream]}" if error.reply.get(stream) else ""
        content: list[types.ContentBlock] = [types.TextContent(text=self.pages.first(text))]
        return types.CallToolResult(content=content, structured_content=details, is_error=True)


async def screenshot(frame: Frame, most_bytes: int) -> types.CallToolResult:
    size = frame.message["result"]["width"], frame.message["result"]["height"]
    if png := await asyncio.to_thread(screenshot_png, frame.payload, size, most_bytes or _SCREENSHOT_BYTES):
        return types.CallToolResult(content=[_image(png)])
    raise UserError(f"No screenshot fits in {most_bytes} bytes. Allow more.")


def _image(png: bytes) -> types.ImageContent:
    return types.ImageContent(data=base64.b64encode(png).decode(), mime_type="image/png")
