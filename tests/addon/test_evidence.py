import json

import numpy as np
import pytest

from meshwright.core.paths import RESOURCES
from tests.support.blenders import script

HELPERS = """
def box(name, size, at):
    bpy.ops.mesh.primitive_cube_add(size=1, location=at)
    made = bpy.context.object
    made.name, made.scale = name, size
    return made
def edit(item, change):
    bm = bmesh.new()
    bm.from_mesh(item.data)
    bm.faces.ensure_lookup_table()
    change(bm)
    bm.to_mesh(item.data)
def join():
    bpy.ops.object.select_all(action='SELECT')
    bpy.ops.object.join()
body = box('Body', (1, 1, 1), (0, 0, 0.5))
"""
WALK = """
for frame, z in ((1, 0.5), (12, {}), (24, 0.5)):
    body.location.z = z
    body.keyframe_insert('location', frame=frame)
"""
UNKEYED = """
bpy.ops.object.light_add()
lamp, scene = bpy.context.object.data, bpy.context.scene
key = [body.shape_key_add() for _ in range(2)][1]
body['a.b'] = 1.0
for owner, path in ((lamp, 'energy'), (key, 'value'), (body, '["a.b"]')):
    owner.keyframe_insert(path)
for _ in range(2):
    bpy.ops.object.camera_add()
scene.timeline_markers.new('Cut', frame=9).camera, scene.camera = bpy.context.object, bpy.data.objects['Camera']
bpy.context.view_layer.update()
lamp.energy, key.value, body['a.b'] = 99, 0.75, 5.0
"""
KIT = "bpy.data.collections.new('Kit').objects.link(bpy.data.objects.new('Part', body.data))\n"


def prove(wire, code, picture=False):
    reply = wire.call("execute_blender_code", {"evidence": True}, code=code, picture=picture)
    assert (reply["status"], reply.get("note")) == ("ok", None), reply
    return reply


@pytest.mark.parametrize(
    ("code", "warning"),
    [
        ("box('Arm', (0.2, 0.2, 0.2), (0.65, 0, 0.8))", "'Arm' floats, 50 mm from 'Body'."),
        (
            "box('Arm', (0.2, 0.2, 0.2), (0.65, 0, 0.8))\njoin()",
            "A loose part of 'Arm', centred at [0.65, 0.0, 0.8] m, floats, 50 mm",
        ),
        ("body.location.z = 1", "'Body' floats, 0.5 m above the floor."),
        ("body.location.z = 0.3", "'Body' sinks 0.2 m below the floor"),
        ("body.data.clear_geometry()", "'Body' is empty"),
        ("body.scale = (0, 0, 0)", "'Body' has collapsed"),
        ("body.data.flip_normals()", "'Body' has 1 part(s) inside out"),
        ("edit(body, lambda bm: bm.faces[0].normal_flip())", "'Body' has some faces inside out"),
        (
            "edit(body, lambda bm: bm.faces.remove(bm.faces[0]))",
            "'Body' is not manifold: it has holes, with 4 open edges.",
        ),
        (
            "edit(body, lambda bm: bm.faces.new([*bm.faces[0].verts[:2], bm.verts.new((2, 2, 0))]))",
            "1 edges have more than two faces",
        ),
        (
            "box('Land', (100, 100, 1), (0, 0, -0.5))\nbody.scale, body.location.z = [0.1] * 3, 0.35",
            "'Body' floats, 0.3 m",
        ),
        ("body.scale, body.location.z = (1.2, 1, 0.14), 0", "'Body' sinks 70 mm"),
        (KIT + "bpy.ops.object.collection_instance_add(collection='Kit', location=(5, 0, 3))", "'Kit' floats"),
        (
            KIT + "for at in ((-4, -4, 0.5), (4, 4, 0.5)):\n"
            "    bpy.ops.object.collection_instance_add(collection='Kit', location=at)\n"
            "body.location.z = 0.6",
            "'Body' floats",
        ),
        (WALK.format(0.25), "'Body' sinks 0.25 m below the floor at frame 12."),
    ],
)
def test_each_fault_gets_its_warning(engine, dial, code, warning):
    warnings = prove(dial(engine), HELPERS + code)["report"]["warnings"]
    assert warning in warnings[0]


@pytest.mark.parametrize(
    "code",
    [
        script("chair"),
        script("bracket"),
        script("scatter"),
        script("reading_corner"),
        HELPERS + "body.scale.x = -1",
        HELPERS + "body.modifiers.new('Hollow', 'SOLIDIFY').thickness = 0.1",
        HELPERS + "box('Core', (0.2, 0.2, 0.2), (0, 0, 0.5))",
        HELPERS + "box('Floor', (9, 9, 0.2), (0, 0, -0.1))\nbpy.ops.mesh.primitive_plane_add(size=3)",
        HELPERS + "box('A', (3, 0.1, 0.1), (0, 0, 1.05))\nbox('B', (0.1, 3, 0.1), (1.2, 0.3, 1.151))",
        HELPERS + "box('Cutter', (1, 1, 1), (0, 0, 5)).display_type = 'WIRE'",
        HELPERS + "bpy.ops.object.text_add(location=(0, 0, 1.05))\nbpy.context.object.data.extrude = 0.05",
        HELPERS + WALK.format(2),
        HELPERS + "edit(body, lambda bm: bmesh.ops.split_edges(bm, edges=bm.edges[:7]))",
        "bpy.ops.mesh.primitive_grid_add(size=10)\n"
        "for v in bpy.context.object.data.vertices: v.co.z = math.sin(v.co.x)",
    ],
    ids=range(14),
)
def test_a_well_made_model_raises_no_warning(engine, dial, code):
    if code == script("reading_corner") and engine.instance.blender_version.startswith("4."):
        pytest.skip("A model wrote it for Blender 5, whose new materials have nodes.")
    report = prove(dial(engine), code)["report"]
    assert (report["warnings"], report.get("not_checked")) == ([], None)


def test_the_recorded_example_raises_no_warning(engine, dial):
    wire, replies = dial(engine), json.loads((RESOURCES / "example.json").read_bytes())["replies"]
    scripts = [block["input"]["code"] for reply in replies for block in reply if "code" in block.get("input", ())]
    assert [prove(wire, code)["report"]["warnings"] for code in scripts] == [[]] * 5


def test_only_what_changed_is_measured_in_real_units_and_the_rest_holds_it_up(wire):
    prove(wire, HELPERS + "box('Stray', (1, 1, 1), (5, 5, 5))\nbpy.context.scene.unit_settings.scale_length = 0.001")
    reply = prove(wire, "box('Cup', (0.2, 0.2, 0.4), (0, 0, 1.2))", picture=True)
    cup = {"triangles": 12, "size_m": [0.0002, 0.0002, 0.0004], "lowest_z_m": 0.001, "watertight": True}
    assert (reply["report"]["objects"], reply["report"]["warnings"]) == ({"Cup": cup}, [])
    assert (reply["sheet"]["labels"], len(wire.payload)) == (["three_quarter", "front", "right", "top"], 4 * 384**2 * 4)
    assert prove(wire, script("sliders"))["report"]["instances"] == 3
    prove(wire, "bpy.data.objects['Cup'].scale.z = 9")
    assert wire.call("undo", {"evidence": True})["report"]["objects"]["Cup"] == cup
    assert "report" not in prove(wire, "result = 1")


def test_an_animation_gets_a_strip_of_poses_and_the_frame_and_pose_are_put_back(wire):
    reply = prove(wire, HELPERS + WALK.format(2) + "bpy.context.scene.frame_set(7)\nbody.location.x = 3", picture=True)
    poses = np.frombuffer(wire.payload, np.uint8).reshape(6, 384, 384, 4)[..., 3] > 128
    heights = [pose.nonzero()[0].mean() for pose in poses]
    assert (reply["sheet"]["labels"][3], np.argmin(heights)) == ("frame 12", 3)
    assert wire.value("bpy.context.scene.frame_current, bpy.data.objects['Body'].location.x") == [7, 3]
    wire.ok("undo")
    assert wire.names() == []


def test_playing_an_animation_spares_all_that_is_set_and_not_yet_keyed(engine, dial):
    wire = dial(engine)
    wire.run(HELPERS + UNKEYED)
    read = "lamp.energy, bpy.data.shape_keys[0].key_blocks[1].value, "
    read += "bpy.data.objects['Body']['a.b'], bpy.context.scene.camera.name"
    assert (
        "frames" in prove(wire, "body = box('Other', (1, 1, 1), (3, 0, 0.5))" + WALK.format(2), picture=True)["report"]
    )
    assert wire.value(read) == [99, 0.75, 5, "Camera"]


def test_a_small_edit_is_not_blamed_for_how_the_user_had_things(engine, dial):
    wire = dial(engine)
    wire.run(HELPERS + "body.location.z = 0\nlamp = box('Lamp', (1, 1, 1), (5, 0, 3))")
    (warning,) = prove(wire, "body.location.x = lamp.location.y = 1")["report"]["warnings"]
    assert (warning.startswith("'Lamp' floats"), warning.endswith("at this height before.")) == (True, True)


def test_what_is_too_large_to_check_is_named(engine, dial):
    report = prove(dial(engine), "bpy.ops.mesh.primitive_grid_add(x_subdivisions=500, y_subdivisions=500)")["report"]
    assert (report["triangles"], report["not_checked"]) == (500_000, ["'Grid', which has over 400,000 triangles"])
