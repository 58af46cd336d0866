"""Our server as other clients meet it: other files, resources, prompts, progress, HTTP, and the window beside it."""

import asyncio
import base64
import io
import json
import os
import re
import shlex
import subprocess
import sys

import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import Implementation
from PIL import Image
from PySide6.QtGui import QGuiApplication

from meshwright.embed import open_server
from meshwright.session.connection import Wanted
from meshwright.ui.setup.settings_dialog import SettingsDialog
from meshwright_bridge.api.permissions import Grant, Permission
from tests.desktop.test_server import execute, names, server
from tests.support.sessions import add, in_loop, until
from tests.support.window import in_qt_loop, opened, press, texts


@in_loop
async def test_another_file_is_worked_on_apart_and_the_open_one_with_its_unsaved_changes(engine, workspace, home):
    async with open_server(instance=engine.instance.id) as ours, Client(ours) as client:

        async def on_file(tool, **arguments):
            return (await client.call_tool(f"{tool}_for_cli", arguments)).structured_content

        await execute(client, f"{add('Saved')}\nbpy.ops.wm.save_as_mainfile(filepath='other.blend', copy=True)")
        await execute(client, "bpy.ops.wm.save_as_mainfile(filepath='open.blend')")
        await execute(client, add("Unsaved"))
        for file, count in {"other.blend": 1, str(workspace / "open.blend"): 2}.items():
            assert (await on_file("get_blendfile_summary_datablocks", blend_file=file))["datablock_counts"][
                "objects"
            ] == count
        before = (workspace / "other.blend").read_bytes()
        code = f"{add('Apart')}\nresult = {{'names': bpy.data.objects.keys()}}"
        assert await on_file("execute_blender_code", blend_file="other.blend", code=code) == {
            "names": ["Apart", "Saved"]
        }
        refused = await on_file("execute_blender_code", blend_file="other.blend", code="bpy.ops.wm.save_mainfile()")
        assert ("--allow write" in refused["message"], (workspace / "other.blend").read_bytes()) == (True, before)
        over_the_open_one = "bpy.ops.wm.save_as_mainfile(filepath='open.blend')"
        assert "--allow write" in str(
            await on_file("execute_blender_code", blend_file="other.blend", code=over_the_open_one)
        )
        assert "no file" in (await on_file("get_blendfile_summary_path_info", blend_file="gone.blend"))["message"]
        assert await names(client) == ["Saved", "Unsaved"]
    assert list((home / "engines").iterdir()) == []


@in_loop
async def test_the_reference_needs_no_open_blender():
    async with open_server() as ours, Client(ours) as client:
        answer = await client.call_tool("get_python_api_docs", {"identifier": "bpy.types.Object.location"})
    assert (answer.structured_content["found"], "float[3]" in answer.structured_content["content"]) == (True, True)


@in_loop
async def test_resources_prompts_progress_and_a_screenshot_that_fits(window):
    async with server("--instance", window.instance.id, mode="legacy") as client:
        await execute(client, add("Box"))
        read = {
            each.name: (await client.read_resource(each.uri)).contents[0]
            for each in (await client.list_resources()).resources
        }
        assert json.loads(read["selection"].text) == {"mode": "OBJECT", "active": "Box", "selected": ["Box"]}
        assert ["Box" in read[name].text for name in ("scene", "summary", "guide")] == [True, True, False]
        assert Image.open(io.BytesIO(base64.b64decode(read["preview"].blob))).size == (1024, 1024)
        for each in (await client.list_prompts()).prompts:
            text = (
                (await client.get_prompt(each.name, {each.arguments[0].name: "a {guide} mug"})).messages[0].content.text
            )
            assert (text.count("a {guide} mug"), text.count("{"), read["guide"].text in text) == (1, 1, True)
            with pytest.raises(MCPError, match="missing"):
                await client.get_prompt(each.name)
        steps = []

        async def progressed(done, _total, _message):
            steps.append(done)

        code = "import time\nend = time.time() + 1.3\ndef check_is_finished(): return time.time() > end or None"
        await client.call_tool("execute_blender_code", {"code": code}, progress_callback=progressed)
        assert (len(steps) >= 2, steps) == (True, sorted(set(steps)))
        (picture,) = (
            await client.call_tool("get_screenshot_of_window_as_image", {"size_limit_in_bytes": 20_000})
        ).content
        assert 5000 < len(base64.b64decode(picture.data)) <= 20_000


@in_loop
async def test_http_wants_the_token_and_its_own_host_and_origin(engine, home):
    command = [sys.executable, "-m", "meshwright", "mcp", "--http", "0", "--instance", engine.instance.id]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/mcp", process.stderr.readline())[0]
            assert (home / "mcp-token").stat().st_mode & 0o077 == 0
            token = {"Authorization": f"Bearer {(home / 'mcp-token').read_text()}"}
            request = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
            async with httpx2.AsyncClient(trust_env=False) as web:
                for headers, status in (
                    ({}, 401),
                    ({"Authorization": "Bearer wrong"}, 401),
                    (token | {"Host": "example.com"}, 421),
                    (token | {"Origin": "http://localhost:1"}, 403),
                ):
                    assert (await web.post(url, json=request, headers=headers)).status_code == status
                web.headers.update(token)
                for mode in ("legacy", "auto"):
                    async with Client(streamable_http_client(url, http_client=web), mode=mode) as client:
                        assert not (await execute(client, add(mode))).is_error
                        assert mode in await names(client)
        finally:
            process.terminate()


@in_qt_loop
async def test_a_copied_set_up_starts_a_server_whose_calls_show_in_the_window(qapp, engine, tmp_path):
    async with opened(Wanted(instance=engine.instance.id)) as app:
        (dialog := SettingsDialog(app.session, app)).open_at_servers()
        await press(dialog, "Claude Code")
        line = shlex.split(QGuiApplication.clipboard().text())
        await press(dialog, "Cursor")
        entry = json.loads(QGuiApplication.clipboard().text())["mcpServers"]["meshwright"]
        assert line[line.index("--") + 1 :] == [entry["command"], *entry["args"]]
        assert entry["env"] == {"MESHWRIGHT_HOME": os.environ["MESHWRIGHT_HOME"]}
        dialog.reject()
        entry["args"] += ["--instance", engine.instance.id]
        await until(lambda: app.session.connection.instance)
        app.session.approvals.grants.append(Grant(Permission.WRITE, reach="any"))  # The agent's, and no one else's.
        async with Client(
            StdioServerParameters(**entry), client_info=Implementation(name="<b>Cursor", version="1")
        ) as client:
            await execute(client, f"# Add a box\n{add('Box')}")
            await until(lambda: "<b>Cursor: Add a box" in texts(app.chat) and "Added Box" in texts(app.chat))
            call = asyncio.create_task(execute(client, f"open({str(tmp_path / 'file')!r}, 'w').close()"))
            await until(lambda: "From <b>Cursor" in texts(app.chat))
            await press(app.chat, "Allow once")
            assert ((await call).is_error, (tmp_path / "file").exists()) == (False, True)
