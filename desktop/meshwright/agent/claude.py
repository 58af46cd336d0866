"""Claude, through the `anthropic` SDK. Slow to import, so it is loaded late."""

import time
from collections.abc import Callable
from typing import Any

import anthropic
import pydantic_core

from meshwright.agent import failures, transport
from meshwright.agent.history import text_block
from meshwright.agent.model import ModelReply, unheard
from meshwright.core.prompts import prompt
from meshwright.core.side_loop import aside, streaming_aside
from meshwright.core.tools import Tool, Usage
from meshwright.store.keys import Credential
from meshwright.store.settings import Settings
from meshwright_bridge.api import Json

MAX_TOKENS = 32_000
_CACHED = {"type": "ephemeral"}
_WEB_SEARCH = {"type": "web_search_20250305", "name": "web_search", "max_uses": 5}


class _Client(anthropic.AsyncAnthropic):
    async def post(self, path: str, *, body: Any = None, **rest: Any) -> Any:
        """Encoded a message at a time. In one call, a chat with many pictures holds every thread still for 50 ms."""
        given = {
            key: value for key, value in body.items() if not isinstance(value, anthropic.Omit | anthropic.NotGiven)
        }
        messages = [part for each in given.pop("messages") for part in (b",", pydantic_core.to_json(each))][1:]
        content = b"".join([pydantic_core.to_json(given)[:-1], b',"messages":[', *messages, b"]}"])
        return await super().post(path, content=content, **rest)


class Claude:
    def __init__(self, credential: Credential, settings: Settings) -> None:
        self._credential, self._settings = credential, settings
        self._client = _Client(
            api_key=credential.key,
            base_url=credential.base_url,
            http_client=anthropic.DefaultAsyncHttpxClient(event_hooks=transport.hooks(credential, "anthropic")),
        )

    async def close(self) -> None:
        await aside(self._client.close())

    async def models(self) -> list[str]:
        async def listed() -> list[str]:
            try:
                listing = self._client.with_options(max_retries=0, timeout=10).models.list()
                return [each.id async for each in listing if each.lifecycle != "retired"]
            except (anthropic.APIError, AttributeError):  # A proxy may answer with a web page.
                return []

        return await aside(listed())

    async def try_out(self) -> None:
        messages = [{"role": "user", "content": [text_block(prompt("key_test"))]}]
        await aside(self._stream(unheard, {"max_tokens": 16, "messages": messages}))

    async def reply(
        self, system: str, tools: list[Tool], messages: list[Json], on_text: Callable[[str], None]
    ) -> ModelReply:
        offered = [{"name": tool.name, "description": tool.description, "input_schema": tool.schema} for tool in tools]
        request = {
            "max_tokens": MAX_TOKENS,
            # One mark after tools and system, which new chats share, and one that follows the newest message.
            "system": [text_block(system) | {"cache_control": _CACHED}],
            "cache_control": _CACHED,
            "messages": messages,
        }
        if offered:
            request["tools"] = [*offered, _WEB_SEARCH] if self._settings.web_search else offered
        return await streaming_aside(lambda write: self._stream(write, request), on_text)

    async def _stream(self, on_text: Callable[[str], None], request: Json) -> ModelReply:
        if self._settings.effort != "default":
            request = request | {"output_config": {"effort": self._settings.effort}}
        try:
            async with self._client.messages.stream(model=self._settings.model, **request) as stream:
                started = False
                async for event in stream:
                    started = True
                    if event.type == "text":
                        on_text(event.text)
                    time.sleep(0)  # A burst of events must leave the window's thread its turn.
                if not started:
                    raise failures.no_reply(self._credential)
                message = await stream.get_final_message()
        except anthropic.APIStatusError as error:
            said = error.api_message or f"status {error.status_code}"
            raise failures.failure(self._credential, self._settings.model, said, error.type, error.response) from None
        except anthropic.APIError:
            raise failures.no_connection(self._credential) from None
        usage = message.usage
        read, written = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
        blocks = [
            {key: value for key, value in block.to_dict().items() if value is not None} for block in message.content
        ]
        return ModelReply(
            blocks, message.stop_reason, Usage(usage.input_tokens + read + written, read, usage.output_tokens, written)
        )
