"""The tools of one turn: each call is checked, shown as a step, and has a checkpoint behind it."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from meshwright.agent.endings import Ended, Ending
from meshwright.core.errors import UserError
from meshwright.core.events import load_in_background
from meshwright.core.pages import READ_MORE, ReadMore
from meshwright.core.prompts import prompt
from meshwright.core.side_loop import computed_aside
from meshwright.core.text import tr
from meshwright.core.tool_search import CALL_TOOL, FIND_TOOLS, toolkit_tools, unwrapped
from meshwright.core.tools import NOT_JSON, Tool, ToolResult
from meshwright.session.exports import Exported
from meshwright.session.foreign import ForeignCalls
from meshwright.session.hub import Member
from meshwright.session.surroundings import Surroundings
from meshwright.session.toolset import WRITE_NOTES, Reach, Toolset
from meshwright.store.chats import Entry, Step, Turn
from meshwright.store.metrics import Metrics
from meshwright.store.notes import save_notes
from meshwright_bridge.api import Json
from meshwright_bridge.api.errors import BridgeError, Code
from meshwright_bridge.api.file_operations import Export
from meshwright_bridge.api.operations import OPERATIONS, ExecuteCode, Ping
from meshwright_bridge.api.schema import parse


class Steps:
    toolset: Toolset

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
        self.may_have_edited = False
        """Another server can change the scene in ways that Blender does not report."""
        self._turn, self._around, self._metrics, self._add, self._before_each = turn, around, metrics, add, before_each
        self._foreign = ForeignCalls(around, add)
        self._misused: dict[str, int] = {}
        """Tools whose last arguments did not fit, and in which model call."""

    async def list_tools(self) -> None:
        connection, no_scripts = self._around.connection, self._around.settings.no_scripts
        await computed_aside(toolkit_tools)
        swapped = None if connection.engine else connection.swapped
        theirs = (swapped, await swapped.server.tools()) if swapped else None
        self.toolset = Toolset(
            await connection.server.tools(), theirs, await self._around.hub.members(), no_scripts=no_scripts
        )
        self.listing = self.toolset.listing
        await load_in_background("jsonschema")

    async def call(self, name: str, arguments: Json) -> ToolResult:
        name, arguments = unwrapped(name, arguments)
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
        step.picture, *step.more_pictures = [picture.base64 for picture in result.pictures] or [""]
        step.changes, step.report = result.structured.get("changes", {}), result.structured.get("report", {})
        step.seconds = time.monotonic() - max(started, self._around.approvals.last_answered)
        self._metrics.tool_failures += result.failed
        self._metrics.tool_seconds += step.seconds
        self._around.show(step)
        if name == Export.NAME and result.structured and not result.failed:
            self._add(Exported.model_validate(result.structured["result"]).as_entry())
        if had_its_try and self._metrics.verified:
            raise Ended(Ending.BAD_ARGUMENTS)
        return result

    def _check(self, name: str, arguments: Json) -> tuple[str, bool]:
        """What is wrong with the arguments, and whether this was already the try to repair them."""
        from jsonschema import Draft202012Validator

        reach, fault = self.toolset.get(name), ""
        if NOT_JSON in arguments:
            fault = prompt("not_json")
        elif reach and not reach.source:  # Another server checks its own: its schema might send ours to the web.
            tool = reach.tool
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

    def _describe(self, name: str, arguments: Json) -> tuple[str, bool]:
        """A title for the step, and whether it may change the scene."""
        if (reach := self.toolset.get(name)) is None:
            return name[:80], False
        joined = reach.source if isinstance(reach.source, Member) and reach.source.link else None
        with suppress(KeyError, BridgeError):
            operation = parse(OPERATIONS[reach.own_name if joined else name], arguments)
            if joined:
                return f"{joined.server.name}: {operation.label()}", False
            return operation.label(), operation.effect().edits or (bool(reach.source) and not reach.tool.read_only)
        return reach.tool.title, not (reach.tool.read_only or joined)

    async def _call(self, name: str, arguments: Json, edits: bool) -> ToolResult:
        around, turn, reach = self._around, self._turn, self.toolset.get(name)
        await around.connection.wait_for_engine()
        if answer := await self._answer_here(name, arguments):
            return answer
        if reach and reach.source:
            await self._foreign.approve(reach, arguments)
        if edits and turn.before is None:
            try:
                turn.before = await around.timeline.checkpoint()
            except UserError as error:
                text = tr("The edit was not run, as there would be no way back from it. {error}")
                raise UserError(text.format(error=error)) from None
        await self._before_each()
        if reach and reach.source:
            return await self._call_another(reach, arguments, edits)
        meta = around.approvals.terms(turn.document)
        result = await around.connection.server.call(name, arguments, meta, repeatable=not edits)
        code = result.structured.get("code")
        if code == Code.TIMEOUT and around.connection.engine:
            around.connection.engine.suspect()
        self.edited |= bool(result.structured.get("changes")) or (edits and code == Code.DISCONNECTED)
        return result

    async def _answer_here(self, name: str, arguments: Json) -> ToolResult | None:
        pages = self._foreign.pages
        if name == WRITE_NOTES:
            await asyncio.to_thread(save_notes, self._around.connection.link.instance, arguments["text"])
            self._turn.notes = arguments["text"].strip()
            return ToolResult(prompt("notes_written"))
        if name == FIND_TOOLS:
            return ToolResult(pages.first(await computed_aside(lambda: self.toolset.find(arguments["query"]))))
        if name == READ_MORE and arguments["reply"] >= pages.first_number:
            return ToolResult(pages.read(ReadMore(int(arguments["reply"]), int(arguments["page"]))))
        is_our_script = name == ExecuteCode.NAME  # The server says why it is not listed.
        if name == CALL_TOOL or not (self.toolset.get(name) or is_our_script):
            return ToolResult(prompt("no_such_tool", name=name[:80]), failed=True)
        return None

    async def _call_another(self, reach: Reach, arguments: Json, edits: bool) -> ToolResult:
        """It says nothing of what it changed, so Blender is asked."""
        self.may_have_edited |= edits
        before = edits and await self._revision()
        result = await self._foreign.call(reach, arguments)
        try:
            self.edited |= edits and await self._revision() != before
        except UserError:
            self.edited = True
        return result

    async def _revision(self) -> int:
        revision: int = (await self._around.connection.link.call(Ping())).message["result"]["revision"]
        return revision
