"""Real Blenders for tests, and a blocking client of the wire protocol."""

import importlib.util
import itertools
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from meshwright_bridge.api.instances import Instance
from meshwright_bridge.api.processes import BOOT_SCRIPT, child_environment, wheel_command
from meshwright_bridge.api.wire import FrameReader, encode

DATA = Path(__file__).parent.parent / "data"


def script(name):
    return (DATA / f"{name}.txt").read_text("utf-8")


def need(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}. `make test` installs it.")
    return found


def need_wheel():
    need(importlib.util.find_spec("bpy"), "the bpy wheel")


def need_blender():
    return need(shutil.which("blender"), "a windowed Blender")


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(0.01)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Wire:
    def __init__(self, instance, workspace=""):
        self.socket = socket.create_connection(("127.0.0.1", instance.port), timeout=60)
        self.token, self.workspace = instance.token, str(workspace)
        self.unclaimed, self.payload = [], b""
        self._reader, self._ids = FrameReader(allow_payloads=True), itertools.count(1)

    def send(self, **message):
        message = {"id": next(self._ids), "token": self.token} | message
        self.socket.sendall(encode(message))
        return message["id"]

    def start(self, op, terms=None, **args):
        return self.send(type="call", op=op, args=args, terms={"workspace": self.workspace} | (terms or {}))

    def expect(self, **fields):
        """The first message with these fields, where `...` stands for any value."""
        while True:
            for frame in self.unclaimed:
                if all(key in frame.message and value in (..., frame.message[key]) for key, value in fields.items()):
                    self.unclaimed.remove(frame)
                    self.payload = frame.payload
                    return frame.message
            data = self.socket.recv(1 << 20)
            assert data, "Blender closed the connection."
            self.unclaimed += self._reader.feed(data)

    def reply(self, request):
        return self.expect(id=request, status=...)

    def call(self, op, terms=None, **args):
        return self.reply(self.start(op, terms, **args))

    def ok(self, op, **args):
        reply = self.call(op, **args)
        assert reply["status"] == "ok", reply
        return reply["result"]

    def attempt(self, code, **terms):
        return self.call("execute_blender_code", terms, code=code)

    def run(self, code):
        return self.ok("execute_blender_code", code=code)

    def value(self, expression):
        return self.run(f"result = {expression}")

    def names(self):
        return self.value("sorted(bpy.data.objects.keys())")

    def close(self):
        self.socket.close()


class Blender:
    def __init__(self, command, home, *, bridge=True, **environment):
        self.home = home
        (home / "instances").mkdir(parents=True, exist_ok=True)
        before = set((home / "instances").glob("*.json"))
        environment = child_environment() | {"MESHWRIGHT_HOME": str(home), "LANG": "C", "LC_ALL": "C"} | environment
        self.log = home / f"blender-{time.monotonic_ns()}.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log, env=environment)

        def announced():
            assert self.process.poll() is None, self.log.read_text()
            return set((home / "instances").glob("*.json")) - before

        (self.announcement,) = wait_for(announced, 90) if bridge else [None]

    @property
    def instance(self):
        return Instance.read(self.announcement)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()


class WheelEngine(Blender):
    def __init__(self, home, **environment):
        need_wheel()
        python = os.environ.get("MESHWRIGHT_TEST_ENGINE_PYTHON", sys.executable)
        super().__init__([*wheel_command(python), "engine", "--id", f"test-{time.monotonic_ns()}"], home, **environment)


class WindowedBlender(Blender):
    patience = 30

    def __init__(
        self,
        home,
        display,
        file=None,
        *,
        prefix=(),
        installed=False,
        bridge=True,
        plain=False,
        size=(900, 640),
        **environment,
    ):
        """`plain` is a small window with no anti-aliasing, which software OpenGL redraws in a third of the time."""
        self.door, self.display = home / f"door-{time.monotonic_ns()}", display
        self.door.mkdir(parents=True)
        command = [*prefix, need_blender(), "--offline-mode", "--window-geometry", "0", "0"]
        command += map(str, (640, 480) if plain else size)
        command += [*([] if installed else ["--factory-startup"]), *([str(file)] if file else [])]
        command += ["--python-expr", "import bpy; bpy.context.preferences.system.viewport_aa = 'OFF'"] if plain else []
        command += ["--python", str(Path(__file__).with_name("side_door.py"))]
        command += [] if installed or not bridge else ["--python", str(BOOT_SCRIPT), "--", "window"]
        super().__init__(
            command, home, bridge=bridge, DISPLAY=display, MESHWRIGHT_TEST_DOOR=str(self.door), **environment
        )

    def by_hand(self, code, step=None):
        """`step` names the undo step that Blender's own interface would push."""
        (self.door / "next").write_text(code + (f"\nbpy.ops.ed.undo_push(message={step!r})" if step else ""), "utf-8")
        (self.door / "next").replace(self.door / "in")
        wait_for((self.door / "out").exists, self.patience)
        answer = json.loads((self.door / "out").read_text())
        (self.door / "out").unlink()
        assert "error" not in answer, answer["error"]
        return answer["result"]

    def value(self, expression):
        return self.by_hand(f"result = {expression}")

    def press(self, *keys):
        """Real key presses, with the pointer over the viewport."""
        x, y, height = self.value("[getattr(bpy.context.window, side) for side in ('x', 'y', 'height')]")
        screen_height = 1000
        for command in (["mousemove", str(x + 300), str(screen_height - y - height + offset)] for offset in (250, 260)):
            self._xdotool(*command)
        for key in keys:
            self._xdotool("key", key)

    def hide(self):
        self._xdotool("search", "--all", "--pid", str(self.process.pid), "--name", "Blender", "windowunmap", "%@")

    def _xdotool(self, *arguments):
        xdotool = need(shutil.which("xdotool"), "xdotool")
        subprocess.run([xdotool, *arguments], env=os.environ | {"DISPLAY": self.display}, check=True)
        time.sleep(0.1)


def start_display():
    need(shutil.which("Xvfb"), "Xvfb")
    read, write = os.pipe()
    command = ["Xvfb", "-displayfd", str(write), "-screen", "0", "1600x1000x24", "-noreset"]
    process = subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL)
    os.close(write)
    with os.fdopen(read) as number:
        return process, f":{number.readline().strip()}"
