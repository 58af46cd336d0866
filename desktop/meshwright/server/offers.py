"""A tool as the server offers it, and what it is handed for one call."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

import mcp_types as types

from meshwright.server.progress import Progress
from meshwright.store.settings import Settings
from meshwright_bridge.api.operations import Effect
from meshwright_bridge.api.permissions import Terms
from meshwright_bridge.api.schema import schema_of


@dataclass(frozen=True)
class Request:
    terms: Terms
    settings: Settings
    progress: Progress


@dataclass(frozen=True)
class Offer:
    name: str
    title: str
    effect: Effect
    arguments: type
    """A dataclass, whose docstring describes the tool."""
    run: Callable[[Any, Request], Awaitable[types.CallToolResult]]
    preface: str = ""

    def listed(self) -> types.Tool:
        return types.Tool(
            name=self.name,
            title=self.title,
            description=f"{self.preface} {inspect.getdoc(self.arguments)}".strip(),
            input_schema=schema_of(self.arguments),
            annotations=types.ToolAnnotations(
                title=self.title,
                read_only_hint=self.effect is Effect.READ,
                destructive_hint=self.effect not in (Effect.READ, Effect.VIEW),
                idempotent_hint=self.effect is Effect.READ,
                open_world_hint=self.effect is Effect.RUN_CODE,
            ),
        )
