"""The tools of one turn: each call is checked, shown as a step, and has a checkpoint behind it."""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Annotated

from meshwright.agent.endings import Ended, Ending
from meshwright.core.errors import UserError
from meshwright.core.events import load_in_background
from meshwright.core.prompts import prompt
from meshwright.core.text import tr
from meshwright.core.tools import NOT_JSON, TERMS_META, Tool, ToolResult
from meshwright.session.exports import Exported
from meshwright.session.surroundings import Surroundings
from meshwright.store.chats import Entry, Step, Turn
from meshwright.store.metrics import Metrics
from meshwright.store.notes import save_notes
from meshwright_bridge.api import Json
from meshwright_bridge.api.errors import BridgeError, Code
from meshwright_bridge.api.file_operations import Export
from meshwright_bridge.api.operations import OPERATIONS
from meshwright_bridge.api.permissions import Terms
from meshwright_bridge.api.schema import parse, schema_of

_WRITE_NOTES = "write_notes"


@dataclass(frozen=True)
class WriteNotes:
    """Replace the notes on this .blend, which later chats are given and the user can edit.

    Only for what the user has said should last, such as units, style or target engine. Keep what is already there.
    """

    text: Annotated[str, "The whole of the notes."]


class Steps:
    def __init__(
        self,
        turn: Turn,
        around: Surroundings,
        metrics: Metrics,
        add: Callable[[Entry], None],
        before_each: Callable[[], Awaitable[None]],
    ) -> None:
        self.listing: list[Tool] = []
        self.edited = False
        self._turn, self._around, self._metrics, self._add, self._before_each = turn, around, metrics, add, before_each
        self._misused: dict[str, int] = {}
        """Tools whose last arguments did not fit, and in which model call."""

    async def list_tools(self) -> None:
        notes = Tool(_WRITE_NOTES, "Write the notes", inspect.getdoc(WriteNotes) or "", schema_of(WriteNotes), True)
        self.listing = [*await self._around.connection.server.tools(), notes]
        await load_in_background("jsonschema")

    async def call(self, name: str, arguments: Json) -> ToolResult:
        title, edits = self._describe(name, arguments)
        step, started = Step(tool=name, title=title, arguments=arguments), time.monotonic()
        self._metrics.tool_calls += 1
        self._add(step)
        fault, had_its_try = self._check(name, arguments)
        try:
            result = ToolResult(fault, failed=True) if fault else await self._call(name, arguments, edits)
        except UserError as error:
            self.edited |= edits and self._turn.before is not None  # A server that died may have passed it on.
            result = ToolResult(str(error), failed=True)
        except asyncio.CancelledError:
            self.edited |= edits  # It may have finished just as it was stopped.
            step.state = "stopped"
            self._around.show(step)
            raise
        step.state, step.output = "failed" if result.failed else "done", result.text
        step.picture = result.pictures[0].base64 if result.pictures else ""
        step.changes, step.report = result.structured.get("changes", {}), result.structured.get("report", {})
        step.seconds = time.monotonic() - max(started, self._around.approvals.last_answered)
        self._metrics.tool_failures += result.failed
        self._metrics.tool_seconds += step.seconds
        self._around.show(step)
        if name == Export.NAME and not result.failed:
            self._add(Exported.model_validate(result.structured["result"]).as_entry())
        if had_its_try and self._metrics.verified:
            raise Ended(Ending.BAD_ARGUMENTS)
        return result

    def _check(self, name: str, arguments: Json) -> tuple[str, bool]:
        """What is wrong with the arguments, and whether this was already the try to repair them."""
        from jsonschema import Draft202012Validator

        tool, fault = self._tool(name), ""
        if NOT_JSON in arguments:
            fault = prompt("not_json")
        elif tool:
            given = {key: value for key, value in arguments.items() if value is not None}
            errors = Draft202012Validator(tool.schema).iter_errors(given)
            if faults := [f"{error.json_path}: {error.message[:300]}" for error in errors][:5]:
                fault = prompt(
                    "bad_arguments", faults="; ".join(faults), names=", ".join(tool.schema.get("properties", ()))
                )
        is_repair = self._misused.get(name, self._metrics.model_calls) < self._metrics.model_calls
        if fault:
            self._metrics.schema_failures += 1
            self._misused[name] = self._metrics.model_calls
        elif is_repair:
            self._metrics.repairs += 1
            del self._misused[name]
        return fault, bool(fault) and is_repair

    def _tool(self, name: str) -> Tool | None:
        return next((tool for tool in self.listing if tool.name == name), None)

    def _describe(self, name: str, arguments: Json) -> tuple[str, bool]:
        """A title for the step, and whether it may change the scene."""
        with suppress(KeyError, BridgeError):
            operation = parse(OPERATIONS[name], arguments)
            return operation.label(), operation.effect().edits
        tool = self._tool(name)
        return (tool.title, not tool.read_only) if tool else (name, False)

    async def _call(self, name: str, arguments: Json, edits: bool) -> ToolResult:
        around, turn = self._around, self._turn
        await around.connection.wait_for_engine()
        if name == _WRITE_NOTES:
            await asyncio.to_thread(save_notes, around.connection.link.instance, arguments["text"])
            turn.notes = arguments["text"].strip()
            return ToolResult(prompt("notes_written"))
        if edits and turn.before is None:
            try:
                turn.before = await around.timeline.checkpoint()
            except UserError as error:
                text = tr("The edit was not run, as there would be no way back from it. {error}")
                raise UserError(text.format(error=error)) from None
        await self._before_each()
        meta = {TERMS_META: asdict(Terms(grants=tuple(around.approvals.grants), document=turn.document))}
        result = await around.connection.server.call(name, arguments, meta, repeatable=not edits)
        code = result.structured.get("code")
        if code == Code.TIMEOUT and around.connection.engine:
            around.connection.engine.suspect()
        self.edited |= bool(result.structured.get("changes")) or (edits and code == Code.DISCONNECTED)
        return result
