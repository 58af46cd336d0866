"""The scene's collections and objects, kept up by changes alone, and what the user does to them."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Literal

from meshwright.core.errors import UserError
from meshwright.core.events import Signal
from meshwright.core.text import tr
from meshwright.session.connection import Connection
from meshwright.session.official import SwappedServer
from meshwright.session.refresher import Refresher
from meshwright.session.summary_rows import SummaryRows
from meshwright_bridge.api import Json
from meshwright_bridge.api.operations import GetObjectsSummary, JumpToObject, Operation
from meshwright_bridge.api.permissions import Terms
from meshwright_bridge.api.window_operations import ReadOutline, Rename, Row, Select, SetVisible, State

MAX_NAMED = 50
_SELECTED, _ACTIVE = int(State.SELECTED), int(State.ACTIVE)


class NotInObjectMode(UserError):
    """The selection cannot change without taking the user out of their mode."""


class Outline:
    def __init__(self, connection: Connection) -> None:
        self.rows: dict[str, Row] = {}
        self.selected: dict[int, Row] = {}
        self.active: Row | None = None
        self.mode = "OBJECT"
        self.changed: Signal[[]] = Signal()
        self.follower: Callable[[list[Row], list[str]], Awaitable[None]] | None = None
        """Is given the rows that changed and the keys that went. The next change waits for it."""
        self._connection = connection
        self._marked: dict[str, Row] = {}
        self._version = self._document = ""
        self._refresher = Refresher(self._fetch, connection)
        self._summary_rows = SummaryRows()
        connection.event.connect(self._received)
        if connection.swapped:
            connection.swapped.searched.connect(lambda: self._refresher.request(burst=False))

    @property
    def only_server(self) -> SwappedServer | None:
        """The way to a Blender that lacks our bridge."""
        swapped = self._connection.swapped
        return swapped if swapped and swapped.lacks_bridge and self._connection.instance is None else None

    def refresh(self) -> None:
        self._refresher.hurry()

    def names(self) -> list[str]:
        return list(dict.fromkeys(row.name for row in self.rows.values()))

    def context_of(self, text: str, *, with_selection: bool) -> Json:
        """What the model should know of the things that a message points at."""
        context: Json = {}
        if "@" in text and (mentioned := mentions(text, {row.name for row in self.rows.values()})):
            context["mentioned"] = mentioned
        if with_selection and self.selected:
            first = [self.active] if self.active and self.active.id in self.selected else []
            names = dict.fromkeys(row.name for row in islice(chain(first, self.selected.values()), MAX_NAMED))
            context["selected"] = list(names)
            context |= {"selected_count": len(self.selected), "mode": self.mode}
            context |= {"active": self.active.name} if self.active else {}
        return context

    async def select(
        self, ids: Sequence[int], how: Literal["replace", "add", "remove"] = "replace", *, leave_mode: bool = False
    ) -> None:
        if self.only_server:  # Its jump selects.
            return
        try:
            reply, _ = await self._connection.link.call(Select(tuple(ids), how, leave_mode))
        finally:
            self.refresh()  # If nothing changed, that is news to a view that has run ahead.
        if not reply["result"]["done"]:
            raise NotInObjectMode(tr("Blender is not in Object Mode, so its selection was left alone."))

    async def jump_to(self, name: str) -> None:
        """Centres the user's viewport in Blender on it."""
        if (server := self.only_server) is None:
            await self._connection.link.call(JumpToObject(name))  # There it keeps its place among the clicks.
        elif (result := await server.call(JumpToObject.NAME, {"name": name})).failed:
            raise UserError(result.text[:300])
        else:
            self.refresh()

    async def rename(self, uid: int, name: str) -> str:
        """Gives the name that it got, as Blender numbers one that is taken."""
        given: str = (await self.edit(Rename(uid, name)))["name"]
        return given

    async def set_visible(self, ids: Sequence[int], *, visible: bool) -> None:
        await self.edit(SetVisible(tuple(ids), visible))

    async def edit(self, operation: Operation, gesture: str = "") -> Json:
        """An edit that the user makes through the window."""
        return await self._connection.edit_by_hand(operation, Terms(document=self._document, gesture=gesture))

    def _received(self, event: Json) -> None:
        if event["event"] == "changed" and event["tree"]:
            self._refresher.request(burst=not event["by_hand"])

    async def _fetch(self) -> Json | None:
        if server := self.only_server:
            return await self._fetch_summary(server)
        if self._connection.instance is None:
            await self._take({"version": "", "document": "", "mode": "OBJECT", "whole": True, "rows": []})
            return None
        reply, _ = await self._connection.link.call(ReadOutline(self._version))
        await self._take(reply["result"])
        return reply

    async def _fetch_summary(self, server: SwappedServer) -> Json:
        started = time.monotonic()
        with suppress(UserError, KeyError, TypeError):  # The search says what is wrong with the server.
            summary = (await server.call(GetObjectsSummary.NAME, {})).structured["result"]
            rows, mode = self._summary_rows.of(summary), summary["object_mode"] or "OBJECT"
            changed = [row for row in rows if self.rows.get(row.key) != row]
            removed = list(self.rows.keys() - {row.key for row in rows})
            await self._take(
                {"version": "", "document": "", "mode": mode, "whole": False, "rows": changed, "removed": removed}
            )
        return {"seconds": time.monotonic() - started}

    async def _take(self, reply: Json) -> None:
        await _breathe(reply["rows"])
        rows = list(map(Row._make, reply["rows"]))
        removed = list(self.rows.keys() - {row.key for row in rows}) if reply["whole"] else reply["removed"]
        for key in removed:
            del self.rows[key]
            self._marked.pop(key, None)
        for row in rows:
            self.rows[row.key] = row
            if row.state & (_SELECTED | _ACTIVE):
                self._marked[row.key] = row
            else:
                self._marked.pop(row.key, None)
        self._version, self._document, self.mode = reply["version"], reply["document"], reply["mode"]
        self.selected = {row.id: row for row in self._marked.values() if row.state & _SELECTED}
        self.active = next((row for row in self._marked.values() if row.state & _ACTIVE), None)
        await _breathe(rows)
        if self.follower:
            await self.follower(rows, removed)
        self.changed.emit()


async def _breathe(rows: Sequence[object]) -> None:
    """Between the steps of a large change, so that the window goes on drawing."""
    if len(rows) > 1000:
        await asyncio.sleep(0.002)


def mentions(text: str, names: set[str]) -> list[str]:
    """Names may hold spaces, so each `@` stands for the longest name that follows it."""
    lengths, found = sorted(set(map(len, names)), reverse=True), {}
    for at in (match.end() for match in re.finditer(r"(?<![A-Za-z0-9])@", text)):
        for length in lengths:
            name, after = text[at : at + length], text[at + length : at + length + 1]
            if name in names and not (after.isascii() and after.isalnum()):
                found[name] = True
                break
        if len(found) == MAX_NAMED:
            break
    return list(found)
