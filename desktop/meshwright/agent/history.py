"""The messages that the model sees. They are only ever added to, as the cache and thinking blocks require."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict

from meshwright.core.prompts import prompt
from meshwright.core.tools import Picture, Tool, ToolResult
from meshwright_bridge.api import Json

_PORTABLE = ("text", "image", "tool_use", "tool_result")


def text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def from_user(text: str) -> Json:
    return {"role": "user", "content": [text_block(text)]}


def picture_block(picture: Picture) -> Json:
    return {"type": "image", "source": {"type": "base64", "media_type": picture.media_type, "data": picture.base64}}


def result_block(call_id: str, result: ToolResult) -> Json:
    content = [text_block(result.text.strip() or prompt("no_output")), *map(picture_block, result.pictures)]
    return {"type": "tool_result", "tool_use_id": call_id, "content": content, "is_error": result.failed}


def calls_in(blocks: list[Json]) -> list[Json]:
    return [block for block in blocks if block["type"] == "tool_use"]


def seal(messages: list[Json], unfinished_text: str = "") -> None:
    """Ends a broken-off turn so that another can follow: each call gets a result, and the model a last word."""
    blocks = [block for message in messages for block in message["content"]]
    searches = {block["id"] for block in blocks if block["type"] == "server_tool_use"}
    if searches - {block.get("tool_use_id") for block in blocks}:  # One was paused, and never taken up.
        messages[:] = portable(messages)
    if not messages or (messages[-1]["role"] == "assistant" and not calls_in(messages[-1]["content"])):
        return
    if messages[-1]["role"] == "assistant":
        messages.append({"role": "user", "content": []})
    if len(messages) > 1:
        results = messages[-1]["content"]
        unanswered = calls_in(messages[-2]["content"])[len(results) :]
        results += [result_block(call["id"], ToolResult(prompt("call_stopped"), failed=True)) for call in unanswered]
    last_word = f"{unfinished_text}\n\n{prompt('turn_stopped')}".strip()
    messages.append({"role": "assistant", "content": [text_block(last_word)]})


def fingerprint(model: object, system: str, tools: list[Tool]) -> str:
    return hashlib.sha256(json.dumps([model, system, list(map(asdict, tools))]).encode()).hexdigest()[:16]


def portable(messages: Iterable[Json]) -> list[Json]:
    """Thinking and web searches are bound to the model and to all before them. Once that changes, they must go."""

    def kept(blocks: list[Json]) -> list[Json]:
        plain = [
            text_block(each["text"]) if each["type"] == "text" else each for each in blocks if each["type"] in _PORTABLE
        ]
        return plain or [text_block("...")]

    return [message | {"content": kept(message["content"])} for message in messages]
