import shutil
import subprocess

import pytest
from PIL import Image

from tests.support.blenders import script
from tests.support.results import stl_size
from tests.support.sessions import add

ANYWHERE = {"grants": [{"permission": each, "reach": "any"} for each in ("read", "write", "delete")]}


def test_an_empty_result_is_refused_and_writes_nothing(wire, workspace):
    wire.run(f"""
{add("Cutter")}
cutter = bpy.context.object
cutter.scale, cutter.display_type = (2, 2, 2), 'WIRE'
{add("Erased")}
bpy.context.object.modifiers.new('Cut', 'BOOLEAN').object = cutter
bpy.ops.object.select_all(action='DESELECT')
""")
    assert wire.call("export", preset="print", path="new/a.stl")["code"] == "empty"
    assert wire.call("export", preset="web", scope="selection")["code"] == "empty"
    assert list(workspace.iterdir()) == []


def test_nothing_is_replaced_or_written_outside_the_workspace_unasked(wire, workspace, tmp_path):
    wire.run(add("A") + "\nopen('mine.stl', 'w').write('mine')\nopen('scene.mtl', 'w').write('mine')")
    assert "already exists" in wire.call("export", preset="print", path="mine.stl")["message"]
    assert "scene.mtl already exists" in wire.call("export", preset="obj", path="scene.obj")["message"]
    assert "writes .glb" in wire.call("export", preset="web", path="a.stl")["message"]
    for options in ({"path": "mine.stl", "replace": True}, {"path": "../a.stl"}):
        assert wire.call("export", preset="print", **options)["code"] == "denied"
    assert [file.read_text() for file in workspace.iterdir()] == ["mine", "mine"]
    together = [wire.start("export", preset="obj") for _ in range(2)]
    assert [wire.reply(each)["result"]["files"][0][-11:] for each in together] == ["scene-2.obj", "scene-3.obj"]
    assert wire.call("export", ANYWHERE, preset="print", path="mine.stl", replace=True)["status"] == "ok"
    assert stl_size(workspace / "mine.stl") == [2000] * 3
    (tmp_path / "game/ProjectSettings").mkdir(parents=True)
    (tmp_path / "game/ProjectSettings/ProjectVersion.txt").touch()
    files = wire.call("export", ANYWHERE, preset="unity", path=str(tmp_path / "game"))["result"]["files"]
    assert files == [str(tmp_path / "game/Assets/Models/scene.fbx")]


def test_replacing_takes_only_the_files_that_were_asked_about(wire, workspace):
    wire.attempt(f"{add('A')}\nbpy.ops.wm.save_as_mainfile(filepath='a.blend')", **ANYWHERE)
    for name in ("a-2.blend", "m.mtl"):
        (workspace / name).write_text("mine")
    assert wire.call("export", ANYWHERE, preset="blend", replace=True)["result"]["files"] == [
        str(workspace / "a-3.blend")
    ]
    assert "in use" in wire.call("export", ANYWHERE, preset="blend", path="a.blend", replace=True)["message"]
    assert "m.mtl\n" in wire.call("export", preset="obj", path="m.obj", replace=True)["message"]
    request = wire.start("export", preset="print", path="late.stl", replace=True)
    wire.ok("ping")
    (workspace / "late.stl").write_text("mine")
    assert "appeared meanwhile" in wire.reply(request)["message"]
    assert [(workspace / name).read_text() for name in ("a-2.blend", "m.mtl", "late.stl")] == ["mine"] * 3


def test_a_copy_of_the_file_keeps_its_links_and_its_unsaved_paint(wire, workspace):
    workspace.mkdir()
    Image.new("RGB", (1, 1), "red").save(workspace / "skin.png")
    saving = "bpy.ops.wm.save_as_mainfile(filepath='a.blend')\nbpy.data.images.load('//skin.png').use_fake_user = True"
    wire.attempt(saving, **ANYWHERE)
    wire.ok("save_copy", path="plain/copy.blend")
    wire.run("bpy.data.images[0].pixels = 0, 1, 0, 1")
    wire.ok("save_copy", path="painted/copy.blend")
    assert wire.value("[bpy.data.images[0].filepath, bpy.data.images[0].packed_file]") == ["//skin.png", None]
    for folder, colour in (("plain", [1, 0, 0]), ("painted", [0, 1, 0])):
        wire.run(f"bpy.ops.wm.open_mainfile(filepath='{folder}/copy.blend')")
        assert wire.value("bpy.data.images[0].pixels[:3]") == colour


def test_the_projects_fluid_cache_is_left_alone_by_an_export_and_an_import(window, dial, tmp_path):
    wire, project = dial(window), tmp_path / "project"
    project.mkdir()
    window.by_hand(f"""
bpy.ops.wm.save_as_mainfile(filepath={str(project / "a.blend")!r})
bpy.ops.mesh.primitive_cube_add()
bpy.ops.object.quick_liquid()
domain = bpy.context.object.modifiers[0].domain_settings
domain.resolution_max, domain.use_mesh, domain.cache_directory = 12, True, '//cache'
for frame in (*range(1, 9), 4):
    bpy.context.scene.frame_set(frame)
bpy.ops.wm.save_mainfile()
""")

    def cache():
        return {file: file.stat().st_mtime_ns for file in (project / "cache").rglob("*.*")}

    before = cache()
    assert wire.ok("export", preset="web")["triangles"] > 100
    assert (len(before) > 15, cache()) == (True, before)
    window.by_hand("bpy.ops.wm.read_homefile(use_empty=True, load_ui=False)")
    assert "played again" in wire.call("import_file", ANYWHERE, path=str(project / "a.blend"))["result"]["lost"][0]
    wire.ok("undo")
    assert cache() == before


def test_a_cancelled_export_and_a_full_disk_leave_nothing(wire, workspace):
    wire.run(script("chair").replace("bpy.ops.export_scene", "# "))
    request = wire.start("export", preset="godot")
    wire.expect(id=request, done=...)
    wire.ok("ping")
    wire.send(type="cancel", target=request)
    assert (wire.reply(request)["code"], list(workspace.iterdir())) == ("cancelled", [])
    mounting = ["mount", "-t", "tmpfs", "-o", "size=16k", "tmpfs", workspace]
    if not shutil.which("mount") or subprocess.run(mounting, capture_output=True).returncode:
        pytest.skip("A small disk can only be mounted by root.")
    try:
        assert "No space left" in wire.call("export", preset="print")["message"]
        assert list(workspace.iterdir()) == []
    finally:
        subprocess.run(["umount", "--lazy", workspace], check=True)
