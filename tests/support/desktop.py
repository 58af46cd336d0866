"""A bare Linux desktop for the installed app: a screen, a keyboard, a home folder and a real keyring."""

import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager

import psutil
import pytest

from tests.support.blenders import need, need_blender, start_display, wait_for

MAIN_WINDOW = r"^(.*\.blend.*)?Meshwright$"
_BUS_WITH_NO_SERVICES = """<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default">
    <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>"""


class Desktop:
    def __init__(self, home):
        self.home, self.state = home, home / ".local/share/meshwright"
        self.environment = {
            "HOME": str(home),
            "PATH": "/usr/bin:/bin",
            "MESA_SHADER_CACHE_DIR": os.environ["MESA_SHADER_CACHE_DIR"],  # Only to save time.
        }
        (home / "blender-5").mkdir(parents=True)
        (home / "blender-5/blender").symlink_to(need_blender())  # PATH may not lead to it now.
        self._cleanup = ExitStack()

    def __enter__(self):
        with self._cleanup:
            screen, self.environment["DISPLAY"] = start_display()
            self._cleanup.callback(_end, screen)
            # The keyring's socket goes here. Under `home`, its path can pass the 107 bytes that a socket allows.
            self.environment["XDG_RUNTIME_DIR"] = self._cleanup.enter_context(tempfile.TemporaryDirectory())
            self._start_keyring()
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def run(self, *command):
        return subprocess.run(command, env=self.environment, cwd=self.home, capture_output=True, encoding="utf-8")

    @contextmanager
    def opened(self, *command, **environment):
        """Gives its process, and checks that it quits well."""
        app = self._start(*command, env=self.environment | environment)
        yield psutil.Process(app.pid)
        self.press(MAIN_WINDOW, "ctrl+q")
        assert app.wait(30) == 0
        log = self.state / "logs/app.log"
        assert not log.exists(), log.read_text()

    def press(self, title, *keys):
        self._focus(title)
        self._xdotool("key", "--delay", "50", *keys)

    def enter(self, title, text):
        self._focus(title)
        self._xdotool("type", text)
        self._xdotool("key", "Return")

    def window(self, title):
        return self._xdotool("search", "--onlyvisible", "--name", title, check=False).strip()

    def secrets(self):
        import secretstorage

        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DBUS_SESSION_BUS_ADDRESS", self.environment["DBUS_SESSION_BUS_ADDRESS"])
            with closing(secretstorage.dbus_init()) as bus:
                return [item.get_secret() for item in secretstorage.get_default_collection(bus).get_all_items()]

    def end_later(self, process):
        self._cleanup.callback(_end, process)

    def _focus(self, title):
        self._xdotool("windowfocus", "--sync", wait_for(lambda: self.window(title), 60), "sleep", "0.3")

    def _xdotool(self, *arguments, check=True):
        command = [need(shutil.which("xdotool"), "xdotool"), *arguments]
        return subprocess.run(command, env=self.environment, check=check, stdout=subprocess.PIPE, text=True).stdout

    def _start(self, *command, env=None, **streams):
        process = subprocess.Popen(command, env=env or self.environment, cwd=self.home, text=True, **streams)
        self.end_later(process)
        return process

    def _start_keyring(self):
        bus_program, keyring_program = (
            need(shutil.which(name), name) for name in ("dbus-daemon", "gnome-keyring-daemon")
        )
        (self.home / "bus.conf").write_text(_BUS_WITH_NO_SERVICES)
        bus = self._start(bus_program, "--config-file=bus.conf", "--print-address", stdout=subprocess.PIPE)
        with bus.stdout:
            self.environment["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
        keyring = self._start(
            keyring_program, "--foreground", "--unlock", "--components=secrets", stdin=subprocess.PIPE
        )
        with keyring.stdin:
            keyring.stdin.write("the login password")
        wait_for(self._keyring_answers)

    def _keyring_answers(self):
        from secretstorage import SecretServiceNotAvailableException

        try:
            return self.secrets() == []
        except SecretServiceNotAvailableException:
            return False


def _end(process):
    process.terminate()
    process.wait(30)
