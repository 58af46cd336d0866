import os
import shutil
from itertools import groupby
from pathlib import Path

import psutil
import pytest
from hypothesis import HealthCheck, settings

from meshwright.store.settings import Settings, save_settings
from tests.support.blenders import WheelEngine, WindowedBlender, Wire, free_port, start_display, wait_for
from tests.support.results import gltf_errors
from tests.support.scripted_api import KEY, ScriptedApi

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"  # Never the developer's own.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each of hundreds of children would compile the project again.
# Both workers share it, which is safe for one version of Mesa. The wheel's Mesa takes a folder inside it.
os.environ.setdefault("MESA_SHADER_CACHE_DIR", str(Path.home() / ".cache" / "meshwright-tests"))
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
settings.load_profile("seeded")

_RESET = "bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True, load_ui=False)"
_shared = set()
_graphics_that_work = set()


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also the slow repeats, which CI has no time for")


def pytest_collection_modifyitems(config, items):
    if "MESHWRIGHT_TEST_ENGINE_PYTHON" in os.environ:  # Only the tests that use an engine can turn out differently.
        items[:] = [item for item in items if {"engine", "blender"} & set(item.fixturenames) and not _on_window(item)]
        repeats = [item for item in items if item.get_closest_marker("renders")]
    else:  # Each family of the toolkits has its first test repeated with a window.
        windowed = (item for item in items if "kit" in item.fixturenames and _on_window(item))
        repeats = [item for _, family in groupby(windowed, lambda item: item.path) for item in list(family)[1:]]
    if not config.getoption("--all"):
        items[:] = [item for item in items if item not in repeats]


def _on_window(item):
    return hasattr(item, "callspec") and item.callspec.params.get("blender") == "window"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, workspace):
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "OPENAI_", "BLENDER_MCP_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("BLENDER_MCP_PORT", str(free_port()))  # Never an add-on of the developer's own.
    monkeypatch.setenv("MESHWRIGHT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(tmp_path / "blender-user"))
    save_settings(Settings(workspace=str(workspace)))
    cache = tmp_path / "home" / "cache"
    cache.mkdir()
    for name in _graphics_that_work:  # As for a user, only the first engine starts a second Blender to find out.
        (cache / name).touch()
    yield tmp_path / "home"
    _graphics_that_work.update(file.name for file in cache.glob("graphics-*"))
    strays = [child for child in psutil.Process().children() if child.pid not in _shared]
    alive = psutil.wait_procs(strays, timeout=5)[1]
    for child in alive:
        child.kill()
    assert not alive, "A process outlived its test."
    if models := list(tmp_path.rglob("*.[gG][lL][bB]")):
        assert gltf_errors(models) == []


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "我的 workspace"


@pytest.fixture
def api(monkeypatch, home):
    server = ScriptedApi()
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    yield server
    server.close()
    assert server.violations == []


@pytest.fixture(scope="session")
def display():
    process, name = start_display()
    _shared.add(process.pid)
    yield name
    process.terminate()
    process.wait()


@pytest.fixture(scope="session")
def shared_blenders(tmp_path_factory, request):
    """Started once, and again if a test ends one."""
    running = {}

    def get(kind):
        if kind not in running or running[kind].process.poll() is not None:
            folder = tmp_path_factory.mktemp(kind)
            user = {"BLENDER_USER_RESOURCES": str(folder / "user")}
            if kind in running:
                running[kind].kill()
            if kind == "window":
                running[kind] = WindowedBlender(folder, request.getfixturevalue("display"), plain=True, **user)
            else:
                running[kind] = WheelEngine(folder, **user)
            _shared.add(running[kind].process.pid)
        return running[kind]

    yield get
    for blender in running.values():
        blender.kill()


def _lend(blender, home):
    """Empty, and announced in this test's own home."""
    if isinstance(blender, WindowedBlender):
        earlier = blender.instance.document
        blender.by_hand(
            f"edit = bpy.context.preferences.edit\nedit.use_global_undo, edit.undo_steps = True, 32\n{_RESET}"
        )
        wait_for(lambda: blender.instance.document != earlier)
    wire, empty = Wire(blender.instance), blender.home / "empty"
    if isinstance(blender, WindowedBlender):
        wire.ok("ping")
    elif empty.exists():
        wire.run(_RESET)
        wire.ok("restore_checkpoint", folder=str(empty), keep_in=str(home / "used"))
    else:
        wire.ok("save_checkpoint", folder=str(empty))
    wire.close()
    (home / "instances").mkdir(parents=True, exist_ok=True)
    shutil.copy(blender.announcement, home / "instances")
    logged = blender.log.stat().st_size
    yield blender
    said = blender.log.read_bytes()[logged:].decode(errors="replace")
    assert said.count("Traceback") <= said.count(".Interrupted"), said  # Blender prints a Stop that lands in a handler.


@pytest.fixture
def window(shared_blenders, home):
    yield from _lend(shared_blenders("window"), home)


@pytest.fixture
def engine(shared_blenders, home):
    yield from _lend(shared_blenders("engine"), home)


@pytest.fixture(params=["engine", "window"])
def blender(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def dial(workspace):
    wires = []

    def connect(blender):
        wires.append(Wire(blender.instance, workspace))
        return wires[-1]

    yield connect
    for wire in wires:
        wire.close()


@pytest.fixture
def wire(blender, dial):
    return dial(blender)


@pytest.fixture
def open_blender(home, display):
    """Opens windowed Blenders that the test may do what it likes with."""
    opened = []

    def start(file=None, **options):
        opened.append(WindowedBlender(home, display, file, plain=True, **options))
        return opened[-1]

    yield start
    for blender in opened:
        blender.kill()
