"""The agent: ask the model, run the tools that it names, and go round again."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from meshwright.agent.history import calls_in, result_block, seal
from meshwright.agent.model import Model
from meshwright.core.tools import Tool, ToolResult, Usage
from meshwright_bridge.api import Json

MAX_REPEATS = 5


class Ending(StrEnum):
    DONE = "done"
    STOPPED = "stopped"
    FAILED = "failed"
    STEP_LIMIT = "step_limit"
    REPEATING = "repeating"
    CUT_OFF = "cut_off"
    TOO_LONG = "too_long"
    REFUSED = "refused"
    CHAT_FULL = "chat_full"


_BROKEN_OFF = {
    "max_tokens": Ending.TOO_LONG,
    "refusal": Ending.REFUSED,
    "model_context_window_exceeded": Ending.CHAT_FULL,
}


class Tools(Protocol):
    async def call(self, name: str, arguments: Json) -> ToolResult: ...


@dataclass
class Agent:
    model: Model
    system: str
    listing: list[Tool]
    tools: Tools
    max_steps: int
    on_text: Callable[[str], None]
    on_usage: Callable[[Usage], None]

    async def run(self, earlier: list[Json], messages: list[Json]) -> Ending:
        """Adds to `messages`, which holds the user's request. However it ends, the chat can go on from there."""
        streamed: list[str] = []

        def on_text(text: str) -> None:
            streamed.append(text)
            self.on_text(text)

        last_calls, repeats = None, 0
        try:
            for _ in range(self.max_steps):
                reply = await self.model.reply(self.system, self.listing, earlier + messages, on_text)
                self.on_usage(reply.usage)
                calls = calls_in(reply.blocks)
                # A call that was cut short parses like a whole one, so only the stop reason can vouch for it.
                if reply.stop_reason not in (("tool_use",) if calls else ("end_turn", "stop_sequence")):
                    return _BROKEN_OFF.get(reply.stop_reason or "", Ending.CUT_OFF)
                if blocks := [block for block in reply.blocks if block["type"] != "text" or block["text"].strip()]:
                    messages.append({"role": "assistant", "content": blocks})
                streamed.clear()
                if not calls:
                    return Ending.DONE
                these = [(call["name"], call["input"]) for call in calls]
                last_calls, repeats = these, repeats + 1 if these == last_calls else 1
                if repeats > MAX_REPEATS:
                    return Ending.REPEATING
                results: list[Json] = []
                messages.append({"role": "user", "content": results})
                for call in calls:
                    results.append(result_block(call["id"], await self.tools.call(call["name"], call["input"])))
            return Ending.STEP_LIMIT
        finally:
            seal(messages, "".join(streamed))
