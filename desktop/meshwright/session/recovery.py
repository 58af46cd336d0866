"""Bringing back work that a crash, or closing the engine, left unsaved."""

import asyncio
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from meshwright.blender.installed import find_blender, require_blender
from meshwright.core.errors import UserError
from meshwright.core.events import Signal
from meshwright.core.text import tr
from meshwright.session.connection import Connection
from meshwright.session.shelf import Shelf
from meshwright.session.timeline import Timeline, replace_doubt
from meshwright.store.chats import Detour
from meshwright.store.settings import Settings
from meshwright.store.unfinished import Unfinished, all_unfinished
from meshwright_bridge.api.checkpoints import MANIFEST, checkpoints_folder, new_name


class Recovery:
    def __init__(
        self,
        connection: Connection,
        timeline: Timeline,
        shelf: Shelf,
        settings: Callable[[], Settings],
        report: Callable[[str], None],
    ) -> None:
        self.offer: Unfinished | None = None
        """Stays until the user answers it."""
        self.offer_changed: Signal[[]] = Signal()
        self._connection, self._timeline, self._settings, self._report = connection, timeline, settings, report
        self._note: Unfinished | None = None
        self._shelf, self._writing = shelf, asyncio.Lock()
        connection.lost.connect(self._blender_lost)
        connection.edited_by_hand.connect(self._edited_by_hand)
        timeline.note_latest = self._remember

    @property
    def engine_has_work(self) -> bool:
        return bool(self._note and self._note.engine)

    def look_for_unfinished_work(self) -> None:
        offer = None
        for note in filter(self._is_left_behind, all_unfinished(self._report)):
            if note.newest_checkpoint():
                offer = offer or note
            else:
                note.delete()
        self._set_offer(offer)

    def decline(self) -> None:
        if self.offer:
            self.offer.delete()
        self.look_for_unfinished_work()

    async def recover(self, *, sure: bool) -> None:
        if (offer := self.offer) is None:
            return
        timeline, connection = self._timeline, self._connection
        chat, problems = await self._shelf.take(offer.chat)
        if fresh := connection.instance is None or offer.engine is not None:  # Nothing that is open need make way.
            await self.leave_scene()
            in_window = offer.engine is None and await find_blender(self._settings().blender)
            await (connection.launch() if in_window else connection.use_engine())
        checkpoint = offer.newest_checkpoint()
        if saved := checkpoint and _saved_since(checkpoint):
            text = tr("{file} was saved after this work, so only the chat is back. Any turn can be restored.")
            problems.append(text.format(file=saved))
        # If only the app went down, Blender still has the scene, and newer than any checkpoint.
        elif checkpoint and connection.link.instance.document != offer.document:
            if not (fresh or sure):
                raise replace_doubt(connection.link.instance)
            kept = await timeline.swap_scene(checkpoint)
            if not fresh:
                chat.detours.append(Detour(turns=[turn.id for turn in chat.turns], checkpoint=kept))
            for turn in chat.turns[-1:]:
                turn.partly_lost = True
        chat.heading.document, chat.heading.file = connection.link.instance.document, connection.link.instance.file
        await asyncio.to_thread(chat.save, chat.turns[-1] if chat.turns else None)
        await timeline.switch_chat(chat)
        await timeline.checkpoint()
        offer.delete()
        self.look_for_unfinished_work()
        for problem in problems:
            self._report(problem)

    async def move_to_blender(self) -> None:
        """Carries the engine's scene over into a Blender with a window."""
        await require_blender(self._settings().blender)
        checkpoint = await self._timeline.checkpoint()
        try:
            await self._connection.launch()
            await self._timeline.swap_scene(checkpoints_folder() / checkpoint)
        except UserError:
            self._offer_own_work()
            raise
        await self._remember(checkpoint)

    async def leave_scene(self) -> None:
        """The user's own Blender looks after its scene from here. An engine's would be gone."""
        if self.engine_has_work:
            self._offer_own_work()
        else:
            await self.forget()

    async def close(self, *, work_is_saved: bool) -> None:
        if work_is_saved or not self.engine_has_work:
            await self.forget()

    async def forget(self) -> None:
        note, self._note = self._note, None
        if note:
            async with self._writing:
                await asyncio.to_thread(note.delete)

    def _is_left_behind(self, note: Unfinished) -> bool:
        if note.pid == os.getpid() and not (self._note and self._note.id == note.id):
            return True
        return note.is_abandoned()

    def _edited_by_hand(self) -> None:
        if self._connection.engine and not self._note:
            self._connection.tasks.spawn(self._remember(None))

    async def _remember(self, checkpoint: str | None) -> None:
        instance, engine, chat = self._connection.instance, self._connection.engine, self._timeline.chat
        self._note = note = Unfinished(
            id=self._note.id if self._note else new_name(),
            chat=chat.id,
            title=chat.heading.title,
            document=instance.document if instance else "",
            checkpoint=checkpoint,
            engine=engine.id if engine else None,
        )
        async with self._writing:
            await asyncio.to_thread(note.save)

    def _blender_lost(self, crashed: bool) -> None:
        checkpoint = self._note and self._note.newest_checkpoint()
        if crashed and checkpoint and not self._connection.engine and not _saved_since(checkpoint):
            self._offer_own_work()

    def _offer_own_work(self) -> None:
        offer, self._note = self._note, None
        self._set_offer(offer)

    def _set_offer(self, offer: Unfinished | None) -> None:
        self.offer = offer
        self.offer_changed.emit()


def _saved_since(checkpoint: Path) -> str | None:
    """The name of the user's file, if that is newer than the checkpoint."""
    with suppress(OSError, ValueError, KeyError, TypeError):  # The restore is what reports damage.
        file = json.loads((checkpoint / MANIFEST).read_bytes())["file"]
        if file and Path(file).stat().st_mtime > (checkpoint / MANIFEST).stat().st_mtime:
            return Path(file).name
    return None
