"""What the agent needs of a model. Messages are in Anthropic's shape, which other providers convert."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from meshwright.core.errors import UserError
from meshwright.core.tools import Tool, Usage
from meshwright_bridge.api import Json


class ChatTooLong(UserError):
    pass


@dataclass(frozen=True)
class ModelReply:
    blocks: list[Json]
    stop_reason: str | None
    usage: Usage

    @property
    def text(self) -> str:
        return "".join(block["text"] for block in self.blocks if block["type"] == "text")


class Model(Protocol):
    async def reply(
        self, system: str, tools: list[Tool], messages: list[Json], on_text: Callable[[str], None]
    ) -> ModelReply:
        """Raises `UserError` for whatever the service or the network does wrong."""

    async def close(self) -> None: ...


class Provider(Model, Protocol):
    async def try_out(self) -> None:
        """Only a real message shows that the account has credit. This one is a few tokens."""

    async def models(self) -> list[str]:
        """Empty if the address has no listing, as many proxies have not."""


def unheard(_text: str) -> None:
    """For a reply that is not the user's to read."""
