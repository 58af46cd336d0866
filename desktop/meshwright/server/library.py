"""The server's resources and prompts."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import mcp_types as types
from mcp.shared.exceptions import MCPError

from meshwright.core.prompts import as_json, prompt
from meshwright_bridge.api import Json
from meshwright_bridge.api.operations import GetObjectsSummary, GetSelection, Look, Overview

_SCHEME = "meshwright://"
_JSON, _PNG, _MARKDOWN = "application/json", "image/png", "text/markdown"


@dataclass(frozen=True)
class _Resource:
    description: str
    media_type: str
    tool: str = ""
    """It is read through this, so that a hook sees it."""


_RESOURCES = {
    "scene": _Resource("Every collection and object.", _JSON, GetObjectsSummary.NAME),
    "summary": _Resource("The scene in brief: its largest objects, with their sizes and places.", _JSON, Overview.NAME),
    "selection": _Resource("What the user has selected, and their mode.", _JSON, GetSelection.NAME),
    "preview": _Resource("Four views of the scene.", _PNG, Look.NAME),
    "guide": _Resource("How to model well with these tools.", _MARKDOWN),
}
# The first argument of each is required.
_PROMPTS = {
    "from_brief": ("Build a model from a brief.", {"brief": "What to make.", "target": "Where it is going."}),
    "iterate": ("Change the model to answer feedback.", {"feedback": "What is wrong, or should be different."}),
    "from_photos": (
        "Build a model from the photos in this chat.",
        {"subject": "What they show.", "size": "One real measure of it."},
    ),
}


def resources() -> list[types.Resource]:
    return [
        types.Resource(uri=_SCHEME + name, name=name, description=each.description, mime_type=each.media_type)
        for name, each in _RESOURCES.items()
    ]


async def read_resource(
    uri: str, call: Callable[[str], Awaitable[types.CallToolResult]]
) -> types.TextResourceContents | types.BlobResourceContents:
    if not uri.startswith(_SCHEME) or (resource := _RESOURCES.get(uri.removeprefix(_SCHEME).rstrip("/"))) is None:
        raise MCPError(types.INVALID_PARAMS, f"There is no resource {uri!r:.200}.")
    if not resource.tool:
        return types.TextResourceContents(uri=uri, mime_type=resource.media_type, text=prompt("guide"))
    result = await call(resource.tool)
    facts: Json = result.structured_content or {}
    if result.is_error:
        raise MCPError(types.INTERNAL_ERROR, facts.get("message", "The resource could not be read."))
    if isinstance(picture := result.content[-1], types.ImageContent):
        return types.BlobResourceContents(uri=uri, mime_type=resource.media_type, blob=picture.data)
    return types.TextResourceContents(uri=uri, mime_type=resource.media_type, text=as_json(facts["result"]))


def prompts() -> list[types.Prompt]:
    return [
        types.Prompt(
            name=name,
            description=description,
            arguments=[
                types.PromptArgument(name=argument, description=meaning, required=place == 0)
                for place, (argument, meaning) in enumerate(arguments.items())
            ],
        )
        for name, (description, arguments) in _PROMPTS.items()
    ]


def get_prompt(name: str, given: dict[str, str]) -> types.GetPromptResult:
    if name not in _PROMPTS:
        raise MCPError(types.INVALID_PARAMS, f"There is no prompt {name!r:.200}.")
    description, arguments = _PROMPTS[name]
    if not given.get(required := next(iter(arguments)), "").strip():
        raise MCPError(types.INVALID_PARAMS, f"`{required}` is missing.")
    text = prompt(f"ask_{name}", guide=prompt("guide"), **{each: given.get(each) or "not given" for each in arguments})
    message = types.PromptMessage(role="user", content=types.TextContent(text=text))
    return types.GetPromptResult(description=description, messages=[message])
