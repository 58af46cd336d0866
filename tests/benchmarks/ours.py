"""Meshwright as the benchmarks drive it: the window is open, and a client calls `meshwright mcp` over stdio."""

import asyncio
import itertools
import time
from contextlib import asynccontextmanager

from PySide6.QtGui import QImage

from meshwright.core.side_loop import aside
from meshwright.session.connection import Wanted, server_connection
from meshwright.ui.app import running_window
from meshwright_bridge.api.operations import DrawPreview, Viewpoint
from meshwright_bridge.api.window_operations import ReadOutline
from tests.benchmarks.scenes import MOVE, READ
from tests.benchmarks.timing import at_rest
from tests.support.sessions import until

_LONGEST_S = 300


@asynccontextmanager
async def meshwright_beside(blender):
    async with running_window(Wanted(instance=blender.instance.id)) as window:
        window.preview.canvas.setFixedSize(960, 540)
        await until(lambda: window.scene.preview.is_current, _LONGEST_S)
        ours = Ours(window, blender)
        try:
            yield ours
        finally:
            await aside(ours.server.close())


class Ours:
    def __init__(self, window, blender):
        self.window, self.blender = window, blender
        self.session, self.scene = window.session, window.scene
        self.server = server_connection(["--workspace", str(blender.home)])
        self._numbers = itertools.count(1)
        self._changed = asyncio.Event()
        self.scene.preview.changed.connect(self._changed.set)
        self.scene.outline.changed.connect(self._changed.set)

    async def rest(self):
        await at_rest(self.blender)
        while not self.scene.preview.is_finished:
            await until(lambda: self.scene.preview.is_finished, _LONGEST_S)
            await at_rest(self.blender)

    async def build(self, code):
        await asyncio.to_thread(self.blender.by_hand, code, step="Build")
        await self.rest()

    async def tool(self, name, /, *, times=1, fails=False, **arguments):
        """Gives the seconds that a client on a plain event loop waits. Qt's loop would add its own."""

        async def call():
            started = time.perf_counter()
            for _ in range(times):
                self.result = await self.server.call(name, arguments, repeatable=True)
                assert self.result.failed == fails, self.result.text
            return time.perf_counter() - started

        return await aside(call())

    def execute(self, code, **options):
        return self.tool("execute_blender_code", code=code, **options)

    def read(self):
        return self.execute(READ)

    async def edit(self, times=1):
        seconds = await self.execute(MOVE, picture=False, times=times)
        assert self.result.structured["changes"]
        return seconds

    async def edit_with_picture(self):
        seconds = await self.execute(MOVE)
        assert self.result.pictures
        assert self.result.structured["report"]
        return seconds

    async def frame(self):
        """From a new angle, until the canvas holds it as a QImage."""
        await self.turn_the_view()
        assert self.window.preview.canvas.image.width() == 960

    async def finished_frame(self):
        """The smooth one, which replaces a draft once things are still."""
        wanted = DrawPreview(960, 540, Viewpoint(azimuth=20 + next(self._numbers) % 40), show_selection=True)
        _, pixels = await self.session.connection.link.call(wanted)
        QImage(pixels, 960, 540, QImage.Format.Format_RGBA8888_Premultiplied).copy()

    async def orbit(self):
        for _ in range(20):
            await self.turn_the_view()

    async def outline(self):
        """As the window reads it: on the add-on's socket, like the peers."""
        assert len((await self.session.connection.link.call(ReadOutline())).message["result"]["rows"]) >= 10_000

    def tree(self):
        return self.tool("get_objects_summary")

    async def hand_edit(self):
        """An object is moved and another renamed. The clock starts in Blender."""
        frame = self.scene.preview.frame
        started, shown = await self._rename_by_hand(MOVE)
        await self._until(lambda: shown() and self.scene.preview.frame is not frame)
        return time.time() - started

    async def tree_update(self):
        """As a peer's is timed: from asking a Blender at rest, until the tree shows the change."""
        outline = self.scene.outline
        outline._refresher.request = lambda **_: None
        _, shown = await self._rename_by_hand("")
        await self.rest()
        assert not shown()
        del outline._refresher.request
        started = time.perf_counter()
        outline.refresh()
        await self._until(shown)
        return time.perf_counter() - started

    async def turn_the_view(self):
        self.window.preview.canvas.look(Viewpoint(azimuth=20 + next(self._numbers) % 40))
        await self._until(lambda: self.scene.preview.is_current)

    async def _rename_by_hand(self, more):
        name = f"A cube {next(self._numbers)}"
        code = f"import time\nitem = bpy.data.objects[0]\nitem.name = {name!r}\n{more}\n"
        started, uid = await asyncio.to_thread(self.blender.by_hand, code + "result = time.time(), item.session_uid")
        key = next(key for key, row in self.scene.outline.rows.items() if row.id == uid)
        return started, lambda: self.window.tree.tree.scene_model.rows[key].name == name

    async def _until(self, condition):
        async with asyncio.timeout(_LONGEST_S):
            while not condition():
                self._changed.clear()
                await self._changed.wait()
