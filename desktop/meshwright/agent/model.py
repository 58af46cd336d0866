"""What the loop needs of a model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from meshwright.core.tools import Tool, Usage
from meshwright_bridge.api import Json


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

    async def close(self) -> None: ...
