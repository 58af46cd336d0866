"""Breaking into running Python from the socket thread."""

import ctypes
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from ..blender_context import overriding
from ..link.call import Abort, StopSignal

_NAP_S = 0.02

_sleep = time.sleep


class Interrupted(Abort):
    pass


def run_interruptibly(work: Callable[[], None], stop: StopSignal) -> None:
    """Raises the stop's reason if it comes before `work` ends."""
    thread, lock, armed = ctypes.c_ulong(threading.get_ident()), threading.Lock(), True

    def interrupt() -> None:
        with lock:
            if armed:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Interrupted))

    with overriding(time, sleep=_wakeable_sleep):
        try:
            with suppress(Interrupted):
                stop.on_stop = interrupt
                stop.check()
                work()
        finally:
            # An interruption can still land in here, until the lock is ours.
            while True:
                try:
                    with lock:
                        armed = False
                        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, None)
                    break
                except Interrupted:
                    continue
            stop.check()  # Before any other error, which the interruption may have caused.


def _wakeable_sleep(seconds: float) -> None:
    """An interruption can only land between two naps."""
    until = time.monotonic() + seconds
    _sleep(min(seconds, _NAP_S))
    while (left := until - time.monotonic()) > 0:
        _sleep(min(left, _NAP_S))
