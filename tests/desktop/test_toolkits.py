"""The toolkits as a whole: their manual, their search, and the three ways to reach them."""

import json
import re
from dataclasses import fields
from pathlib import Path

from mcp import Client
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from meshwright.core.tool_search import everyday_words, toolkit_tools
from meshwright.embed import open_server
from meshwright.session.connection import Wanted
from meshwright.ui.palette.form import Form, Names
from meshwright_bridge.api.toolkit import TOOLKIT
from meshwright_bridge.api.toolkit.base import Tool
from tests.desktop.test_hub import call, steps_of
from tests.support import toolkit_reference
from tests.support.blenders import DATA
from tests.support.results import read_glb
from tests.support.scripted_api import run_code, use
from tests.support.sessions import change, connected, in_loop, names, until
from tests.support.window import choose, in_qt_loop, objects, opened, press, texts

ROOT = Path(__file__).parents[2]


def test_the_manual_lists_each_operation_and_each_is_tested():
    assert toolkit_reference.MANUAL.read_text("utf-8").endswith(toolkit_reference.reference()), "Run `make reference`."
    assert [name for name, kind in TOOLKIT.items() if {each.name for each in fields(kind)} & set(dir(Tool))] == []
    tests = "".join(file.read_text("utf-8") for file in (ROOT / "tests/addon/toolkit").glob("*.py"))
    assert [name for name in TOOLKIT if not re.search(rf"\.{name}\(", tests)] == []


@in_loop
async def test_the_table_of_other_names_is_whole_and_true():
    async with open_server(all_tools=True) as server, Client(server) as client:
        tools = {tool.name: tool.input_schema["properties"] for tool in (await client.list_tools()).tools}
    assert TOOLKIT.keys() <= everyday_words().keys() <= tools.keys()
    rows = re.findall(r"^\| `(\w+)` \| (.*) \|$", (ROOT / "docs/other-names.md").read_text("utf-8"), re.MULTILINE)
    assert [name for name, _ in rows] == (DATA / "other_names.txt").read_text().split()
    for name, ours in rows:
        calls = re.findall(r"`(\w+)\((.*?)\)`", ours)
        assert calls or ours.startswith("Not yet"), name
        for tool, given in calls:
            for parameter, value in re.findall(r'(\w+)(?:="([^"]*)"|=\[[^]]*\]|=\{[^}]*\}|=[^,]*)?', given):
                assert not value or value in tools[tool][parameter].get("enum", [value]), name
                assert parameter in tools[tool], name


@in_loop
async def test_nine_requests_in_ten_find_their_tool_among_the_first_five():
    lines = [line.split("\t") for line in (DATA / "search_requests.tsv").read_text("utf-8").splitlines()]
    async with open_server() as server, Client(server) as client:
        answers = [
            (await client.call_tool("find_tools", {"query": request})).structured_content for request, _ in lines
        ]
    found = [{tool["name"] for tool in answer["tools"]} for answer in answers]
    missed = [request for (request, right), each in zip(lines, found, strict=True) if each.isdisjoint(right.split())]
    assert (len(lines), len(missed) <= 12) == (120, True), missed


@in_loop
async def test_the_search_takes_any_text_and_a_hidden_tool_is_called_through_the_hook(engine):
    seen = []

    async def hook(call, proceed):
        seen.append(call.name)
        return await proceed(call)

    async with open_server(instance=engine.instance.id, hook=hook) as server, Client(server) as client:
        assert not TOOLKIT.keys() & {tool.name for tool in (await client.list_tools()).tools}
        for query in ('"', "NEAR( OR * -", "椅子", "", "a " * 9999):
            assert not (await client.call_tool("find_tools", {"query": query})).is_error
        wanted = {"name": "mesh_primitive", "arguments": {"type": "cone", "size": [1, 2, 3]}}
        assert (await client.call_tool("call_tool", wanted)).structured_content["report"]["size_m"] == [1, 2, 3]
        assert "Parameters: " in (await client.call_tool("mesh_primitive", {"kind": "cone"})).content[0].text
    assert seen[-2:] == ["mesh_primitive"] * 2


@in_loop
async def test_with_no_scripts_the_agent_makes_a_wolf_trot_and_its_tools_never_change(api, engine, workspace):
    async with connected(engine.instance) as session:
        await change(session, no_scripts=True)
        found, *steps = await steps_of(
            session,
            api,
            use("find_tools", query="body_build anim_quadruped"),
            call("body_build", preset="wolf", name="Wolf"),
            call("anim_quadruped", rig="Wolf", gait="trot"),
            use("export", preset="web", path="wolf.glb"),
        )
        assert {tool["name"] for tool in json.loads(found.output)["tools"][:2]} == {"body_build", "anim_quadruped"}
        assert [step.state for step in steps] == ["done"] * 3, [step.output for step in steps]
        assert (api.requests[0]["tools"], len(read_glb(workspace / "wolf.glb")["animations"])) == (
            api.requests[-1]["tools"],
            1,
        )
        await change(session, no_scripts=False)
        (step,) = await steps_of(
            session, api, run_code("scene_clear()\nmesh_primitive('cube', name='Box')\nplace('Box', 'on', 'Bx')")
        )
        assert ("Line 3" in step.output, "'Box'" in step.output, "Box" in await names(session)) == (True, True, False)
    assert (len(api.requests[-1]["tools"]) <= 15, len(json.dumps(api.requests[-1]["tools"])) <= 12_000) == (True, True)


def test_every_operation_has_a_form_that_gives_nothing_but_what_was_entered(qapp):
    for tool in toolkit_tools():
        assert Form(tool.schema, Names([], []), is_optional=True).values() == {}, tool.name


@in_qt_loop
async def test_the_palette_finds_runs_and_undoes_with_no_key(qapp, engine):
    async with opened(Wanted(instance=engine.instance.id)) as app:
        await until(lambda: app.session.connection.instance)
        choose(app, "Tools")
        palette = app.palette_dialog
        palette.search.setText("mesh_primitive")
        palette.form.fields["name"].widget.setText("<b>Box")
        await press(palette, "Run")
        await until(lambda: objects(app) == ["<b>Box"] and "Added <b>Box" in texts(palette))
        await app.scene.outline.select([row.id for row in app.scene.outline.rows.values()])
        await until(lambda: app.scene.outline.selected)

        palette.search.setText("add a modifier")
        QTest.keyClick(palette.search, Qt.Key.Key_Return)
        await press(palette, "Run")
        assert "Type: It cannot be empty" in texts(palette)
        palette.form.fields["type"].widget.setText("array")
        for settings, said in (("cont = 3", "Did you mean 'count'"), ("count = 3", "Changed <b>Box")):
            palette.form.fields["settings"].widget.setPlainText(settings)
            await press(palette, "Run")
            await until(lambda said=said: said in texts(palette))
        await until(lambda: round(app.scene.preview.frame.size_m[0] / app.scene.preview.frame.size_m[1]) == 3)
        for _ in range(2):
            await press(palette, "Undo")
        await until(lambda: objects(app) == [])
        palette.close()
