"""The stored chats, and which of them goes with the scene that is open."""

import asyncio

from meshwright.agent.endings import Ending
from meshwright.agent.history import seal
from meshwright.blender import discovery
from meshwright.core.errors import UserError
from meshwright.core.events import Signal
from meshwright.core.text import tr
from meshwright.session.timeline import Timeline
from meshwright.store.chat_list import delete_chat, list_chats
from meshwright.store.chats import Chat, Heading, Step, title_from
from meshwright.store.owners import chats_open_elsewhere
from meshwright_bridge.api.instances import Instance


async def own_blender(heading: Heading) -> Instance | None:
    """The one that has the chat's very scene, or else one that has its file."""
    blenders = [each for each in await discovery.open_blenders() if heading.is_about(each)]
    return min(blenders, key=lambda each: each.document != heading.document, default=None)


async def belongs_to(heading: Heading, instance: Instance) -> bool:
    if heading.document == instance.document or not heading.is_about(instance):
        return heading.is_about(instance)
    own = await own_blender(heading)  # One file can be open in two Blenders.
    return own is None or own.document != heading.document


class Shelf:
    def __init__(self, timeline: Timeline) -> None:
        self.changed: Signal[[]] = Signal()
        self._timeline = timeline

    async def take(self, chat_id: str) -> tuple[Chat, list[str]]:
        """The chat, ready to go on, and a message for each part of it that could not be read."""
        chat = self._timeline.chat
        if chat_id == chat.id:
            return chat, []
        await self._check_is_free(chat_id)
        chat, problems = await asyncio.to_thread(Chat.load, chat_id)
        for turn in chat.turns:
            if not turn.ending:  # The app went down during it.
                seal(turn.messages)
                turn.ending = Ending.FAILED
                for entry in turn.entries:
                    if isinstance(entry, Step) and entry.state == "running":
                        entry.state = "stopped"
        return chat, problems

    async def newest_about(self, instance: Instance) -> str | None:
        chats, taken = await asyncio.to_thread(lambda: (list_chats(), chats_open_elsewhere()))
        for chat in chats:
            if chat.id not in taken and await belongs_to(chat.heading, instance):
                return chat.id
        return None

    async def rename(self, chat_id: str, title: str) -> None:
        if title.strip():
            chat, _ = await self.take(chat_id)
            chat.heading.title = title_from(title)
            await asyncio.to_thread(chat.save)
        self.changed.emit()

    async def delete(self, chat_id: str) -> None:
        await self._check_is_free(chat_id)
        await asyncio.to_thread(delete_chat, chat_id)
        self.changed.emit()

    async def _check_is_free(self, chat_id: str) -> None:
        if chat_id in await asyncio.to_thread(chats_open_elsewhere):
            raise UserError(tr("That chat is open in another Meshwright window. Leave it there first."))
