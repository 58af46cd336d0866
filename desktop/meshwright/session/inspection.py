"""The details of one object, and the sliders that change it."""

from meshwright.blender.link import BlenderError
from meshwright.core.events import Signal
from meshwright.session.connection import Connection
from meshwright.session.outline import Outline
from meshwright.session.refresher import Refresher
from meshwright_bridge.api import Json
from meshwright_bridge.api.errors import Code
from meshwright_bridge.api.window_operations import Inspect, SetModifierInput


class Inspection:
    def __init__(self, connection: Connection, outline: Outline) -> None:
        self.details: Json | None = None
        self.changed: Signal[[]] = Signal()
        self._connection, self._outline = connection, outline
        self._subject: int | None = None
        self._active: int | None = None
        self._watched = False
        self._unsent: dict[str, SetModifierInput] = {}
        self._sending = False
        self._refresher = Refresher(self._fetch, connection)
        connection.event.connect(self._received)
        outline.changed.connect(self._follow_selection)

    @property
    def adjusting(self) -> bool:
        return self._sending

    def look_at(self, uid: int | None) -> None:
        """Also for one that cannot be selected, being hidden or outside the object in Edit Mode."""
        self._subject = uid
        self._refresher.hurry()

    def watch(self, watched: bool) -> None:
        """Nothing is read while nobody can see it."""
        self._watched = watched
        self._refresher.hurry()

    def adjust(self, change: SetModifierInput, gesture: str) -> None:
        """Values that come faster than Blender takes them are skipped, but never the last of a gesture."""
        self._unsent[gesture] = change
        if not self._sending:
            self._sending = True
            self._connection.tasks.spawn(self._send())

    async def _send(self) -> None:
        try:
            while gesture := next(iter(self._unsent), None):
                await self._outline.edit(self._unsent.pop(gesture), gesture)
        finally:
            self._sending = False
            self._unsent.clear()
            self._refresher.hurry()

    def _follow_selection(self) -> None:
        outline = self._outline
        active = outline.active and outline.active.id
        chosen = active if active in outline.selected else next(iter(outline.selected), active)
        if chosen != self._active:
            self._active = chosen
            self.look_at(chosen)

    def _received(self, event: Json) -> None:
        if event["event"] == "changed":
            self._refresher.request(burst=not event["by_hand"])

    async def _fetch(self) -> Json | None:
        if not self._watched:
            return None
        reply = None
        if self._connection.instance and self._subject is not None:
            try:
                reply, _ = await self._connection.link.call(Inspect(self._subject))
            except BlenderError as error:
                if error.code != Code.FAILED:  # Otherwise it has been deleted.
                    raise
        self.details = reply and reply["result"]
        self.changed.emit()
        return reply
