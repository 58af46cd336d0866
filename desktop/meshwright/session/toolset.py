"""Every tool that a turn can reach, whichever server has it. The model is shown a few, and finds the rest."""

import inspect
import re
from dataclasses import dataclass, replace
from typing import Annotated

from meshwright.core.pages import READ_MORE
from meshwright.core.prompts import as_json, prompt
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
from meshwright_bridge.api.schema import schema_of

WRITE_NOTES, FIND_TOOLS, CALL_TOOL = "write_notes", "find_tools", "call_tool"
# A chat has its checkpoints, and is itself the task.
WITHHELD = ("save_scene", "load_scene", "list_scenes", "delete_scene", "run_3d_task")

_SHOWN = (
    *(each.NAME for each in (ExecuteCode, GetObjectsSummary, GetObjectDetail, JumpToObject, Look)),
    *(each.NAME for each in (Undo, Redo, Export, ImportFile)),
    READ_MORE,
)
_MOST_FOUND, _LONGEST_DESCRIPTION, _LONGEST_LIST = 6, 2000, 2000


@dataclass(frozen=True)
class WriteNotes:
    """Replace the notes on this .blend, which later chats are given and the user can edit.

    Only for what the user has said should last, such as units, style or target engine. Keep what is already there.
    """

    text: Annotated[str, "The whole of the notes."]


@dataclass(frozen=True)
class FindTools:
    """Find more tools, with their parameters, for `call_tool`.

    There are some for Blender's Python reference and manual, screenshots, renders, other .blend files, and any other
    program that the user has connected.
    """

    query: Annotated[str, "A few words, or tools' names."]


_CALL_SCHEMA = {
    "type": "object",
    "properties": {"name": {"type": "string"}, "arguments": {"type": "object"}},
    "required": ["name"],
    "additionalProperties": False,
}
_OF_THE_SESSION = (
    Tool(WRITE_NOTES, "Write the notes", inspect.getdoc(WriteNotes) or "", schema_of(WriteNotes), True),
    Tool(FIND_TOOLS, "Find tools", inspect.getdoc(FindTools) or "", schema_of(FindTools), True),
    Tool(CALL_TOOL, "Call a tool", "Call a tool that `find_tools` gave, or that you were told of.", _CALL_SCHEMA, True),
)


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
        self._reaches = {tool.name: Reach(tool) for tool in own if tool.name not in WITHHELD}
        if swapped:
            for name in (Undo.NAME, Redo.NAME):  # They step through our own edits alone.
                del self._reaches[name]
            for tool in swapped[1]:
                self._add(tool, unused_name(tool.name, (READ_MORE,)), swapped[0])
        self._reaches |= {tool.name: Reach(tool) for tool in _OF_THE_SESSION}
        self.listing = [self._reaches[name].tool for name in _SHOWN if name in self._reaches] + list(_OF_THE_SESSION)
        for member in members:
            for tool in member.server.tools:
                if not (member.link and tool.name in WITHHELD):
                    titled = replace(tool, title=f"{member.server.name}: {tool.title}"[:120])
                    self._add(titled, unused_name(f"{member.prefix}_{tool.name}", self._reaches), member)

    def get(self, name: str) -> Reach | None:
        return self._reaches.get(name)

    def find(self, query: str) -> str:
        names, words = set(re.findall(r"\w+", query)), set(re.findall(r"[^\W_]+", query.lower()[:1000]))

        def score(tool: Tool) -> int:
            name, text = tool.name.lower(), tool.description.lower()
            stems = (word.removesuffix("s") for word in words if len(word) > 1)
            return 100 * (tool.name in names) + sum(3 * (stem in name) + (stem in text) for stem in stems)

        hidden = [reach.tool for reach in self._reaches.values() if reach.tool not in self.listing]
        ranked = sorted(filter(score, hidden), key=score, reverse=True)
        found = [
            {"name": tool.name, "description": tool.description[:_LONGEST_DESCRIPTION], "parameters": tool.schema}
            for tool in ranked[:_MOST_FOUND]
        ]
        others = [tool.name for tool in (ranked[_MOST_FOUND:] if ranked else hidden)]
        return as_json({"tools": found, "others": _listed(others)})

    def news(self) -> str:
        """It goes with the user's message, since the system prompt must not change as servers come and go."""
        programs: list[Json] = []
        for member in self._members:
            names = [name for name, reach in self._reaches.items() if reach.source is member]
            facts = {"name": member.server.name, "prefix": f"{member.prefix}_"}
            facts |= (
                {"kind": "another open Blender, with your usual tools"} if member.link else {"tools": _listed(names)}
            )
            programs.append(facts | ({} if member.server.state is State.CONNECTED else {"state": "not connected"}))
        return prompt("other_programs", programs=as_json(programs)) if programs else ""

    def _add(self, tool: Tool, name: str, source: Member | SwappedServer) -> None:
        if not (self._no_scripts and runs_code(tool)):
            document = source.link.instance.document if isinstance(source, Member) and source.link else ""
            description = tool.description if tool.name.isascii() else f"{tool.name}: {tool.description}"
            self._reaches[name] = Reach(replace(tool, name=name, description=description), source, tool.name, document)


def unwrapped(name: str, arguments: Json) -> tuple[str, Json]:
    """The call inside a well-formed `call_tool`."""
    inner = arguments.get("arguments") or {}
    is_sound = (
        isinstance(arguments.get("name"), str)
        and isinstance(inner, dict)
        and len(arguments.keys() - {"arguments"}) == 1
    )
    return (arguments["name"], inner) if name == CALL_TOOL and is_sound else (name, arguments)


def _listed(names: list[str]) -> str:
    text = ", ".join(names)
    return (
        text if len(text) <= _LONGEST_LIST else f"{text[:_LONGEST_LIST].rpartition(', ')[0]}... ({len(names)} in all)"
    )
