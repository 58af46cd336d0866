import json
import time

import pytest
from PIL import Image

from tests.support.blenders import wait_for
from tests.support.sessions import add

FREE = [{"permission": "write", "reach": "any"}]
STATE = """{
    'file': bpy.data.filepath,
    'objects': {o.name: o.library and o.library.filepath for o in bpy.data.objects},
    'unused': [(m.name, m.users, m.use_fake_user) for m in bpy.data.materials],
    'images': {i.name: [i.filepath, i.is_dirty, [round(v, 2) for v in i.pixels[:3]]] for i in bpy.data.images},
}"""


@pytest.fixture
def project(wire, workspace):
    """A saved file with a relative texture, a linked object, unused data and unsaved paint."""
    workspace.mkdir()
    for name in ("wood.png", "painted.png"):
        Image.new("RGB", (4, 4), (255, 0, 0)).save(workspace / name)
    path = workspace / "我的.blend"
    reply = wire.attempt(
        f"""
import os
{add("Linked")}
bpy.data.libraries.write(os.path.abspath('kit.blend'), {{bpy.context.object}})
bpy.data.objects.remove(bpy.context.object)
{add("Mine")}
bpy.ops.wm.save_as_mainfile(filepath={str(path)!r})
with bpy.data.libraries.load('//kit.blend', link=True, relative=True) as (_, wanted):
    wanted.objects = ['Linked']
bpy.context.scene.collection.objects.link(wanted.objects[0])
bpy.data.images.load('//wood.png')
bpy.data.images.load('//painted.png').pixels = [0, 0.4, 1, 1] * 16
bpy.data.images.new('Height', 2, 2, float_buffer=True).pixels = [7.25] * 16
bpy.data.materials.new('Unused')
bpy.data.materials.new('Kept').use_fake_user = True
""",
        grants=FREE,
    )
    assert reply["status"] == "ok", reply
    return path


def test_a_restore_brings_back_everything_and_can_be_taken_back(wire, project, tmp_path):
    on_disk = {file: file.read_bytes() for file in project.parent.iterdir()}
    before = wire.value(STATE)
    assert before["images"]["painted.png"] == ["//painted.png", True, [0, 0.4, 1]]
    wire.ok("save_checkpoint", folder=str(tmp_path / "1"))
    assert wire.value(STATE) == before
    wire.run("bpy.data.batch_remove([*bpy.data.objects, *bpy.data.images, *bpy.data.materials])\n" + add("Later"))
    later = wire.value(STATE)
    wire.ok("restore_checkpoint", folder=str(tmp_path / "1"), keep_in=str(tmp_path / "2"))
    assert wire.value(STATE) == before
    wire.ok("restore_checkpoint", folder=str(tmp_path / "2"), keep_in=str(tmp_path / "3"))
    assert wire.value(STATE) == later
    assert {file: file.read_bytes() for file in project.parent.iterdir()} == on_disk


def test_a_restore_after_save_as_keeps_the_new_name_and_its_links(wire, project, tmp_path):
    wire.ok("save_checkpoint", folder=str(tmp_path / "1"))
    moved = tmp_path / "version 2.blend"
    wire.attempt(f"bpy.ops.wm.save_as_mainfile(filepath={str(moved)!r})", grants=FREE)
    wire.ok("restore_checkpoint", folder=str(tmp_path / "1"), keep_in=str(tmp_path / "2"))
    state = wire.value(STATE)
    assert state["file"] == str(moved)
    assert state["images"]["wood.png"] == [f"//{project.parent.name}/wood.png", False, [1, 0, 0]]


def test_a_restore_never_gives_one_scene_the_name_of_another(wire, workspace, tmp_path):
    wire.run(add("Untitled work"))
    wire.ok("save_checkpoint", folder=str(tmp_path / "1"))
    wire.run("bpy.ops.wm.read_homefile(use_empty=True)\nbpy.ops.wm.save_as_mainfile(filepath='other.blend')")
    wire.ok("restore_checkpoint", folder=str(tmp_path / "1"), keep_in=str(tmp_path / "2"))
    assert (wire.names(), wire.value("bpy.data.filepath")) == (["Untitled work"], "")


def test_blender_knows_that_a_restored_scene_is_unsaved(window, dial, tmp_path):
    wire = dial(window)
    wire.ok("save_checkpoint", folder=str(tmp_path / "1"))
    window.by_hand(f"{add('A')}\nbpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / 'mine.blend')!r})")
    wait_for(lambda: not window.value("bpy.data.is_dirty"))
    wire.ok("restore_checkpoint", folder=str(tmp_path / "1"), keep_in=str(tmp_path / "2"))
    time.sleep(0.5)
    assert window.value("[bpy.data.is_dirty, bpy.data.filepath]") == [True, str(tmp_path / "mine.blend")]


@pytest.mark.parametrize("part", ["scene.blend", "arrays.npz", "checkpoint.json"])
def test_a_damaged_checkpoint_is_set_aside_and_changes_nothing(engine, dial, tmp_path, part):
    wire = dial(engine)
    wire.run("bpy.data.images.new('I', 2, 2).pixels[0] = 1")
    wire.ok("save_checkpoint", folder=str(tmp_path / "1"))
    wire.run(add("A"))
    (tmp_path / "1" / part).write_bytes((tmp_path / "1" / part).read_bytes()[:40])
    assert (
        "set aside"
        in wire.call("restore_checkpoint", folder=str(tmp_path / "1"), keep_in=str(tmp_path / "2"))["message"]
    )
    assert (wire.names(), (tmp_path / "1.damaged" / part).stat().st_size) == (["A"], 40)


def test_a_newer_checkpoint_is_left_alone(engine, dial, tmp_path):
    (tmp_path / "1").mkdir()
    (tmp_path / "1" / "checkpoint.json").write_text(json.dumps({"format": 99}))
    reply = dial(engine).call("restore_checkpoint", folder=str(tmp_path / "1"), keep_in=str(tmp_path / "2"))
    assert ("newer Meshwright" in reply["message"], (tmp_path / "1").exists()) == (True, True)
