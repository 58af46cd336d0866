"""The servers that the user has added, and the further Blenders that have joined the chat."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from meshwright.blender.discovery import Target
from meshwright.blender.link import Link
from meshwright.core.events import Signal
from meshwright.core.text import tr
from meshwright.hub import ways
from meshwright.hub.channel import Way
from meshwright.hub.naming import unused_name
from meshwright.hub.other_server import OtherServer
from meshwright.session.approvals import Approvals
from meshwright.session.connection import Connection, own_server
from meshwright.store.keys import Keys
from meshwright.store.server_secrets import filled_in, hide_secrets, secret_names
from meshwright.store.settings import ServerEntry, Settings, readable_settings
from meshwright_bridge.api.instances import Instance

_FIRST_TRY_S = 20


@dataclass(frozen=True)
class Member:
    server: OtherServer
    prefix: str
    entry: ServerEntry | None = None
    link: Link | None = None
    """To a further Blender, which guards its own calls and asks through this."""


class Hub:
    def __init__(
        self,
        connection: Connection,
        approvals: Approvals,
        keys: Keys,
        settings: Callable[[], Settings],
        change_settings: Callable[[Settings], Awaitable[None]],
    ) -> None:
        self.added: dict[str, Member] = {}
        """By name, those that are switched on."""
        self.joined: dict[str, Member] = {}
        """By instance id."""
        self.changed: Signal[[]] = Signal()
        self._connection, self._approvals, self._keys = connection, approvals, keys
        self._settings, self._change_settings = settings, change_settings
        self._closing: set[asyncio.Task[None]] = set()
        self._editing = asyncio.Lock()
        connection.changed.connect(lambda: self.leave(connection.instance.id) if connection.instance else None)

    def follow_settings(self) -> None:
        wanted = {name: entry for name, entry in self._settings().servers.items() if entry.enabled}
        for name in [name for name, member in self.added.items() if member.entry != wanted.get(name)]:
            self._close(self.added.pop(name))
        for name, entry in wanted.items():
            if name not in self.added:
                server = OtherServer(name, partial(self._way_to, entry), self.changed.emit)
                self.added[name] = Member(server, self._prefix(entry.tools_prefix or name), entry)
        self.changed.emit()

    async def members(self) -> list[Member]:
        """Once each has been tried, unless one is slow to start."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_FIRST_TRY_S):
                for member in self._everyone():
                    await member.server.tried.wait()
        for member in self._everyone():
            member.server.tried.set()  # It holds up one turn at most.
        return self._everyone()

    async def change(self, entries: dict[str, ServerEntry], *, removing: str | None = None) -> bool:
        """False if a secret lasts only until the app closes, for want of a keyring."""
        async with self._editing:
            hidden = {name: hide_secrets(entry) for name, entry in entries.items()}
            secrets = {name: value for _, own in hidden.values() for name, value in own.items()}
            kept = [await self._keys.keep_secret(_in_keyring(name), value) for name, value in secrets.items()]
            before = (await asyncio.to_thread(readable_settings)).servers  # Another window may have added one.
            after = {name: entry for name, entry in before.items() if name != removing or name in entries}
            after |= {name: entry for name, (entry, _) in hidden.items()}
            await self._change_settings(self._settings().model_copy(update={"servers": after}))
            was, now = [await self._secrets_of(*each.values()) for each in (before, after)]
            for name in was.keys() - now:
                await self._keys.forget(_in_keyring(name))
            return all(kept)

    async def join(self, instance: Instance) -> None:
        link = await Target(instance.id).link()
        link.event.connect(partial(self._approvals.relay, link))
        link.lost.connect(self._approvals.drop_the_disconnected)
        await link.request({"type": "subscribe", "window": self._connection.window_name})

        async def way() -> Way:
            return own_server(["--instance", instance.id])

        self.leave(instance.id)
        name = instance.file_name if instance.file else tr("Untitled")
        prefix = self._prefix(f"blender_{Path(instance.file).stem.lower()[:20]}")
        self.joined[instance.id] = member = Member(OtherServer(name, way, self.changed.emit), prefix, link=link)
        link.lost.connect(lambda: self.leave(instance.id) if self.joined.get(instance.id) is member else None)
        self.changed.emit()

    def leave(self, instance_id: str) -> None:
        if member := self.joined.pop(instance_id, None):
            self._close(member)
            self.changed.emit()

    def send_the_joined_away(self) -> None:
        for instance_id in list(self.joined):
            self.leave(instance_id)

    async def close(self) -> None:
        for member in self._everyone():
            self._close(member)
        self.added, self.joined = {}, {}
        await asyncio.gather(*self._closing)

    def _everyone(self) -> list[Member]:
        return [*self.added.values(), *self.joined.values()]

    def _prefix(self, wanted: str) -> str:
        return unused_name(wanted[:30], {member.prefix for member in self._everyone()})

    def _close(self, member: Member) -> None:
        self._approvals.forget_tools_under(member.prefix)
        if member.link:
            member.link.close()
        self._closing.add(task := asyncio.create_task(member.server.close()))
        task.add_done_callback(self._closing.discard)

    async def _secrets_of(self, *entries: ServerEntry) -> dict[str, str]:
        """A secret that the user has added to holds the one before it."""
        found: dict[str, str] = {}
        wanted = {name for entry in entries for name in secret_names(entry.model_dump_json())}
        while wanted:
            name = wanted.pop()
            found[name] = await self._keys.find_secret(_in_keyring(name))
            wanted |= secret_names(found[name]) - found.keys()
        return found

    async def _way_to(self, entry: ServerEntry) -> Way:
        entry = filled_in(entry, await self._secrets_of(entry))
        if entry.url:
            return ways.http(entry.url, entry.headers, events=entry.sse)
        environment, folder = ways.modest_environment() | entry.env, entry.cwd and str(Path(entry.cwd).expanduser())
        return ways.subprocess(ways.command_line(entry.command, entry.args, environment, folder), environment, folder)


def _in_keyring(secret_name: str) -> str:
    return f"server-{secret_name}"
