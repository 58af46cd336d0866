"""A tool as the server offers it, and what it is handed for one call."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import mcp_types as types

from meshwright.core.tools import Tool
from meshwright.server.progress import Progress
from meshwright.store.settings import Settings
from meshwright_bridge.api.operations import Effect
from meshwright_bridge.api.permissions import Terms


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

    @cached_property
    def described(self) -> Tool:
        tool = Tool.declared_by(self.arguments, self.name, self.title, read_only=self.effect is Effect.READ)
        return replace(tool, description=f"{self.preface} {tool.description}".strip())

    def listed(self) -> types.Tool:
        tool = self.described
        return types.Tool(
            name=self.name,
            title=self.title,
            description=tool.description,
            input_schema=tool.schema,
            annotations=types.ToolAnnotations(
                title=self.title,
                read_only_hint=self.effect is Effect.READ,
                destructive_hint=self.effect not in (Effect.READ, Effect.VIEW),
                idempotent_hint=self.effect is Effect.READ,
                open_world_hint=self.effect is Effect.RUN_CODE,
            ),
        )
