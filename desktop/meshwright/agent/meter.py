"""A model that counts what it is asked, and ends the run at the user's limits."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from meshwright.agent.endings import Ended, Ending
from meshwright.agent.model import Model, ModelReply
from meshwright.core.tools import Tool, Usage
from meshwright.store.metrics import Metrics
from meshwright.store.settings import Settings
from meshwright_bridge.api import Json


@dataclass
class Metered:
    model: Model
    settings: Settings
    metrics: Metrics
    on_reply: Callable[[ModelReply], None]

    async def reply(
        self, system: str, tools: list[Tool], messages: list[Json], on_text: Callable[[str], None]
    ) -> ModelReply:
        spent = self.metrics.tokens
        if self.metrics.model_calls >= self.settings.max_steps:
            raise Ended(Ending.STEP_LIMIT)
        if spent.input_tokens - spent.cached_tokens + spent.output_tokens >= self.settings.max_tokens:
            raise Ended(Ending.TOKEN_LIMIT)
        self.metrics.model_calls += 1
        reply = await self.model.reply(system, tools, messages, on_text)
        reply = replace(reply, usage=replace(reply.usage, cost=cost_of(reply.usage, self.settings)))
        self.metrics.tokens += reply.usage
        self.on_reply(reply)
        return reply

    async def close(self) -> None:
        await self.model.close()


def cost_of(usage: Usage, prices: Settings) -> float:
    """Nothing unless the user has entered prices. Cached input with no price of its own costs as any other."""
    if not (prices.price_input and prices.price_output):
        return 0
    fresh = usage.input_tokens - usage.cached_tokens - usage.cache_written_tokens
    return (
        fresh * prices.price_input
        + usage.cached_tokens * (prices.price_cache_read or prices.price_input)
        + usage.cache_written_tokens * (prices.price_cache_write or prices.price_input)
        + usage.output_tokens * prices.price_output
    ) / 1e6
