import io

import numpy as np
import pytest
from PIL import Image

from meshwright_bridge.api.window_operations import Row, State
from tests.support.blenders import script
from tests.support.results import rgba
from tests.support.sessions import add

IN_COLLECTION = """
props = bpy.data.collections.new('Props')
bpy.context.scene.collection.children.link(props)
props.objects.link(bpy.data.objects['B'])
bpy.context.scene.collection.objects.unlink(bpy.data.objects['B'])
"""
QUICK_CYCLES = "scene = bpy.context.scene\nscene.render.engine, scene.cycles.use_denoising = 'CYCLES', False\n"


def rows(wire):
    return {row[3]: Row(*row) for row in wire.ok("read_outline")["rows"]}


def by_hand(wire, op, gesture="one", **args):
    return wire.call(op, {"gesture": gesture}, **args)


def pick(wire, x, y, **viewpoint):
    frame = wire.ok("draw_preview", width=200, height=200, viewpoint=viewpoint)
    return wire.ok("pick", unproject=frame["unproject"], x=x, y=y)["name"]


def test_the_outline_sends_only_what_changed(wire):
    wire.run(f"{add('A')}\n{add('B')}\n{IN_COLLECTION}\n{add('C')}\nbpy.context.object.parent = bpy.data.objects['A']")
    found = rows(wire)
    assert [found[name].parent for name in ("A", "B", "C")] == ["", found["Props"].key, found["A"].key]
    assert (found["C"].state, found["A"].state) == (State.SELECTED | State.ACTIVE, 0)
    version = wire.ok("read_outline")["version"]
    wire.run("bpy.data.objects['A'].name = 'Z'\nbpy.data.objects.remove(bpy.data.objects['B'])")
    change = wire.ok("read_outline", since=version)
    assert ([row[3] for row in change["rows"]], change["removed"]) == (["Z"], [found["B"].key])
    assert wire.ok("read_outline", since=version)["whole"]


def test_hiding_and_renaming_are_the_users_own_edits(wire):
    wire.run(f"{add('A')}\n{add('B')}\n{IN_COLLECTION}")
    found = rows(wire)
    by_hand(wire, "set_visible", ids=[found["Props"].id], visible=False)
    assert [rows(wire)[name].state & ~State.ACTIVE for name in ("Props", "B")] == [
        State.HIDDEN | State.UNSEEN,
        State.UNSEEN,
    ]
    assert by_hand(wire, "rename", "two", id=found["A"].id, name=" B\n")["result"] == {"name": "B.001"}
    assert "not a Meshwright edit" in wire.call("undo")["message"]
    assert "cannot be empty" in by_hand(wire, "rename", id=found["A"].id, name=" ")["message"]
    assert "no longer" in by_hand(wire, "rename", id=-1, name="X")["message"]
    wire.run("bpy.context.view_layer.layer_collection.children[0].exclude = True")
    assert "switched off" in by_hand(wire, "set_visible", ids=[found["B"].id], visible=True)["message"]
    by_hand(wire, "set_visible", "three", ids=[found["Props"].id], visible=True)
    assert not rows(wire)["B"].state & State.UNSEEN


def test_showing_a_collection_spares_unkeyed_poses_and_its_excluded_children(wire):
    wire.run(
        f"{add('A')}\n{add('B')}\n{IN_COLLECTION}\nprops.children.link(bpy.data.collections.new('Spare'))\n"
        "node = bpy.context.view_layer.layer_collection.children[0]\nnode.children[0].exclude = True\n"
        "a = bpy.data.objects['A']\na.keyframe_insert('location')\nbpy.context.view_layer.update()\na.location.x = 7"
    )
    for visible in (False, True):
        by_hand(wire, "set_visible", str(visible), ids=[rows(wire)["Props"].id], visible=visible)
    assert (wire.value("bpy.data.objects['A'].location.x"), bool(rows(wire)["Spare"].state & State.HIDDEN)) == (7, True)


def test_nothing_in_the_tree_takes_the_user_out_of_edit_mode_unasked(window, dial):
    wire = dial(window)
    window.by_hand(f"{add('A')}\n{add('B')}\nbpy.ops.object.mode_set(mode='EDIT')", step="Edit")
    found = rows(wire)
    assert wire.ok("select", ids=[found["A"].id]) == {"done": False}
    assert "working on" in by_hand(wire, "set_visible", ids=[found["B"].id], visible=False)["message"]
    by_hand(wire, "rename", id=found["B"].id, name="C")
    by_hand(wire, "set_visible", "two", ids=[found["A"].id], visible=False)
    assert window.value("bpy.context.mode, bpy.context.object.name") == ["EDIT_MESH", "C"]
    by_hand(wire, "set_visible", "three", ids=[found["A"].id], visible=True)
    wire.ok("select", ids=[found["A"].id], leave_mode=True)
    assert window.value("bpy.context.mode, bpy.context.view_layer.objects.selected.keys()") == ["OBJECT", ["A"]]


def test_undoing_a_hand_edit_keeps_what_the_tree_selected_and_the_agent_can_still_undo(window, dial):
    wire = dial(window)
    wire.run("\n".join(map(add, "ABC")))
    wire.run(add("D"))
    found = rows(wire)
    for names in ("C", "BA"):
        wire.ok("select", ids=[found[name].id for name in names])
    wire.ok("undo")
    wire.ok("select", ids=[found[name].id for name in "BA"])
    window.by_hand("bpy.context.object.location.z = 5", step="Move")
    window.by_hand("bpy.ops.ed.undo()")
    assert (wire.names(), window.value("bpy.context.object.name, len(bpy.context.selected_objects)")) == (
        list("ABC"),
        ["A", 2],
    )
    window.by_hand("bpy.ops.object.mode_set(mode='EDIT')")
    assert wire.ok("inspect", id=found["A"].id)["triangles"] == 12


def test_a_selections_outline_is_valid_premultiplied_colour_and_leaves_no_ghost(wire):
    wire.run("bpy.ops.mesh.primitive_uv_sphere_add()")
    wire.ok("draw_preview", width=200, height=200)
    plain = wire.payload
    wire.ok("draw_preview", width=200, height=200, show_selection=True)
    pixels = rgba(wire.payload, 200)
    assert (pixels[..., :3].max(axis=2) <= pixels[..., 3]).all()
    wire.ok("draw_preview", width=200, height=200)
    assert (rgba(wire.payload, 200) != rgba(plain, 200)).sum() == 0


def test_the_inspector_counts_instances_and_sets_each_kind_of_input(wire):
    wire.run(script("sliders"))
    uid = rows(wire)["Row"].id
    details = wire.ok("inspect", id=uid)
    sockets = {each["name"]: each["socket"] for each in details["modifiers"][0]["inputs"]}
    assert (details["triangles"], details["size_m"], list(sockets)) == (
        36,
        [5, 1, 1],
        ["Count", "Size", "Lift", "Spare"],
    )
    for name, value, axis in (("Count", 500, 0), ("Size", 3, 2), ("Lift", 0.5, 0), ("Spare", 1, 0)):
        reply = by_hand(
            wire, "set_modifier_input", id=uid, modifier="Row", socket=sockets[name], value=value, axis=axis
        )
        assert reply["status"] == "ok", reply
    details = wire.ok("inspect", id=uid)
    assert (details["triangles"], details["size_m"]) == (132, [21, 1, 3])
    assert [each["values"] for each in details["modifiers"][0]["inputs"]] == [[11], [1, 1, 3], [0.5], [1]]


def test_one_drag_of_a_slider_is_one_undo_step(window, dial):
    wire = dial(window)
    wire.run(script("sliders"))
    uid = rows(wire)["Row"].id
    socket = wire.ok("inspect", id=uid)["modifiers"][0]["inputs"][0]["socket"]
    for gesture, count in (("first", 4), ("first", 5), ("second", 6), ("second", 7), ("second", 8)):
        by_hand(wire, "set_modifier_input", gesture, id=uid, modifier="Row", socket=socket, value=count)
    for count in (5, 3):
        window.by_hand("bpy.ops.ed.undo()")
        assert wire.ok("inspect", id=uid)["triangles"] == count * 12


def test_a_click_finds_what_the_user_sees_there(wire):
    wire.run(
        f"{script('sliders')}\n{add('Cutter')}\nbpy.context.object.location.y = -3\n"
        "bpy.context.object.display_type = 'WIRE'\n"
        "kit = bpy.data.collections.new('Kit')\nkit.objects.link(bpy.data.objects.new('Part', row.data))\n"
        "bpy.ops.object.collection_instance_add(collection='Kit', location=(0, 0, 4))\n"
        "bpy.ops.object.text_add(location=(3.5, 0, 3.1), rotation=(math.pi / 2, 0, 0), radius=3)\n"
        "bpy.context.object.data.body, bpy.context.object.data.offset = 'I', 0.1"
    )
    for flat in (True, False):
        front = {
            "azimuth": 0,
            "elevation": 0,
            "flat": flat,
            "target": [2, 0, 2],
            "distance": 4 / np.tan(np.radians(15)),
        }
        seen = [
            pick(wire, x, y, **front) for x, y in ((0.25, 0.75), (0.75, 0.75), (0.25, 0.25), (0.73, 0.25), (0.5, 0.5))
        ]
        assert seen == ["Row", "Row", "Kit", "Text", None]


def test_the_preview_follows_blenders_view_and_says_when_it_moves(window, dial):
    wire = dial(window)
    wire.reply(wire.send(type="subscribe"))
    wire.run(f"{add('Here')}\n{add('There')}\nbpy.context.object.location.x = 50")
    for name, x in (("Here", 0), ("There", 50)):
        window.by_hand(f"space.region_3d.view_location, space.region_3d.view_distance = ({x}, 0, 0), 9")
        if x:
            wire.expect(event="view_moved")
        assert pick(wire, 0.5, 0.5, follow="blender") == name


def test_the_camera_view_has_the_renders_shape_and_a_wireframe_is_hollow(wire):
    wire.run(add("A"))
    assert "no camera" in wire.call("draw_preview", width=200, height=200, viewpoint={"follow": "camera"})["message"]
    wire.run(
        "bpy.ops.object.camera_add(location=(0, 0, 9), rotation=(0, 0, 0))\n"
        "bpy.context.scene.camera = bpy.context.object"
    )
    frame = wire.ok("draw_preview", width=320, height=320, viewpoint={"follow": "camera"})
    solid = rgba(wire.payload, 320)[..., 3] > 128
    assert (frame["width"], frame["height"]) == (320, 180)
    assert solid.any(axis=0).sum() == pytest.approx(solid.any(axis=1).sum(), abs=2)
    reply = wire.call("draw_preview", width=320, height=320, viewpoint={"follow": "camera"}, wires="dark")
    if reply["status"] == "ok":
        assert 100 < (rgba(wire.payload, 320)[..., 3] > 128).sum() < solid.sum() / 4
    else:
        assert wire.value("bpy.app.background and bpy.app.version < (5, 2)")


def test_a_render_reports_progress_lights_a_dark_scene_and_changes_nothing(engine, dial, tmp_path):
    wire = dial(engine)
    wire.run(f"{script('chair')}\n{QUICK_CYCLES}scene.cycles.samples, scene.render.filepath = 32, 'mine.png'")
    request = wire.start("render", width=160, height=120)
    assert wire.reply(request)["result"] == {"light_added": True}
    picture = np.array(Image.open(io.BytesIO(wire.payload)).convert("RGB"), int)
    assert picture.shape == (120, 160, 3)
    assert (picture[..., 0] > picture[..., 2] + 15).mean() > 0.05
    assert 0 < wire.expect(id=request, done=...)["done"] <= 1
    assert (wire.names(), wire.value("bpy.context.scene.render.filepath")) == (["Chair"], "mine.png")
