"""Our messages, in the shape of OpenAI's chat API."""

import json
from collections.abc import Iterator

from meshwright.core.prompts import prompt
from meshwright_bridge.api import Json


def chat_messages(system: str, messages: list[Json], *, with_pictures: bool) -> list[Json]:
    converted = [{"role": "system", "content": system}]
    for message in messages:
        blocks = message["content"]
        converted += [_from_model(blocks)] if message["role"] == "assistant" else _from_user(blocks, with_pictures)
    return converted


def _from_model(blocks: list[Json]) -> Json:
    message: Json = {"role": "assistant", "content": _text(blocks)}
    if calls := [block for block in blocks if block["type"] == "tool_use"]:
        message["tool_calls"] = [
            {
                "id": call["id"],
                "type": "function",
                "function": {"name": call["name"], "arguments": json.dumps(call["input"])},
            }
            for call in calls
        ]
    # DeepSeek wants its reasoning back. Only a server that sent some is sent any.
    if thoughts := [block["thinking"] for block in blocks if block["type"] == "thinking"]:
        message["reasoning_content"] = "".join(thoughts)
    return message


def _from_user(blocks: list[Json], with_pictures: bool) -> Iterator[Json]:
    """A tool's answer can hold only text, so its pictures follow in a message from the user."""
    rest: list[Json] = []
    for block in blocks:
        if block["type"] != "tool_result":
            rest.append(block)
            continue
        pictures = [each for each in block["content"] if each["type"] == "image"]
        unseen = f"\n{prompt('no_vision')}" if pictures and not with_pictures else ""
        yield {"role": "tool", "tool_call_id": block["tool_use_id"], "content": _text(block["content"]) + unseen}
        rest += [{"type": "text", "text": prompt("tool_picture")}, *pictures] if pictures and with_pictures else []
    has_pictures = any(block["type"] == "image" for block in rest)
    if has_pictures and with_pictures:
        yield {"role": "user", "content": list(map(_part, rest))}
    elif rest:
        yield {"role": "user", "content": _text(rest) + (f"\n{prompt('no_vision')}" if has_pictures else "")}


def _part(block: Json) -> Json:
    if source := block.get("source"):
        return {"type": "image_url", "image_url": {"url": f"data:{source['media_type']};base64,{source['data']}"}}
    return block


def _text(blocks: list[Json]) -> str:
    return "\n\n".join(block["text"] for block in blocks if block["type"] == "text")
