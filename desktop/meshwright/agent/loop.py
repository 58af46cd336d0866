"""The agent: ask the model, run the tools that it names, and go round again."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from meshwright.agent.conversation import Conversation
from meshwright.agent.endings import Ended, Ending
from meshwright.agent.history import calls_in, result_block, seal
from meshwright.agent.model import ChatTooLong, Model, ModelReply
from meshwright.core.tools import Tool, ToolResult
from meshwright_bridge.api import Json

MAX_REPEATS = 5

_BROKEN_OFF = {"max_tokens": Ending.TOO_LONG, "refusal": Ending.REFUSED}


class Tools(Protocol):
    listing: list[Tool]

    async def call(self, name: str, arguments: Json) -> ToolResult: ...


@dataclass
class Agent:
    model: Model
    system: str
    tools: Tools
    on_text: Callable[[str], None]
    on_summary: Callable[[], None]

    async def run(self, conversation: Conversation) -> None:
        """Until the model is done, or else raises `Ended`. However it ends, the chat can go on from there."""
        messages, streamed = conversation.turn.messages, list[str]()

        def on_text(text: str) -> None:
            streamed.append(text)
            self.on_text(text)

        last_calls, repeats = None, 0
        try:
            while True:
                reply = await self._ask(conversation, on_text)
                calls, paused = calls_in(reply.blocks), reply.stop_reason == "pause_turn"  # In a long web search.
                # A call that was cut short parses like a whole one, so only the stop reason can vouch for it.
                if reply.stop_reason not in (("tool_use",) if calls else ("end_turn", "stop_sequence", "pause_turn")):
                    raise Ended(_BROKEN_OFF.get(reply.stop_reason or "", Ending.CUT_OFF))
                if blocks := [block for block in reply.blocks if block["type"] != "text" or block["text"].strip()]:
                    messages.append({"role": "assistant", "content": blocks})
                streamed.clear()
                if paused:
                    continue
                if not calls:
                    return
                these = [(call["name"], call["input"]) for call in calls]
                last_calls, repeats = these, repeats + 1 if these == last_calls else 1
                if repeats > MAX_REPEATS:
                    raise Ended(Ending.REPEATING)
                results: list[Json] = []
                messages.append({"role": "user", "content": results})
                for call in calls:
                    results.append(result_block(call["id"], await self.tools.call(call["name"], call["input"])))
        finally:
            seal(messages, "".join(streamed))

    async def _ask(self, conversation: Conversation, on_text: Callable[[str], None]) -> ModelReply:
        is_full = conversation.is_full()
        while True:
            if is_full:
                await conversation.summarise(self.model)
                self.on_summary()
            try:
                reply = await self.model.reply(self.system, self.tools.listing, conversation.messages(), on_text)
            except ChatTooLong:
                if not (is_full := conversation.can_shrink()):
                    raise
                continue
            conversation.turn.context_tokens = reply.usage.input_tokens + reply.usage.output_tokens
            if not (is_full := reply.stop_reason == "model_context_window_exceeded" and conversation.can_shrink()):
                return reply
