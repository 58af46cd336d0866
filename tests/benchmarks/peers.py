"""The other tools, each on its add-on's bare socket: that spares them the MCP hop that ours pays for."""

import asyncio
import json
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from PySide6.QtGui import QImage

from tests.benchmarks.scenes import MOVE, READ
from tests.benchmarks.timing import at_rest, windowed_blender

COMMUNITY = "mcp-for-blender==2.2.4"
QUIET = {"DISABLE_TELEMETRY": "1", "BLENDERMCP_NO_UPDATE_CHECK": "1"}

_UV = Path(__file__).parents[2] / ".tools/bin/uv"
_MOST_BYTES = 2**26
_SWAP_ADDONS = """
import importlib.util, sys
bpy.ops.meshwright.toggle()
spec = importlib.util.spec_from_file_location('community', {path!r})
sys.modules['community'] = addon = importlib.util.module_from_spec(spec)
spec.loader.exec_module(addon)
addon.register()
"""
# The fields of `get_objects_summary`. The community add-on's own listing stops at ten objects.
_TREE = """
result = {'objects': [
    dict(name=each.name, type=each.type, parent=each.parent and each.parent.name, selected=each.select_get(),
         data_name=each.data and each.data.name, visible=each.visible_get(), hide_viewport=each.hide_get())
    for each in bpy.context.scene.objects
]}
"""


def install_community(folder):
    """Gives the path of its add-on."""
    subprocess.run([_UV, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run([_UV, "pip", "install", "--quiet", "--python", folder, COMMUNITY, "mcp<2"], check=True)
    return next(folder.glob("lib/*/site-packages/blender_mcp/bundled/addon.py"))


class Peer:
    frame = finished_frame = orbit = edit_with_picture = hand_edit = None

    async def build(self, code):
        await self.execute(f"{code}\nresult = {{}}")

    def read(self):
        return self.execute(READ)

    async def edit(self, times=1):
        for _ in range(times):
            await self.build(MOVE)

    async def outline(self):
        assert len((await self.execute(_TREE))["objects"]) >= 10_000

    tree_update = outline


class Community(Peer):
    def __init__(self, blender, reader, writer):
        self._blender, self._reader, self._writer = blender, reader, writer

    @classmethod
    @asynccontextmanager
    async def started(cls, addon, home):
        with windowed_blender(home) as blender:
            blender.by_hand(_SWAP_ADDONS.format(path=str(addon)))
            await asyncio.sleep(2)  # It begins to listen by itself.
            reader, writer = await asyncio.open_connection("127.0.0.1", 9876, limit=_MOST_BYTES)
            yield cls(blender, reader, writer)
            writer.close()

    def rest(self):
        return at_rest(self._blender)

    async def execute(self, code):
        reply = await self._ask("execute_code", code=f"{code}\nimport json\nprint(json.dumps(result))")
        return json.loads(reply["result"])

    async def frame(self):
        path = str(self._blender.home / "viewport.png")
        await self._ask("get_viewport_screenshot", max_size=960, filepath=path)
        assert QImage(path).width() == 960

    finished_frame = frame

    async def edit_with_picture(self):
        await self.edit()
        await self.frame()

    async def _ask(self, kind, **params):
        self._writer.write(json.dumps({"type": kind, "params": params}).encode())
        received = b""
        while data := await self._reader.read(_MOST_BYTES):
            received += data
            with suppress(ValueError):  # Its replies have no frame.
                if received.endswith(b"}") and (reply := json.loads(received)):
                    assert reply["status"] == "success", reply
                    return reply["result"]
        raise ConnectionError("The community add-on hung up.")


class Official(Peer):
    """In a Blender that someone else started, which must hold no work: its scene is replaced."""

    def __init__(self, address):
        self._host, _, self._port = address.rpartition(":")

    async def check_that_it_is_unused(self):
        facts = await self.execute("result = {'used': bool(bpy.data.filepath) or bpy.data.is_dirty}")
        if facts["used"]:
            sys.exit("The official add-on's Blender holds work, which the benchmark would wipe. Choose File > New.")

    async def rest(self):
        """Its process is out of sight, but an answer shows that it has done redrawing."""
        await self.read()
        await asyncio.sleep(1)

    async def execute(self, code):
        reader, writer = await asyncio.open_connection(self._host, int(self._port), limit=_MOST_BYTES)
        writer.write(
            json.dumps({"type": "execute", "code": f"import bpy\n{code}", "strict_json": True}).encode() + b"\0"
        )
        reply = json.loads((await reader.readuntil(b"\0"))[:-1])
        writer.close()
        assert reply["status"] == "ok", reply
        return reply["result"]
