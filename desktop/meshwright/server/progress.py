"""Telling a client how a long call is going, which also keeps it from giving up."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

Report = Callable[[float, float | None, str | None], Awaitable[None]]

_EVERY_S, _LEAST_STEP = 0.5, 0.001


class Progress:
    def __init__(self) -> None:
        self.message: str | None = None
        self._percent: float | None = None

    def advance(self, fraction: float) -> None:
        self._percent = fraction * 100

    @contextmanager
    def reported_to(self, report: Report) -> Iterator[None]:
        reporting = asyncio.create_task(self._keep_reporting(report))
        try:
            yield
        finally:
            reporting.cancel()

    async def _keep_reporting(self, report: Report) -> None:
        done = 0.0
        while True:
            await asyncio.sleep(_EVERY_S)
            done = round(max(self._percent or 0, done + _LEAST_STEP), 3)  # The protocol wants it to rise every time.
            await report(done, None if self._percent is None else max(done, 100), self.message)
