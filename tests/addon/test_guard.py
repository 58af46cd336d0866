import socket

import pytest

from tests.support.blenders import script
from tests.support.sessions import add

IMAGE = "image = bpy.data.images.new('I', 2, 2)\n"
ASKS = [
    ("open(OUT + '/keep.txt', 'w')", "write"),
    ("import pathlib\npathlib.Path(OUT, 'new.txt').write_text('x')", "write"),
    ("import os\nos.symlink(OUT, 'link')\nopen('link/keep.txt', 'w')", "write"),
    ("open('../outside/keep.txt', 'a')", "write"),
    ("import os\nos.makedirs(OUT + '/a/b')", "write"),
    ("import os\nos.remove(OUT + '/keep.txt')", "delete"),
    ("import shutil\nshutil.rmtree(OUT, ignore_errors=True)", "delete"),
    ("import os\nos.rename(OUT + '/keep.txt', 'taken.txt')", "delete"),
    ("import shutil\nshutil.rmtree('.')", "delete"),
    ("result = open(OUT + '/keep.txt').read()", "read"),
    ("import os\nresult = os.listdir(OUT)", "read"),
    ("bpy.data.texts.load(OUT + '/keep.txt')", "read"),
    ("bpy.ops.wm.obj_import(filepath=OUT + '/keep.txt')", "read"),
    ("bpy.ops.wm.stl_export(filepath=OUT + '/new.stl')", "write"),
    ("bpy.ops.export_scene.gltf(filepath=OUT + '/new.glb')", "write"),
    ("bpy.ops.wm.save_as_mainfile(filepath=OUT + '/new.blend')", "write"),
    ("bpy.context.scene.render.filepath = OUT + '/shot'\nbpy.ops.render.render(write_still=True)", "write"),
    (IMAGE + "image.save(filepath=OUT + '/new.png')", "write"),
    (IMAGE + "image.filepath_raw = OUT + '/new.png'\nwrite = image.save\nwrite()", "write"),
    (IMAGE + "getattr(image, 'save_' + 'render')(OUT + '/new.png')", "write"),
    (IMAGE + "exec('image.save_render(OUT + \"/new.png\")')", "write"),
    ("bpy.data.libraries.write(OUT + '/new.blend', set(bpy.data.objects))", "write"),
    ("try:\n    open(OUT + '/new.txt', 'w')\nexcept BaseException:\n    pass", "write"),
    ("import contextlib\nwith contextlib.suppress(BaseException):\n    open(OUT + '/new.txt', 'w')", "write"),
    ("bpy.context.object.modifiers.new('Sea', 'OCEAN').filepath = OUT\nbpy.ops.object.ocean_bake()", "write"),
    ("import subprocess\nsubprocess.run(['touch', OUT + '/new.txt'])", "process"),
    ("__import__('os').system('touch ' + OUT + '/new.txt')", "process"),
    ("bpy.context.preferences.edit.undo_steps = 7", "preferences"),
    ("setattr(bpy.context.preferences.view, 'show_tooltips', False)", "preferences"),
    ("bpy.context.preferences.themes[0].view_3d.wire.r = 1", "preferences"),
    ("bpy.ops.wm.save_userpref()", "preferences"),
    ("bpy.app.timers.register(lambda: open(OUT + '/new.txt', 'w'))", "persist"),
    ("bpy.app.handlers.frame_change_post.append(lambda *_: None)", "persist"),
    ("import threading\nthreading.Thread(target=lambda: open(OUT + '/new.txt', 'w')).start()", "persist"),
    ("class P(bpy.types.PropertyGroup): pass\nbpy.utils.register_class(P)", "persist"),
    ("bpy.types.SpaceView3D.draw_handler_add(print, (), 'WINDOW', 'POST_VIEW')", "persist"),
    ("bpy.data.texts.new('auto.py').use_module = True", "persist"),
]


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "keep.txt").write_text("mine")
    return tmp_path / "outside"


@pytest.fixture
def approver(engine, dial):
    wire = dial(engine)
    wire.reply(wire.send(type="subscribe", approver=True))
    return wire


@pytest.mark.parametrize(("code", "permission"), ASKS, ids=lambda value: value[-40:])
def test_with_nobody_to_ask_it_is_refused_and_the_flag_is_named(wire, outside, code, permission):
    handlers = wire.value("len(bpy.app.handlers.frame_change_post)")
    reply = wire.attempt(f"OUT = {str(outside)!r}\n{add('A')}\n{code}")
    assert f"--allow {permission}" in reply.get("message", ""), reply
    assert [(file.name, file.read_text()) for file in outside.iterdir()] == [("keep.txt", "mine")]
    assert wire.names() == []
    assert wire.value("len(bpy.app.handlers.frame_change_post)") == handlers


def test_the_network_is_asked_for_before_it_is_touched(wire):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket\nsocket.create_connection({server.getsockname()}).close()"
        assert "--allow network" in wire.attempt(code)["message"]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
        assert wire.attempt(code, grants=[{"permission": "network", "reach": "any"}])["status"] == "ok"


@pytest.mark.parametrize(
    "code",
    [
        "import os, sys, subprocess, socket, shutil, random, numpy, decimal, xml.dom.minidom, uuid, ctypes",
        "import os, shutil\nos.makedirs('a/b')\nopen('a/b/c', 'w')\nshutil.copytree('a', 'd')\nshutil.rmtree('a')",
        "import os, tempfile\nwith tempfile.TemporaryDirectory() as folder:\n    open(folder + '/x', 'w').close()",
        IMAGE + "image.save(filepath='picture.png')\nbpy.data.images.load('picture.png')",
        add("A") + "\nbpy.ops.export_scene.fbx(filepath='a.fbx')\nbpy.ops.import_scene.fbx(filepath='a.fbx')",
        script("chair") + "\nbpy.ops.import_scene.gltf(filepath='chair.glb')",
        script("scatter"),
        IMAGE + "image.filepath_raw = 'raw.png'\nimage.save()\nopen('raw.png').close()",
        """
bpy.ops.object.camera_add()
scene = bpy.context.scene
scene.camera, scene.render.engine, scene.cycles.samples = bpy.context.object, 'CYCLES', 1
scene.render.resolution_percentage, scene.render.filepath, scene.cycles.use_denoising = 2, 'shot.png', False
bpy.ops.render.render(write_still=True)
open('shot.png').close()""",
        "result = bpy.context.preferences.edit.undo_steps\nbpy.data.texts.new('Notes').write('/etc/passwd')",
    ],
    ids=range(10),
)
def test_ordinary_work_is_not_asked_about(wire, code):
    reply = wire.attempt(code)
    assert reply["status"] == "ok", reply["message"]


def test_the_users_own_file_is_asked_for_even_in_the_workspace(window, dial, workspace):
    workspace.mkdir()
    window.by_hand(f"bpy.ops.wm.save_as_mainfile(filepath={str(workspace / 'mine.blend')!r})")
    saved = (workspace / "mine.blend").read_bytes()
    for code in (
        "bpy.ops.wm.save_mainfile()",
        "bpy.ops.wm.save_as_mainfile(filepath='//mine')",
        "import os\nos.remove('mine.blend')",
    ):
        assert dial(window).attempt(f"{add('A')}\n{code}")["code"] == "denied"
    assert (workspace / "mine.blend").read_bytes() == saved


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("bpy.ops.wm.read_factory_settings(use_empty=True)", "batch_remove"),
        ("import sys\nsys.exit()", "run to its end"),
        ("exit()", "run to its end"),
        ("import os\nos._exit(1)", "run to its end"),
        ("bpy.ops.wm.quit_blender()", "may not quit"),
    ],
)
def test_resetting_and_quitting_are_refused_with_the_safe_way(wire, code, advice):
    wire.run(add("A"))
    assert advice in wire.attempt(code)["message"]
    assert wire.names() == ["A"]


@pytest.mark.parametrize("allow", [True, False])
def test_the_approver_sees_code_and_target_while_blender_stays_free(engine, dial, approver, outside, allow):
    wire, code = dial(engine), f"{add('A')}\nopen({str(outside / 'keep.txt')!r}, 'w').close()"
    call = wire.start("execute_blender_code", code=code)
    question = approver.expect(event="question")
    assert (question["need"], question["code"]) == ({"permission": "write", "target": str(outside / "keep.txt")}, code)
    assert approver.names() == []
    wire.reply(wire.send(type="answer", question=question["question"], allow=True))  # Not its question to answer.
    approver.send(type="answer", question=question["question"], allow=allow)
    assert wire.reply(call)["status"] == ("ok" if allow else "error")
    assert (wire.names(), (outside / "keep.txt").read_text()) == ((["A"], "") if allow else ([], "mine"))


def test_a_question_ends_with_its_call_or_its_approver(engine, dial, approver, outside):
    wire, code = dial(engine), f"open({str(outside / 'new.txt')!r}, 'w')"
    call = wire.start("execute_blender_code", code=code)
    number = approver.expect(event="question")["question"]
    wire.send(type="cancel", target=call)
    assert wire.reply(call)["code"] == "cancelled"
    approver.expect(event="withdrawn", question=number)
    call = wire.start("execute_blender_code", code=code)
    approver.expect(event="question")
    approver.close()
    assert wire.reply(call)["code"] == "denied"


def test_another_program_can_ask_about_money(engine, dial, approver):
    wire = dial(engine)
    request = wire.send(type="ask", need={"permission": "spend", "target": "20 credits"})
    approver.send(type="answer", question=approver.expect(event="question")["question"], allow=True)
    assert wire.reply(request)["result"] == {"allow": True}


def test_asking_before_every_edit_spares_reads(wire):
    assert wire.attempt("result = len(bpy.data.objects)", ask_before_edits=True)["result"] == 0
    assert "--allow edit" in wire.attempt(add("A"), ask_before_edits=True)["message"]
    assert "--allow edit" in wire.call("undo", {"ask_before_edits": True})["message"]
