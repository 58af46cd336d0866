"""Collects garbage on the window's thread alone. A Qt object that is freed on any other can crash the app."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer

_EVERY_MS = 500


@contextmanager
def collecting_here() -> Iterator[None]:
    timer = QTimer(interval=_EVERY_MS)
    timer.timeout.connect(_collect)
    gc.disable()
    timer.start()
    try:
        yield
    finally:
        timer.stop()
        gc.enable()


def _collect() -> None:
    """The oldest generation that Python would have collected by now."""
    due = [
        age for age, (count, limit) in enumerate(zip(gc.get_count(), gc.get_threshold(), strict=True)) if count > limit
    ]
    if 0 in due:
        gc.collect(max(due))
