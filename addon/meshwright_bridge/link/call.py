"""One request on its way through the bridge, and the signal that stops it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..api import Json
from ..api.errors import BridgeError, Code
from ..api.files import home
from ..api.operations import Effect, Operation
from ..api.permissions import Grant, Need, Terms


@dataclass(frozen=True)
class Reply:
    result: object
    payload: bytes = b""


Outcome = Reply | Callable[[], Reply]
"""A function is the rest of the work, which needs no bpy and runs on a thread."""


class Abort(BaseException):
    """Ends a script from outside. Not an Exception, so that the script's own handlers let it pass."""


class NeedsApproval(Abort):
    def __init__(self, need: Need) -> None:
        self.need = need


class StopSignal:
    """Set from any thread. The first reason stands."""

    def __init__(self) -> None:
        self.reason: BridgeError | None = None
        self.on_stop: Callable[[], None] = lambda: None
        self._event = threading.Event()

    def stop(self, reason: BridgeError) -> None:
        self.reason = self.reason or reason
        self._event.set()
        self.on_stop()

    def check(self) -> None:
        if self.reason:
            raise self.reason

    def wait(self, seconds: float) -> bool:
        return self._event.wait(seconds)


@dataclass(eq=False)
class Call:
    operation: Operation
    terms: Terms
    effect: Effect
    finish: Callable[["Call", Reply | BridgeError], None]
    ask: Callable[["Call", Need], None]
    begin: Callable[["Call"], None]
    """These three are safe from any thread."""
    stop: StopSignal = field(default_factory=StopSignal)
    approved: list[Grant] = field(default_factory=list)
    extras: Json = field(default_factory=dict)
    """Fields of the reply beside its result or error: output, changes, notes."""
    queued: float = field(default_factory=time.monotonic)

    @property
    def workspace(self) -> Path:
        return Path(self.terms.workspace or home() / "scratch")

    def may(self, need: Need) -> bool:
        return any(grant.covers(need) for grant in (*self.terms.grants, *self.approved))


def cancelled() -> BridgeError:
    return BridgeError("The call was stopped.", Code.CANCELLED)
