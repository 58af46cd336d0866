"""Everything that the window and `meshwright run` have in common. One turn or restore runs at a time."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from meshwright.agent.model import Model
from meshwright.agent.recorded import Recording
from meshwright.blender.installed import require_blender
from meshwright.core.errors import Doubt, UserError
from meshwright.core.events import Signal, Tasks, end_task
from meshwright.core.text import tr
from meshwright.core.tools import Picture
from meshwright.hub.connection import ServerConnection
from meshwright.session.approvals import Approvals
from meshwright.session.connection import Connection, Wanted, server_connection
from meshwright.session.hub import Hub
from meshwright.session.models import open_model
from meshwright.session.official import SwappedServer
from meshwright.session.recovery import Recovery
from meshwright.session.run import Run
from meshwright.session.shelf import Shelf, belongs_to, own_blender
from meshwright.session.surroundings import Surroundings
from meshwright.session.timeline import Timeline, replace_doubt
from meshwright.store.chats import Chat, Entry, Turn
from meshwright.store.keys import Credential, Keys
from meshwright.store.notes import carry_notes_over
from meshwright.store.settings import Settings, load_settings, update_settings
from meshwright_bridge.api import Json
from meshwright_bridge.api.instances import Instance
from meshwright_bridge.api.permissions import Permission

MAX_PROMPT_CHARACTERS = 200_000
MAX_PICTURES = 8


class NoKey(UserError):
    pass


class Session:
    def __init__(
        self,
        out: Path | None = None,
        allowed: Sequence[Permission] = (),
        *,
        verify: bool | None = None,
        server: Callable[[str], ServerConnection] | None = None,
    ) -> None:
        """`server` gives our MCP server for an instance id. By default that is a subprocess."""
        self.run: Run | None = None
        self.late_model: asyncio.Task[None] | None = None
        self.occupied = False
        self.problems: list[str] = []
        self.problem: Signal[[str]] = Signal()
        self.news: Signal[[str]] = Signal()
        self.activity_changed: Signal[[]] = Signal()
        self.settings_changed: Signal[[]] = Signal()
        self.turn_started: Signal[[Turn]] = Signal()
        self.entry_changed: Signal[[Entry]] = Signal()
        self.keys, self.tasks = Keys(), Tasks(self.report)
        self.settings = self._load_settings()
        self._verify = verify
        self._seen: Instance | None = None
        self._out = out and out.absolute()
        self._idle, self._saving_settings = asyncio.Event(), asyncio.Lock()
        self._following, self._document = False, ""
        options = [f"--allow={permission}" for permission in allowed] + ([f"--workspace={self._out}"] if out else [])

        def subprocess(instance_id: str) -> ServerConnection:
            return server_connection(["--instance", instance_id, *options], in_window=self.connection.in_window)

        self.connection: Connection = Connection(lambda: self.settings, self.tasks, server or subprocess)
        self.approvals = Approvals(self.connection, allowed)
        self.hub = Hub(self.connection, self.approvals, self.keys, lambda: self.settings, self.change_settings)
        self.timeline = Timeline(self.connection, lambda: self.settings, self.report)
        self.shelf = Shelf(self.timeline)
        self.recovery = Recovery(self.connection, self.timeline, self.shelf, lambda: self.settings, self.report)
        self.connection.changed.connect(self._scene_may_have_changed)
        self.connection.changed.connect(self._carry_notes_over)
        self.connection.lost.connect(self._blender_lost)
        self.connection.event.connect(self._received)
        self.timeline.chat_switched.connect(self.approvals.forget_grants)
        self.timeline.chat_switched.connect(self.hub.send_the_joined_away)

    @property
    def verify(self) -> bool:
        return self.settings.verify if self._verify is None else self._verify

    def use_other_servers(self) -> None:
        """Those in the settings, and the one that BLENDER_MCP_COMMAND puts in place of ours."""
        self.settings_changed.connect(self.hub.follow_settings)
        self.hub.follow_settings()
        self.connection.swapped = SwappedServer.from_environment()

    def report(self, problem: str) -> None:
        self.problems = [*self.problems[-9:], problem]
        self.problem.emit(problem)

    async def change_settings(self, settings: Settings) -> None:
        """Only what differs is written, since another window may have changed the rest."""
        changes = {name: value for name, value in settings if value != getattr(self.settings, name)}
        async with self._saving_settings:
            self.settings = await asyncio.to_thread(update_settings, changes, self.settings)
        self.settings_changed.emit()

    async def keep_key(self, credential: Credential, provider: str) -> None:
        if not await self.keys.keep(credential, provider):
            self.news.emit(
                tr("This computer has no working keyring, so the key is held in memory until Meshwright closes.")
            )

    async def check_request(self, request: str, pictures: Sequence[Picture] = ()) -> Credential:
        """Says what stands in the way, before anything is started or spent."""
        if not request.strip() and not pictures:
            raise UserError(tr("Say what you would like to make or change."))
        if len(request) > MAX_PROMPT_CHARACTERS:
            raise UserError(tr("A message may hold at most {limit:,} characters.").format(limit=MAX_PROMPT_CHARACTERS))
        if credential := await self.keys.find(self.settings.provider):
            return credential
        raise NoKey(
            tr("The chat needs an API key. Enter one in the app's Settings, or set {variable}.").format(
                variable=f"{self.settings.provider.upper()}_API_KEY"
            )
        )

    async def send(
        self,
        request: str,
        pictures: Sequence[Picture] = (),
        context: Json | None = None,
        *,
        replacing: Turn | None = None,
        sure: bool = False,
    ) -> Run:
        """With `replacing`, the scene and the chat first go back to just before that turn."""
        request = request.strip().encode(errors="replace").decode()
        async with self._alone():
            credential = await self.check_request(request, pictures)
            await self.connection.wait_for_engine()
            instance, chat = self.connection.link.instance, self.timeline.chat
            if chat.turns and not sure and not await belongs_to(chat.heading, instance):
                if replacing and self.timeline.has_edits_from(replacing):
                    raise replace_doubt(instance)
                doubt = tr("This chat is about {its}, but another scene is open: {open}. Carry on in that one?")
                raise Doubt(doubt.format(its=chat.heading.file_name, open=instance.file_name), tr("Carry on here"))
            if replacing:
                await self.timeline.take_out(replacing, sure=sure)
            turn = Turn(prompt=request, pictures=list(pictures), context=context or {})
            self.approvals.note_request(request)
            return await self._perform(turn, partial(open_model, credential, self.settings), verify=self.verify)

    async def watch_example(self) -> Run:
        """In an engine and a chat of its own, so that nothing of the user's is touched."""
        async with self._alone():
            recording = Recording()

            async def recorded() -> Model:
                return recording

            await self.recovery.leave_scene()
            await self.connection.use_engine()
            await self.timeline.switch_chat(Chat())
            self.timeline.chat.heading.title = tr("Recorded example: a windmill")
            run = await self._perform(Turn(prompt=recording.request, recorded=True), recorded, verify=False)
            await self.recovery.forget()  # There is nothing of theirs in it yet.
            return run

    def stop(self) -> None:
        if self.run:
            self.run.stop()

    async def switch_blender(self, wanted: Wanted) -> None:
        """To an open one or the engine, or else to a new one with a window."""
        if (present := self.connection.instance) and wanted.instance == present.id:
            return
        async with self._alone():
            if wanted == Wanted():
                await require_blender(self.settings.blender)  # Before the present one is let go.
            await self.recovery.leave_scene()
            await self.connection.let_go()
            await (self.connection.launch() if wanted == Wanted() else self.connection.open(wanted))
        self._document = ""
        self._scene_may_have_changed()

    async def new_chat(self) -> None:
        async with self._alone():
            await self.timeline.switch_chat(Chat())

    async def open_chat(self, chat_id: str) -> None:
        """Goes to the chat's own Blender as well, if that is open."""
        async with self._alone():
            heading = (await self._show_chat(chat_id)).heading
        is_here = (instance := self.connection.instance) and await belongs_to(heading, instance)
        if not is_here and (own := await own_blender(heading)):
            await self.switch_blender(Wanted(instance=own.id))

    async def delete_chat(self, chat_id: str) -> None:
        if chat_id == self.timeline.chat.id:
            await self.new_chat()
        await self.shelf.delete(chat_id)

    def let_chats_follow_the_scene(self) -> None:
        self._following = True

    async def restore(self, turn: Turn, *, to_its_end: bool, sure: bool = False) -> None:
        async with self._alone():
            await self.timeline.restore(turn, to_its_end=to_its_end, sure=sure)

    async def take_back_restore(self) -> None:
        async with self._alone():
            await self.timeline.take_back_restore()

    async def recover(self, *, sure: bool = False) -> None:
        async with self._alone():
            await self.recovery.recover(sure=sure)

    async def move_to_blender(self) -> None:
        async with self._alone():
            await self.recovery.move_to_blender()

    async def close(self, *, work_is_saved: bool = False) -> None:
        self.stop()
        if self.run:
            await self._idle.wait()
        await self.tasks.close()
        await self.recovery.close(work_is_saved=work_is_saved)
        await asyncio.gather(self.connection.close(), self.hub.close())
        await self.tasks.close()

    async def _perform(self, turn: Turn, reach_model: Callable[[], Awaitable[Model]], *, verify: bool) -> Run:
        around = Surroundings(
            self.settings,
            self.connection,
            self.timeline,
            self.approvals,
            self.hub,
            self._out,
            self.entry_changed.emit,
            verify,
        )
        self.run = run = Run(turn, around, self.activity_changed.emit)
        self.timeline.add(turn)
        self.turn_started.emit(turn)
        self.activity_changed.emit()
        await run.perform(reach_model)
        if run.late_model:
            await end_task(self.late_model)  # Or quick turns on a heavy scene would pile up workers.
            self.late_model = run.late_model
        return run

    async def _show_chat(self, chat_id: str | None) -> Chat:
        chat, problems = await self.shelf.take(chat_id) if chat_id else (Chat(), [])
        await self.timeline.switch_chat(chat)
        for problem in problems:
            self.report(problem)
        return chat

    def _carry_notes_over(self) -> None:
        before, now = self._seen, self.connection.instance
        self._seen = now or before
        if before and now and before.document == now.document and before.file != now.file:
            self.tasks.spawn(asyncio.to_thread(carry_notes_over, before, now))

    def _scene_may_have_changed(self) -> None:
        if self._following and (instance := self.connection.instance) and instance.document != self._document:
            self._document = instance.document
            if not self.occupied:  # Otherwise it is a turn's doing, or a restore's.
                self.tasks.spawn(self._follow_scene())

    async def _follow_scene(self) -> None:
        instance, chat = self.connection.instance, self.timeline.chat
        if instance is None or await belongs_to(chat.heading, instance):
            return
        own = await self.shelf.newest_about(instance)
        overtaken = self.occupied or self.timeline.chat is not chat or self._document != instance.document
        if not overtaken and (own or chat.turns or chat.detours):
            async with self._alone():
                await self._show_chat(own)

    @asynccontextmanager
    async def _alone(self) -> AsyncIterator[None]:
        if self.occupied:
            raise UserError(tr("Meshwright is still working. Wait for it, or press Stop."))
        self.occupied = True
        self._idle.clear()
        self.activity_changed.emit()
        try:
            yield
        finally:
            self.occupied, self.run = False, None
            self._idle.set()
            self.activity_changed.emit()

    def _load_settings(self) -> Settings:
        try:
            return load_settings()
        except UserError as error:
            self.report(tr("{problem} The default settings are in use.").format(problem=error))
            return Settings()

    def _blender_lost(self, crashed: bool) -> None:
        if self.connection.engine:
            self.news.emit(tr("The engine stopped, and is starting again from its last checkpoint."))
        elif self.run and crashed:
            self.run.stop(tr("Blender stopped unexpectedly, so this turn has ended."))
        elif self.run:
            self.run.stop(tr("Blender was closed, so this turn has ended."))

    def _received(self, event: Json) -> None:
        if event.get("opened_by_hand") and self.run:
            self.run.stop(tr("Another file was opened in Blender, so this turn has ended."))
        elif event["event"] == "stopped":
            kept, undone = (
                tr("“{step}” had already finished, and is kept."),
                tr("“{step}” was stopped and rolled back."),
            )
            self.news.emit((kept if event["kept"] else undone).format(step=event["label"]))
