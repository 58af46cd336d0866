"""Tools as the agent sees them, whichever server they come from, and what a model costs."""

import inspect
from dataclasses import astuple, dataclass, field

from meshwright_bridge.api import Json
from meshwright_bridge.api.schema import schema_of

NOT_JSON = "_not_json"
"""Holds the arguments of a call, as the model wrote them, when they could not be read."""
TERMS_META = "meshwright/terms"
"""The key in a call's `_meta` under which the app passes its grants, and the scene that it means."""
WINDOW_CLIENT = "Meshwright"
"""The name that a window gives its server. Calls from a client of any other name are shown in open windows."""


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    description: str
    schema: Json
    read_only: bool

    @staticmethod
    def declared_by(arguments: type, name: str, title: str, *, read_only: bool) -> "Tool":
        """From a dataclass, whose docstring describes it."""
        return Tool(name, title, inspect.getdoc(arguments) or "", schema_of(arguments), read_only)


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    cached_tokens: int = 0
    """The part of the input that was read from the cache."""
    output_tokens: int = 0
    cache_written_tokens: int = 0
    """The part of the input that was written to it."""
    cost: float = 0
    """At the prices that the user entered, in their currency."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True)
class Picture:
    media_type: str
    base64: str


@dataclass(frozen=True)
class ToolResult:
    text: str
    failed: bool = False
    pictures: tuple[Picture, ...] = ()
    structured: Json = field(default_factory=dict)
