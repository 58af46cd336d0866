"""Everything that the window and `meshwright run` have in common. One thing changes the scene at a time."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from meshwright.core.errors import UserError
from meshwright.core.events import Signal, Tasks
from meshwright.session import exports
from meshwright.session.approvals import Approvals
from meshwright.session.connection import Connection
from meshwright.session.recovery import Recovery
from meshwright.session.run import Run, Surroundings
from meshwright.session.timeline import Timeline
from meshwright.store.chats import Chat, Entry, Saved, Turn
from meshwright.store.keys import Credential, Keys
from meshwright.store.settings import Settings, load_settings, save_settings
from meshwright_bridge.api import Json
from meshwright_bridge.api.permissions import Permission

MAX_PROMPT_CHARACTERS = 200_000


class NoKey(UserError):
    pass


class Session:
    def __init__(self, out: Path | None = None, allowed: Sequence[Permission] = ()) -> None:
        self.run: Run | None = None
        self.occupied = False
        self.problems: list[str] = []
        self.problem: Signal[[str]] = Signal()
        self.news: Signal[[str]] = Signal()
        self.activity_changed: Signal[[]] = Signal()
        self.turn_started: Signal[[Turn]] = Signal()
        self.entry_changed: Signal[[Entry]] = Signal()
        self.keys, self.tasks = Keys(), Tasks(self.report)
        self.settings = self._load_settings()
        self._out = out and out.absolute()
        self._idle = asyncio.Event()
        options = [f"--allow={permission}" for permission in allowed] + ([f"--workspace={self._out}"] if out else [])
        self.connection = Connection(lambda: self.settings, self.tasks, options)
        self.approvals = Approvals(self.connection)
        self.timeline = Timeline(self.connection, lambda: self.settings, self.report)
        self.recovery = Recovery(self.connection, self.timeline, lambda: self.settings, self.report)
        self.connection.lost.connect(self._blender_lost)
        self.connection.event.connect(self._received)

    def report(self, problem: str) -> None:
        self.problems = [*self.problems[-9:], problem]
        self.problem.emit(problem)

    def change_settings(self, settings: Settings) -> None:
        save_settings(settings)
        self.settings = settings
        self.activity_changed.emit()

    async def check_request(self, request: str) -> Credential:
        """Says what stands in the way, before anything is started or spent."""
        if not request.strip():
            raise UserError("Say what you would like to make or change.")
        if len(request) > MAX_PROMPT_CHARACTERS:
            raise UserError(f"A message may hold at most {MAX_PROMPT_CHARACTERS:,} characters.")
        if credential := await self.keys.find():
            return credential
        raise NoKey("The chat needs an Anthropic API key. Enter one in the app's Settings, or set ANTHROPIC_API_KEY.")

    async def send(self, request: str) -> Run:
        request = request.strip().encode(errors="replace").decode()
        async with self._alone():
            credential = await self.check_request(request)
            await self.connection.wait_for_engine()
            self.connection.link  # noqa: B018  (Raises before the message is taken, so that it is not lost.)
            around = Surroundings(
                self.settings, self.connection, self.timeline, self.approvals, self._out, self.entry_changed.emit
            )
            self.run = run = Run(request, around)
            self.approvals.note_request(request)
            self.timeline.chat.turns.append(run.turn)
            self.turn_started.emit(run.turn)
            self.activity_changed.emit()
            await run.perform(credential, self.activity_changed.emit)
        return run

    def stop(self) -> None:
        if self.run:
            self.run.stop()

    async def new_chat(self) -> None:
        async with self._alone():
            self.approvals.grants.clear()
            self.timeline.replace_chat(Chat())

    async def restore(self, turn: Turn, *, to_its_end: bool, over_any_scene: bool = False) -> None:
        async with self._alone():
            index = [each.id for each in self.timeline.chat.turns].index(turn.id)
            await self.timeline.restore(index + to_its_end, as_it_ended=to_its_end, over_any_scene=over_any_scene)

    async def take_back_restore(self) -> None:
        async with self._alone():
            await self.timeline.take_back_restore()

    async def recover(self) -> None:
        async with self._alone():
            self.approvals.grants.clear()
            await self.recovery.recover()

    async def move_to_blender(self) -> None:
        async with self._alone():
            await self.recovery.move_to_blender()

    async def export(self, extension: str) -> Saved:
        return await exports.export(self.connection.link, extension, self.settings.workspace_folder())

    async def close(self, *, work_is_saved: bool = False) -> None:
        self.stop()
        if self.run:
            await self._idle.wait()
        await self.tasks.close()
        self.recovery.close(work_is_saved=work_is_saved)
        await self.connection.close()
        await self.tasks.close()

    @asynccontextmanager
    async def _alone(self) -> AsyncIterator[None]:
        if self.occupied:
            raise UserError("Meshwright is still working. Wait for it, or press Stop.")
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
            self.report(f"{error} The default settings are in use.")
            return Settings()

    def _blender_lost(self, crashed: bool) -> None:
        if self.connection.engine:
            self.news.emit("The engine stopped, and is starting again from its last checkpoint.")
        elif self.run:
            self.run.stop(f"Blender {'stopped unexpectedly' if crashed else 'was closed'}, so this turn has ended.")

    def _received(self, event: Json) -> None:
        if event.get("opened_by_hand") and self.run:
            self.run.stop("Another file was opened in Blender, so this turn has ended.")
        elif event["event"] == "stopped":
            outcome = "had already finished, and is kept" if event["kept"] else "was stopped and rolled back"
            self.news.emit(f"“{event['label']}” {outcome}.")
