"""What the loop needs of a model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from meshwright.core.tools import Tool
from meshwright_bridge.api import Json


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    cached_tokens: int = 0
    """The part of the input that was read from the cache."""
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.cached_tokens + other.cached_tokens,
            self.output_tokens + other.output_tokens,
        )


@dataclass(frozen=True)
class ModelReply:
    blocks: list[Json]
    stop_reason: str | None
    usage: Usage


class Model(Protocol):
    async def reply(
        self, system: str, tools: list[Tool], messages: list[Json], on_text: Callable[[str], None]
    ) -> ModelReply:
        """Raises `UserError` for whatever the service or the network does wrong."""
