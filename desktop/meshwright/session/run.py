"""One turn, from the user's words to the saved results."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from meshwright.agent import history
from meshwright.agent.conversation import Conversation
from meshwright.agent.endings import EXPLANATIONS, Ended, Ending
from meshwright.agent.loop import Agent
from meshwright.agent.meter import Metered
from meshwright.agent.model import Model, ModelReply
from meshwright.agent.verified.flow import Verifier
from meshwright.core.errors import UserError
from meshwright.core.events import explain
from meshwright.core.prompts import prompt, prompt_version
from meshwright.core.text import tr
from meshwright.session import briefing, results
from meshwright.session.steps import Steps
from meshwright.session.surroundings import Surroundings
from meshwright.store.chats import Entry, Notice, Saved, Text, Turn
from meshwright.store.metrics import Metrics
from meshwright.store.notes import load_notes
from meshwright_bridge.api.operations import Ping
from meshwright_bridge.api.permissions import Terms


class Run:
    def __init__(self, turn: Turn, around: Surroundings, on_progress: Callable[[], None]) -> None:
        self.turn, self._on_progress = turn, on_progress
        self.metrics = Metrics(model=around.settings.model, prompt_version=prompt_version(), verified=around.verify)
        self.saving = False
        self._around, self._chat = around, around.timeline.chat
        self._steps = Steps(turn, around, self.metrics, self._add, self._before_a_call)
        self._answered = self._reachable = False
        self.late_model: asyncio.Task[None] | None = None
        """In the window, the GLB is written once the turn has ended, since baking may take a while."""
        self._working: asyncio.Task[None] | None = None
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
            self.turn.summary = None
        self.turn.ending, self.saving = ending, True
        self._on_progress()
        if not self._interruption:  # Otherwise the scene that it worked on is gone.
            self._note_scene()
            self._reachable = await self._blender_is_free()
        for finish in (self._close_checkpoints, self._save_results):
            try:
                await self._through_a_restart(finish)
            except UserError as error:
                if isinstance(error, results.PartlySaved) and error.saved.files:
                    self._add(error.saved)
                self._add(Notice(text=str(error), is_error=True))
                self.turn.ending = Ending.FAILED
        await self._save_chat()
        self.metrics.outcome, self.metrics.total_seconds = self.turn.ending, time.time() - self.metrics.started
        if not self.turn.recorded:
            await asyncio.to_thread(self.metrics.append)

    async def _converse(self, open_model: Callable[[], Awaitable[Model]]) -> None:
        around, turn, settings = self._around, self.turn, self._around.settings
        await around.connection.wait_for_engine()
        await self._steps.list_tools()
        instance, observer = around.connection.link.instance, briefing.SceneObserver(around.connection, turn)
        system = briefing.system_prompt(instance.blender_version)
        system += f"\n\n{prompt('swapped')}" if around.connection.swapped and not around.connection.engine else ""
        model_setup = [settings.provider, settings.model, settings.web_search]
        turn.setup = history.fingerprint(model_setup, system, self._steps.listing)
        self._note_scene()
        turn.notes = await asyncio.to_thread(load_notes, instance)
        earlier = [each for each in self._chat.turns if each.messages and each is not turn]
        request = [*map(history.picture_block, turn.pictures), *briefing.pointer_blocks(turn)]
        request += [history.text_block(turn.prompt)] if turn.prompt else []
        news = await briefing.news_for(turn, earlier[-1] if earlier else None, observer)
        news += [history.text_block(programs)] if (programs := self._steps.toolset.news()) else []
        turn.messages.append({"role": "user", "content": news + request})
        await self._save_chat()
        conversation = Conversation(earlier, turn, settings.context_tokens, briefing.notes_blocks(turn.notes))
        model = Metered(await open_model(), settings, self.metrics, self._count)
        agent = Agent(model, system, self._steps, self._stream, self._summarised)
        try:
            if around.verify:
                verifier = Verifier(agent, observer, self.metrics, settings.max_replans, self._add, around.show)
                await verifier.run(conversation, await briefing.planner_briefing(turn, earlier, observer) + request)
            else:
                await agent.run(conversation)
        finally:
            history.seal(turn.messages)
            await model.close()

    def _count(self, reply: ModelReply) -> None:
        self._answered = True
        self.turn.usage += reply.usage
        self._chat.heading.usage += reply.usage
        for search in (block for block in reply.blocks if block["type"] == "server_tool_use"):
            self._add(Notice(text=tr("Searched the web for “{words}”").format(words=search["input"].get("query", ""))))
        self._on_progress()

    def _summarised(self) -> None:
        self._add(Notice(text=tr("The chat grew long, so the model now works from a summary of its earlier part.")))

    async def _before_a_call(self) -> None:
        await self._save_chat()
        self._note_scene()

    def _ending(self, work: asyncio.Task[None]) -> Ending:
        if work.cancelled():
            self._add(Notice(text=self._interruption or tr("Stopped."), is_error=bool(self._interruption)))
            return Ending.FAILED if self._interruption else Ending.STOPPED
        if isinstance(error := work.exception(), Ended):
            self._add(Notice(text=tr(EXPLANATIONS[error.ending]), is_error=True))
            return error.ending
        if error:
            self._add(Notice(text=explain(error), is_error=True))
        return Ending.FAILED if error else Ending.DONE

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
        if not (self._steps.edited or self._steps.may_have_edited):
            await self._around.timeline.discard_before(self.turn)
        elif self._reachable:
            self.turn.after = await self._around.timeline.checkpoint()

    async def _save_results(self) -> None:
        out, done = self._around.out, self.turn.ending in (Ending.DONE, Ending.UNVERIFIED)
        if self._reachable and ((done or self._steps.edited) if out else (done and self._steps.edited)):
            folder = out or results.results_folder(self._around.settings.workspace_folder(), self.turn.prompt)
            exported = [file for entry in self.turn.entries if isinstance(entry, Saved) for file in entry.files]
            saving = results.Results(self._around.connection.link, folder, exported)
            self._add(saved := await saving.save(wait_for_model=bool(out)))
            if not out:
                self.late_model = self._around.connection.tasks.spawn(self._list_model(saving, saved))

    async def _list_model(self, saving: results.Results, saved: Saved) -> None:
        await saving.add_model()
        chat = self._around.timeline.chat  # It may have been closed and opened again, or be another.
        for turn in list(chat.turns):
            for entry in (
                each for each in turn.entries if isinstance(each, Saved) and each.files[:1] == saved.files[:1]
            ):
                entry.files, entry.notes = saved.files, saved.notes
                self._around.show(entry)
                await asyncio.to_thread(chat.save, turn)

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
