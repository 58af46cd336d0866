"""Checkpoints around turns, and going back to one."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from meshwright.core.errors import UserError
from meshwright.core.events import Signal
from meshwright.session.connection import Connection
from meshwright.store import checkpoints
from meshwright.store.chats import Chat, Detour, Turn
from meshwright.store.settings import Settings
from meshwright_bridge.api.checkpoints import checkpoints_folder, new_name
from meshwright_bridge.api.operations import RestoreCheckpoint, SaveCheckpoint

MAX_DETOURS = 20
_SPARED_DETOURS = 3


class OtherSceneOpen(UserError):
    """The restore would replace a scene that this chat has nothing to do with."""


class Timeline:
    def __init__(self, connection: Connection, settings: Callable[[], Settings], report: Callable[[str], None]) -> None:
        self.chat = Chat()
        self.chat_replaced: Signal[[]] = Signal()
        self.latest_changed: Signal[[str | None]] = Signal()
        """Names the checkpoint that is nearest to the scene as it stands."""
        self._connection, self._settings, self._report = connection, settings, report

    def replace_chat(self, chat: Chat) -> None:
        self.chat = chat
        self.chat_replaced.emit()

    async def checkpoint(self) -> str:
        name = new_name()
        await self._connection.link.call(SaveCheckpoint(str(checkpoints_folder() / name)))
        self.latest_changed.emit(name)
        await self._prune(name)
        return name

    def discard_before(self, turn: Turn) -> None:
        """For a turn that changed nothing after all."""
        if name := turn.before:
            turn.before = None
            earlier = [each.after or each.before for each in self.chat.turns if each.before]
            self.latest_changed.emit(earlier[-1] if earlier else None)
            checkpoints.discard(name)

    async def restore(self, kept_turns: int, *, as_it_ended: bool, over_any_scene: bool) -> None:
        """Goes back to the end of the last kept turn, or else to just before the first that is dropped."""
        turns = self.chat.turns
        candidates = [turns[kept_turns - 1].after] if as_it_ended else []
        checkpoint = next(filter(None, candidates + [turn.before for turn in turns[kept_turns:]]), None)
        instance = self._connection.link.instance
        related = any(turn.document == instance.document or turn.file == instance.file != "" for turn in turns)
        if checkpoint and not (related or over_any_scene):
            raise OtherSceneOpen(
                f"{instance.file_name} is open, and this chat was about another scene. Replace it with that one? "
                "“Take it back” returns to it afterwards."
            )
        here = await self._go_to(Detour(turns=[turn.id for turn in turns[:kept_turns]], checkpoint=checkpoint))
        self._set_detours([*self.chat.detours, here][-MAX_DETOURS:])

    async def take_back_restore(self) -> None:
        """What is left goes to the back of the line, so that pressing on reaches every version."""
        if detours := self.chat.detours:
            self._set_detours([await self._go_to(detours[-1]), *detours[:-1]])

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
            self.latest_changed.emit(place.checkpoint)
        else:
            kept = await self.checkpoint()
        for problem in self.chat.read_turns(place.turns):
            self._report(problem)
        return Detour(turns=turns, checkpoint=kept)

    def _set_detours(self, detours: list[Detour]) -> None:
        self.chat.detours = detours
        self.chat_replaced.emit()
        self.chat.save()

    async def _prune(self, *keep: str) -> None:
        spared = [detour.checkpoint or "" for detour in self.chat.detours[-_SPARED_DETOURS:]]
        await asyncio.to_thread(checkpoints.prune, self._settings().checkpoint_megabytes, {*keep, *spared})
