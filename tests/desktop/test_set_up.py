import asyncio
import logging
import os
import socketserver
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from PySide6.QtTest import QTest

from meshwright.blender import neighbours, places
from meshwright.blender.installed import all_installed
from meshwright.core import logs
from meshwright.session.doctor import Level
from meshwright.store.keys import Credential
from meshwright.ui.setup.doctor_dialog import DoctorDialog
from meshwright.ui.setup.welcome import WelcomeDialog
from tests.support.blenders import need_blender
from tests.support.scripted_api import KEY, Refusal, say
from tests.support.sessions import add, until
from tests.support.window import choose, in_qt_loop, objects, opened, press, texts

pytestmark = pytest.mark.usefixtures("qapp")

# When each add-on answers, and how.
MANNERS = {
    "the community add-on": (b"}", b'{"status": "error", "message": "Unknown command type"}'),
    "the official Blender Lab add-on": (b"\0", b'{"status": "error", "message": "Unknown request"}\0'),
    "a JSON-RPC add-on": (b"\n", b'{"jsonrpc": "2.0", "error": {}}\n'),
    "another program": (b"never", b""),
}


@contextmanager
def neighbour(monkeypatch, manner="the community add-on"):
    ending, answer = MANNERS[manner]

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            while data := self.request.recv(999):
                if ending in data:
                    self.request.sendall(answer)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True  # The window may be visiting it, and cannot hang up while this waits.
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("BLENDER_MCP_PORT", str(server.server_address[1]))
        yield server.server_address[1]
        server.shutdown()


def program(path, version="5.2.0"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\necho Blender {version}\n")
    path.chmod(0o755)
    return str(path)


@pytest.fixture
def user(tmp_path, monkeypatch):
    folder = tmp_path / "用户 [1]"
    for name, value in {"HOME": folder, "ProgramFiles": folder / "PF", "ProgramFiles(x86)": folder / "x86"}.items():
        monkeypatch.setenv(name, str(value))
    return folder


@pytest.mark.parametrize(
    ("system", "path", "store"),
    [
        ("win32", "PF/Blender Foundation/Blender 5.2/blender.exe", ""),
        ("win32", "x86/Steam/steamapps/common/Blender/blender.exe", "Steam"),
        ("darwin", "Applications/Blender 4.5.app/Contents/MacOS/Blender", ""),
        (
            "darwin",
            "Library/Application Support/Steam/steamapps/common/Blender/Blender.app/Contents/MacOS/Blender",
            "Steam",
        ),
        ("linux", "blender-5.2.0-linux-x64/blender", ""),
        ("linux", ".local/share/flatpak/exports/bin/org.blender.Blender", "Flatpak"),
    ],
)
def test_blender_is_found_where_each_system_puts_it(user, system, path, store):
    expected = program(user / path)
    assert places.candidates(system)[expected] == store


def test_steams_other_libraries_are_searched_and_the_newest_comes_first(user, tmp_path):
    newest = program(tmp_path / "游戏 disk/steamapps/common/Blender/blender", "10.0.1")
    oldest = program(user / "blender-3.6/blender", "3.6.2")
    listing = user / ".local/share/Steam/steamapps/libraryfolders.vdf"
    listing.parent.mkdir(parents=True)
    listing.write_text(
        f'"libraryfolders"\r\n{{\r\n\t"1"\r\n\t{{\r\n\t\t"path"\t\t"{tmp_path}/游戏 disk"\r\n\t}}\r\n}}', "utf-8"
    )
    found = asyncio.run(all_installed())
    assert (found[0].name, found[0].program, found[-1].program) == ("Blender 10.0 (Steam)", newest, oldest)


@pytest.mark.parametrize("manner", MANNERS)
def test_what_holds_the_usual_port_is_named(monkeypatch, manner):
    with neighbour(monkeypatch, manner) as port:
        named = asyncio.run(neighbours.occupant(neighbours.usual_port()))
    assert (named.startswith(manner), f"process {os.getpid()}" in named) == (True, True)
    assert asyncio.run(neighbours.occupant(port)) is None


def test_the_doctor_command_says_what_is_wrong_and_how_to_mend_it(api, window, monkeypatch):
    api.script(Refusal(402, "billing_error"), [say("OK.")])
    with neighbour(monkeypatch):
        broke, well = (
            subprocess.run([sys.executable, "-m", "meshwright", "doctor"], capture_output=True, text=True)
            for _ in range(2)
        )
    assert (broke.returncode, well.returncode, broke.stderr) == (1, 0, "")
    for said in (
        "PROBLEM  API key: This API account is out of credit",
        "Run: meshwright install-addon",
        "held by the community add-on",
        "Untitled (Blender",
    ):
        assert said in broke.stdout


@in_qt_loop
async def test_the_first_run_installs_the_add_on_tests_a_key_and_the_checks_mend_it(api, monkeypatch, tmp_path):
    need_blender()
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    api.script([say("OK.")], [say("OK.")], [say("OK.")])
    async with opened() as app:
        app.open_welcome()
        welcome = app.findChild(WelcomeDialog)
        await press(welcome, "Install the add-on")
        await until(lambda: "The add-on is installed" in texts(welcome))
        welcome.key_form.address.setText(api.url)
        for key, verdict in (("sk-wrong", "was not accepted"), (f" {KEY} ", "It works")):
            welcome.key_form.key.clear()
            QTest.keyClicks(welcome.key_form.key, key)
            await press(welcome, "Test")
            await until(lambda verdict=verdict: verdict in texts(welcome))
        await press(welcome, "Start")
        with next((tmp_path / "blender-user").rglob("watcher.py")).open("a") as older:
            older.write("# From another version.\n")
        with neighbour(monkeypatch):
            choose(app, "Check the set-up")
            doctor = app.findChild(DoctorDialog)
            await until(lambda: all(row.finding for row in doctor.rows.values()))
            assert [title for title, row in doctor.rows.items() if row.finding.level is Level.PROBLEM] == ["Add-on"]
            await press(doctor, "Install the add-on")
            await until(lambda: "up to date" in texts(doctor) and all(row.finding for row in doctor.rows.values()))


@in_qt_loop
async def test_the_example_needs_no_key_and_leaves_the_users_scene_alone(window):
    window.by_hand(add("Mine"), step="Add")
    async with opened() as app:
        await until(lambda: objects(app) == ["Mine"])
        await press(app.chat, "Watch an example")
        await until(lambda: "Recorded example. The replies are replayed" in texts(app.chat.transcript))
        await until(lambda: "Windmill Sails" in objects(app) and not app.session.occupied, 120)
        (turn,) = app.session.timeline.chat.turns
        assert ({entry.state for entry in turn.entries if entry.kind == "step"}, turn.ending) == ({"done"}, "done")
        assert ("Recorded example" in app.chat.title.text(), app.session.recovery.engine_has_work) == (True, False)
    assert window.value("bpy.data.objects.keys()") == ["Mine"]


def test_logs_rotate_and_hold_no_keys(home, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    logs.start_logging("app")
    credential = Credential("a-key-for-some-proxy")
    for _ in range(30):
        logging.error("x" * 100_000, exc_info=ValueError(f"{credential.key} and sk-ant-api03-someone_elses"))
    logging.root.handlers[0].close()
    for _ in range(3):
        with logs.ChildLog("engine").file as file:
            file.write("y" * (logs.MAX_BYTES + 1))
    files = {file.name: file.read_text() for file in (home / "logs").iterdir()}
    assert sorted(files) == ["app.log", "app.log.1", "engine.log", "engine.log.1"]
    assert max(map(len, files.values())) <= logs.MAX_BYTES + 1
    assert ("[key] and [key]" in files["app.log"], "some-proxy" in "".join(files.values())) == (True, False)
