"""Holding the socket thread still, for the Blenders that run Python 3.11 (4.5 and 5.0).

Under a context override, their C code takes "some thread holds the interpreter lock" to mean "I hold it". If another
thread runs Python during an operator, both use the interpreter at once, and Blender crashes.
"""

import queue
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

NEEDED = sys.version_info < (3, 12)


class Hush:
    """For the main thread's use."""

    def __init__(self, on_socket_thread: Callable[[Callable[[], object]], None]) -> None:
        self._on_socket_thread = on_socket_thread
        self._release: queue.SimpleQueue[None] | None = None

    @contextmanager
    def held(self, still: bool = True) -> Iterator[None]:
        """With `still` false, lets it run for a while inside a block that holds it."""
        was_still = self._release is not None
        try:
            self._set(still and NEEDED)
            yield
        finally:
            self._set(was_still)

    def _set(self, still: bool) -> None:
        if still and self._release is None:
            # Unlike an Event, these cannot be left locked by a Stop that lands half way.
            arrived: queue.SimpleQueue[None] = queue.SimpleQueue()
            release: queue.SimpleQueue[None] = queue.SimpleQueue()
            self._release = release

            def wait() -> None:
                arrived.put(None)
                release.get()

            self._on_socket_thread(wait)
            with suppress(queue.Empty):  # The thread has ended.
                arrived.get(timeout=5)
        elif not still and self._release:
            self._release.put(None)
            self._release = None
