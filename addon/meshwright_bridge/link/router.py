"""Gives each request its meaning: calls, cancellation, subscriptions and approvals."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass
from functools import partial

from ..api import Json
from ..api.errors import BridgeError, Code
from ..api.instances import Instance
from ..api.operations import ExecuteCode, ExecuteStrictly, Operation, operation_named
from ..api.permissions import DENIED, MAX_APPROVALS_A_CALL, Grant, Need, Terms
from ..api.schema import parse
from .call import Call, Outcome, Prepared, Reply, Unfinished, as_bridge_error, cancelled
from .listener import Peer, error_reply

MAX_CALLS_A_CONNECTION = 256
_INTERRUPT_AGAIN_S = _POLL_S = 0.1
_SHOWN_CHARACTERS = 20_000


@dataclass(eq=False)
class _Pending:
    peer: Peer
    id: object
    number: int = 0
    timer: asyncio.TimerHandle | None = None
    question: int | None = None
    running: bool = False
    rest: asyncio.Task[None] | None = None


@dataclass(frozen=True)
class _Question:
    approver: Peer
    answered: Callable[[bool], None]


class Router:
    def __init__(self, submit: Callable[[Call], None], instance: Callable[[], Instance]) -> None:
        self._submit, self._instance = submit, instance
        self._peers: set[Peer] = set()
        self._subscribers: set[Peer] = set()
        self._approvers: list[Peer] = []
        self._windows: dict[str, Peer] = {}
        self._calls: dict[Call, _Pending] = {}
        self._questions: dict[int, _Question] = {}
        self._asking: list[_Pending] = []
        self._numbers = itertools.count(1)

    @property
    def connected(self) -> bool:
        return bool(self._peers)

    def received(self, peer: Peer, message: Json) -> None:
        self._peers.add(peer)
        request_id = message.get("id")
        peer.one_shot = request_id is None
        try:
            self._route(peer, request_id, message)
        except BridgeError as error:
            _reply(peer, request_id, error)

    def lost(self, peer: Peer) -> None:
        self._peers.discard(peer)
        self._subscribers.discard(peer)
        self._approvers = [approver for approver in self._approvers if approver is not peer]
        self._windows = {name: window for name, window in self._windows.items() if window is not peer}
        for call in [call for call, pending in self._calls.items() if pending.peer is peer]:
            self._stop(call, cancelled())
        self._stop_asking(lambda pending: pending.peer is peer)
        for number in [number for number, question in self._questions.items() if question.approver is peer]:
            self._questions.pop(number).answered(False)

    def broadcast(self, event: Json) -> None:
        for peer in self._subscribers:
            peer.send(event)

    def _route(self, peer: Peer, request_id: object, message: Json) -> None:
        result: Json = {}
        match message:
            case {"type": "call", "op": str(name)} if declared := operation_named(name):
                return self._accept(peer, request_id, parse(declared, message.get("args", {})), message)
            case {"type": "execute"}:
                kind = ExecuteStrictly if message.get("strict_json") else ExecuteCode
                return self._accept(peer, request_id, parse(kind, {"code": message.get("code")}), message)
            case {"type": "ask"}:
                return self._ask_for_peer(peer, request_id, parse(Need, message.get("need")), message)
            case {"type": "hello"}:
                result = describe(self._instance())
            case {"type": "subscribe"}:
                self._subscribers.add(peer)
                if message.get("approver"):
                    self._approvers.append(peer)
                if name := str(message.get("window") or ""):
                    self._windows[name] = peer
            case {"type": "cancel", "target": target}:
                self._stop_asking(lambda pending: pending.peer is peer and pending.id == target)
                for call, pending in list(self._calls.items()):
                    if pending.peer is peer and pending.id == target:
                        self._stop(call, cancelled())
            case {"type": "answer", "question": int(number), "allow": bool(allow)}:
                if number in self._questions and self._questions[number].approver is peer:
                    self._questions.pop(number).answered(allow)
            case _:
                wanted = message.get("op") or message.get("type")
                raise BridgeError(f"This add-on does not know the request {wanted!r:.80}.", Code.BAD_REQUEST)
        return _reply(peer, request_id, Reply(result))

    def _accept(self, peer: Peer, request_id: object, operation: Operation, message: Json) -> None:
        if sum(pending.peer is peer for pending in self._calls.values()) >= MAX_CALLS_A_CONNECTION:
            raise BridgeError(f"At most {MAX_CALLS_A_CONNECTION} calls may wait on one connection.", Code.BUSY)
        soon = peer.listener.soon
        call = Call(
            operation,
            parse(Terms, message.get("terms", {})),
            operation.effect(),
            peer.listener.hush,
            finish=lambda call, outcome: soon(partial(self._finish, call, outcome)),
            ask=lambda call, need: soon(partial(self._ask_for_call, call, need)),
            begin=lambda call: soon(partial(self._begin, call)),
            advance=lambda call, fraction: soon(partial(self._advance, call, fraction)),
        )
        self._calls[call] = _Pending(peer, request_id, next(self._numbers))
        self._show(call, {"label": operation.label(), "code": _code_of(call)[:_SHOWN_CHARACTERS]})
        self._submit(call)

    def _show(self, call: Call, facts: Json) -> None:
        """Windows list what other programs do."""
        if client := call.terms.client:
            event = {"event": "call", "call": self._calls[call].number, "client": client, "op": call.operation.NAME}
            for window in self._approvers:
                window.send(event | facts)

    def _begin(self, call: Call) -> None:
        if pending := self._calls.get(call):
            pending.running = True
            _progress(pending, "running")
            pending.timer = pending.peer.listener.loop.call_later(call.terms.timeout, self._stop, call, timed_out(call))

    def _advance(self, call: Call, fraction: float) -> None:
        if (pending := self._calls.get(call)) and pending.id is not None:
            pending.peer.send({"id": pending.id, "progress": "running", "done": fraction})

    def _stop(self, call: Call, reason: BridgeError) -> None:
        pending = self._calls[call]
        self._settle(pending)
        call.stop.stop(reason)
        if pending.running:
            # Again and again: the interruption is lost when it lands in a callback that Blender made.
            pending.timer = pending.peer.listener.loop.call_later(_INTERRUPT_AGAIN_S, self._stop, call, reason)
        elif pending.question is not None:
            self._finish(call, reason)

    def _settle(self, pending: _Pending) -> None:
        if pending.timer:
            pending.timer.cancel()
        if pending.question is not None and (question := self._questions.pop(pending.question, None)):
            question.approver.send({"event": "withdrawn", "question": pending.question})

    async def _finish_later(self, call: Call, rest: Awaitable[Reply]) -> None:
        try:
            self._finish(call, await rest)
        except Exception as error:
            self._finish(call, as_bridge_error(error))

    def _finish(self, call: Call, outcome: Outcome | BridgeError) -> None:
        if not isinstance(outcome, Reply | BridgeError):
            self._calls[call].rest = asyncio.create_task(self._finish_later(call, outcome))
            return
        if isinstance(outcome, Prepared):
            call.prepared = outcome
            self._settle(self._calls[call])
            self._queue_again(call)
            return
        if isinstance(outcome, Unfinished):
            self._settle(pending := self._calls[call])
            call.sequel, call.effect, call.earlier_extras = outcome, outcome.effect, call.extras
            pending.running = False
            if pending.peer.hung_up:
                call.stop.stop(cancelled())
            pending.peer.listener.loop.call_later(_POLL_S, self._queue_again, call)
            return
        error = str(outcome)[:_SHOWN_CHARACTERS] if isinstance(outcome, BridgeError) else ""
        self._show(call, {"ended": True, "error": error, "changes": call.extras.get("changes", {})})
        pending = self._calls.pop(call)
        self._settle(pending)
        _reply(pending.peer, pending.id, outcome, call.extras)
        if call.stop.reason and call.effect.edits and pending.running:
            # Its caller has usually stopped listening, so every window hears how it ended.
            self.broadcast({"event": "stopped", "label": call.operation.label(), "kept": isinstance(outcome, Reply)})

    def _queue_again(self, call: Call) -> None:
        pending = self._calls[call]
        pending.running, call.queued = False, time.monotonic()
        _progress(pending, "queued")
        self._submit(call)

    def _ask_for_call(self, call: Call, need: Need) -> None:
        pending = self._calls[call]
        self._settle(pending)
        pending.running = False

        def deny(why: str) -> None:
            state = "What it did before it began to wait is kept." if call.sequel else "The scene is as it was."
            self._finish(call, BridgeError(f"{need.refusal(why)} {state}", Code.DENIED))

        def answered(allow: bool) -> None:
            pending.question = None
            if not allow:
                return deny(DENIED)
            call.approved.append(Grant.once(need))
            return self._queue_again(call)

        if call.stop.reason:
            self._finish(call, call.stop.reason)
        elif not (approver := self._approver_for(call.terms.window)):
            call.extras["need"] = asdict(need)  # The caller may know of someone to ask.
            deny(need.nobody_to_ask)
        elif len(call.approved) >= MAX_APPROVALS_A_CALL:
            deny(f"One call may ask at most {MAX_APPROVALS_A_CALL} times.")
        else:
            _progress(pending, "asking")
            about = {"label": call.operation.label(), "code": _code_of(call), "client": call.terms.client}
            pending.question = self._ask(approver, need, about, answered)

    def _ask_for_peer(self, peer: Peer, request_id: object, need: Need, message: Json) -> None:
        if not (approver := self._approver_for(str(message.get("window")))):
            raise BridgeError(need.refusal(need.nobody_to_ask), Code.DENIED)
        _progress(pending := _Pending(peer, request_id), "asking")

        def answered(allow: bool) -> None:
            self._asking.remove(pending)
            _reply(peer, request_id, Reply({"allow": allow}))

        about = {key: str(message.get(key, "")) for key in ("label", "code", "client")}
        pending.question = self._ask(approver, need, about, answered)
        self._asking.append(pending)

    def _stop_asking(self, is_meant: Callable[[_Pending], bool]) -> None:
        for pending in list(filter(is_meant, self._asking)):
            self._asking.remove(pending)
            self._settle(pending)

    def _approver_for(self, window: str) -> Peer | None:
        return self._windows.get(window) or next(reversed(self._approvers), None)

    def _ask(self, approver: Peer, need: Need, about: Json, answered: Callable[[bool], None]) -> int:
        number = next(self._numbers)
        self._questions[number] = _Question(approver, answered)
        approver.send({"event": "question", "question": number, "need": asdict(need)} | about)
        return number


def _code_of(call: Call) -> str:
    return getattr(call.operation, "code", "")


def describe(instance: Instance) -> Json:
    return {"id": instance.id, "file": instance.file, "document": instance.document}


def timed_out(call: Call) -> BridgeError:
    return BridgeError(f"The call ran past its limit of {call.terms.timeout:g} s and was stopped.", Code.TIMEOUT)


def _progress(pending: _Pending, state: str) -> None:
    if pending.id is not None:
        pending.peer.send({"id": pending.id, "progress": state})


def _reply(peer: Peer, request_id: object, outcome: Reply | BridgeError, extras: Json | None = None) -> None:
    head: Json = {} if request_id is None else {"id": request_id}
    try:
        if isinstance(outcome, BridgeError):
            peer.send(head | error_reply(outcome) | (extras or {}))
        else:
            peer.send(head | {"status": "ok", "result": outcome.result} | (extras or {}), outcome.payload)
    except BridgeError as too_large:
        peer.send(head | error_reply(too_large))
    if request_id is None:
        peer.transport.close()
