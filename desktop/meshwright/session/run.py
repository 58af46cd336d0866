"""One turn, from the user's words to the saved results."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from meshwright.agent import history
from meshwright.agent.loop import Agent, Ending
from meshwright.agent.model import Model
from meshwright.core.errors import UserError
from meshwright.core.events import explain
from meshwright.core.prompts import prompt
from meshwright.core.text import tr, tr_later
from meshwright.core.tools import TERMS_META, Tool, ToolResult, Usage
from meshwright.session import exports
from meshwright.session.approvals import Approvals
from meshwright.session.connection import Connection
from meshwright.session.timeline import Timeline
from meshwright.store.chats import Entry, Notice, Step, Text, Turn
from meshwright.store.settings import Settings
from meshwright_bridge.api import Json
from meshwright_bridge.api.errors import BridgeError, Code
from meshwright_bridge.api.operations import OPERATIONS, Ping
from meshwright_bridge.api.permissions import Terms
from meshwright_bridge.api.schema import parse

_EXPLANATIONS = {
    Ending.STEP_LIMIT: tr_later("This turn reached its limit of steps. Say “carry on” to continue."),
    Ending.REPEATING: tr_later("Claude kept repeating one step, so the turn was ended. Try asking in another way."),
    Ending.CUT_OFF: tr_later(
        "Claude's reply was cut off, and its unfinished step was not run. Say “carry on” to continue."
    ),
    Ending.TOO_LONG: tr_later(
        "Claude's reply was too long, and its unfinished step was not run. Ask for one part at a time."
    ),
    Ending.REFUSED: tr_later("Claude declined this request. Try asking in another way."),
    Ending.CHAT_FULL: tr_later(
        "This chat has grown too long for the model. Start a new chat: your scene stays as it is."
    ),
}


@dataclass(frozen=True)
class Surroundings:
    settings: Settings
    connection: Connection
    timeline: Timeline
    approvals: Approvals
    out: Path | None
    """Where each run's results go. With none, a run that edits gets a new folder in the workspace."""
    show: Callable[[Entry], None]


class Run:
    def __init__(self, turn: Turn, around: Surroundings, on_progress: Callable[[], None]) -> None:
        self.turn, self._on_progress = turn, on_progress
        self.saving = False
        self._around, self._chat = around, around.timeline.chat
        self._listing: dict[str, Tool] = {}
        self._edited = self._answered = self._reachable = False
        self._working: asyncio.Task[Ending] | None = None
        self._interruption: str | None = None

    def stop(self, because: str = "") -> None:
        if self._interruption is None:
            self._interruption = because
            if self._working:
                self._working.cancel()

    async def perform(self, open_model: Callable[[], Awaitable[Model]]) -> None:
        self._working = asyncio.create_task(self._converse(open_model))
        if self._interruption is not None:
            self._working.cancel()
        await asyncio.wait([self._working])
        ending = self._ending(self._working)
        if ending is Ending.FAILED and not self._answered:
            self.turn.messages.clear()  # A request that the API refuses must not block every later one.
        self.turn.ending, self.saving = ending, True
        self._on_progress()
        if not self._interruption:  # Otherwise the scene that it worked on is gone.
            self._note_scene()
            self._reachable = await self._blender_is_free()
        for finish in (self._close_checkpoints, self._save_results):
            try:
                await self._through_a_restart(finish)
            except UserError as error:
                if isinstance(error, exports.PartlySaved) and error.saved.files:
                    self._add(error.saved)
                self._add(Notice(text=str(error), is_error=True))
                self.turn.ending = Ending.FAILED
        await self._save_chat()

    async def call(self, name: str, arguments: Json) -> ToolResult:
        self._answered = True
        title, edits = self._describe(name, arguments)
        step, started = Step(tool=name, title=title, arguments=arguments), time.monotonic()
        self._add(step)
        try:
            result = await self._call(name, arguments, edits)
        except UserError as error:
            self._edited |= edits and self.turn.before is not None  # A server that died may have passed it on.
            result = ToolResult(str(error), failed=True)
        except asyncio.CancelledError:
            self._edited |= edits  # It may have finished just as it was stopped.
            step.state = "stopped"
            self._around.show(step)
            raise
        step.state, step.output = "failed" if result.failed else "done", result.text
        step.picture = result.pictures[0].base64 if result.pictures else ""
        step.changes = result.structured.get("changes", {})
        step.seconds = time.monotonic() - max(started, self._around.approvals.last_answered)
        self._around.show(step)
        return result

    async def _converse(self, open_model: Callable[[], Awaitable[Model]]) -> Ending:
        around, turn = self._around, self.turn
        await around.connection.wait_for_engine()
        listing = await around.connection.server.tools()
        self._listing = {tool.name: tool for tool in listing}
        system = prompt("system").replace("{version}", around.connection.link.instance.blender_version)
        turn.setup = history.fingerprint(around.settings.model, system, listing)
        last = next((each for each in reversed(self._chat.turns) if each.messages), None)
        replaced = last and (last.partly_lost or last.document != around.connection.link.instance.document)
        notes = [prompt("scene_replaced")] if replaced else []
        if turn.context:
            notes.append(prompt("context").replace("{context}", json.dumps(turn.context, ensure_ascii=False)))
        texts = map(history.text_block, filter(None, [*notes, turn.prompt]))
        turn.messages.append({"role": "user", "content": [*map(history.picture_block, turn.pictures), *texts]})
        self._note_scene()
        await self._save_chat()
        model = await open_model()
        agent = Agent(model, system, listing, self, around.settings.max_steps, self._stream, self._count)
        try:
            return await agent.run(self._earlier_messages(), turn.messages)
        finally:
            await model.close()

    def _count(self, usage: Usage) -> None:
        self.turn.usage += usage
        self._chat.heading.usage += usage
        self._on_progress()

    def _earlier_messages(self) -> list[Json]:
        turns = [turn for turn in self._chat.turns if turn.messages and turn is not self.turn]
        stale = max((index + 1 for index, turn in enumerate(turns) if turn.setup != self.turn.setup), default=0)
        older = history.without_thinking(message for turn in turns[:stale] for message in turn.messages)
        return older + [message for turn in turns[stale:] for message in turn.messages]

    def _describe(self, name: str, arguments: Json) -> tuple[str, bool]:
        """A title for the step, and whether it may change the scene."""
        with suppress(KeyError, BridgeError):
            operation = parse(OPERATIONS[name], arguments)
            return operation.label(), operation.effect().edits
        tool = self._listing.get(name)
        return (tool.title, not tool.read_only) if tool else (name, False)

    async def _call(self, name: str, arguments: Json, edits: bool) -> ToolResult:
        around = self._around
        await around.connection.wait_for_engine()
        if edits and self.turn.before is None:
            try:
                self.turn.before = await around.timeline.checkpoint()
            except UserError as error:
                raise UserError(
                    tr("The edit was not run, as there would be no way back from it. {error}").format(error=error)
                ) from None
        await self._save_chat()
        self._note_scene()
        meta = {TERMS_META: asdict(Terms(grants=tuple(around.approvals.grants), document=self.turn.document))}
        result = await around.connection.server.call(name, arguments, meta, repeatable=not edits)
        code = result.structured.get("code")
        if code == Code.TIMEOUT and around.connection.engine:
            around.connection.engine.suspect()
        self._edited |= bool(result.structured.get("changes")) or (edits and code == Code.DISCONNECTED)
        return result

    def _ending(self, work: asyncio.Task[Ending]) -> Ending:
        if work.cancelled():
            self._add(Notice(text=self._interruption or tr("Stopped."), is_error=bool(self._interruption)))
            return Ending.FAILED if self._interruption else Ending.STOPPED
        if error := work.exception():
            self._add(Notice(text=explain(error), is_error=True))
            return Ending.FAILED
        if work.result() in _EXPLANATIONS:
            self._add(Notice(text=tr(_EXPLANATIONS[work.result()]), is_error=True))
        return work.result()

    def _note_scene(self) -> None:
        if instance := self._around.connection.instance:
            self.turn.document, self.turn.file = instance.document, instance.file
            self._chat.heading.document, self._chat.heading.file = instance.document, instance.file

    async def _through_a_restart(self, work: Callable[[], Awaitable[None]]) -> None:
        connection = self._around.connection
        before = connection.instance
        try:
            await work()
        except UserError:
            if not connection.engine:
                raise
            await connection.wait_for_engine()
            if before and connection.link.instance.pid == before.pid:
                raise
            await work()

    async def _blender_is_free(self) -> bool:
        """After a Stop, the user's own Blender may stay in a native call for long. The chat must not wait for it."""
        connection = self._around.connection
        with suppress(UserError):
            if connection.engine and self.turn.ending == Ending.STOPPED:
                connection.engine.suspect()
            await connection.wait_for_engine()
            if self.turn.ending != Ending.DONE:
                await connection.link.call(Ping(), Terms(timeout=0.1))
            return True
        return self.turn.ending == Ending.DONE

    async def _close_checkpoints(self) -> None:
        if not self._edited:
            await self._around.timeline.discard_before(self.turn)
        elif self._reachable:
            self.turn.after = await self._around.timeline.checkpoint()

    async def _save_results(self) -> None:
        out, done = self._around.out, self.turn.ending == Ending.DONE
        if self._reachable and ((done or self._edited) if out else (done and self._edited)):
            folder = out or exports.results_folder(self._around.settings.workspace_folder(), self.turn.prompt)
            self._add(await exports.save_results(self._around.connection.link, folder))

    async def _save_chat(self) -> None:
        try:
            await asyncio.to_thread(self._chat.save, self.turn)
        except UserError as error:
            if all(not isinstance(entry, Notice) or entry.text != str(error) for entry in self.turn.entries):
                self._add(Notice(text=str(error), is_error=True))

    def _stream(self, text: str) -> None:
        self._answered = True
        entry = self.turn.entries[-1] if self.turn.entries else None
        if isinstance(entry, Text):
            entry.text += text
            self._around.show(entry)
        else:
            self._add(Text(text=text))

    def _add(self, entry: Entry) -> None:
        self.turn.entries.append(entry)
        self._around.show(entry)
