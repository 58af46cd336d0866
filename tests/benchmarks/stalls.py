"""The longest time that the window's thread is held up, among 10,000 objects and a 500-message chat. Linux only.

.venv/bin/python -m tests.benchmarks.stalls
"""

import asyncio
import atexit
import base64
import multiprocessing
import os
import tempfile
import time
from collections import defaultdict
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median

import qasync
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from meshwright.agent.history import result_block, text_block
from meshwright.core.pictures import sheet_png
from meshwright.core.tools import Picture, ToolResult
from meshwright.session.connection import Wanted
from meshwright.store.chats import Chat, Heading, Step, Text, Turn
from meshwright.store.settings import Settings, save_settings
from meshwright.ui.app import running_window
from meshwright.ui.collector import collecting_here
from tests.benchmarks.timing import at_rest
from tests.support.blenders import WindowedBlender, Wire, script, start_display
from tests.support.scripted_api import KEY, ScriptedApi, run_code, say, use
from tests.support.sessions import add, until
from tests.support.window import LEFT, choose, converse, drag, press

ROUNDS = 3
SCENE = """
bpy.ops.mesh.primitive_cube_add()
mesh = bpy.context.object.data
bpy.data.batch_remove([*bpy.data.objects, *bpy.data.collections])
for name, count, family in (('Loose', 7000, 1), ('Families', 3000, 5)):
    collection = bpy.data.collections.new(name)
    bpy.context.scene.collection.children.link(collection)
    for n in range(count):
        cube = bpy.data.objects.new(f'{name} {n}', mesh)
        collection.objects.link(cube)
        if n % family:
            cube.parent, cube.location.z = parent, 3 * (n % family)
        else:
            parent, cube.location = cube, (n % 100 * 3, n // 100 * 3 * (1 if family == 1 else -1), 0)
"""
REPLY = (
    "Here is **the result**, with `code` and a list:\n\n" + "- A point that runs on for a line or so, as they do.\n" * 6
)
LONG_REPLY = (REPLY + f"\n```python\n{script('chair')}\n```\n\n") * 6


class Stopwatch:
    """A timer that should fire every millisecond. The longest gap is the longest stall."""

    def __init__(self):
        self.stalls, self.totals = defaultdict(list), defaultdict(list)
        self.timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.tick)
        self.timer.start()
        self.reset()

    def reset(self):
        self.worst, self.last = (0, 0), self.clocks()

    def clocks(self):
        """The time, and the time less what this thread has spent waiting for a core that others held."""
        now = time.perf_counter()
        return now, now - int(Path("/proc/thread-self/schedstat").read_text().split()[1]) / 1e9

    def tick(self):
        last, self.last = self.last, self.clocks()
        self.worst = tuple(max(worst, now - then) for worst, now, then in zip(self.worst, self.last, last, strict=True))

    @asynccontextmanager
    async def timing(self, name, blender):
        await at_rest(blender)
        self.reset()
        started = time.perf_counter()
        yield
        self.totals[name].append(time.perf_counter() - started)
        await asyncio.sleep(0.7)  # What it set going counts too.
        self.stalls[name].append(self.worst)


def store_chat(picture):
    """250 requests and 250 replies, each with a script. Every fifth has a picture."""
    chat = Chat()
    chat.heading = Heading(title="The long chat")
    for n in range(250):
        code, pictures = {"code": script("chair")}, (Picture("image/png", picture),) * (n % 5 == 0)
        step = Step(tool="execute_blender_code", title=f"Step {n}", arguments=code, state="done", output="{}")
        step.picture, step.changes = picture * len(pictures), {"added": {"objects": ["Chair"]}}
        turn = Turn(prompt=f"Request {n}: make it a little taller", entries=[step, Text(text=REPLY)], ending="done")
        turn.messages = [
            {"role": "user", "content": [text_block(turn.prompt)]},
            {"role": "assistant", "content": [run_code(code["code"]) | {"id": f"t{n}"}]},
            {"role": "user", "content": [result_block(f"t{n}", ToolResult("{}", pictures=pictures))]},
            {"role": "assistant", "content": [text_block(REPLY)]},
        ]
        chat.turns.append(turn)
        chat.save(turn)
    return chat.id


async def scroll(view):
    bar = view.verticalScrollBar()
    for value in [
        *range(bar.maximum(), -1, -max(bar.maximum() // 25, 1)),
        *range(0, bar.pageStep() * 10, bar.pageStep() // 4),
    ]:
        bar.setValue(value)
        await asyncio.sleep(0.016)


async def type_slowly(widget, text):
    for character in text:
        QTest.keyClicks(widget, character)
        await asyncio.sleep(0.15)


async def one_round(blender, chat_id, watch):
    def timing(name):
        return watch.timing(name, blender)

    def by_hand(code):
        return asyncio.to_thread(blender.by_hand, code)

    await at_rest(blender)
    async with running_window(Wanted()) as app:
        tree, outline, composer = app.tree.tree, app.scene.outline, app.chat.composer
        await asyncio.sleep(0.03)  # Its first paint.
        watch.reset()
        started = time.perf_counter()
        await until(lambda: len(tree.scene_model.rows) > 10_000 and app.scene.preview.frame)
        watch.totals[name := "Connect, until tree and preview show"].append(time.perf_counter() - started)
        await app.session.connection.server.tools()
        watch.stalls[name].append(watch.worst)
        await app.session.new_chat()
        async with timing("Open the chat"):
            await app.session.open_chat(chat_id)
        async with timing("Scroll through the chat"):
            await scroll(app.chat.transcript)
        async with timing("Unfold a step"):
            await press(app.chat.transcript, "Details")
        async with timing("Type a mention"):
            await type_slowly(composer.box, "@Loose 123 ")
        async with timing("Send: an edit, a look and a long streamed reply"):
            app.session.timeline.chat.heading.document = app.session.connection.instance.document
            await converse(app, "go")
        async with timing("Undo that turn"):
            await app.session.restore(app.session.timeline.chat.turns[-1], to_its_end=False)
            await until(lambda: len(tree.scene_model.rows) == 10_002)
        composer.box.clear()
        async with timing("Search the chats"):
            choose(app, "Chats")
            await type_slowly(app.chat.chats.search, "taller")
            await until(app.chat.chats.list.count)
        app.chat.show_chat()
        async with timing("Scroll through the tree"):
            await scroll(tree)
        async with timing("Search the tree, and clear the search"):
            await type_slowly(app.tree.search, "1")
            app.tree.search.clear()
        async with timing("Rename by hand, until the tree shows it"):
            await by_hand("bpy.data.objects['Loose 0'].name = 'First'")
            await until(lambda: tree.model().index(0, 0, tree.model().index(1, 0)).data() == "First")
        await by_hand("bpy.data.objects['First'].name = 'Loose 0'")
        async with timing("Select all by hand, until the tree shows it"):
            await by_hand("bpy.ops.object.select_all(action='SELECT')")
            await until(lambda: len(outline.selected) == 10_000)
        async with timing("Click in the preview, until the tree shows it"):
            QTest.mouseClick(app.preview.canvas, LEFT)
            await until(lambda: len(outline.selected) < 2)
        async with timing("Orbit"):
            await drag(app.preview.canvas, QPoint(100, 100), QPoint(300, 160))
        async with timing("Resize the window, to narrow and back"):
            for width in (1200, 1100, 1000, 900, 600, 420, 700, 1000, 1320):
                app.resize(width, 860)
                await asyncio.sleep(0.1)


async def measure(blender, chat_id, watch):
    for _ in range(ROUNDS):
        await one_round(blender, chat_id, watch)


def serve_the_model(urls):
    """In a process of its own, where reading the requests holds nothing up."""
    api = ScriptedApi()
    api.script(*[[run_code(add("New"))], [use("look")], [say(LONG_REPLY)]] * ROUNDS)
    urls.put(api.url)
    api.closing.wait()


def main():
    context = multiprocessing.get_context("spawn")
    urls = context.Queue()
    context.Process(target=serve_the_model, args=(urls,), daemon=True).start()
    screen, display = start_display()
    atexit.register(screen.terminate)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(MESHWRIGHT_HOME=folder, DISPLAY=display, ANTHROPIC_API_KEY=KEY, ANTHROPIC_BASE_URL=urls.get())
        os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
        save_settings(Settings(workspace=folder))
        blender = WindowedBlender(Path(folder), display)
        try:
            wire = Wire(blender.instance)
            wire.run(script("chair"))
            sheet = wire.call("look")["sheet"]
            picture = sheet_png(wire.payload, sheet["size"], sheet["labels"], sheet["floors"])
            chat_id = store_chat(base64.b64encode(picture).decode())
            blender.by_hand(SCENE, step="Build")
            app = QApplication(["", "-platform", "xcb"])
            watch = Stopwatch()
            with collecting_here(), asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(app)) as runner:
                runner.run(measure(blender, chat_id, watch))
        finally:
            blender.kill()
    print("| Milliseconds | Longest stall | Less waiting for a core | Whole, median |\n|---|--:|--:|--:|")
    for name, stalls in watch.stalls.items():
        worst = " | ".join(f"{max(each) * 1000:.0f}" for each in zip(*stalls, strict=True))
        print(f"| {name} | {worst} | {median(watch.totals[name]) * 1000:,.0f} |")


if __name__ == "__main__":
    main()
