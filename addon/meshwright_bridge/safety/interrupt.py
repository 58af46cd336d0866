"""Breaking into running Python from the socket thread."""

import ctypes
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from ..blender_context import overriding
from ..link.call import Abort, StopSignal

_sleep = time.sleep


class Interrupted(Abort):
    pass


class _Sleeping(threading.local):
    stop: StopSignal | None = None


_sleeping = _Sleeping()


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
                stop.on_stop, _sleeping.stop = interrupt, stop
                stop.check()
                work()
        finally:
            # An interruption can still land in here, until the lock is ours.
            while True:
                try:
                    with lock:
                        armed, _sleeping.stop = False, None
                        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, None)
                    break
                except Interrupted:
                    continue
    stop.check()


def _wakeable_sleep(seconds: float) -> None:
    if _sleeping.stop is None:
        _sleep(seconds)
    elif _sleeping.stop.wait(seconds):
        raise Interrupted
