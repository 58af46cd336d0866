"""What other programs, such as Claude Code, do in this window's Blender."""

import time

from meshwright.core.events import Signal
from meshwright.session.connection import Connection
from meshwright.store.chats import Step
from meshwright_bridge.api import Json

MAX_KEPT = 100


class Visitors:
    def __init__(self, connection: Connection) -> None:
        self.steps: list[Step] = []
        self.changed: Signal[[]] = Signal()
        self._connection = connection
        self._running: dict[int, tuple[Step, float]] = {}
        connection.event.connect(self._received)
        connection.changed.connect(self._stop_if_disconnected)

    def clear(self) -> None:
        self.steps = []
        self.changed.emit()

    def _received(self, event: Json) -> None:
        if event["event"] != "call":
            return
        if not event.get("ended"):
            title, code = f"{event['client']}: {event['label'] or event['op']}", event["code"]
            step = Step(tool=event["op"], title=title, arguments={"code": code} if code else {})
            self._running[event["call"]] = step, time.monotonic()
            self.steps = [*self.steps, step][-MAX_KEPT:]
        elif event["call"] in self._running:
            step, started = self._running.pop(event["call"])
            step.state, step.output = "failed" if event["error"] else "done", event["error"]
            step.changes, step.seconds = event["changes"], time.monotonic() - started
        self.changed.emit()

    def _stop_if_disconnected(self) -> None:
        if self._connection.instance is None and self._running:
            for step, _ in self._running.values():
                step.state = "stopped"
            self._running.clear()
            self.changed.emit()
