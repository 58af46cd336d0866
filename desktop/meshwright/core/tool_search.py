"""Finding tools by plain words, so that a model need be shown only a few. SQLite's FTS5 does the ranking."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

from meshwright.core.pages import PAGE
from meshwright.core.paths import RESOURCES
from meshwright.core.prompts import as_json
from meshwright.core.tools import Tool
from meshwright_bridge.api import Json
from meshwright_bridge.api.operations import Effect

FIND_TOOLS, CALL_TOOL = "find_tools", "call_tool"

_MOST_FOUND, _MOST_WORDS, _LONGEST_DESCRIPTION, _LONGEST_LIST = 5, 50, 2000, 2000
_TABLE = "CREATE VIRTUAL TABLE tools USING fts5(name, words, description, parameters, tokenize = porter)"
_QUERY = "SELECT rowid FROM tools WHERE tools MATCH ? ORDER BY bm25(tools, 6, 4, 2, 1)"
_FILLER = """a an and are as at be but by can do for from get has have how i if in into is it its like me my need
of on one or please so some that the them then these this to want was what when which will with would you make"""


@dataclass(frozen=True)
class FindTools:
    """Find more tools, with their parameters, for `call_tool`.

    There are some for modelling, materials, rigging, animation, physics, lighting, creatures, buildings and more, and
    for any other program that the user has connected.
    """

    query: Annotated[str, "The job in a few English words, or tools' names."]


@dataclass(frozen=True)
class CallTool:
    """Call a tool that `find_tools` gave, or that you were told of."""

    name: str
    arguments: Json | None = None


@cache
def toolkit_tools() -> list[Tool]:
    from meshwright_bridge.api.toolkit import TOOLKIT  # Not needed to open the window.

    return [
        Tool.declared_by(kind, name, kind.TITLE, read_only=kind.EFFECT is Effect.READ) for name, kind in TOOLKIT.items()
    ]


@cache
def everyday_words() -> dict[str, str]:
    """How people ask for each of our tools, when they do not know Blender's terms."""
    return dict(line.split("\t") for line in (RESOURCES / "tool_words.tsv").read_text("utf-8").splitlines())


def ranked(tools: Sequence[Tool], query: str) -> list[Tool]:
    """Those that it names come first."""
    words = list(dict.fromkeys(re.findall(r"[^\W_]+", query[:2000].lower())))[:_MOST_WORDS]
    if not (words := [word for word in words if word not in _FILLER.split()] or words):
        return []
    # A lone word may be half typed.
    wanted = " OR ".join([*(f'"{word}"' for word in words), *([f'"{words[-1]}"*'] if len(words) == 1 else [])])
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(_TABLE)
        index.executemany("INSERT INTO tools VALUES (?, ?, ?, ?)", map(_columns, tools))
        found = [tools[number - 1] for (number,) in index.execute(_QUERY, (wanted,))]
    names = set(re.findall(r"\w+", query))
    return sorted(found, key=lambda tool: not (tool.name in names and ("_" in tool.name or len(names) == 1)))


def answer(tools: Sequence[Tool], query: str) -> Json:
    """The best few in full, as many as fit one page, and the names of the rest."""
    by_name, names = {tool.name: tool for tool in tools}, dict.fromkeys(re.findall(r"\w+", query))
    found = [by_name[name] for name in names] if names and names.keys() <= by_name.keys() else ranked(tools, query)
    room = PAGE - _LONGEST_LIST
    shown: list[Json] = []
    for tool in found[:_MOST_FOUND]:
        entry = {"name": tool.name, "description": tool.description[:_LONGEST_DESCRIPTION], "parameters": tool.schema}
        if (room := room - len(as_json(entry))) < 0 and shown:
            break
        shown.append(entry)
    others = found[len(shown) : 4 * _MOST_FOUND] if found else tools
    return {"tools": shown, "others": listed([tool.name for tool in others])}


def unwrapped(name: str, arguments: Json) -> tuple[str, Json]:
    """The call inside a well-formed `call_tool`."""
    inner, is_named = arguments.get("arguments") or {}, isinstance(arguments.get("name"), str)
    is_sound = is_named and isinstance(inner, dict) and arguments.keys() <= {"name", "arguments"}
    return (arguments["name"], inner) if name == CALL_TOOL and is_sound else (name, arguments)


def listed(names: list[str]) -> str:
    text = ", ".join(names)
    if len(text) <= _LONGEST_LIST:
        return text
    return f"{text[: _LONGEST_LIST - 30].rpartition(', ')[0]}... ({len(names)} in all)"


def _columns(tool: Tool) -> list[str]:
    columns = (
        f"{tool.name} {tool.title}",
        everyday_words().get(tool.name, ""),
        tool.description,
        " ".join(_parameter_words(tool.schema)),
    )
    return [column.encode(errors="replace").decode() for column in columns]


def _parameter_words(schema: Any) -> Iterator[str]:
    properties = schema.get("properties")
    for name, each in properties.items() if isinstance(properties, dict) else ():
        yield name
        if isinstance(each, dict):
            yield f"{each.get('description', '')} {each.get('enum', '')}"
