"""Checkpoints around turns: taking them, going back to one, and recovering after a crash."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from meshwright.agent.history import seal
from meshwright.agent.loop import Ending
from meshwright.core.events import Signal
from meshwright.session.connection import Connection
from meshwright.store import checkpoints
from meshwright.store.chats import Chat, Detour, Step, Turn
from meshwright.store.settings import Settings
from meshwright.store.unfinished import Unfinished, all_unfinished, mark_finished
from meshwright_bridge.api.checkpoints import checkpoints_folder, new_name
from meshwright_bridge.api.operations import RestoreCheckpoint, SaveCheckpoint


class Timeline:
    def __init__(self, connection: Connection, settings: Callable[[], Settings], report: Callable[[str], None]) -> None:
        self.chat = Chat()
        self.offer: Unfinished | None = None
        """Work that a crash or a closed engine left behind, and that can be brought back."""
        self.scene_was_recovered = False
        self.chat_replaced: Signal[[]] = Signal()
        self.offer_changed: Signal[[]] = Signal()
        self._connection, self._settings, self._report = connection, settings, report
        self._note: Unfinished | None = None
        connection.lost.connect(self._blender_lost)

    def look_for_unfinished_work(self) -> None:
        self.offer = None
        for note in filter(Unfinished.is_abandoned, all_unfinished(self._report)):
            if note.newest_checkpoint() is None:
                mark_finished(note.chat)
            elif self.offer is None:
                self.offer = note
        self.offer_changed.emit()

    def new_chat(self) -> None:
        note, self._note = self._note, None
        self.chat = Chat()
        if note and note is not self.offer:
            self._remember(note.checkpoint, note.title)  # The scene's work is as unsaved as it was.
            mark_finished(note.chat)
        self.chat_replaced.emit()

    def close(self, *, work_is_saved: bool) -> None:
        """The user's own Blender looks after its scene from here. An engine's would be gone."""
        if self._note and self._note is not self.offer and (work_is_saved or not self._note.engine):
            mark_finished(self._note.chat)

    async def checkpoint(self) -> str:
        name = new_name()
        await self._connection.link.call(SaveCheckpoint(str(checkpoints_folder() / name)))
        self._remember(name)
        await self._prune(name)
        return name

    def discard_before(self, turn: Turn) -> None:
        """For a turn that changed nothing after all."""
        if turn.before and self._note:
            earlier = [each.after or each.before for each in self.chat.turns if each is not turn and each.before]
            self._remember(earlier[-1] if earlier else None)
            checkpoints.discard(turn.before)
            turn.before = None

    async def restore(self, kept_turns: int, *, as_it_ended: bool) -> None:
        """Goes back to the end of the last kept turn, or else to just before the first that is dropped."""
        turns = self.chat.turns
        candidates = [turns[kept_turns - 1].after] if as_it_ended else []
        checkpoint = next(filter(None, candidates + [turn.before for turn in turns[kept_turns:]]), None)
        await self._go_to(Detour(turns=[turn.id for turn in turns[:kept_turns]], checkpoint=checkpoint))

    async def take_back_restore(self) -> None:
        if self.chat.detour:
            await self._go_to(self.chat.detour)

    async def recover(self) -> None:
        if (offer := self.offer) is None:
            return
        chat, problems = (self.chat, []) if offer.chat == self.chat.id else Chat.load(offer.chat)
        if self._connection.instance is None:
            await self._connection.use_engine()
        checkpoint = offer.newest_checkpoint()
        # If only the app went down, Blender still has the scene, and newer than any checkpoint.
        if checkpoint and self._connection.link.instance.document != offer.document:
            kept = await self._swap_scene(checkpoint)
            chat.detour = Detour(turns=[turn.id for turn in chat.turns], checkpoint=kept)
            self.scene_was_recovered = True
        if self._note and self._note.chat != chat.id:
            mark_finished(self._note.chat)
        self.chat, self.offer = chat, None
        for turn in chat.turns:
            if not turn.ending:
                _close_broken_turn(turn)
                chat.save(turn)
        chat.save()
        await self.checkpoint()
        for problem in problems:
            self._report(problem)
        self.chat_replaced.emit()
        self.offer_changed.emit()

    def decline_offer(self) -> None:
        if self.offer:
            mark_finished(self.offer.chat)
        self.look_for_unfinished_work()

    async def _go_to(self, place: Detour) -> None:
        here = Detour(turns=[turn.id for turn in self.chat.turns], checkpoint=None)
        if place.checkpoint:
            here.checkpoint = await self._swap_scene(checkpoints_folder() / place.checkpoint)
        self.chat.detour = here
        for problem in self.chat.read_turns(place.turns):
            self._report(problem)
        self.chat_replaced.emit()
        self.chat.save()
        if place.checkpoint:
            self._remember(place.checkpoint)

    async def _swap_scene(self, checkpoint: Path) -> str:
        kept = new_name()
        await self._connection.link.call(RestoreCheckpoint(str(checkpoint), str(checkpoints_folder() / kept)))
        await self._prune(kept, checkpoint.name)
        return kept

    async def _prune(self, *keep: str) -> None:
        detour = self.chat.detour and self.chat.detour.checkpoint
        await asyncio.to_thread(checkpoints.prune, self._settings().checkpoint_megabytes, {*keep, detour or ""})

    def _remember(self, checkpoint: str | None, title: str = "") -> None:
        instance, engine = self._connection.instance, self._connection.engine
        if self.offer and self.offer.chat == self.chat.id:
            self.offer = None  # The user has moved on, and each turn can still be restored.
            self.offer_changed.emit()
        self._note = Unfinished(
            chat=self.chat.id,
            title=self.chat.turns[0].prompt[:80] if self.chat.turns else title,
            document=instance.document if instance else "",
            checkpoint=checkpoint,
            engine=engine.id if engine else None,
        )
        self._note.save()

    def _blender_lost(self, crashed: bool) -> None:
        if self._connection.engine:
            self.scene_was_recovered = True
        elif crashed and self._note and self._note.newest_checkpoint():
            self.offer = self._note
            self.offer_changed.emit()


def _close_broken_turn(turn: Turn) -> None:
    seal(turn.messages)
    turn.ending = Ending.FAILED
    for entry in turn.entries:
        if isinstance(entry, Step) and entry.state == "running":
            entry.state = "stopped"
