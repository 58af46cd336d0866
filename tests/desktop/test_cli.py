import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from PIL import Image

from meshwright.blender.addon import write_addon_zip
from meshwright.store.settings import Settings, save_settings
from tests.support.blenders import Blender, need_blender, need_wheel, script, wait_for
from tests.support.results import brown, read_glb, rgba, stl_size, triangles
from tests.support.scripted_api import Broken, Refusal, run_code, say, use
from tests.support.sessions import add

PROJECT = Path(__file__).parent.parent.parent
COMMAND = [sys.executable, "-m", "meshwright"]


def meshwright(*arguments, program=COMMAND, **options):
    return subprocess.run([*program, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)


def builds_a_chair(api, folder, program=COMMAND):
    api.script([run_code(script("chair")), use("look")], [say("Here is your chair.")])
    done = meshwright("run", "a chair", "--engine", "--out", "我的 out", program=program, cwd=folder)
    assert done.returncode == 0, done.stderr
    out = folder / "我的 out"
    assert "Here is your chair." in done.stdout
    assert triangles(read_glb(out / "scene.glb")) == 836
    assert (out / "scene.blend").stat().st_size > 10_000
    with Image.open(out / "preview.png") as picture:
        assert brown(rgba(picture.convert("RGBA").tobytes(), picture.width)).mean() > 0.03
    assert not any(result["is_error"] for result in api.results())


def test_export_writes_a_checked_file_and_replaces_none_unasked(engine, dial, workspace):
    dial(engine).run(script("bracket") + "\nbpy.ops.wm.save_as_mainfile(filepath='我的 part.blend', copy=True)")
    before = (workspace / "我的 part.blend").read_bytes()
    export = ("export", "我的 part.blend", "--preset", "print", "--out", "out/part.stl")
    assert "60 × 40 × 40 mm" in meshwright(*export, cwd=workspace).stdout
    assert stl_size(workspace / "out/part.stl") == pytest.approx([60, 40, 40], abs=0.01)
    refused = meshwright(*export, "--json", cwd=workspace)
    assert (refused.returncode, "already exists" in json.loads(refused.stdout)["errors"][0]) == (1, True)
    report = json.loads(meshwright(*export, "--json", "--replace", cwd=workspace).stdout)
    assert (report["files"], report["faults"]) == ([str(workspace / "out/part.stl")], [])
    assert (workspace / "我的 part.blend").read_bytes() == before


def test_run_builds_a_chair_in_an_installed_blender(api, tmp_path):
    save_settings(Settings(blender=need_blender()))
    builds_a_chair(api, tmp_path)


@pytest.mark.timeout(900)
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_does_the_main_job_from_another_folder(api, tmp_path, source):
    """From the wheel with the `bpy` engine, and from git with none, so that it must find Blender."""

    def uv(*arguments):
        subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)

    if source == "wheel":
        need_wheel()
        uv("build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, PROJECT)
        wanted = f"{next(tmp_path.glob('*.whl'))}[engine]"
    else:
        need_blender()
        wanted = f"git+{PROJECT.as_uri()}"
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    uv("pip", "install", "--python", tmp_path / "venv", "--constraint", PROJECT / "constraints.txt", wanted)
    builds_a_chair(api, tmp_path, [tmp_path / "venv" / "bin" / "meshwright"])
    shutil.rmtree(tmp_path / "venv")


def test_run_never_saves_over_the_users_file_or_earlier_results(api, tmp_path):
    api.script(
        [run_code(add("A"))],
        [say("Done.")],
        [run_code("bpy.ops.wm.save_mainfile()"), run_code(add("B"))],
        [say("Done.")],
    )
    meshwright("run", "one", "--engine", "--out", tmp_path, check=True)
    mine = (tmp_path / "scene.blend").read_bytes()
    report = json.loads(
        meshwright("run", "two", "--blend", tmp_path / "scene.blend", "--out", tmp_path, "--json").stdout
    )
    assert (tmp_path / "scene.blend").read_bytes() == mine
    assert "--allow write" in str(api.results())
    assert [Path(file).name for file in report["files"]] == ["scene-2.blend", "scene.glb", "preview.png"]
    assert [triangles(read_glb(tmp_path / name)) for name in ("scene-earlier.glb", "scene.glb")] == [12, 24]
    api.script([run_code(add("A")), use("export", preset="godot")], [say("Done.")])
    report = json.loads(meshwright("run", "three", "--engine", "--out", tmp_path / "game", "--json").stdout)
    assert [Path(file).name for file in report["files"]] == ["scene.glb", "scene.blend", "scene-2.glb", "preview.png"]


def test_a_failed_or_interrupted_run_exits_non_zero_and_still_saves_its_work(api, tmp_path):
    api.script([run_code(add("A"))], Refusal(402, "billing_error"), [run_code(add("A"))], Broken([say("So")], "hang"))
    failed = meshwright("run", "go", "--engine", "--out", tmp_path / "1", "--json")
    assert (failed.returncode, json.loads(failed.stdout)["ok"]) == (1, False)
    with subprocess.Popen(
        [*COMMAND, "run", "go", "--engine", "--out", tmp_path / "2"], stdout=subprocess.DEVNULL
    ) as run:
        wait_for(lambda: len(api.requests) == 4)
        run.send_signal(signal.SIGINT)
    assert run.returncode == 130
    assert [triangles(read_glb(tmp_path / folder / "scene.glb")) for folder in "12"] == [12, 12]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["run", "go"], "No Blender with the Meshwright add-on is open"),
        (["run", " ", "--engine"], "Say what you would like"),
        (["run", "go", "--instance", "nope"], "does not name one open Blender"),
        (["run", "go", "--blend", "missing.blend"], "There is no file"),
        (["run", "go", "--blend", "text.blend"], "cannot open this file"),
        (["run", "go", "--engine", "--out", "text.blend"], "cannot be written"),
        (["run", "go", "--engine", "--out", "/proc"], "cannot be written"),
        (["install-addon", "--blender", "text.blend"], "is not a Blender"),
        (["rnu"], "neither a file nor a command"),
    ],
)
def test_bad_input_gets_a_message_before_anything_is_spent(api, tmp_path, arguments, said):
    (tmp_path / "text.blend").write_text("Not a scene.")
    done = meshwright(*arguments, cwd=tmp_path)
    assert (done.returncode > 0, said in done.stderr, "Traceback" in done.stderr, api.requests) == (
        True,
        True,
        False,
        [],
    )


def test_the_installed_add_on_starts_with_blender_and_can_be_turned_off(open_blender, dial, home):
    need_blender()
    for _ in ("install", "update"):
        assert "installed and enabled" in meshwright("install-addon").stdout
    blender = open_blender(installed=True)
    wire = dial(blender)
    wire.run(add("A"))
    assert wire.ok("export", preset="print")["files"]
    assert "bl_ext.user_default.meshwright_bridge" in blender.value("bpy.context.preferences.addons.keys()")
    blender.by_hand("bpy.ops.meshwright.toggle()")
    assert not blender.announcement.exists()
    headless = Blender([need_blender(), "--background", "--command", "meshwright"], home)
    try:
        assert (headless.instance.kind, "Cube" in dial(headless).names()) == ("headless", True)
    finally:
        headless.kill()
    assert "Traceback" not in blender.log.read_text()


def test_the_add_on_is_a_valid_extension(tmp_path):
    write_addon_zip(tmp_path / "addon.zip")
    checked = meshwright("--command", "extension", "validate", tmp_path / "addon.zip", program=[need_blender()])
    assert (checked.returncode, "Success" in checked.stdout) == (0, True), checked.stdout


def test_the_app_ends_on_sigterm_and_leaves_nothing_running(home, display):
    with subprocess.Popen(
        [*COMMAND, "--engine"], env=os.environ | {"QT_QPA_PLATFORM": "xcb", "DISPLAY": display}
    ) as app:
        wait_for(lambda: list((home / "instances").glob("*.json")) and len(psutil.Process(app.pid).children()) == 2)
        children = psutil.Process(app.pid).children(recursive=True)
        app.terminate()
    assert (app.returncode, [child for child in children if child.is_running() and child.status() != "zombie"]) == (
        0,
        [],
    )
