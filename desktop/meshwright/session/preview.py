"""The preview's picture, drawn again only when it is out of date and can be seen, and its animation."""

import asyncio
import time
from dataclasses import dataclass

from meshwright.core.errors import UserError
from meshwright.core.events import Signal
from meshwright.session.connection import Connection
from meshwright.session.drafts import STILL_S, Drafts
from meshwright.session.refresher import Refresher
from meshwright_bridge.api import Json
from meshwright_bridge.api.operations import DrawPreview, Viewpoint
from meshwright_bridge.api.permissions import Terms
from meshwright_bridge.api.schema import parse
from meshwright_bridge.api.window_operations import Pick, SetFrame


@dataclass(frozen=True)
class Animation:
    start: int
    end: int
    frame: int
    fps: float
    likely: bool
    """Whether the file holds anything that usually moves."""


@dataclass(frozen=True)
class PreviewFrame:
    pixels: bytes | bytearray
    """Premultiplied RGBA."""
    width: int
    height: int
    floor: list[list[float]]
    size_m: list[float] | None
    """Of what is framed. None if the scene is empty."""
    viewpoint: Viewpoint
    """The same view, fixed in space."""
    unproject: tuple[float, ...]
    animation: Animation


class PreviewFeed:
    def __init__(self, connection: Connection) -> None:
        self.frame: PreviewFrame | None = None
        self.problem = ""
        self.changed: Signal[[]] = Signal()
        self._connection = connection
        self._wanted: DrawPreview | None = None
        self._drawn: tuple[DrawPreview, int] | None = None
        self._revision = 0
        self._drafts, self._is_draft = Drafts(), False
        self._stillness: asyncio.TimerHandle | None = None
        """Runs from each frame until things count as still."""
        self._go_to: int | None = None
        self._playing: asyncio.Task[None] | None = None
        self._refresher = Refresher(self._fetch, connection)
        connection.event.connect(self._received)
        connection.changed.connect(self._connection_changed)

    @property
    def playing(self) -> bool:
        return self._playing is not None

    @property
    def seeking(self) -> bool:
        """Whether a later frame than the one drawn has been asked for by hand."""
        return self._go_to is not None and not self.playing

    @property
    def is_current(self) -> bool:
        """Whether the frame shows the scene as it is, if only as a draft."""
        return self._drawn is not None and self._drawn[0] == self._wanted and self._drawn[1] >= self._revision

    @property
    def is_finished(self) -> bool:
        return self.is_current and not self._is_draft

    def show(self, wanted: DrawPreview | None) -> None:
        """Sets the picture to keep fresh. None while nobody can see it."""
        if wanted is None:
            self.pause()
        if wanted != self._wanted:
            self._wanted = wanted
            self._refresher.hurry()

    async def pick(self, x: float, y: float) -> int | None:
        if self.frame is None:
            return None
        uid: int | None = (await self._connection.link.call(Pick(self.frame.unproject, x, y))).message["result"]["id"]
        return uid

    def go_to(self, frame: int) -> None:
        """Moves Blender's own playhead. Frames that are asked for faster than they can be drawn are dropped."""
        self._go_to = frame
        self._refresher.hurry()

    def play(self) -> None:
        if self.frame and not self._playing:
            self._playing = self._connection.tasks.spawn(self._play(self.frame.animation))
            self.changed.emit()

    def pause(self) -> None:
        if self._playing:
            self._playing.cancel()
            self._playing = self._go_to = None
            self.changed.emit()

    async def _play(self, animation: Animation) -> None:
        began, length = time.monotonic(), animation.end - animation.start + 1
        while True:
            await asyncio.sleep(1 / animation.fps)
            passed = round((time.monotonic() - began) * animation.fps)
            self.go_to(animation.start + (animation.frame - animation.start + passed) % length)

    def _connection_changed(self) -> None:
        if self._connection.instance is None:
            self._drawn, self._revision, self._go_to = None, 0, None
            self.pause()

    def _received(self, event: Json) -> None:
        if event["event"] == "view_moved":
            self._drawn = None
        elif event["event"] == "changed":
            self._revision = event["revision"]
            if event["by_hand"]:
                self.pause()  # Or the next frame would wipe a pose that they have not keyed yet.
        else:
            return
        self._refresher.request(burst=not event.get("by_hand", True))

    async def _fetch(self) -> Json | None:
        wanted, go_to, self._go_to = self._wanted, self._go_to, None
        outdated, moving, reply = go_to is not None or not self.is_current, self._stillness is not None, None
        if self._connection.instance is None:
            self.frame, self.problem, self._is_draft = None, "", False
        elif wanted is None or not (outdated or (self._is_draft and not moving)):
            return None
        else:
            try:
                reply = await self._draw(wanted, self._drafts.of(wanted, moving=moving) if outdated else wanted, go_to)
            except UserError as error:
                self.problem, self._drawn, self._is_draft = str(error), None, False
                self.pause()
        if outdated:
            self._wait_for_stillness()
        self.changed.emit()
        return reply

    def _wait_for_stillness(self) -> None:
        def still() -> None:
            self._stillness = None
            if self._is_draft:
                self._refresher.request(burst=False)

        if self._stillness:
            self._stillness.cancel()
        self._stillness = asyncio.get_running_loop().call_later(STILL_S, still)

    async def _draw(self, wanted: DrawPreview, drawn: DrawPreview, go_to: int | None) -> Json:
        link = self._connection.link
        is_steered = go_to is not None or (self._drawn is not None and self._drawn[0] != wanted)
        # Sent together, so that Blender does not stop to draw its own window between them.
        calls = [*([] if go_to is None else [link.call(SetFrame(go_to))]), link.call(drawn, Terms(burst=is_steered))]
        self._drawn = wanted, -1
        reply, pixels = (await asyncio.gather(*calls))[-1]
        self._is_draft = drawn != wanted
        self._drafts.note_cost(drawn, reply["seconds"])
        result = reply["result"]
        self.problem, self._drawn = "", self._drawn and (wanted, result["revision"])
        self.frame = PreviewFrame(
            pixels,
            result["width"],
            result["height"],
            result["floor"],
            result.get("size_m"),
            parse(Viewpoint, result["viewpoint"]),
            tuple(result["unproject"]),
            Animation(**result["animation"]),
        )
        return reply
