"""Signals and background tasks, with no Qt."""

import asyncio
import gc
import importlib
import logging
import signal
import sys
import threading
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Generic, ParamSpec, TypeVar

from meshwright.core.errors import UserError
from meshwright.core.text import tr

P = ParamSpec("P")
T = TypeVar("T")

log = logging.getLogger(__name__)
_SLICE_S = 0.008
_loading = threading.Lock()


class Signal(Generic[P]):
    def __init__(self) -> None:
        self._listeners: list[Callable[P, object]] = []

    def connect(self, listener: Callable[P, object]) -> None:
        self._listeners.append(listener)

    def emit(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for listener in self._listeners:
            listener(*args, **kwargs)


class Tasks:
    """Work that nobody awaits. Its failures are reported, and it ends with its owner."""

    def __init__(self, report: Callable[[str], object]) -> None:
        self._report = report
        self._running: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.ensure_future(work)
        self._running.add(task)
        task.add_done_callback(self._ended)
        return task

    async def close(self) -> None:
        while running := list(self._running):
            for task in running:
                task.cancel()
            await asyncio.wait(running)

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self._report(explain(error))


async def end_task(task: asyncio.Task[Any] | None) -> None:
    """Cancels it and waits until it has let go, however it ends."""
    if task:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


def on_quit_signals(action: Callable[[], object]) -> None:
    with suppress(NotImplementedError):  # Windows.
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, action)


def explain(error: BaseException) -> str:
    if isinstance(error, UserError):
        return str(error)
    log.error("Unexpected failure", exc_info=error)
    text = tr("Something went wrong inside Meshwright ({cause}). The log has the details.")
    return text.format(cause=f"{type(error).__name__}: {error}")


async def in_slices(items: Iterable[T]) -> AsyncIterator[T]:
    """For a long loop on the window's thread, which then goes on drawing and taking clicks."""
    until = time.monotonic() + _SLICE_S
    for item in items:
        yield item
        if time.monotonic() > until:
            await asyncio.sleep(0.001)
            until = time.monotonic() + _SLICE_S


async def load_in_background(module: str) -> None:
    """A large library takes a second to import. Its objects last, so the collector need never stop us to visit them."""

    def load() -> None:
        with _loading:
            if module not in sys.modules:
                importlib.import_module(module)
                gc.freeze()

    await in_daemon_thread(load)


async def in_daemon_thread(work: Callable[[], T]) -> T:
    """Unlike `asyncio.to_thread`, work that never returns does not keep the process from ending."""
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
