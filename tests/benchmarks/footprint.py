"""What the app costs by being there: its start, its idle CPU and its memory."""

import asyncio
import random
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil

from meshwright.session.connection import server_connection
from meshwright.store.window_state import WindowState
from tests.benchmarks.scenes import MOVE, READ
from tests.benchmarks.timing import at_rest, figure

_IDLE_S, _STARTS, _CALLS = 20, 9, 2000
# Both programs tell when their window is on screen and their event loop is free.
_WATCHED = """
import os, time
from PySide6 import QtCore, QtWidgets
class Watched(QtWidgets.QApplication):
    def __init__(self, arguments):
        super().__init__(arguments)
        self.timer = QtCore.QTimer(interval=1, timeout=self.look)
        self.timer.start()
    def look(self):
        if any(window.isExposed() for window in self.topLevelWindows()):
            self.timer.timeout.connect(lambda: (print(time.time(), flush=True), os._exit(0)))
QtWidgets.QApplication = Watched
"""
_EMPTY = "app = Watched([]); window = QtWidgets.QMainWindow(); window.resize(1280, 800); window.show(); app.exec()"
_APP = "from meshwright.__main__ import main; main()"
_COUNT_REDRAWS = """
redraws = []
for space in (bpy.types.SpaceView3D, bpy.types.SpaceOutliner, bpy.types.SpaceProperties):
    space.draw_handler_add(redraws.append, (1,), 'WINDOW', 'POST_PIXEL')
"""
_DRAG = """
steps, subject = [], bpy.data.objects['Subject']
def drag():
    subject.location.x += 0.001
    steps.append(1)
    return 0
bpy.app.timers.register(drag)
"""


def start():
    def once(program):
        started = time.time()
        return (float(subprocess.check_output([sys.executable, "-c", _WATCHED + program])) - started) * 1000

    WindowState(welcomed=True).save()
    ours, empty = map(median, zip(*[(once(_APP), once(_EMPTY)) for _ in range(_STARTS)], strict=True))
    return f"{figure(ours)} ms, and an empty PySide6 window {figure(empty)} ms: {ours / empty:.1f}×"


async def beside_blender(blender):
    """The real program, against the same Blender with the add-on turned off."""
    blender.by_hand(_COUNT_REDRAWS)
    with _program("--instance", blender.instance.id) as app:
        await asyncio.sleep(8)
        await at_rest(blender)
        blender.by_hand("redraws.clear()")
        (server,) = app.children()
        shares = await _shares_of_a_core(app.pid, server.pid, blender.process.pid)
        redraws = blender.value("len(redraws)")
        watched = await _steps_of_a_drag(blender)
    blender.by_hand("bpy.ops.meshwright.toggle()")
    await at_rest(blender)
    shares[2] -= (await _shares_of_a_core(blender.process.pid))[0]
    alone = await _steps_of_a_drag(blender)
    parts = "app {:.1%}, server {:.1%}, add-on {:.1%}".format(*shares)
    return {
        "Connected and idle, 10,000 objects": f"{sum(shares):.1%} of a core ({parts}), and {redraws} redraws",
        "Blender's frame rate in a drag, 10,000 objects": f"{watched / alone:.0%} of what it is with no Meshwright",
    }


async def _steps_of_a_drag(blender):
    blender.by_hand(_DRAG)
    await asyncio.sleep(_IDLE_S)
    return blender.by_hand("bpy.app.timers.unregister(drag)\nresult = len(steps)")


async def memory(blender):
    """Of the real program with the model's SDK loaded, which follows the calls, and of the server that takes them."""
    works = {("execute_blender_code", "code", READ): 75, ("get_object_detail_summary", "name", "Subject"): 20}
    works |= {("execute_blender_code", "code", MOVE): 2, ("get_objects_summary",): 2, ("look",): 1}
    server, sizes = server_connection(["--workspace", str(blender.home)]), []
    with _program("--instance", blender.instance.id, before="import meshwright.agent.claude") as app:
        await server.tools()
        (serving,) = [each for each in psutil.Process().children() if "--workspace" in each.cmdline()]
        for number, (tool, *given) in enumerate(random.Random(1).choices(list(works), works.values(), k=_CALLS), 1):
            assert not (await server.call(tool, dict([given] if given else []), repeatable=True)).failed
            if number % (_CALLS // 4) == 0:
                sizes.append(f"{(app.memory_info().rss + serving.memory_info().rss) / 1e6:.0f}")
    await server.close()
    return f"{', '.join(sizes)} MB, after each quarter of {_CALLS:,} calls"


@contextmanager
def _program(*arguments, before=""):
    WindowState(welcomed=True).save()
    with psutil.Popen([sys.executable, "-c", f"{before}\n{_APP}", *arguments]) as app:
        try:
            yield app
        finally:
            app.terminate()


async def _shares_of_a_core(*pids):
    def seconds(pid):
        return sum(int(each.read_text().split()[0]) for each in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9

    before = list(map(seconds, pids))
    await asyncio.sleep(_IDLE_S)
    return [(seconds(pid) - old) / _IDLE_S for pid, old in zip(pids, before, strict=True)]
