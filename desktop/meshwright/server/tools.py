"""The tools that we offer, and what happens to a call of one."""

import asyncio
import inspect
from dataclasses import dataclass, replace
from pathlib import Path

import mcp_types as types

from meshwright.blender.discovery import Target
from meshwright.blender.engine import Engine
from meshwright.blender.link import BlenderError, Link
from meshwright.core.errors import UserError
from meshwright.core.pictures import sheet_png
from meshwright.server.replies import ReadMore, Replies
from meshwright.store.settings import Settings, load_settings, readable_settings
from meshwright_bridge.api import Json
from meshwright_bridge.api.errors import BridgeError, Code
from meshwright_bridge.api.file_operations import LONGEST_S, Export, ImportFile
from meshwright_bridge.api.instances import Instance
from meshwright_bridge.api.operations import OPERATIONS, Effect, Operation
from meshwright_bridge.api.permissions import Grant, Terms
from meshwright_bridge.api.schema import parse, schema_of

_TOOLS = {name: kind for name, kind in OPERATIONS.items() if kind.TITLE}
_READ_MORE = "read_more"


@dataclass(frozen=True)
class Policy:
    workspace: Path | None = None
    grants: tuple[Grant, ...] = ()


class Toolbox:
    def __init__(self, target: Target, policy: Policy, engine: Engine | None = None) -> None:
        self._target, self._policy, self._engine = target, policy, engine
        self._replies = Replies()
        self._last: Link | None = None

    def listing(self) -> list[types.Tool]:
        no_scripts = readable_settings().no_scripts
        tools = [
            _describe(name, kind, kind.TITLE, kind.EFFECT)
            for name, kind in _TOOLS.items()
            if not (no_scripts and kind.EFFECT is Effect.RUN_CODE)
        ]
        return [*tools, _describe(_READ_MORE, ReadMore, "Read on", Effect.READ)]

    async def call(self, name: str, arguments: Json, asked: Terms) -> types.CallToolResult:
        try:
            if name == _READ_MORE:
                return self._replies.read_more(parse(ReadMore, arguments))
            if name not in _TOOLS:
                raise UserError(f"There is no tool {name!r}. The tools are {', '.join(_TOOLS)} and {_READ_MORE}.")
            return await self._perform(parse(_TOOLS[name], arguments), asked)
        except (UserError, BridgeError) as error:
            if self._engine and isinstance(error, BlenderError) and error.code == Code.TIMEOUT:
                self._engine.suspect()
            return self._replies.failure(error)
        except asyncio.CancelledError:
            if self._engine:
                self._engine.suspect()
            raise

    async def _perform(self, operation: Operation, asked: Terms) -> types.CallToolResult:
        # Read for each call, so that a switch in the window reaches every client at once.
        try:
            settings = load_settings(set_aside=False)
        except UserError as error:
            if operation.EFFECT is Effect.RUN_CODE or operation.effect().edits:  # They may have forbidden this.
                raise UserError(
                    f"{error} Nothing was run. Mend the file, or save Meshwright's settings again."
                ) from None
            settings = Settings()
        if settings.no_scripts and operation.EFFECT is Effect.RUN_CODE:
            raise UserError("Scripts are turned off in Meshwright's settings, so nothing was run.")
        terms = replace(
            asked,
            workspace=str(self._policy.workspace or settings.workspace_folder()),
            timeout=LONGEST_S if isinstance(operation, Export | ImportFile) else settings.script_timeout_s,
            grants=self._policy.grants + asked.grants,
            ask_before_edits=settings.ask_before_edits,
            burst=True,
            evidence=True,
        )
        reply, pixels = await (await self._link(operation)).call(operation, terms)
        if not pixels:
            return self._replies.success(reply)
        sheet = reply["sheet"]
        png = await asyncio.to_thread(sheet_png, pixels, sheet["size"], sheet["labels"], sheet["floors"])
        return self._replies.success(reply, png)

    async def _link(self, operation: Operation) -> Link:
        if self._engine:
            await self._engine.ready()
        last, self._last = self._last, await self._target.link()
        if last and _is_other_file(last.instance, self._last.instance) and operation.effect().edits:
            raise UserError(
                f"Blender was restarted, and has {self._last.instance.file_name} open in place of "
                f"{last.instance.file_name}. This call was not run. Look at the scene before you edit it."
            )
        return self._last


def _is_other_file(before: Instance, now: Instance) -> bool:
    return before.id != now.id and before.file != now.file


def _describe(name: str, kind: type, title: str, effect: Effect) -> types.Tool:
    return types.Tool(
        name=name,
        title=title,
        description=inspect.getdoc(kind),
        input_schema=schema_of(kind),
        annotations=types.ToolAnnotations(
            title=title,
            read_only_hint=effect is Effect.READ,
            destructive_hint=effect.edits,
            open_world_hint=effect is Effect.RUN_CODE,
        ),
    )
