"""Collects garbage on the window's thread alone. A Qt object that is freed on any other can crash the app."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer

_YOUNG_MS, _YOUNG_OBJECTS = 100, 2000
_ALL_MS = 600_000  # Visiting a long chat and a large scene takes a moment.


@contextmanager
def collecting_here() -> Iterator[None]:
    young, everything = QTimer(interval=_YOUNG_MS), QTimer(interval=_ALL_MS)
    young.timeout.connect(lambda: gc.get_count()[0] > _YOUNG_OBJECTS and gc.collect(1))
    everything.timeout.connect(lambda: gc.collect())
    gc.disable()
    young.start()
    everything.start()
    try:
        yield
    finally:
        young.stop()
        everything.stop()
        gc.enable()
