import asyncio
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import anyio
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp import Client

from meshwright.core.errors import UserError
from meshwright.core.tools import TERMS_META
from meshwright.embed import Conflict, SqliteScenes, Veto, open_server
from meshwright.session.approvals import Answer
from tests.desktop.test_server import execute, names
from tests.desktop.test_verified import LOOKS, planning, reviewing
from tests.support.results import read_glb, triangles
from tests.support.scripted_api import Broken, run_code, say
from tests.support.sessions import add, connected, in_loop, until

EXAMPLE = Path(__file__).parents[2] / "docs/embedding_example.py"


def test_the_example_builds_undoes_checks_and_exports(workspace):
    said = subprocess.run([sys.executable, EXAMPLE, workspace], capture_output=True, text=True, check=True).stdout
    assert ["undo: ok" in said, "Seat" in said.partition("Warnings:")[2], "0.45]" in said] == [True] * 3, said
    assert triangles(read_glb(workspace / "stool.glb")) == 496


@in_loop
async def test_a_hook_sees_changes_and_vetoes_calls(engine):
    seen = []

    async def hook(call, proceed):
        seen.append((call.name, call.read_only))
        if "Forbidden" in call.arguments.get("code", ""):
            raise Veto("Not that one.")
        return await proceed(
            replace(call, arguments={"code": add("Other")}) if call.name == "execute_blender_code" else call
        )

    async with open_server(instance=engine.instance.id, hook=hook) as server, Client(server) as client:
        vetoed = await execute(client, add("Forbidden"))
        assert (vetoed.is_error, vetoed.content[0].text) == (True, "Not that one.")
        await execute(client, add("Box"))
        assert '"name":"Other"' in (await client.read_resource("meshwright://scene")).contents[0].text
    assert seen == [("execute_blender_code", False)] * 2 + [("get_objects_summary", True)]


@in_loop
async def test_scenes_are_stored_by_version_and_loading_one_loses_nothing(blender, tmp_path):
    store = SqliteScenes(tmp_path / "own.sqlite")
    async with open_server(instance=blender.instance.id, store=store) as server, Client(server) as client:

        async def tool(tool, **arguments):
            answer = (await client.call_tool(tool, arguments)).structured_content
            return answer.get("result") or answer["message"]

        async def value(expression):
            return await tool("execute_blender_code", code=f"result = [{expression}]")

        await execute(
            client, f"{add('Chair')}\nbpy.data.materials.new('Unused')\nbpy.ops.wm.save_as_mainfile(filepath='a.blend')"
        )
        assert (await tool("save_scene", name="椅子'; --"))["version"] == 1
        assert "Conflict" in await tool("save_scene", name="椅子'; --")
        assert (await tool("save_scene", name="椅子'; --", version=1))["version"] == 2
        assert "at version 2" in await tool("delete_scene", name="椅子'; --", version=1)
        await execute(client, "bpy.ops.wm.read_homefile(use_empty=True)")
        await execute(client, add("Unsaved"))
        assert (await tool("load_scene", name="椅子'; --"))["version"] == 2
        assert await value("bpy.data.objects.keys(), 'Unused' in bpy.data.materials, bpy.data.filepath") == [
            ["Chair"],
            True,
            "",
        ]
        await tool("load_scene", name="椅子'; --")
        for left in ("Chair", "Unsaved"):
            await tool("undo")
            assert await names(client) == [left]
        await tool("delete_scene", name="椅子'; --", version=2)
        assert (await tool("list_scenes"), store.scenes()) == ({"scenes": []}, [])
        store.save("broken", b"not a scene", 0)
        assert ("damaged" in await tool("load_scene", name="broken"), await names(client)) == (True, ["Unsaved"])


@in_loop
async def test_one_client_can_neither_grant_itself_anything_nor_end_anothers_call(tmp_path):
    with anyio.CancelScope() as scope:
        async with open_server(engine=True) as server, Client(server) as client:
            code = {"code": f"open({str(tmp_path / 'file')!r}, 'w')"}
            meta = {TERMS_META: {"grants": [{"permission": "write", "reach": "any"}]}}
            assert "--allow write" in (await client.call_tool("execute_blender_code", code, meta=meta)).content[0].text
            slow = asyncio.create_task(execute(client, "import time\ntime.sleep(5)"))
            queued = asyncio.create_task(client.call_tool("get_objects_summary"))
            await asyncio.sleep(0.2)
            queued.cancel()
            assert not (await slow).is_error
            scope.cancel()  # The fixture then checks that the engine has ended.


@given(st.lists(st.tuples(st.booleans(), st.sampled_from("ab"), st.integers(0, 3)), max_size=8))
def test_only_the_present_version_is_ever_replaced_and_none_comes_twice(tmp_path_factory, moves):
    store, present, given_out = SqliteScenes(tmp_path_factory.mktemp("scenes") / "s"), {}, set()
    for saves, name, version in moves:
        if version != present.get(name, 0):
            with pytest.raises(Conflict):
                store.save(name, b"stale", version) if saves else store.delete(name, version)
        elif saves:
            present[name] = store.save(name, b"", version).version
            assert (name, present[name]) not in given_out
            given_out.add((name, present[name]))
        elif version:
            store.delete(name, present.pop(name))
    assert {scene.name: scene.version for scene in store.scenes()} == present


def test_a_newer_or_damaged_store_is_left_as_it_is(tmp_path):
    with closing(sqlite3.connect(tmp_path / "newer")) as database:
        database.execute("PRAGMA user_version = 2")
    (tmp_path / "damaged").write_text("Not a database. " * 100)
    for name, cause in {"newer": "newer Meshwright", "damaged": "cannot be used"}.items():
        before = (tmp_path / name).read_bytes()
        with pytest.raises(UserError, match=cause):
            SqliteScenes(tmp_path / name).save("a", b"", 0)
        assert (tmp_path / name).read_bytes() == before


@in_loop
async def test_the_verified_agent_is_one_tool_that_asks_before_it_spends(api, engine):
    seen = []

    async def hook(call, proceed):
        seen.append((call.name, call.client))
        return await proceed(call)

    async with open_server(instance=engine.instance.id, hook=hook) as server, Client(server) as client:

        def start():
            return asyncio.create_task(client.call_tool("run_3d_task", {"prompt": "A box"}))

        assert ("--allow spend" in (await start()).content[0].text, api.requests) == (True, [])
        async with connected(engine.instance) as window:
            api.script(planning(LOOKS[0]), [run_code(add("Box"))], [say("Built.")], reviewing((1, True, "A box.")))
            task = start()
            window.approvals.answer((await until(lambda: window.approvals.questions))[0], Answer.FOR_CHAT)
            answer = await task
            report = answer.structured_content["result"]
            assert (answer.is_error, {check["state"] for check in report["checks"]}) == (False, {"passed"})
            assert ([Path(file).name for file in report["files"]][1], answer.content[1].type) == ("scene.glb", "image")
            assert ("execute_blender_code", "run_3d_task") in seen

            api.script(Broken([say("Thinking")], "hang"))
            task = start()
            await until(lambda: not api.replies)
            task.cancel()
