"""A model that replays a recorded conversation. Its tool calls run for real."""

import asyncio
import json
import re
from collections.abc import Callable

from meshwright.agent.model import ModelReply
from meshwright.core.paths import RESOURCES
from meshwright.core.tools import Tool, Usage
from meshwright_bridge.api import Json

_WORD_S, _PAUSE_S = 0.02, 0.7


class Recording:
    def __init__(self) -> None:
        recording = json.loads((RESOURCES / "example.json").read_bytes())
        self.request: str = recording["request"]
        self._replies: list[list[Json]] = recording["replies"]

    async def close(self) -> None:
        """It holds nothing."""

    async def reply(
        self, system: str, tools: list[Tool], messages: list[Json], on_text: Callable[[str], None]
    ) -> ModelReply:
        number = sum(message["role"] == "assistant" for message in messages)
        await asyncio.sleep(_PAUSE_S)
        blocks = []
        for place, block in enumerate(self._replies[number]):
            for word in re.findall(r"\s*\S+", block.get("text", "")):
                on_text(word)
                await asyncio.sleep(_WORD_S)
            blocks.append(block | {"id": f"toolu_example_{number}_{place}"} if block["type"] == "tool_use" else block)
        return ModelReply(blocks, "tool_use" if blocks[-1]["type"] == "tool_use" else "end_turn", Usage())
