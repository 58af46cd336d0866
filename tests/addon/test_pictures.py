import shutil
import time

import numpy as np
import pytest

from tests.support.blenders import WheelEngine, need, script, wait_for
from tests.support.results import brown, rgba
from tests.support.sessions import add


def draw(wire, **options):
    wire.ok("draw_preview", width=320, height=240, **options)
    return rgba(wire.payload, 320)


def extent(solid):
    """How much of the picture's width or height a mask spans."""
    return max(solid.any(axis=0).mean(), solid.any(axis=1).mean())


def test_a_material_coloured_by_hand_shows_its_shaders_colour_and_is_not_changed(window, dial):
    window.by_hand(script("chair"), step="Add")
    wire = dial(window)
    revision = wire.ok("draw_preview", width=32, height=32)["revision"]
    assert brown(draw(wire)).mean() > 0.05
    assert wire.ok("draw_preview", width=32, height=32)["revision"] == revision
    copies = "[(each, each.evaluated_get(bpy.context.evaluated_depsgraph_get())) for each in bpy.data.materials]"
    assert window.value(f"[each.diffuse_color[0] for pair in {copies} for each in pair]") == pytest.approx([0.8] * 2)


def test_the_chair_is_drawn_upright_in_its_colour(wire):
    wire.run(script("chair"))
    wood = brown(draw(wire))
    assert 0.75 < extent(wood) < 0.95
    measures = wire.ok("look", angles=["right"], size=200)
    assert measures["size_m"] == pytest.approx([0.45, 0.5, 0.91], abs=0.01)
    side = brown(rgba(wire.payload, 200))
    assert side[30, 100:].any()  # The back, at +Y.
    assert not side[30, :100].any()


@pytest.mark.parametrize("size", [0.005, 500])
@pytest.mark.parametrize("angle", ["three_quarter", "front", "top"])
def test_any_size_is_framed_with_no_camera_or_light(wire, size, angle):
    wire.run(f"bpy.ops.mesh.primitive_monkey_add(size={size}, location=({size * 9}, 0, 0))")
    wire.ok("look", angles=[angle], size=200)
    image = rgba(wire.payload, 200)
    solid = image[..., 3] == 255
    assert 0.5 < extent(solid) < 0.95
    assert image[solid][:, 0].std() > 10  # Shaded, so its form can be read.


def test_framing_follows_instances_and_passes_over_floors_and_hidden_things(wire):
    wire.run(f"{add('Far')}\nbpy.context.object.location.x = 900\nbpy.context.object.hide_set(True)")
    wire.run("bpy.ops.mesh.primitive_plane_add(size=200)\n" + add("A"))
    assert wire.ok("look", size=128)["size_m"] == [2, 2, 2]
    wire.run("""
kit = bpy.data.collections.new('Kit')
kit.objects.link(bpy.data.objects['A'])
copy = bpy.data.objects.new('Copy', None)
copy.instance_type, copy.instance_collection, copy.location = 'COLLECTION', kit, (0, 0, 6)
bpy.context.scene.collection.objects.link(copy)
""")
    assert wire.ok("look", size=128)["size_m"] == [2, 2, 8]
    assert wire.ok("look", size=128, objects=["Copy"])["lowest_z_m"] == 5


def test_a_turned_object_is_measured_by_its_vertices_and_stands_on_the_floor_line(wire):
    wire.run("bpy.ops.mesh.primitive_uv_sphere_add(location=(0, 0, 1), rotation=(0.7, 0.7, 0))")
    reply = wire.call("look", angles=["front"], size=200)
    measures, (floor,) = reply["result"], reply["sheet"]["floors"]
    assert (measures["lowest_z_m"], measures["size_m"][2]) == pytest.approx((0, 2), abs=0.02)
    bottom = np.flatnonzero((rgba(wire.payload, 200)[..., 3] > 128).any(axis=1))[-1]
    assert [line[1] * 200 for line in floor] == pytest.approx([bottom] * len(floor), abs=2)


def test_the_same_view_shows_a_new_colour(wire):
    wire.run(add("A") + "\nbpy.context.object.data.materials.append(bpy.data.materials.new('Paint'))")
    for channel in (0, 2):
        wire.run(f"bpy.data.materials['Paint'].diffuse_color = [n in ({channel}, 3) for n in range(4)]")
        assert draw(wire)[120, 140, :3].argmax() == channel


def test_an_empty_scene_and_a_missing_camera_are_explained(wire):
    assert wire.ok("look", size=128)["empty"] is True
    assert "no camera" in wire.call("look", angles=["camera"])["message"]
    wire.run(
        add("A") + "\nbpy.ops.object.camera_add(location=(0, 0, 9), rotation=(0, 0, 0))"
        "\nbpy.context.scene.camera = bpy.context.object"
    )
    wire.ok("look", angles=["camera"], size=128)
    assert rgba(wire.payload, 128)[64, 64, 3] == 255


def test_a_picture_changes_nothing_in_a_cycles_scene(window, dial, tmp_path):
    wire = dial(window)
    wire.run(script("chair") + "\nsc.render.engine = 'CYCLES'\nsc.cycles.samples = 4096")
    window.by_hand(
        f"space.shading.type = 'WIREFRAME'\nbpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / 'a.blend')!r})"
    )
    wait_for(lambda: not window.value("bpy.data.is_dirty"))
    state = """[bpy.data.is_dirty, bpy.context.scene.render.engine, str(space.region_3d.view_matrix),
        [(o.name, o.select_get()) for o in bpy.data.objects],
        [(s.shading.type, s.shading.color_type, s.overlay.show_cursor, s.overlay.grid_scale)
         for screen in bpy.data.screens for area in screen.areas for s in area.spaces if s.type == 'VIEW_3D']]"""
    before = window.value(state)
    wire.reply(wire.send(type="subscribe"))
    assert brown(draw(wire)).mean() > 0.03
    wire.ok("look")
    time.sleep(0.2)
    assert window.value(state) == before
    wire.ok("ping")
    assert not [frame for frame in wire.unclaimed if "event" in frame.message]
    window.by_hand("space.shading.type = 'SOLID'\nbpy.ops.ed.undo()")
    assert wire.names() == []


def test_a_blender_that_is_hidden_and_has_a_private_temp_folder_still_gives_pictures(open_blender, dial, tmp_path):
    private = tmp_path / "private"
    private.mkdir()
    unshare = [
        need(shutil.which("unshare"), "unshare"),
        "--mount",
        "sh",
        "-c",
        'mount -t tmpfs none "$TMPDIR" && exec "$@"',
        "-",
    ]
    blender = open_blender(prefix=unshare, TMPDIR=str(private))
    wire = dial(blender)
    blender.by_hand("bpy.ops.wm.splash('INVOKE_DEFAULT')")
    wire.run(script("chair"))
    shown = draw(wire)
    blender.hide()
    assert np.array_equal(draw(wire), shown)
    assert brown(shown).mean() > 0.03
    assert (wire.value("bpy.app.tempdir").startswith(str(private)), list(private.iterdir())) == (True, [])


def test_a_machine_with_no_opengl_still_gives_the_same_picture(engine, dial, tmp_path):
    without = WheelEngine(tmp_path / "other home", __EGL_VENDOR_LIBRARY_FILENAMES="none")
    try:
        outlines = []
        for wire in (dial(engine), dial(without)):
            wire.run(script("chair"))
            image = draw(wire)
            outlines.append(image[..., 3] == 255)
            assert brown(image).mean() > 0.03
            assert wire.value("[len(bpy.data.scenes), len(bpy.data.cameras), len(bpy.data.objects)]") == [1, 0, 1]
    finally:
        without.kill()
    assert np.logical_and(*outlines).sum() / np.logical_or(*outlines).sum() > 0.7
