"""Checkpoints around turns, and going back to one."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from meshwright.core.errors import Doubt, UserError
from meshwright.core.events import Signal
from meshwright.core.text import tr
from meshwright.session.connection import Connection
from meshwright.store import checkpoints
from meshwright.store.chats import Chat, Detour, Turn, title_from
from meshwright.store.owners import hold_chat
from meshwright.store.settings import Settings
from meshwright_bridge.api.checkpoints import checkpoints_folder, new_name
from meshwright_bridge.api.instances import Instance
from meshwright_bridge.api.operations import RestoreCheckpoint, SaveCheckpoint

MAX_DETOURS = 20
_SPARED_DETOURS = 3


def replace_doubt(instance: Instance) -> Doubt:
    question = tr(
        "{file} is open, and this chat was about another scene. Replace it with that one? "
        "“Take it back” returns to it afterwards."
    )
    return Doubt(question.format(file=instance.file_name), tr("Replace"))


class Timeline:
    def __init__(self, connection: Connection, settings: Callable[[], Settings], report: Callable[[str], None]) -> None:
        self.chat = Chat()
        self.chat_replaced: Signal[[]] = Signal()
        """Its turns are others now."""
        self.chat_switched: Signal[[]] = Signal()
        self.note_latest: Callable[[str | None], Awaitable[None]] | None = None
        """Is told the checkpoint that is nearest to the scene as it stands."""
        self._connection, self._settings, self._report = connection, settings, report
        self._edited_by_hand = False
        connection.edited_by_hand.connect(self._note_hand_edit)
        connection.changed.connect(self._follow_save_as)

    async def switch_chat(self, chat: Chat) -> None:
        switched, self.chat = chat is not self.chat, chat
        if switched:
            self._edited_by_hand = bool(chat.turns)  # For all that we know.
            self.chat_switched.emit()
        self.chat_replaced.emit()
        await self._hold()

    def add(self, turn: Turn) -> None:
        if not self.chat.turns:
            self._edited_by_hand = False
            self._connection.tasks.spawn(self._hold())
        self.chat.heading.title = self.chat.heading.title or title_from(turn.prompt)
        self.chat.turns.append(turn)
        turn.after_hand_edits, self._edited_by_hand = self._edited_by_hand, False

    def has_edits_from(self, turn: Turn) -> bool:
        return any(each.before for each in self.chat.turns[self._place_of(turn) :])

    async def take_out(self, turn: Turn, *, sure: bool) -> None:
        """Goes back to just before a turn, so that it can be sent again."""
        dropped = self.chat.turns[self._place_of(turn) :]
        if dropped == [turn] and not turn.messages:  # The model never answered, so there is nothing to keep.
            self.chat.turns.pop()
            self._edited_by_hand |= turn.after_hand_edits
            return self.chat_replaced.emit()
        first_edit = next((place for place, each in enumerate(dropped) if each.before), None)
        later = (
            []
            if first_edit is None
            else [*(each.after_hand_edits for each in dropped[first_edit + 1 :]), self._edited_by_hand]
        )
        if any(later) and not sure:
            question = tr(
                "The scene goes back to before this message, which sets aside any changes that you have made "
                "by hand since. “Take it back” returns to them afterwards."
            )
            raise Doubt(question, tr("Go back and send"))
        return await self.restore(turn, to_its_end=False, sure=sure)

    async def checkpoint(self) -> str:
        name = new_name()
        await self._connection.link.call(SaveCheckpoint(str(checkpoints_folder() / name)))
        await self._latest_is(name)
        await self._prune(name)
        return name

    async def discard_before(self, turn: Turn) -> None:
        """For a turn that changed nothing after all."""
        if name := turn.before:
            turn.before = None
            earlier = [each.after or each.before for each in self.chat.turns if each.before]
            await self._latest_is(earlier[-1] if earlier else None)
            await asyncio.to_thread(checkpoints.discard, name)

    async def restore(self, turn: Turn, *, to_its_end: bool, sure: bool) -> None:
        """Goes back to the end of a turn, or else to just before it."""
        turns, kept_turns = self.chat.turns, self._place_of(turn) + to_its_end
        candidates = [turn.after] if to_its_end else []
        checkpoint = next(filter(None, candidates + [turn.before for turn in turns[kept_turns:]]), None)
        instance = self._connection.link.instance
        related = any(turn.document == instance.document or turn.file == instance.file != "" for turn in turns)
        if checkpoint and not (related or sure or self.chat.heading.is_about(instance)):
            raise replace_doubt(instance)
        here = await self._go_to(Detour(turns=[turn.id for turn in turns[:kept_turns]], checkpoint=checkpoint))
        await self._set_detours([*self.chat.detours, here][-MAX_DETOURS:])

    async def take_back_restore(self) -> None:
        """What is left goes to the back of the line, so that pressing on reaches every version."""
        if detours := self.chat.detours:
            await self._set_detours([await self._go_to(detours[-1]), *detours[:-1]])
            self._edited_by_hand = True  # That may be why it was wanted back.

    async def swap_scene(self, checkpoint: Path) -> str:
        """Gives the checkpoint of the scene that it replaced."""
        kept = new_name()
        await self._connection.link.call(RestoreCheckpoint(str(checkpoint), str(checkpoints_folder() / kept)))
        await self._prune(kept, checkpoint.name)
        return kept

    async def _go_to(self, place: Detour) -> Detour:
        turns = [turn.id for turn in self.chat.turns]
        if place.checkpoint:
            kept = await self.swap_scene(checkpoints_folder() / place.checkpoint)
            await self._latest_is(place.checkpoint)
            instance, self._edited_by_hand = self._connection.link.instance, False
            self.chat.heading.document, self.chat.heading.file = instance.document, instance.file
        else:
            kept = await self.checkpoint()
        self.chat.turns, problems = await asyncio.to_thread(self.chat.read_turns, place.turns)
        for problem in problems:
            self._report(problem)
        return Detour(turns=turns, checkpoint=kept)

    async def _set_detours(self, detours: list[Detour]) -> None:
        self.chat.detours = detours
        self.chat_replaced.emit()
        await asyncio.to_thread(self.chat.save)

    async def note_saved_as(self, file: Path) -> None:
        """So that the chat is found again when that file is next opened."""
        self.chat.heading.file = str(file)
        await asyncio.to_thread(self.chat.save)

    def _place_of(self, turn: Turn) -> int:
        ids = [each.id for each in self.chat.turns]
        if turn.id not in ids:
            raise UserError(tr("That message is no longer in the chat."))
        return ids.index(turn.id)

    def _note_hand_edit(self) -> None:
        self._edited_by_hand = True

    def _follow_save_as(self) -> None:
        instance, heading = self._connection.instance, self.chat.heading
        if instance and instance.document == heading.document and instance.file not in ("", heading.file):
            self._connection.tasks.spawn(self.note_saved_as(Path(instance.file)))

    async def _hold(self) -> None:
        with suppress(UserError):  # Saving the chat reports a full disk.
            await asyncio.to_thread(hold_chat, self.chat.id)

    async def _latest_is(self, checkpoint: str | None) -> None:
        if self.note_latest:
            await self.note_latest(checkpoint)

    async def _prune(self, *keep: str) -> None:
        spared = [detour.checkpoint or "" for detour in self.chat.detours[-_SPARED_DETOURS:]]
        await asyncio.to_thread(checkpoints.prune, self._settings().checkpoint_megabytes, {*keep, *spared})
