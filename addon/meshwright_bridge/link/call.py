"""One request on its way through the bridge, and the signal that stops it."""

import time
import traceback
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..api import Json
from ..api.errors import BridgeError, Code
from ..api.files import home
from ..api.operations import Effect, Operation
from ..api.permissions import Grant, Need, Terms
from .hush import Hush


@dataclass(frozen=True)
class Reply:
    result: object
    payload: bytes = b""


@dataclass(frozen=True)
class Prepared(Reply):
    """Ends the slow first half of a call, which then goes back to the main thread."""

    result: Json


@dataclass(frozen=True)
class Unfinished(Reply):
    """The call goes on. After a pause in which Blender is free, `then` runs in place of its operation."""

    then: Callable[[Any], Reply] = field(kw_only=True)
    effect: Effect = field(kw_only=True)


Outcome = Reply | Coroutine[Any, Any, Reply]
"""A coroutine is the rest of the work, which needs no bpy and runs on the socket thread."""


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

    def stop(self, reason: BridgeError) -> None:
        self.reason = self.reason or reason
        self.on_stop()

    def check(self) -> None:
        if self.reason:
            raise self.reason


@dataclass(eq=False)
class Call:
    operation: Operation
    terms: Terms
    effect: Effect
    hush: Hush
    finish: Callable[["Call", Outcome | BridgeError], None]
    ask: Callable[["Call", Need], None]
    begin: Callable[["Call"], None]
    advance: Callable[["Call", float], None]
    """These four are safe from any thread."""
    stop: StopSignal = field(default_factory=StopSignal)
    approved: list[Grant] = field(default_factory=list)
    extras: Json = field(default_factory=dict)
    """Fields of the reply beside its result or error: output, changes, notes."""
    prepared: Prepared | None = None
    sequel: Unfinished | None = None
    step: str = ""
    """The marker of its undo step, which its sequels share."""
    earlier_extras: Json = field(default_factory=dict)
    """Those of the runs before its sequel."""
    queued: float = field(default_factory=time.monotonic)

    @property
    def workspace(self) -> Path:
        return Path(self.terms.workspace or home() / "scratch")

    def may(self, need: Need) -> bool:
        return any(grant.covers(need) for grant in (*self.terms.grants, *self.approved))

    def require(self, need: Need | None) -> None:
        if need and not self.may(need):
            raise NeedsApproval(need)


def as_bridge_error(error: Exception) -> BridgeError:
    if isinstance(error, BridgeError):
        return error
    if isinstance(error, OSError):
        return BridgeError(f"{error.strerror}: {error.filename}" if error.filename else str(error))
    print_failure(error)
    return BridgeError(f"{type(error).__name__}: {str(error).strip()}")


def print_failure(error: Exception) -> None:
    with suppress(OSError):  # The output may be a file on a full disk.
        traceback.print_exception(error)


def cancelled() -> BridgeError:
    return BridgeError("The call was stopped.", Code.CANCELLED)
