import asyncio
import json
import socket
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

import keyring
import pytest
from keyring.backend import KeyringBackend
from PIL import Image

from meshwright.hub import other_server
from meshwright.hub.other_server import State
from meshwright.session.approvals import Answer
from meshwright.session.connection import Wanted
from meshwright.session.session import Session
from meshwright.store.chats import Step
from meshwright.store.settings import ServerEntry, load_settings
from meshwright.ui.setup.server_dialog import ServerDialog
from meshwright.ui.setup.settings_dialog import SettingsDialog
from tests.support.blenders import free_port, wait_for
from tests.support.scripted_api import say, use
from tests.support.sessions import add, change, connected, in_loop, names, until
from tests.support.window import in_qt_loop, opened, press, texts

PROGRAM = str(Path(__file__).parents[1] / "support/other_server.py")
GAME = ServerEntry(command=sys.executable, args=[PROGRAM, "stdio"], env={"GAME_TOKEN": "hunter2hunter2"})


@pytest.fixture
def ring():
    class Ring(KeyringBackend):
        priority = -1

        def get_password(self, _service, name):
            return held.get(name)

        def set_password(self, _service, name, value):
            held[name] = value

        def delete_password(self, _service, name):
            del held[name]

    held, before = {}, keyring.get_keyring()
    keyring.set_keyring(Ring())
    yield held
    keyring.set_keyring(before)


def call(tool, /, **arguments):
    return use("call_tool", name=tool, arguments=arguments)


async def steps_of(session, api, *calls, answers=()):
    api.script(list(calls), [say("Done.")])
    sending = asyncio.create_task(session.send("Go"))
    for answer in answers:
        session.approvals.answer((await until(lambda: session.approvals.questions))[0], answer)
    return [entry for entry in (await sending).turn.entries if isinstance(entry, Step)]


@in_loop
async def test_the_agent_finds_and_calls_another_servers_tools(api, engine, workspace, monkeypatch):
    monkeypatch.setenv("CLOUD_PASSWORD", "not-for-others")
    async with connected(engine.instance) as session:
        session.use_other_servers()
        await session.hub.change({"My game": GAME.model_copy(update={"tools_prefix": "unity."})})
        found, denied, _, _, listed, more, pictures, given, withheld, task = await steps_of(
            session,
            api,
            use("find_tools", query="game objects"),
            *(call("unity_scene_create_object", name=name) for name in "ABC"),
            call("unity_scene_get_hierarchy", repeat=1000),
            use("read_more", reply=1_000_001, page=2),
            call("unity_capture"),
            *(call("unity_knows", secret=secret) for secret in ("hunter2", "not-for-others")),
            call("run_3d_task", prompt="More"),
            answers=[Answer.DENY, Answer.FOR_CHAT],
        )
        assert (len(api.requests[0]["tools"]) <= 15, "unity_editor_eval" in str(api.requests[0]["messages"])) == (
            True,
            True,
        )
        assert json.loads(found.output)["tools"][0]["name"] == "unity_scene_create_object"
        assert (denied.state, listed.output[:19], len(listed.output) <= 12_000) == (
            "failed",
            "objects: ['B', 'C']",
            True,
        )
        assert (more.output.endswith("[Page 2 of 2.]"), given.output, withheld.output) == (True, "True", "False")
        assert (len(pictures.more_pictures), task.state, bool(session.timeline.chat.turns[0].before)) == (
            1,
            "failed",
            True,
        )
        for name in ("unity_capture.png", "unity_capture-2.png"):
            with Image.open(workspace / "pictures" / name) as saved:
                assert saved.size == (3000, 100)
        await change(session, no_scripts=True)
        (hidden,) = await steps_of(session, api, call("unity_editor_eval", code="1"))
        assert ("no tool" in hidden.output, "unity_editor_eval" in str(api.requests[-2]["messages"][-1])) == (
            True,
            False,
        )


@pytest.mark.parametrize(("transport", "path"), [("streamable-http", "mcp"), ("sse", "sse")])
@in_loop
async def test_a_server_on_http_gets_its_headers_and_its_death_shows(transport, path, monkeypatch):
    def is_up():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    monkeypatch.setattr(other_server, "LIST_EVERY_S", 0.1)
    port, session = free_port(), Session()
    session.use_other_servers()
    with subprocess.Popen([sys.executable, PROGRAM, transport, str(port)], stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(is_up)
            entry = ServerEntry(url=f"http://127.0.0.1:{port}/{path}", headers={"X-Key": "hunter2"}, sse=path == "sse")
            await session.hub.change({"web": entry})
            (member,) = await session.hub.members()
            assert (await member.server.call("knows", {"secret": "hunter2"}, None, 30)).text == "True"
            process.kill()
            await until(lambda: member.server.state is State.DOWN)
        finally:
            process.kill()
            await session.close()


@in_loop
async def test_a_dead_server_is_tried_less_and_less_often(monkeypatch):
    assert other_server.RETRY_S == (10, 30, 60, 120)
    monkeypatch.setattr(other_server, "RETRY_S", delays := (0.01, 0.03, 0.06, 0.12))
    tries = []

    async def find_way():
        tries.append(time.monotonic())
        raise other_server.UserError("Not there.")

    server = other_server.OtherServer("a", find_way, lambda: None)
    await until(lambda: len(tries) > 5)
    await server.close()
    assert all(
        later - earlier >= delay for (earlier, later), delay in zip(pairwise(tries), (*delays, 0.12), strict=False)
    )
    assert (server.last_error, server.tools) == ("Not there.", [])


@in_loop
async def test_two_windows_keep_each_others_servers_and_settings():
    one, other = Session(), Session()
    await one.hub.change({"a": ServerEntry(command="a")})
    await change(other, theme="dark")
    await other.hub.change({"b": ServerEntry(command="b")})
    await change(one, max_steps=5)
    assert (list(load_settings().servers), load_settings().theme) == (["a", "b"], "dark")


@in_qt_loop
async def test_a_pasted_server_keeps_its_secret_in_the_keyring_and_shows_its_state(qapp, ring, home):
    async with opened() as app:
        (settings := SettingsDialog(app.session, app)).open_at_servers()
        await press(settings, "Add a server…")
        dialog = settings.findChild(ServerDialog)
        dialog.block.setPlainText('"game": {"args": []}')
        await press(dialog, "Add")
        await until(lambda: "either" in dialog.problem.text())
        dialog.block.setPlainText(f'"game": {GAME.model_dump_json()}, // and\n"lost": {{command: "no-such-program"}},')
        await press(dialog, "Add")
        await until(
            lambda: "Tools: 6, under game_" in texts(settings) and "no-such-program was not found" in texts(settings)
        )
        assert ("hunter2" in (home / "settings.json").read_text(), list(ring.values())) == (False, ["hunter2hunter2"])
        await asyncio.gather(app.session.hub.added["game"].server.call("crash", {}, None, 30), return_exceptions=True)
        await until(lambda: "Out of cheese, with [key]" in texts(settings))
        assert (home / "logs/server-game.log").read_text().endswith("Out of cheese, with [key]\n")
        await press(settings, "Try now")
        await until(lambda: "Tools: 6" in texts(settings))
        await press(settings, "Edit")
        (dialog := settings.findChild(ServerDialog)).name.setText("unity")
        await press(dialog, "Save")
        await until(lambda: "under unity_" in texts(settings))
        assert (
            await app.session.hub.added["unity"].server.call("knows", {"secret": "hunter2"}, None, 30)
        ).text == "True"
        await app.session.hub.change({}, removing="unity")
        assert (ring, list(app.session.settings.servers)) == ({}, ["lost"])


@in_qt_loop
async def test_another_blender_joins_one_chat_under_its_prefix_and_asks_here(qapp, api, engine, window, dial, tmp_path):
    async with opened(Wanted(instance=engine.instance.id)) as app:
        await until(lambda: app.session.connection.instance)
        app.picker.menu.aboutToShow.emit()
        (await until(app.picker.join_menu.actions))[0].trigger()
        await until(lambda: "with Untitled" in texts(app.picker))
        code = f"# Add a prop\n{add('Prop')}\nopen({str(tmp_path / 'file')!r}, 'w').close()"
        (step,) = await steps_of(
            app.session, api, call("blender_execute_blender_code", code=code), answers=[Answer.ONCE]
        )
        assert (step.title, step.state, bool(step.picture)) == ("Untitled: Add a prop", "done", True)
        assert (window.value("bpy.data.objects.keys()"), await names(app.session)) == (["Prop"], [])
        refused = await asyncio.to_thread(dial(window).attempt, code)  # Joining does not make it that Blender's window.
        assert "No Meshwright window" in refused["message"]
        api.script([call("blender_execute_blender_code", code=code)], [say("Done.")])
        sending = asyncio.create_task(app.session.send("Again"))
        (question,) = await until(lambda: app.session.approvals.questions)
        window.by_hand("bpy.ops.wm.read_homefile(use_empty=True, load_ui=False)")
        app.session.approvals.answer(question, Answer.ONCE)
        assert "opened another file" in (await sending).turn.entries[0].output
        await app.session.new_chat()
        assert app.session.hub.joined == {}
