import random
import time

import pytest

from tests.support.blenders import script, wait_for
from tests.support.sessions import add

FINGERPRINT = """
result = {
    'objects': [(o.name, tuple(o.location), o.mode, o.get('tag'), len(o.data.vertices)) for o in bpy.data.objects],
    'materials': bpy.data.materials.keys(),
    'scene': [bpy.data.filepath, *bpy.context.scene.keys()],
}
"""
DAMAGE = "bpy.data.objects.remove(bpy.data.objects['A'])\nbpy.data.materials.new('Junk')\n"
EDIT_MESH = "bpy.ops.object.mode_set(mode='EDIT')\nbpy.ops.mesh.select_all(action='SELECT')\nbpy.ops.mesh.subdivide()\n"
CTRL_Z = "bpy.ops.ed.undo()"


@pytest.mark.parametrize(
    "damage",
    [
        DAMAGE,
        EDIT_MESH,
        EDIT_MESH + "bpy.context.view_layer.objects.active = bpy.data.objects['A']\n",
        EDIT_MESH + "bpy.context.object.hide_viewport = True\n",
        "bpy.context.object.location.x = 5\nbpy.ops.object.mode_set(mode='SCULPT')\n",
        DAMAGE + "bpy.ops.ed.undo_push(message='Mine')\nbpy.ops.mesh.primitive_cone_add('EXEC_DEFAULT', True)\n",
        DAMAGE + "bpy.ops.ed.undo()\n",
        DAMAGE + "bpy.ops.wm.read_homefile(use_empty=True)\nbpy.ops.mesh.primitive_cone_add()\n",
        DAMAGE + "bpy.app.handlers.undo_post.clear()\nbpy.app.handlers.depsgraph_update_post.clear()\n",
        "bpy.data.objects['A']['tag'] = 1\n",
        DAMAGE + "bpy.ops.wm.save_as_mainfile(filepath='renamed.blend')\n",
        "bpy.data.batch_remove(bpy.data.objects)\n",
        script("scatter_stale_socket"),
    ],
    ids=range(13),
)
def test_a_failed_script_leaves_no_trace(wire, damage):
    wire.run(add("A"))
    wire.run(add("B"))
    before = wire.run(FINGERPRINT)
    reply = wire.attempt(f"{damage}\nraise ValueError('half way')")
    assert "rolled back" in reply["message"]
    assert wire.run(FINGERPRINT) == before
    assert wire.call("redo")["message"] == "There is nothing to redo."


def test_failed_and_idle_scripts_add_no_step(wire):
    wire.run("# Make A\n" + add("A"))
    wire.attempt(DAMAGE + "1 / 0")
    assert "changes" not in wire.attempt(
        "import os\nresult = os.getpid(), bpy.data.objects['A'].data.calc_loop_triangles()"
    )
    wire.ok("get_objects_summary")
    assert wire.ok("undo") == {"undone": "Make A"}
    assert wire.names() == []
    assert wire.ok("redo") == {"redone": "Make A"}
    assert wire.names() == ["A"]


def test_ctrl_z_takes_back_one_edit_at_a_time(window, dial):
    wire = dial(window)
    window.by_hand(add("Hand"), step="Add Cube")
    for name in "ABC":
        wire.run(add(name))
        wire.attempt("bpy.data.materials.new('Junk')\n1 / 0")
        wire.run("import os")
    for left in (["A", "B", "Hand"], ["A", "Hand"], ["Hand"], []):
        window.press("ctrl+z")
        wait_for(lambda left=left: wire.names() == left, 5)
    assert window.value("len(bpy.data.materials)") == 0
    assert "meshwright_undo_step" not in window.value("list(bpy.context.scene.keys())")


@pytest.mark.parametrize("preference", ["use_global_undo = False", "undo_steps = 0", "undo_steps = 2"])
def test_it_holds_whatever_the_undo_preferences(window, dial, preference):
    wire = dial(window)
    window.by_hand(f"bpy.context.preferences.edit.{preference}\nbpy.context.preferences.is_dirty = False")
    window.by_hand(add("A"), step="Add Cube")
    wire.attempt(DAMAGE + "1 / 0")
    wire.run(add("B"))
    wire.run(add("C"))
    wire.ok("undo"), wire.ok("undo")
    assert wire.names() == ["A"]
    assert window.value(f"bpy.context.preferences.edit.{preference.replace('=', '==')}") is True
    assert window.value("bpy.context.preferences.is_dirty") is False


def test_a_change_that_is_in_no_undo_step_survives_a_rollback(window, dial):
    wire = dial(window)
    wire.run(add("A"))
    window.by_hand("bpy.data.objects['A']['tag'] = 'by another add-on'")
    wire.attempt(DAMAGE + "1 / 0")
    assert wire.value("bpy.data.objects['A']['tag']") == "by another add-on"


def test_undo_passes_over_clicks_but_never_takes_a_hand_edit(window, dial):
    wire = dial(window)
    wire.run(add("A"))
    wire.run(add("B"))
    window.by_hand("bpy.data.objects['A'].select_set(True)", step="Select")
    window.by_hand("bpy.data.objects['B'].select_set(False)", step="Select")
    wire.ok("undo")
    assert wire.names() == ["A"]
    window.by_hand("bpy.data.objects['A'].location.z = 3", step="Move")
    assert "not a Meshwright edit" in wire.call("undo")["message"]
    assert wire.value("bpy.data.objects['A'].location.z") == 3


@pytest.mark.parametrize("edit", ["bpy.data.texts.new('Notes').write('Mine')", "bpy.context.object.hide_set(True)"])
def test_undo_never_takes_a_hand_edit_that_is_hard_to_notice(window, dial, edit):
    wire = dial(window)
    wire.run(add("A"))
    window.by_hand(edit, step="By hand")
    state = "[bpy.data.texts.keys(), [o.hide_get() for o in bpy.data.objects]]"
    before = wire.value(state)
    assert "not a Meshwright edit" in wire.call("undo")["message"]
    assert wire.value(state) == before


@pytest.mark.parametrize("dyntopo", [False, True])
def test_undo_works_while_the_user_sculpts(window, dial, dyntopo):
    wire = dial(window)
    window.by_hand(add("Mine") + "\nbpy.ops.object.mode_set(mode='SCULPT')", step="Add")
    window.by_hand("bpy.ops.sculpt.dynamic_topology_toggle()" if dyntopo else "")
    wire.run(add("New"))
    wire.ok("undo")
    assert (wire.names(), window.value("bpy.context.mode")) == (["Mine"], "SCULPT")


@pytest.mark.parametrize(
    "edit",
    [
        "shape = bmesh.new()\nshape.to_mesh(A.data)",
        "A.data.shade_smooth()",
        "A.rotation_euler.rotate_axis('Z', 1)",
        "A.id_properties_ensure().update({'tag': 1})",
        "bpy.data.objects['A'].data.copy()",
    ],
)
def test_an_edit_to_a_hidden_object_is_still_a_step(wire, edit):
    wire.run(add("A") + "\nA = bpy.context.object\nA.hide_viewport = True")
    assert wire.attempt(f"# Hidden edit\n{edit}")["changes"]
    assert wire.ok("undo") == {"undone": "Hidden edit"}


def test_the_undo_tool_brings_back_pixels_and_the_files_name(wire):
    wire.run("bpy.data.images.new('I', 2, 2).pixels = [0.2] * 16")
    wire.run("bpy.data.images['I'].pixels = [0.6] * 16")
    wire.run("bpy.data.images.remove(bpy.data.images['I'])")
    for tool, shade in (("undo", 0.6), ("undo", 0.2), ("redo", 0.6)):
        wire.ok(tool)
        assert wire.value("round(bpy.data.images['I'].pixels[0], 2)") == shade
    wire.run("bpy.data.images['I'].pack()")
    wire.attempt("bpy.data.images['I'].pixels = [1] * 16\nbpy.data.images['I'].pack()\n1 / 0")
    wire.run("bpy.ops.wm.save_as_mainfile(filepath='other.blend')")
    wire.ok("undo")
    assert wire.value("[round(bpy.data.images['I'].pixels[0], 2), bpy.data.filepath]") == [0.6, ""]


def test_a_rollback_and_a_restore_keep_a_pose_that_is_not_keyed(window, dial, tmp_path):
    wire = dial(window)
    wire.run("bpy.ops.object.armature_add()\nbpy.context.object.pose.bones[0].keyframe_insert('location')")
    window.by_hand("bpy.context.object.pose.bones[0].location.x = 3", step="Move")
    wire.attempt("bpy.context.scene.frame_set(5)\nbpy.context.area.ui_type = 'OUTLINER'\n1 / 0")
    wire.ok("save_checkpoint", folder=str(tmp_path / "1"))
    wire.ok("restore_checkpoint", folder=str(tmp_path / "1"), keep_in=str(tmp_path / "2"))
    time.sleep(0.3)
    assert window.value("bpy.context.object.pose.bones[0].location.x") == 3


def test_reading_keeps_the_file_clean_and_editing_marks_it_modified(window, dial, tmp_path):
    wire = dial(window)
    window.by_hand(f"{add('A')}\nbpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / 'mine.blend')!r})")
    wait_for(lambda: not window.value("bpy.data.is_dirty"))
    wire.run("rows = []\nfor o in bpy.data.objects:\n    rows.append((o.name, len(o.data.polygons)))\nresult = rows")
    wire.ok("save_checkpoint", folder=str(tmp_path / "1"))
    assert window.value("bpy.data.is_dirty") is False
    wire.run(add("B"))
    wire.ok("save_checkpoint", folder=str(tmp_path / "2"))
    time.sleep(0.2)
    assert window.value("bpy.data.is_dirty") is True


def test_a_script_that_only_looks_like_a_read_is_still_a_transaction(wire):
    wire.run(add("A") + "\ndef sorted(names):\n    bpy.data.objects['A'].location.x += 1")
    assert "rolled back" in wire.attempt("sorted([])\n1 / 0")["message"]
    assert wire.attempt("sorted([])")["changes"]["changed"] == {"objects": ["A"]}
    assert wire.run("del sorted\nresult = bpy.data.objects['A'].location.x") == 1


@pytest.mark.parametrize("ending", ["", "\n1 / 0"], ids=["success", "failure"])
@pytest.mark.parametrize("mode", ["EDIT", "SCULPT", "TEXTURE_PAINT"])
def test_the_users_mode_and_their_work_in_it_are_kept(window, dial, mode, ending):
    wire = dial(window)
    window.by_hand(add("Mine"), step="Add Cube")
    window.by_hand(f"{EDIT_MESH}bpy.ops.object.mode_set(mode={mode!r})", step="Subdivide")
    wire.attempt(add("New") + ending)
    assert window.value("[bpy.context.object.name, bpy.context.object.mode]") == ["Mine", mode]
    window.by_hand("bpy.ops.object.mode_set(mode='OBJECT')")
    assert wire.value("len(bpy.data.objects['Mine'].data.vertices)") == 26
    assert wire.names() == (["Mine"] if ending else ["Mine", "New"])


def test_several_objects_in_edit_mode_stay_there_and_undo_leads_back_to_the_users_steps(window, dial):
    wire = dial(window)
    window.by_hand(f"{add('A')}\n{add('B')}\nbpy.ops.object.select_all(action='SELECT')", step="Add")
    window.by_hand(EDIT_MESH, step="Subdivide")
    wire.attempt(DAMAGE + "1 / 0")
    wire.run(add("New"))
    state = "{o.name: o.mode == 'EDIT' and len(bmesh.from_edit_mesh(o.data).verts) for o in bpy.data.objects}"
    assert wire.value(state) == {"A": 26, "B": 26, "New": False}
    window.by_hand(CTRL_Z)
    assert wire.value(state) == {"A": 26, "B": 26}


def test_an_edit_waits_for_a_render(window, dial):
    window.by_hand("""
bpy.ops.object.camera_add()
scene = bpy.context.scene
scene.camera, scene.render.engine, scene.cycles.use_denoising = bpy.context.object, 'CYCLES', False
scene.cycles.samples, scene.cycles.use_adaptive_sampling, scene.cycles.time_limit = 10**6, False, 2
scene.render.resolution_percentage, bpy.context.preferences.view.render_display_type = 10, 'NONE'
bpy.ops.render.render('INVOKE_DEFAULT')
""")
    assert window.value("bpy.app.is_job_running('RENDER')") is True
    assert dial(window).run(add("A") + "\nresult = bpy.app.is_job_running('RENDER')") is False


def test_an_edit_that_passes_through_sculpt_mode_is_one_step(window, dial):
    wire = dial(window)
    wire.run(add("A"))
    wire.run("bpy.ops.object.mode_set(mode='SCULPT')\nbpy.ops.object.mode_set(mode='OBJECT')\n" + add("B"))
    window.by_hand(CTRL_Z)
    assert wire.names() == ["A"]
    window.by_hand(CTRL_Z)
    assert wire.names() == []


def test_a_script_may_end_in_edit_mode_for_the_next_one(wire):
    wire.run(add("A") + "\nbpy.ops.object.mode_set(mode='EDIT')")
    wire.run("bpy.ops.mesh.subdivide()\nbpy.ops.object.mode_set(mode='OBJECT')")
    assert wire.value("[bpy.context.mode, len(bpy.context.object.data.vertices)]") == ["OBJECT", 26]


def test_an_edit_waits_while_the_user_drags(window, dial):
    wire, other = dial(window), dial(window)
    wire.run(add("A"))
    window.press("g")
    wait_for(lambda: window.value("len(bpy.context.window.modal_operators)"), 5)
    edit = wire.start("execute_blender_code", code=add("B"))
    time.sleep(0.5)
    assert other.names() == ["A"]
    window.press("x", "2", "Return")
    assert wire.reply(edit)["status"] == "ok"
    assert other.value("[o.location.x for o in bpy.data.objects]") == [2, 0]


def test_unsaved_pixels_are_rolled_back_too(wire):
    wire.run(
        "for name in 'Painted', 'Deleted':\n    bpy.data.images.new(name, 2, 2).pixels = [0.2] * 16\n"
        "bpy.data.images.new('Blank', 2, 2)"
    )
    read = "[[round(image.pixels[0], 2), *image.size] for image in bpy.data.images]"
    before = wire.value(read)
    wire.attempt("""
images = bpy.data.images
images['Painted'].pixels.foreach_set([1] * 16)
images['Painted'].scale(4, 4)
images['Blank'].pixels[0] = 1
images.remove(images['Deleted'])
1 / 0
""")
    assert wire.value(read) == before == [[0, 2, 2], [0.2, 2, 2], [0.2, 2, 2]]


def test_loading_another_file_can_be_undone(wire):
    wire.run(add("Unsaved"))
    reply = wire.attempt("bpy.ops.wm.read_homefile(use_empty=True)\n" + add("Fresh"))
    assert "`undo` brings back" in reply["note"]
    assert wire.names() == ["Fresh"]
    wire.ok("undo")
    assert wire.names() == ["Unsaved"]


def test_the_change_list_names_what_was_added_changed_and_removed(wire):
    wire.run(
        "\n".join(map(add, ["Moved", "Renamed", "Gone", "Untouched", "Tagged"])) + "\nbpy.data.materials.new('Unused')"
    )
    reply = wire.attempt("""
objects = bpy.data.objects
objects['Moved'].location.z += 1
objects['Renamed'].name = 'Better'
objects['Tagged']['tag'] = 1
objects.remove(objects['Gone'])
bpy.data.materials['Unused'].roughness = 0
bpy.context.scene.collection.objects.link(objects.new('New', None))
""")
    changes = reply["changes"]
    assert (changes["added"], changes["removed"]) == ({"objects": ["New"]}, {"objects": ["Gone"]})
    assert (changes["changed"]["objects"], changes["changed"]["materials"]) == (
        ["Better", "Moved", "Tagged"],
        ["Unused"],
    )
    many = wire.attempt("for n in range(100):\n    bpy.data.objects.new('Many', None)")["changes"]
    assert (len(many["added"]["objects"]), many["unlisted"]) == (50, {"added": {"objects": 50}})


@pytest.mark.parametrize(
    "endless",
    [
        "while True: pass",
        "import time\ntime.sleep(600)",
        "while True:\n    try:\n        while True: pass\n    except BaseException:\n        pass",
        "while True:\n    bpy.ops.object.select_all(action='INVERT')",
    ],
    ids=["loop", "sleep", "stubborn", "operators"],
)
def test_stop_and_timeout_end_an_endless_script_and_roll_it_back(wire, endless):
    wire.run(add("A"))
    call = wire.start("execute_blender_code", code=DAMAGE + endless)
    wire.expect(id=call, progress="running")
    time.sleep(0.1)
    wire.send(type="cancel", target=call)
    assert (reply := wire.reply(call))["code"] == "cancelled", reply
    assert wire.attempt(DAMAGE + endless, timeout=0.2)["code"] == "timeout"
    assert wire.names() == ["A"]


def test_a_stop_during_a_native_call_still_rolls_back(wire):
    wire.send(type="subscribe")
    call = wire.start(
        "execute_blender_code", code=f"{add('Late')}\nimport re, time\ntime.sleep(0.05)\nre.match('(a*)*b', 'a' * 25)"
    )
    wire.expect(id=call, progress="running")
    time.sleep(0.4)
    wire.send(type="cancel", target=call)
    assert (reply := wire.reply(call))["code"] == "cancelled", reply
    assert wire.expect(event="stopped")["kept"] is False
    assert wire.names() == []


def test_a_caller_that_disappears_takes_its_edit_with_it(blender, dial):
    leaving, staying = dial(blender), dial(blender)
    leaving.expect(id=leaving.start("execute_blender_code", code=add("A") + "\nwhile True: pass"), progress="running")
    leaving.close()
    assert staying.names() == []


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_random_edits_failures_cancels_and_undos_end_in_the_expected_scene(wire, seed):
    chance = random.Random(seed)
    states, position = [{}], 0  # Each state gives an object's x and its count of vertices.

    def random_edit(number):
        state = dict(states[position])
        name = chance.choice(list(state)) if state else None
        action = chance.choice(["add", "move", "delete", "mesh"]) if name else "add"
        if action == "add":
            return add(f"O{number}"), state | {f"O{number}": [0, 8]}
        (x, vertices), item = state[name], f"bpy.data.objects[{name!r}]"
        if action == "move":
            return f"{item}.location.x += 1", state | {name: [x + 1, vertices]}
        if action == "delete":
            del state[name]
            return f"bpy.data.objects.remove({item})", state
        code = f"""
bpy.ops.object.select_all(action='DESELECT')
bpy.context.view_layer.objects.active = {item}
bpy.ops.object.mode_set(mode='EDIT')
bpy.ops.mesh.primitive_plane_add()
bpy.ops.object.mode_set(mode='OBJECT')"""
        return code, state | {name: [x, vertices + 4]}

    for number in range(60):
        event = chance.choices(["edit", "fail", "cancel", "timeout", "idle", "undo", "redo"], [6, 2, 1, 1, 1, 3, 2])[0]
        code, state = random_edit(number)
        if event in ("undo", "redo"):
            target = position + (1 if event == "redo" else -1)
            possible = 0 <= target < len(states)
            assert (wire.call(event)["status"] == "ok") == possible, (number, event)
            position = target if possible else position
        else:
            del states[position + 1 :]
        if event == "edit":
            wire.run(code)
            states.append(state)
            position += 1
        elif event == "fail":
            partly = "\n".join(code.splitlines()[: chance.randint(1, 6)])
            assert wire.attempt(f"import os\n{partly}\n1 / 0")["code"] == "failed"
        elif event == "timeout":
            assert wire.attempt(f"{code}\nwhile True: pass", timeout=chance.uniform(0.01, 0.05))["code"] == "timeout"
        elif event == "cancel":
            call = wire.start("execute_blender_code", code=f"{code}\nwhile True: pass")
            wire.expect(id=call, progress="running")
            wire.send(type="cancel", target=call)
            assert (reply := wire.reply(call))["code"] == "cancelled", reply
        elif event == "idle":
            wire.run("import os")
        scene = wire.value("{o.name: [o.location.x, len(o.data.vertices)] for o in bpy.data.objects}")
        assert scene == states[position], (number, event)
