"""Claude, through the `anthropic` SDK. Slow to import, so it is loaded late."""

from collections.abc import Callable
from typing import Any, cast

import anthropic

from meshwright.agent.model import ModelReply, Usage
from meshwright.core.errors import UserError
from meshwright.core.tools import Tool
from meshwright.store.keys import Credential
from meshwright_bridge.api import Json

MAX_TOKENS = 32_000
_LONGEST_RETRY_WAIT_S = 20
_CACHED: Any = {"type": "ephemeral"}
_NO_CREDIT = (
    "This API account is out of credit. Add some under Billing in the Claude Console. "
    "A Claude Pro or Max chat subscription does not include API credit."
)


class Claude:
    def __init__(self, credential: Credential, model: str) -> None:
        self._credential, self._model = credential, model
        self._client = anthropic.AsyncAnthropic(
            api_key=credential.key,
            base_url=credential.base_url,
            http_client=anthropic.DefaultAsyncHttpxClient(event_hooks={"response": [_no_long_waits]}),
        )

    async def close(self) -> None:
        await self._client.close()

    async def reply(
        self, system: str, tools: list[Tool], messages: list[Json], on_text: Callable[[str], None]
    ) -> ModelReply:
        try:
            async with self._client.messages.stream(
                model=self._model,
                max_tokens=MAX_TOKENS,
                # One mark after tools and system, which new chats share, and one that follows the newest message.
                system=[{"type": "text", "text": system, "cache_control": _CACHED}],
                cache_control=_CACHED,
                tools=[{"name": t.name, "description": t.description, "input_schema": t.schema} for t in tools],
                messages=cast(Any, messages),
            ) as stream:
                started = False
                async for event in stream:
                    started = True
                    if event.type == "text":
                        on_text(event.text)
                if not started:
                    raise UserError(f"{self._credential.base_url} sent no reply. Check the API address in Settings.")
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
            return (
                f"The connection to {self._credential.base_url} failed or was cut. "
                "Check your internet connection, then send your message again."
            )
        said, status = (error.api_message or f"status {error.status_code}")[:500], error.status_code
        if status == 401:
            return "The API key was not accepted. Make a new one in the Claude Console, and enter it in Settings."
        if status == 402 or error.type == "billing_error" or "credit balance" in said:
            return _NO_CREDIT
        if status == 403:
            return f"This API key may not use {self._model} ({said}). Choose another model or key in Settings."
        if status == 404:
            return f"The model {self._model!r} was not found. Check its name, and the API address, in Settings."
        if status == 429 or error.type == "rate_limit_error":
            wait = _retry_after(error.response)
            return f"The API's rate limit was reached. Wait {f'{wait:.0f} s' if wait else 'a minute'}, then send again."
        if status == 413 or "prompt is too long" in said:
            return "This chat has grown too long for the model. Start a new chat: your scene stays as it is."
        if status >= 500 or status == 200:  # An error inside a stream keeps the stream's status.
            return f"Claude is overloaded or having trouble ({said}). Send your message again in a moment."
        return f"The API refused the request: {said} If it happens again, start a new chat."


async def _no_long_waits(response: Any) -> None:
    """The SDK would obey a Retry-After of any length in silence, which looks like a hang."""
    if _retry_after(response) > _LONGEST_RETRY_WAIT_S:
        response.headers["x-should-retry"] = "false"


def _retry_after(response: Any) -> float:
    seconds = response.headers.get("retry-after", "")
    return float(seconds) if seconds.replace(".", "", 1).isdigit() else 0
