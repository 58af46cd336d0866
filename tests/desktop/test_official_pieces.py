"""The official server in place of ours, and the official add-on as the way in. Both are stand-ins here."""

import asyncio
import os
import shlex
import subprocess
import sys

import pytest

from meshwright.store.chats import Step
from tests.support import official_stand_in
from tests.support.blenders import WindowedBlender
from tests.support.scripted_api import run_code, say, use
from tests.support.sessions import add, until
from tests.support.window import click_in_tree, find_button, in_qt_loop, objects, opened, press, size, texts, type_in


@pytest.fixture
def swapped(monkeypatch):
    monkeypatch.setenv("BLENDER_MCP_COMMAND", sys.executable)
    monkeypatch.setenv("BLENDER_MCP_ARGS", shlex.join(["-P", official_stand_in.__file__]))


@pytest.fixture
def bare_blender(home, display, tmp_path):
    """With the other add-on alone, and no idea where our folder is."""
    blender = WindowedBlender(home, display, plain=True, bridge=False, MESHWRIGHT_HOME=str(tmp_path / "elsewhere"))
    blender.by_hand(official_stand_in.ADDON.format(port=os.environ["BLENDER_MCP_PORT"]))
    yield blender
    blender.kill()


@in_qt_loop
async def test_the_app_works_through_the_official_server(qapp, api, swapped, window, bare_blender):
    async with opened() as app:
        session = app.session
        await until(lambda: objects(app) == ["Camera", "Cube", "Light"])
        click_in_tree(app, "Light")
        await until(lambda: bare_blender.value("bpy.context.view_layer.objects.active.name") == "Light")
        assert session.connection.instance is None  # The other Blender, which has our bridge, is not taken for it.

        await press(app, "Connect to the open Blender")
        await until(lambda: size(app))
        assert session.connection.instance.pid == bare_blender.value("__import__('os').getpid()")
        assert (objects(app), "through another server" in texts(app.picker)) == (["Camera", "Cube", "Light"], True)

        half = f"import bpy\n{add('Half')}\n1 / 0"
        api.script([run_code(half), run_code("denied"), use("get_objects_summary"), use("look")], [say("Done.")])
        await type_in(app, "Go")
        await until(lambda: "passes by Meshwright's rollback" in texts(app.chat))
        assert find_button(app.chat, "Allow for this chat") is None
        await press(app.chat, "Allow once")
        await until(lambda: [each for each in session.approvals.questions if each.code == "denied"])
        await press(app.chat, "Deny")
        await until(lambda: not session.occupied and "Half" in objects(app))
        (turn,) = session.timeline.chat.turns
        assert [each.state for each in turn.entries if isinstance(each, Step)] == ["failed", "failed", "done", "done"]
        assert [code in bare_blender.value("asked") for code in (half, "denied")] == [True, False]
        assert "undo" not in [tool["name"] for tool in api.requests[0]["tools"]]
        await session.restore(turn, to_its_end=False)
        await until(lambda: "Half" not in objects(app))

        bare_blender.by_hand("listener.close()")
        window.by_hand(official_stand_in.ADDON.format(port=os.environ["BLENDER_MCP_PORT"]))
        try:
            api.script([run_code(f"import bpy\n{add('Stray')}")], [say("Done.")])
            await type_in(app, "Again")
            await press(app.chat, "Allow once")
            await until(lambda: "now drives another Blender" in texts(app.chat))
            await asyncio.wait_for(until(lambda: not session.occupied), 30)
        finally:
            assert window.by_hand("listener.close()\nresult = bpy.data.objects.keys()") == []


def test_the_engine_is_refused_with_it(swapped):
    done = subprocess.run([sys.executable, "-m", "meshwright", "run", "x", "--engine"], capture_output=True, text=True)
    assert (done.returncode, "BLENDER_MCP_COMMAND" in done.stderr) == (2, True)
