"""Tools as the agent sees them, whichever server they come from."""

from dataclasses import dataclass, field

from meshwright_bridge.api import Json

TERMS_META = "meshwright/terms"
"""The key in a call's `_meta` under which the app passes its grants, and the scene that it means."""


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    description: str
    schema: Json
    read_only: bool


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
