"""What the benchmarks share: a place to run, a Blender at rest, and tables."""

import asyncio
import math
import os
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import qasync
from PySide6.QtWidgets import QApplication

from meshwright.store.settings import Settings, save_settings
from meshwright.ui.collector import collecting_here
from tests.support.blenders import WindowedBlender, start_display

_WINDOW = (1280, 760)  # Its viewport is over 960 pixels wide, as a peer's picture needs.


@contextmanager
def fresh_home():
    """With default settings, but for the workspace."""
    with tempfile.TemporaryDirectory() as folder, screen() as display:
        os.environ.update(MESHWRIGHT_HOME=folder, DISPLAY=display)
        os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
        save_settings(Settings(workspace=folder))
        yield Path(folder)


@contextmanager
def screen():
    process, display = start_display()
    try:
        yield display
    finally:
        process.terminate()
        process.wait()


@contextmanager
def windowed_blender(home):
    """On a screen of its own, where no other window covers it."""
    with screen() as display:
        blender = WindowedBlender(home, display, size=_WINDOW)
        blender.patience = 600
        try:
            yield blender
        finally:
            blender.kill()


def run_with_qt(work):
    app = QApplication.instance() or QApplication(["", "-platform", "xcb"])
    with collecting_here(), asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(app)) as runner:
        return runner.run(work)


async def at_rest(blender):
    """Blender redraws after a change, which takes long on software GL, and would be timed with the next call."""
    processes = [psutil.Process(blender.process.pid), psutil.Process()]
    for process in processes:
        process.cpu_percent()
    for _ in range(1000):
        await asyncio.sleep(0.2)
        if max(process.cpu_percent() for process in processes) < 15:
            return


async def milliseconds(work, runs, before=None):
    """The time of each run, after one that is not counted."""
    times = []
    for _ in range(runs + 1):
        if before:
            await before()
        times.append(await seconds(work) * 1000)
    return times[1:]


async def seconds(work):
    """Work that times itself gives its own."""
    started = time.perf_counter()
    own = await work()
    return own if isinstance(own, float) else time.perf_counter() - started


def percentile_95(times):
    return sorted(times)[math.ceil(len(times) * 0.95) - 1]


def figure(value):
    return f"{value:,.0f}" if value >= 20 else f"{value:.1f}"


def tell(*words):
    print(*words, file=sys.stderr, flush=True)


def print_table(head, rows):
    print(f"| {' | '.join(head)} |\n|---|{'--:|' * (len(head) - 1)}")
    print("".join(f"| {' | '.join(row)} |\n" for row in rows), flush=True)
