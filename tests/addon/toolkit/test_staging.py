import pytest
from PIL import Image

from tests.support.sessions import add
from tests.support.toolkit import Kit

IN_PICTURE = """
from bpy_extras.object_utils import world_to_camera_view
scene, box = bpy.context.scene, bpy.data.objects['Box']
corners = [world_to_camera_view(scene, scene.camera, box.matrix_world @ Vector(each)) for each in box.bound_box]
lens = scene.camera.data
assert all(lens.clip_start < each.z < lens.clip_end for each in corners)
result = max(abs(part - 0.5) * 2 for each in corners for part in each.xy)
"""
TINY = {"engine": "cycles", "width": 33, "height": 24, "samples": 1, "settings": {"cycles.use_denoising": False}}


def facing(kit, name):
    return pytest.approx(kit.value(f"-bpy.data.objects[{name!r}].matrix_world.col[2].xyz"), abs=0.001)


def test_lights_aim_and_cameras_frame(kit):
    kit.run(f"{add('Box')}\nbpy.context.object.location.x = 900\n{add('Other')}\nbpy.ops.object.mode_set(mode='EDIT')")
    kit.light_add(type="SPOT", target=["Box"], location=[900, -3, 4], colour="#ff0000", power=50)
    assert facing(kit, "Spot") == [0, 0.6, -0.8]
    kit.light_change(light="Spot", aim_at=[900, -3, 9], type="AREA", size=2)
    assert facing(kit, "Spot") == [0, 0, 1]
    (light,) = kit.value("[(each.energy, each.size, *each.color) for each in bpy.data.lights]")
    assert light == pytest.approx([50, 2, 1, 0, 0], abs=0.001)
    assert "LIGHT" in kit.refusal("light_change", light="Box", power=1)
    assert "not both" in kit.refusal("light_add", location=[0, 0, 5], azimuth=10)

    kit.camera_add(target=["Box"], lens=85)
    assert 0.8 < kit.run(IN_PICTURE) < 0.95
    kit.camera_add(name="Top", location=[0, 0, 9], target=["Other"], active=False)
    assert (facing(kit, "Top"), kit.value("bpy.context.scene.camera.name")) == ([0, 0, -1], "Camera")
    kit.camera_change(camera="Top", target=["Box"], azimuth=90, elevation=0, orthographic=True, active=True)
    assert facing(kit, "Top") == [-1, 0, 0]
    assert 0.8 < kit.run(IN_PICTURE) < 0.95
    assert "something to change" in kit.refusal("camera_change", camera="Top")
    assert "Box" in kit.refusal("camera_add", target=["Bax"])

    key, fill, rim = (
        kit.value(f"bpy.data.objects[{name!r}].location") for name in kit.light_three_point(target=["Box"])["lights"]
    )
    assert rim[0] < 900 < min(key[0], fill[0])
    assert key[1] < 0 < fill[1]

    kit.run("box = bpy.data.objects['Box']\nbox.hide_viewport = True\nbox.location.x = 50")
    kit.run("bpy.data.objects['Top'].keyframe_insert('location')")
    moved = kit.camera_change(camera="Top", target=["Box"], azimuth=0)
    assert (moved["location_m"][0], "Keyframes" in moved["warning"]) == (pytest.approx(50, abs=0.01), True)


def test_an_hdri_and_the_old_world_outlast_a_save(engine, dial, workspace):
    kit = Kit(dial(engine))
    kit.run(
        "image = bpy.data.images.new('Green', 8, 4, float_buffer=True)\nimage.pixels = [0, 1, 0, 1] * 32\n"
        "image.file_format = 'HDR'\nimage.save(filepath=str(__import__('pathlib').Path('green.hdr').resolve()))"
    )
    (workspace / "broken.hdr").write_text("nothing")
    old = kit.world_set(colour="red")["world"]
    assert kit.world_set(hdri="green.hdr", rotation=90)["old_world"] == old
    assert "not an image" in kit.refusal("world_set", hdri="broken.hdr")
    assert "exactly one" in kit.refusal("world_set", colour="red", sun_elevation=5)
    kit.camera_add(elevation=-20)
    kit.render_settings(**TINY)
    kit.wire.ok("save_copy", path="kept.blend")
    (workspace / "green.hdr").unlink()
    kit.wire.ok("open_file", path=str(workspace / "kept.blend"))

    def strongest(name):
        kit.run(f"render_animation('{name}.png', 1, 1)")
        pixel = Image.open(workspace / f"{name}_0001.png").getpixel((16, 12))[:3]
        return "rgb"[pixel.index(max(pixel))]

    assert strongest("hdri") == "g"
    kit.world_set(world=old)
    assert strongest("old") == "r"
    kit.world_set(sun_elevation=50)
    assert strongest("sky") == "b"


def test_an_animation_is_rendered_and_the_scene_left_alone(engine, dial, workspace):
    kit = Kit(dial(engine))
    kit.run(add("Box"))
    assert "camera_add" in kit.refusal("render_animation", path="a.png")
    assert "EEVEE" in kit.render_settings(engine="eevee")["engine"]
    assert "CYCLES" in kit.refusal("render_settings", engine="povray")
    assert kit.render_settings(transparent=True, **TINY)["size"] == [33, 24]
    kit.run("camera_add()\nkeyframe_insert('Box', 'location.z', [2, 3], [0, 50])")
    assert "5,000" in kit.refusal("render_animation", path="a.png", end=9000)
    assert ".mp4" in kit.refusal("render_animation", path="a.avi")
    assert kit.render_animation(path="frames/a.png", start=2, end=3)["files"] == 2
    assert [Image.open(file).getpixel((16, 12))[3] for file in sorted(workspace.glob("frames/*"))] == [255, 0]
    assert "already exists" in kit.refusal("render_animation", path="frames/a.png", end=2)

    if not kit.value("bpy.app.build_options.codec_ffmpeg"):
        assert "without FFmpeg" in kit.refusal("render_animation", path="a.mp4")
        return
    state = (
        "[len(bpy.data.scenes), scene.frame_current, scene.render.filepath, scene.render.image_settings.file_format]"
    )
    kit.run("scene = bpy.context.scene\nscene.render.image_settings.file_format = 'JPEG'")
    before = kit.value(state)
    kit.run("render_animation('a.mp4', end=3)")
    assert kit.value(state) == before
    clip = f"bpy.data.movieclips.load({str(workspace / 'a.mp4')!r})"
    assert kit.value(f"[(clip := {clip}).frame_duration, *clip.size]") == [3, 32, 24]
