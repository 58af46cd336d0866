"""Bringing back work that a crash, or closing the engine, left unsaved."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from meshwright.agent.history import seal
from meshwright.agent.loop import Ending
from meshwright.blender.installed import find_blender, require_blender
from meshwright.core.errors import UserError
from meshwright.core.events import Signal
from meshwright.session.connection import Connection
from meshwright.session.timeline import Timeline
from meshwright.store.chats import Chat, Detour, Step, Turn
from meshwright.store.settings import Settings
from meshwright.store.unfinished import Unfinished, all_unfinished
from meshwright_bridge.api.checkpoints import MANIFEST, checkpoints_folder, new_name


class Recovery:
    def __init__(
        self,
        connection: Connection,
        timeline: Timeline,
        settings: Callable[[], Settings],
        report: Callable[[str], None],
    ) -> None:
        self.offer: Unfinished | None = None
        """Stays until the user answers it."""
        self.offer_changed: Signal[[]] = Signal()
        self._connection, self._timeline, self._settings, self._report = connection, timeline, settings, report
        self._note: Unfinished | None = None
        connection.lost.connect(self._blender_lost)
        timeline.latest_changed.connect(self._remember)

    def look_for_unfinished_work(self) -> None:
        offer = None
        for note in filter(Unfinished.is_abandoned, all_unfinished(self._report)):
            if note.newest_checkpoint():
                offer = offer or note
            else:
                note.delete()
        self._set_offer(offer)

    def decline(self) -> None:
        if self.offer:
            self.offer.delete()
        self.look_for_unfinished_work()

    async def recover(self) -> None:
        if (offer := self.offer) is None:
            return
        timeline, connection = self._timeline, self._connection
        chat, problems = (timeline.chat, []) if offer.chat == timeline.chat.id else Chat.load(offer.chat)
        if fresh := connection.instance is None:
            in_window = offer.engine is None and await find_blender(self._settings().blender)
            await (connection.launch() if in_window else connection.use_engine())
        checkpoint = offer.newest_checkpoint()
        if saved := checkpoint and _saved_since(checkpoint):
            problems.append(f"{saved} was saved after this work, so only the chat is back. Any turn can be restored.")
        # If only the app went down, Blender still has the scene, and newer than any checkpoint.
        elif checkpoint and connection.link.instance.document != offer.document:
            kept = await timeline.swap_scene(checkpoint)
            if not fresh:
                chat.detours.append(Detour(turns=[turn.id for turn in chat.turns], checkpoint=kept))
            for turn in chat.turns[-1:]:
                turn.partly_lost = True
        for turn in chat.turns[-1:]:
            _seal_if_broken(turn)
            chat.save(turn)
        timeline.replace_chat(chat)
        await timeline.checkpoint()
        offer.delete()
        self._set_offer(None)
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
        self._remember(checkpoint)

    def close(self, *, work_is_saved: bool) -> None:
        """The user's own Blender looks after its scene from here. An engine's would be gone."""
        if self._note and (work_is_saved or not self._note.engine):
            self._note.delete()

    def _remember(self, checkpoint: str | None) -> None:
        instance, engine, chat = self._connection.instance, self._connection.engine, self._timeline.chat
        self._note = Unfinished(
            id=self._note.id if self._note else new_name(),
            chat=chat.id,
            title=chat.turns[0].prompt[:80] if chat.turns else "",
            document=instance.document if instance else "",
            checkpoint=checkpoint,
            engine=engine.id if engine else None,
        )
        self._note.save()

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


def _seal_if_broken(turn: Turn) -> None:
    seal(turn.messages)
    turn.ending = turn.ending or Ending.FAILED
    for entry in turn.entries:
        if isinstance(entry, Step) and entry.state == "running":
            entry.state = "stopped"
