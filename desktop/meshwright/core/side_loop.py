"""An event loop on a thread of its own, for work that would hold up the window's."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Coroutine
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_GATHER_S = 0.03


async def aside(work: Coroutine[Any, Any, T]) -> T:
    """Cancelling the caller cancels the work."""
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, _loop()))


async def computed_aside(work: Callable[[], T]) -> T:
    """For plain Python. On threads of their own, such jobs would each take a share of the window's time."""

    async def compute() -> T:
        return work()

    return await aside(compute())


async def streaming_aside(
    work: Callable[[Callable[[str], None]], Coroutine[Any, Any, T]], on_text: Callable[[str], None]
) -> T:
    """The text that it writes reaches `on_text` on this thread, gathered into a few pieces a second."""
    written: deque[str] = deque()
    task = asyncio.ensure_future(aside(work(written.append)))
    try:
        while not task.done():
            await asyncio.wait([task], timeout=_GATHER_S)
            if text := "".join(written.popleft() for _ in range(len(written))):
                on_text(text)
        return task.result()
    finally:
        task.cancel()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.SelectorEventLoop()
    threading.Thread(target=loop.run_forever, name="side loop", daemon=True).start()
    return loop
