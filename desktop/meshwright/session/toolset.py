"""Every tool that a turn can reach, whichever server has it. The model is shown a few, and finds the rest."""

from dataclasses import dataclass, replace
from typing import Annotated

from meshwright.core import tool_search
from meshwright.core.pages import READ_MORE
from meshwright.core.prompts import as_json, prompt
from meshwright.core.tool_search import CALL_TOOL, FIND_TOOLS, toolkit_tools
from meshwright.core.tools import Tool
from meshwright.hub.naming import runs_code, unused_name
from meshwright.hub.other_server import State
from meshwright.session.hub import Member
from meshwright.session.official import SwappedServer
from meshwright_bridge.api import Json
from meshwright_bridge.api.file_operations import Export, ImportFile
from meshwright_bridge.api.operations import (
    ExecuteCode,
    GetObjectDetail,
    GetObjectsSummary,
    JumpToObject,
    Look,
    Redo,
    Undo,
)

WRITE_NOTES = "write_notes"
# A chat has its checkpoints, and is itself the task.
WITHHELD = ("save_scene", "load_scene", "list_scenes", "delete_scene", "run_3d_task")

_SHOWN = (
    *(each.NAME for each in (ExecuteCode, GetObjectsSummary, GetObjectDetail, JumpToObject, Look)),
    *(each.NAME for each in (Undo, Redo, Export, ImportFile)),
    *(READ_MORE, WRITE_NOTES, FIND_TOOLS, CALL_TOOL),
)


@dataclass(frozen=True)
class WriteNotes:
    """Replace the notes on this .blend, which later chats are given and the user can edit.

    Only for what the user has said should last, such as units, style or target engine. Keep what is already there.
    """

    text: Annotated[str, "The whole of the notes."]


@dataclass(frozen=True)
class Reach:
    tool: Tool
    """Under the name that the model uses."""
    source: Member | SwappedServer | None = None
    """None for our own server, and the session."""
    own_name: str = ""
    document: str = ""
    """The scene that a further Blender had open when the turn began."""


class Toolset:
    def __init__(
        self,
        own: list[Tool],
        swapped: tuple[SwappedServer, list[Tool]] | None,
        members: list[Member],
        *,
        no_scripts: bool,
    ) -> None:
        self._members, self._no_scripts = members, no_scripts
        self._reaches = {tool.name: Reach(tool) for tool in (*own, *toolkit_tools()) if tool.name not in WITHHELD}
        if swapped:
            for name in (Undo.NAME, Redo.NAME):  # They step through our own edits alone.
                del self._reaches[name]
            for tool in swapped[1]:
                self._add(tool, unused_name(tool.name, (READ_MORE, FIND_TOOLS, CALL_TOOL)), swapped[0])
        self._reaches[WRITE_NOTES] = Reach(Tool.declared_by(WriteNotes, WRITE_NOTES, "Write the notes", read_only=True))
        self.listing = [self._reaches[name].tool for name in _SHOWN if name in self._reaches]
        for member in members:
            for tool in (*member.server.tools, *(toolkit_tools() if member.link else ())):
                if not (member.link and tool.name in (*WITHHELD, FIND_TOOLS, CALL_TOOL)):
                    titled = replace(tool, title=f"{member.server.name}: {tool.title}"[:120])
                    self._add(titled, unused_name(f"{member.prefix}_{tool.name}", self._reaches), member)

    def get(self, name: str) -> Reach | None:
        return self._reaches.get(name)

    def find(self, query: str) -> str:
        """A further Blender's tools are our own over again."""
        others = (each for each in self._reaches.values() if not (isinstance(each.source, Member) and each.source.link))
        return as_json(
            tool_search.answer([each.tool for each in others if each.tool.name not in (FIND_TOOLS, CALL_TOOL)], query)
        )

    def news(self) -> str:
        """It goes with the user's message, since the system prompt must not change as servers come and go."""
        programs: list[Json] = []
        for member in self._members:
            names = [name for name, reach in self._reaches.items() if reach.source is member]
            facts = {"name": member.server.name, "prefix": f"{member.prefix}_"}
            facts |= (
                {"kind": "another open Blender, with your usual tools"}
                if member.link
                else {"tools": tool_search.listed(names)}
            )
            programs.append(facts | ({} if member.server.state is State.CONNECTED else {"state": "not connected"}))
        return prompt("other_programs", programs=as_json(programs)) if programs else ""

    def _add(self, tool: Tool, name: str, source: Member | SwappedServer) -> None:
        if not (self._no_scripts and runs_code(tool)):
            document = source.link.instance.document if isinstance(source, Member) and source.link else ""
            description = tool.description if tool.name.isascii() else f"{tool.name}: {tool.description}"
            self._reaches[name] = Reach(replace(tool, name=name, description=description), source, tool.name, document)
