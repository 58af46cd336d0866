"""Any model behind OpenAI's chat API, such as DeepSeek, Ollama or llama.cpp. Slow to import, so it is loaded late."""

import json
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import httpx2
import openai
import openai.resources.chat  # The client would import it at its first use, on another thread's time.

from meshwright.agent import failures, transport
from meshwright.agent.chat_format import chat_messages
from meshwright.agent.history import text_block
from meshwright.agent.model import ModelReply, unheard
from meshwright.core.prompts import prompt
from meshwright.core.side_loop import aside, streaming_aside
from meshwright.core.tools import NOT_JSON, Tool, Usage
from meshwright.store.keys import Credential
from meshwright.store.settings import Settings
from meshwright_bridge.api import Json

_ABOUT_PICTURES = re.compile(r"image|vision|multi-?modal", re.IGNORECASE)
_STOP_REASONS = {"stop": "end_turn", "tool_calls": "end_turn", "length": "max_tokens", "content_filter": "refusal"}


class Compatible:
    def __init__(self, credential: Credential, settings: Settings) -> None:
        self._credential, self._settings, self._sees = credential, settings, settings.send_pictures
        self._client = openai.AsyncOpenAI(
            api_key=credential.key,
            base_url=credential.base_url,
            http_client=openai.DefaultAsyncHttpxClient(event_hooks=transport.hooks(credential, "openai")),
        )

    async def close(self) -> None:
        await aside(self._client.close())

    async def models(self) -> list[str]:
        async def listed() -> list[str]:
            try:
                return sorted(
                    [each.id async for each in self._client.with_options(max_retries=0, timeout=10).models.list()]
                )
            except (openai.APIError, AttributeError):  # A proxy may answer with a web page.
                return []

        return await aside(listed())

    async def try_out(self) -> None:
        await aside(self._explained(unheard, lambda: {"messages": [{"role": "user", "content": prompt("key_test")}]}))

    async def reply(
        self, system: str, tools: list[Tool], messages: list[Json], on_text: Callable[[str], None]
    ) -> ModelReply:
        functions = [{"name": tool.name, "description": tool.description, "parameters": tool.schema} for tool in tools]
        offered = {"tools": [{"type": "function", "function": each} for each in functions]} if tools else {}

        def request() -> Json:
            return offered | {"messages": chat_messages(system, messages, with_pictures=self._sees)}

        return await streaming_aside(lambda write: self._explained(write, request), on_text)

    async def _explained(self, on_text: Callable[[str], None], request: Callable[[], Json]) -> ModelReply:
        try:
            return await self._stream(on_text, request())
        except (openai.APIConnectionError, httpx2.TransportError):
            raise failures.no_connection(self._credential) from None
        except openai.APIError as error:
            said = str(error.body.get("message", error.message) if isinstance(error.body, dict) else error.message)
            if self._sees and _ABOUT_PICTURES.search(said):  # No listing says whether a model can see.
                self._sees = False
                return await self._explained(on_text, request)
            response = getattr(error, "response", None)
            raise failures.failure(self._credential, self._settings.model, said, error.type, response) from None

    async def _stream(self, on_text: Callable[[str], None], request: Json) -> ModelReply:
        effort: Json = {} if self._settings.effort == "default" else {"reasoning_effort": self._settings.effort}
        stream = await self._client.chat.completions.create(
            model=self._settings.model, stream=True, stream_options={"include_usage": True}, **request, **effort
        )
        reply = None
        async with stream:
            async for chunk in stream:
                reply = reply or _Gathered()
                reply.add(chunk, on_text)
        if reply is None:
            raise failures.no_reply(self._credential)
        return reply.finish()


@dataclass
class _Gathered:
    text: str = ""
    thinking: str = ""
    calls: dict[object, list[str]] = field(default_factory=dict)
    """A name and arguments for each."""
    finish_reason: str = ""
    usage: Usage = field(default_factory=Usage)

    def add(self, chunk: Any, on_text: Callable[[str], None]) -> None:
        if counted := chunk.usage:
            cached = counted.prompt_tokens_details and counted.prompt_tokens_details.cached_tokens
            self.usage = Usage(counted.prompt_tokens or 0, cached or 0, counted.completion_tokens or 0)
        for choice in chunk.choices or ():
            self.finish_reason = choice.finish_reason or self.finish_reason
            self.thinking += getattr(choice.delta, "reasoning_content", None) or ""
            if text := choice.delta and (choice.delta.content or choice.delta.refusal):
                self.text += text
                on_text(text)
            for piece in (choice.delta and choice.delta.tool_calls) or ():
                call = self.calls.setdefault(piece.index, ["", ""])
                call[0] = call[0] or (piece.function and piece.function.name) or ""
                call[1] += (piece.function and piece.function.arguments) or ""

    def finish(self) -> ModelReply:
        blocks = [{"type": "thinking", "thinking": self.thinking}] if self.thinking else []
        blocks += [text_block(self.text)] if self.text else []
        blocks += [_call(name, arguments) for name, arguments in self.calls.values()]
        reason = _STOP_REASONS.get(self.finish_reason)
        return ModelReply(blocks, "tool_use" if reason == "end_turn" and self.calls else reason, self.usage)


def _call(name: str, arguments: str) -> Json:
    try:
        parsed = json.loads(arguments or "{}")
    except (ValueError, RecursionError):
        parsed = None
    # Our own id: some servers give none, or the same one each time.
    call = {
        "type": "tool_use",
        "id": f"call_{secrets.token_hex(8)}",
        "name": re.sub(r"[^\w-]", "_", name, flags=re.ASCII) or "_",
    }
    return call | {"input": parsed if isinstance(parsed, dict) else {NOT_JSON: arguments[:2000]}}
