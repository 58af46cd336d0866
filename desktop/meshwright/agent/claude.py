"""Claude, through the `anthropic` SDK. Slow to import, so it is loaded late."""

from collections.abc import Callable
from typing import Any

import anthropic
import pydantic_core

from meshwright.agent.history import text_block
from meshwright.agent.model import ModelReply
from meshwright.agent.side_loop import aside, streaming_aside
from meshwright.core.errors import UserError
from meshwright.core.prompts import prompt
from meshwright.core.text import tr, tr_later
from meshwright.core.tools import Tool, Usage
from meshwright.store.keys import Credential
from meshwright_bridge.api import Json

MAX_TOKENS = 32_000
_LONGEST_RETRY_WAIT_S = 20
_CACHED: Any = {"type": "ephemeral"}
_NO_CREDIT = tr_later(
    "This API account is out of credit. Add some under Billing in the Claude Console. "
    "A Claude Pro or Max chat subscription does not include API credit."
)


class _Client(anthropic.AsyncAnthropic):
    async def post(self, path: str, *, body: Any = None, **rest: Any) -> Any:
        """The SDK's own encoder holds every thread still for 50 ms when a chat has many pictures."""
        given = {
            key: value for key, value in body.items() if not isinstance(value, anthropic.Omit | anthropic.NotGiven)
        }
        return await super().post(path, content=pydantic_core.to_json(given), **rest)


class Claude:
    def __init__(self, credential: Credential, model: str) -> None:
        self._credential, self._model = credential, model
        self._client = _Client(
            api_key=credential.key,
            base_url=credential.base_url,
            http_client=anthropic.DefaultAsyncHttpxClient(event_hooks={"response": [_no_long_waits]}),
        )

    async def close(self) -> None:
        await aside(self._client.close())

    async def try_out(self) -> None:
        """Only a real message shows that the account has credit. This one is a few tokens."""
        await self._send(
            lambda _text: None, max_tokens=16, messages=[{"role": "user", "content": [text_block(prompt("key_test"))]}]
        )

    async def reply(
        self, system: str, tools: list[Tool], messages: list[Json], on_text: Callable[[str], None]
    ) -> ModelReply:
        return await self._send(
            on_text,
            max_tokens=MAX_TOKENS,
            # One mark after tools and system, which new chats share, and one that follows the newest message.
            system=[{"type": "text", "text": system, "cache_control": _CACHED}],
            cache_control=_CACHED,
            tools=[{"name": t.name, "description": t.description, "input_schema": t.schema} for t in tools],
            messages=messages,
        )

    async def _send(self, on_text: Callable[[str], None], **request: Any) -> ModelReply:
        return await streaming_aside(lambda write: self._stream(write, request), on_text)

    async def _stream(self, on_text: Callable[[str], None], request: Json) -> ModelReply:
        try:
            async with self._client.messages.stream(model=self._model, **request) as stream:
                started = False
                async for event in stream:
                    started = True
                    if event.type == "text":
                        on_text(event.text)
                if not started:
                    raise UserError(
                        tr("{address} sent no reply. Check the API address in Settings.").format(
                            address=self._credential.base_url
                        )
                    )
                message = await stream.get_final_message()
        except anthropic.APIError as error:
            raise UserError(self._explain(error).replace(self._credential.key, "[your key]")) from None
        usage, cached = message.usage, message.usage.cache_read_input_tokens or 0
        total = usage.input_tokens + cached + (usage.cache_creation_input_tokens or 0)
        blocks = [
            {key: value for key, value in block.to_dict().items() if value is not None} for block in message.content
        ]
        return ModelReply(blocks, message.stop_reason, Usage(total, cached, usage.output_tokens))

    def _explain(self, error: anthropic.APIError) -> str:
        if not isinstance(error, anthropic.APIStatusError):
            return tr(
                "The connection to {address} failed or was cut. "
                "Check your internet connection, then send your message again."
            ).format(address=self._credential.base_url)
        said, status = (error.api_message or f"status {error.status_code}")[:500], error.status_code
        if status == 401:
            return tr("The API key was not accepted. Make a new one in the Claude Console, and enter it in Settings.")
        if status == 402 or error.type == "billing_error" or "credit balance" in said:
            return tr(_NO_CREDIT)
        if status == 403:
            return tr("This API key may not use {model} ({said}). Choose another model or key in Settings.").format(
                model=self._model, said=said
            )
        if status == 404:
            return tr("The model {model!r} was not found. Check its name, and the API address, in Settings.").format(
                model=self._model
            )
        if status == 429 or error.type == "rate_limit_error":
            wait = _retry_after(error.response) or 60
            return tr("The API's rate limit was reached. Wait {wait:.0f} s, then send again.").format(wait=wait)
        if status == 413 or "prompt is too long" in said:
            return tr("This chat has grown too long for the model. Start a new chat: your scene stays as it is.")
        if status >= 500 or status == 200:  # An error inside a stream keeps the stream's status.
            return tr("Claude is overloaded or having trouble ({said}). Send your message again in a moment.").format(
                said=said
            )
        return tr("The API refused the request: {said} If it happens again, start a new chat.").format(said=said)


async def _no_long_waits(response: Any) -> None:
    """The SDK would obey a Retry-After of any length in silence, which looks like a hang."""
    if _retry_after(response) > _LONGEST_RETRY_WAIT_S:
        response.headers["x-should-retry"] = "false"


def _retry_after(response: Any) -> float:
    seconds = response.headers.get("retry-after", "")
    return float(seconds) if seconds.replace(".", "", 1).isdigit() else 0
