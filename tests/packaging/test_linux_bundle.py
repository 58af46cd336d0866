import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from meshwright.blender.addon_files import contents
from meshwright.core.paths import RESOURCES
from meshwright.store.settings import Settings, save_settings
from meshwright_bridge.api.instances import Instance
from meshwright_bridge.api.processes import ADDON_VERSION
from tests.support.blenders import Wire, need, need_blender, script, wait_for
from tests.support.desktop import MAIN_WINDOW, Desktop
from tests.support.results import read_glb, triangles
from tests.support.scripted_api import KEY, run_code, say, use
from tests.support.scripted_chat_api import ScriptedChatApi, calling

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="It builds the Linux downloads."),
    pytest.mark.xdist_group("bundle"),  # One worker builds it, once.
    pytest.mark.timeout(900),
]

BUILD = Path(__file__).parent.parent.parent / "packaging/build_installer.py"


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    subprocess.run([sys.executable, BUILD, "--out", folder], check=True)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def bundle(downloads):
    (downloads / "我的 Apps").mkdir()
    (archive,) = downloads.glob(f"meshwright-{ADDON_VERSION}-linux-*.tar.gz")
    subprocess.run(["tar", "--extract", "--file", archive, "--directory", downloads / "我的 Apps"], check=True)
    return downloads / "我的 Apps/Meshwright"


def test_the_archive_is_small_and_holds_what_it_must(downloads, bundle):
    assert next(downloads.glob("*.tar.gz")).stat().st_size < 120_000_000
    inside = bundle / "_internal"
    assert contents(inside / "meshwright_bridge") == contents()
    assert contents(inside / "meshwright/resources") == contents(RESOURCES)
    names = " ".join(file.name for file in inside.rglob("*"))
    assert "qtbase_zh_CN.qm" in names
    assert [each for each in ("Qt6Qml", "Qt6Quick", "Qt6Network", "libstdc++", "numpy", " bpy") if each in names] == []
    licences = (bundle / "LICENCES.txt").read_text("utf-8")
    for said in ("\nQt\n", "PYTHON SOFTWARE FOUNDATION", "\nanthropic ", "\npillow ", "\nlibxcb-cursor0\n", "Apache"):
        assert said in licences


def test_the_add_ons_own_zip_is_valid(downloads):
    zipped = downloads / f"meshwright-addon-{ADDON_VERSION}.zip"
    subprocess.run([need_blender(), "--command", "extension", "validate", zipped], check=True)


def test_from_a_desktop_icon_it_is_set_up_keeps_its_key_and_does_the_main_job(bundle, api, engine, dial, tmp_path):
    dial(engine).ok("save_checkpoint", folder=str(tmp_path / "empty"))
    api.script([run_code(script("chair"))], [use("look")], [say("Here is your chair.")], [say("OK.")])
    with Desktop(tmp_path / "用户 home") as desktop:
        with desktop.opened(bundle / "meshwright-app"):
            wait_for((desktop.state / "addon").exists, 60)  # It has found Blender, and is asking it about the add-on.
            desktop.press("Set up Meshwright", "shift+Tab", "shift+Tab", "space", "Escape")
            desktop.press(MAIN_WINDOW, "ctrl+comma")
            desktop.enter("Settings", f"\t\t{KEY}\t\t\t{api.url}")
            assert [json.loads(each) for each in wait_for(desktop.secrets)] == [{"key": KEY, "base_url": api.url}]
            wait_for(lambda: list(desktop.home.rglob("userpref.blend")), 60)

        # With a file, it launches Blender.
        with desktop.opened(
            bundle / "meshwright-app", tmp_path / "empty/scene.blend", LD_LIBRARY_PATH="/the/users/own"
        ):
            instance = Instance.read(*wait_for(lambda: list(desktop.state.glob("instances/*.json")), 90))
            blender = psutil.Process(instance.pid)
            desktop.end_later(blender)
            environment = blender.environ()
            assert environment["LD_LIBRARY_PATH"] == "/the/users/own"
            assert [name for name in environment if name.startswith(("_PYI", "QT_", "QML", "LD_LIBRARY_PATH_"))] == []
            assert "Apps/Meshwright" not in str([environment, blender.cmdline()])
            wait_for((desktop.state / "logs/server.log").exists)  # It has connected.
            desktop.press(MAIN_WINDOW, "ctrl+l")
            desktop.enter(MAIN_WINDOW, "a chair")
            wait_for((desktop.state / "metrics.jsonl").exists, 120)
            assert not any(result["is_error"] for request in (1, 2) for result in api.results(request))
            desktop.press(MAIN_WINDOW, "ctrl+e")
            exported = desktop.home / "Documents/Meshwright/scene.glb"
            wait_for(exported.exists, 90)

        with closing(Wire(instance)) as wire:
            assert (instance.kind, wire.names(), triangles(read_glb(exported))) == ("window", ["Chair"], 836)
        doctor = desktop.run(bundle / "meshwright", "doctor")
        assert (doctor.returncode, "installed and up to date" in doctor.stdout) == (0, True), doctor.stdout
        files = [file for file in desktop.home.rglob("*") if file.is_file() and not file.is_symlink()]
        assert [file for file in files if KEY.encode() in file.read_bytes()] == []


def test_the_deb_has_a_menu_entry_and_its_command_works_in_the_engine(downloads, tmp_path):
    (deb,) = downloads.glob("*.deb")
    root = downloads / "root"
    subprocess.run(["dpkg-deb", "--extract", deb, root], check=True)
    entry = root / "usr/share/applications/meshwright.desktop"
    subprocess.run([need(shutil.which("desktop-file-validate"), "desktop-file-validate"), entry], check=True)
    fields = dict(line.split("=", 1) for line in entry.read_text("utf-8").splitlines()[1:])
    assert (root / fields["Exec"].removeprefix("/")).is_file()
    assert (root / f"usr/share/icons/hicolor/scalable/apps/{fields['Icon']}.svg").is_file()
    depends = subprocess.check_output(["dpkg-deb", "--field", deb, "Depends"], text=True)
    assert ("libc6 (>= " in depends, "libxkbcommon-x11-0" in depends, "python" in depends) == (True, True, False)

    # With the other provider, so that both SDKs are seen to survive freezing.
    command = root / (root / "usr/bin/meshwright").readlink().relative_to("/")
    save_settings(Settings(provider="openai", model="any"))
    with closing(ScriptedChatApi()) as api:
        building = calling("execute_blender_code", json.dumps({"code": script("chair")}))
        api.replies = [[*building, "tool_calls"], [{"content": "Done."}, "stop"]]
        environment = os.environ | {"OPENAI_BASE_URL": api.url, "OPENAI_API_KEY": KEY}
        subprocess.run([command, "run", "a chair", "--engine", "--out", tmp_path], env=environment, check=True)
    assert triangles(read_glb(tmp_path / "scene.glb")) == 836
