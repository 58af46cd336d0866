import asyncio
import json
import os
import re
import sys
from contextlib import asynccontextmanager

import psutil
from mcp import Client, StdioServerParameters

from meshwright.store.settings import Settings, load_settings, save_settings
from tests.support.sessions import NATIVE_HANG, add, in_loop, until


@asynccontextmanager
async def server(*options, **client):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "meshwright", "mcp", *options], env=dict(os.environ)
    )
    async with Client(command, **client) as connection:
        yield connection


async def execute(client, code):
    return await client.call_tool("execute_blender_code", {"code": code})


async def names(client):
    return (await execute(client, "result = bpy.data.objects.keys()")).structured_content["result"]


def change_settings(**changes):
    save_settings(load_settings().model_copy(update=changes))


@in_loop
async def test_tools_are_listed_before_any_blender_is_up():
    async with server(mode="legacy") as client:
        tools = (await client.list_tools()).tools
        result = await client.call_tool("get_objects_summary")
    summaries = ("datablocks", "missing_files", "of_linked_libraries", "path_info", "usage_guess")
    search = "query max_results context index"
    assert {
        tool.name: (" ".join(tool.input_schema["properties"]), tool.annotations.read_only_hint) for tool in tools
    } == {
        "execute_blender_code": ("code picture", False),
        "execute_blender_code_for_cli": ("blend_file code", False),
        "get_objects_summary": ("", True),
        "get_object_detail_summary": ("name", True),
        **{f"get_blendfile_summary_{each}": ("", True) for each in summaries},
        **{f"get_blendfile_summary_{each}_for_cli": ("blend_file", True) for each in summaries},
        "get_screenshot_of_area_as_image": ("area_ui_type size_limit_in_bytes", True),
        "get_screenshot_of_window_as_image": ("size_limit_in_bytes", True),
        "get_screenshot_of_window_as_json": ("", True),
        "render_viewport_to_path": ("output_path", False),
        "render_thumbnail_to_path": ("output_path", False),
        "jump_to_tab_by_name": ("name", False),
        "jump_to_tab_by_space_type": ("space_type allow_edits", False),
        "jump_to_view3d_object_by_name": ("name allow_edits", False),
        "jump_to_view3d_object_data_by_name": ("name allow_edits", False),
        "get_python_api_docs": ("identifier", True),
        "search_api_docs": (search, True),
        "search_manual_docs": (search, True),
        # Our own.
        "overview": ("", True),
        "get_selection": ("", True),
        "look": ("angles objects size", True),
        "export": ("preset path scope collection lods collision replace", False),
        "import_file": ("path unit", False),
        "undo": ("", False),
        "redo": ("", False),
        "save_scene": ("name version", False),
        "load_scene": ("name", False),
        "list_scenes": ("", True),
        "delete_scene": ("name version", False),
        "run_3d_task": ("prompt", False),
        "read_more": ("reply page", True),
        "find_tools": ("query", True),
        "call_tool": ("name arguments", False),
    }
    assert (result.is_error, "--engine" in result.content[0].text) == (True, True)


@in_loop
async def test_results_errors_and_pictures_arrive_as_mcp_wants_them(blender):
    async with server("--instance", blender.instance.id) as client:
        made = await execute(client, add("椅子🪑") + "\nresult = {'ok': '\\ud800'}")
        assert json.loads(made.content[0].text) == made.structured_content
        assert made.structured_content["changes"]["added"]["objects"] == ["椅子🪑"]
        failed = await execute(client, "print('before')\n1 / 0")
        assert (failed.is_error, "ZeroDivisionError" in failed.content[0].text) == (True, True)
        assert "before" in failed.content[0].text
        assert (await client.call_tool("get_object_detail_summary", {"name": "Nothing"})).is_error
        assert (await client.call_tool("restore_checkpoint", {"folder": "a", "keep_in": "b"})).is_error
        assert (await client.call_tool("look")).content[1].mime_type == "image/png"


@in_loop
async def test_long_text_is_paged_and_structured_content_stays_whole(engine):
    async with server("--instance", engine.instance.id) as client:
        await execute(
            client, "for n in range(300): bpy.context.scene.collection.objects.link(bpy.data.objects.new(str(n), None))"
        )
        result = await client.call_tool("get_objects_summary")
        whole, text = result.structured_content, ""
        while True:
            assert len(result.content[0].text) <= 12_000
            page, _, footer = result.content[0].text.rpartition("\n")
            text += page
            if not (more := re.search(r"reply=(\d+), page=(\d+)", footer)):
                break
            result = await client.call_tool("read_more", {"reply": int(more[1]), "page": int(more[2])})
    assert json.loads(text) == whole
    assert len(whole["result"]["collections"][0]["objects"]) == 300


@in_loop
async def test_cancelling_rolls_back_and_a_stuck_engine_starts_again():
    async with server("--engine") as client:
        await execute(client, add("Kept"))
        for endless in ("while True: pass", NATIVE_HANG):
            call = asyncio.create_task(execute(client, f"{add('Lost')}\n{endless}"))
            await asyncio.sleep(0.5)
            call.cancel()
            await asyncio.wait([call])
            assert await names(client) == ["Kept"]


@in_loop
async def test_the_engine_ends_with_its_owner_even_in_a_native_call(home):
    async with server("--engine") as client:
        engine = psutil.Process((await execute(client, "import os\nresult = os.getpid()")).structured_content["result"])
        call = asyncio.create_task(execute(client, NATIVE_HANG))
        await asyncio.sleep(0.3)
        engine.parent().kill()
        await asyncio.gather(call, return_exceptions=True)
    await until(lambda: not engine.is_running() or engine.status() == "zombie", 10)


@in_loop
async def test_settings_and_flags_govern_what_runs(engine, home, tmp_path):
    write = f"open({str(tmp_path / 'file')!r}, 'w').close()"
    async with server("--instance", engine.instance.id) as client:
        assert "--allow write" in (await execute(client, write)).content[0].text
        change_settings(no_scripts=True)
        assert "turned off" in (await execute(client, add("A"))).content[0].text
        assert "execute_blender_code" not in [tool.name for tool in (await client.list_tools()).tools]
        change_settings(no_scripts=False, ask_before_edits=True)
        assert "--allow edit" in (await execute(client, add("A"))).content[0].text
        (home / "settings.json").write_text("{,")
        assert "damaged" in (await execute(client, add("A"))).content[0].text
        save_settings(Settings(ask_before_edits=True, workspace=str(tmp_path / "workspace")))
    async with server("--instance", engine.instance.id, "--allow", "write", "--allow", "edit") as client:
        assert not (await execute(client, write)).is_error
    assert (tmp_path / "file").exists()


@in_loop
async def test_it_follows_a_restart_and_clears_away_stale_files(open_blender, home):
    first = open_blender()
    async with server() as client:
        await execute(client, add("A"))
        first.kill()
        assert "has closed" in (await execute(client, add("B"))).content[0].text
        second = open_blender()
        assert not (await execute(client, add("C"))).is_error
    assert second.value("[name for name in 'ABC' if name in bpy.data.objects]") == ["C"]
    assert list((home / "instances").glob("*.json")) == [second.announcement]


@in_loop
async def test_after_a_restart_with_another_file_the_first_edit_is_held_back(open_blender, tmp_path):
    first = open_blender()
    first.by_hand(f"bpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / 'Other.blend')!r}, copy=True)")
    async with server() as client:
        await execute(client, add("A"))
        first.kill()
        open_blender(tmp_path / "Other.blend")
        assert "has Other.blend open" in (await execute(client, add("B"))).content[0].text
        assert await names(client) == ["Camera", "Cube", "Light"]


@in_loop
async def test_an_edit_for_one_blender_never_reaches_another(window, open_blender, tmp_path):
    other = open_blender()
    other.by_hand(f"bpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / 'B.blend')!r})")
    await until(lambda: other.instance.file)
    async with server() as client:
        assert "(B.blend)" in (await execute(client, add("X"))).content[0].text
    async with server("--instance", "B.blend") as client:
        assert not (await execute(client, add("X"))).is_error
        other.kill()
        assert (await execute(client, add("Y"))).is_error
    assert window.value("bpy.data.objects.keys()") == []
