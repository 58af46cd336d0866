"""Calls to a server that is not ours: asked for first, and answered with no more than a model can use."""

import asyncio
import base64
import json
import mimetypes
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from meshwright.core.errors import UserError
from meshwright.core.logs import without_secrets
from meshwright.core.pages import Pages
from meshwright.core.text import tr
from meshwright.core.tools import Picture, ToolResult
from meshwright.hub.naming import runs_code
from meshwright.session.approvals import Question
from meshwright.session.hub import Member
from meshwright.session.official import SwappedServer
from meshwright.session.surroundings import Surroundings
from meshwright.session.toolset import Reach
from meshwright.store.chats import Entry, Saved
from meshwright.store.settings import readable_settings
from meshwright_bridge.api import Json
from meshwright_bridge.api.file_operations import LONGEST_S
from meshwright_bridge.api.files import unused_path
from meshwright_bridge.api.permissions import Need, Permission

MAX_SHOWN_PICTURES, MAX_SAVED_PICTURES = 4, 100


class ForeignCalls:
    def __init__(self, around: Surroundings, add: Callable[[Entry], None]) -> None:
        self.pages = Pages(first_number=1_000_001)  # Beyond any of our own server's.
        self._around, self._add = around, add

    async def approve(self, reach: Reach, arguments: Json) -> None:
        tool, source = reach.tool, reach.source
        if runs_code(tool) and readable_settings().no_scripts:  # It may have been switched on during the turn.
            raise UserError("Scripts are turned off in Meshwright's settings, so nothing was run.")
        if isinstance(source, SwappedServer) and runs_code(tool):
            target = " ".join([tool.name, *(str(value) for name, value in arguments.items() if name != "code")])
            need, shown = Need(Permission.UNGUARDED, target), str(arguments.get("code", ""))
        elif tool.read_only or (isinstance(source, Member) and source.link):
            return
        else:
            need, shown = Need(Permission.TOOL, tool.name), ""
        shown = shown or (json.dumps(arguments, ensure_ascii=False, indent=1) if arguments else "")
        await self._around.approvals.require(Question(need, tool.title, shown))

    async def call(self, reach: Reach, arguments: Json) -> ToolResult:
        around, source, name = self._around, reach.source, reach.own_name
        assert source
        if isinstance(source, SwappedServer):
            if not reach.tool.read_only:
                await source.check_that_it_drives(around.connection.link.instance)
            result = await source.call(name, arguments)
        elif source.link:
            result = await source.server.call(name, arguments, around.approvals.terms(reach.document), LONGEST_S)
            return replace(result, text=result.text.replace("call read_more(", f"call {source.prefix}_read_more("))
        else:
            result = await source.server.call(name, arguments, None, around.settings.script_timeout_s)
        folder = (around.out or around.settings.workspace_folder()) / "pictures"
        pictures, saved = await asyncio.to_thread(_keep, result.pictures, folder, reach.tool.name)
        if saved.files or saved.notes:
            self._add(saved)
        text = "\n".join(filter(None, [result.text, *saved.notes, *(f"Saved {file}" for file in saved.files)]))
        return ToolResult(self.pages.first(without_secrets(text)), result.failed, pictures)


def _keep(pictures: tuple[Picture, ...], folder: Path, name: str) -> tuple[tuple[Picture, ...], Saved]:
    """Saves each as it came, and gives small copies that the model's API is sure to take."""
    from meshwright.core.references import read_reference  # Pillow is not needed to open the window.

    small: list[Picture] = []
    saved = Saved(files=[])
    for picture in pictures[:MAX_SAVED_PICTURES]:
        path = unused_path(folder / f"{name}{mimetypes.guess_extension(picture.media_type) or '.image'}")
        try:
            data = base64.b64decode(picture.base64)
            folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except (OSError, ValueError) as error:
            saved.notes.append(tr("{path} could not be saved: {cause}.").format(path=path, cause=error))
            continue
        saved.files.append(str(path))
        with suppress(UserError):  # Such as an SVG, which is still saved.
            small += [read_reference(path)] if len(small) < MAX_SHOWN_PICTURES else []
    return tuple(small), saved
