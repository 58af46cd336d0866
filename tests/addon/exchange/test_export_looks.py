import os
import zipfile

import numpy as np
import pytest
from PIL import Image

from tests.support.blenders import script
from tests.support.exports import export
from tests.support.results import brown, glb_image, read_glb, rgba, triangles
from tests.support.sessions import add


def test_procedural_wood_is_baked_and_the_scene_is_untouched(blender, dial, workspace):
    wire = dial(blender)
    wire.run(script("chair") + f"\n{add('Hidden')}\nbpy.context.object.hide_set(True)")
    state = "[len(bpy.data.materials['Wood'].node_tree.links), len(bpy.data.images), bpy.data.objects.keys()]"
    before, report = wire.value(state), export(wire, "web", "椅 子.GLB")
    assert (report["triangles"], report["materials"], report["size_m"]) == (836, ["Wood"], [0.45, 0.5008, 0.9096])
    gltf = read_glb(file := workspace / "椅 子.GLB")
    wood = glb_image(file, gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"])
    assert (triangles(gltf), brown(wood).mean() > 0.95, wood[..., 0].std() > 10) == (836, True, True)
    assert wire.value(state) == before


LOOK = """
scene = bpy.context.scene
camera = bpy.data.objects.new('Camera', bpy.data.cameras.new('Camera'))
sun = bpy.data.objects.new('Sun', bpy.data.lights.new('Sun', 'SUN'))
scene.collection.objects.link(camera), scene.collection.objects.link(sun)
camera.data.type, camera.data.ortho_scale, scene.camera, sun.data.energy = 'ORTHO', 12, camera, 3
camera.location, camera.rotation_euler, sun.rotation_euler = (4.8, -9, 1), (math.pi / 2, 0, 0), (1.2, 0, 0.6)
render = scene.render
render.engine, scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.max_bounces = 'CYCLES', 8, False, 0
render.resolution_x, render.resolution_y, render.film_transparent, render.filepath = 500, 100, True, {!r}
bpy.ops.render.render(write_still=True)
"""


@pytest.mark.parametrize("preset", ["web", "usdz"])
def test_baked_materials_render_as_the_originals_do(wire, workspace, preset):
    wire.run(script("materials"))
    (file,) = export(wire, preset)["files"]
    wire.run(LOOK.format("before.png") + "bpy.data.batch_remove(bpy.data.objects)")
    wire.ok("import_file", path=file)
    wire.run(LOOK.format("after.png"))
    with Image.open(workspace / "before.png") as before, Image.open(workspace / "after.png") as after:
        difference = np.abs(np.array(before.convert("RGBa"), int) - np.array(after.convert("RGBa"), int))
    assert [thing.mean() for thing in np.split(difference, 5, axis=1)] == pytest.approx([0] * 5, abs=3)
    colour = "bpy.data.objects['Viewport only'.replace(' ', '_' if {} else ' ')].active_material.diffuse_color[:3]"
    assert wire.value(colour.format(preset == "usdz")) == pytest.approx([0.5, 0, 0.5], abs=0.01)


@pytest.mark.renders
def test_obj_ply_and_png_keep_the_wood(wire, workspace):
    wire.run(script("chair"))
    assert [os.path.basename(each) for each in export(wire, "obj", "椅 子.obj")["files"]] == [  # noqa: PTH119
        *("椅 子.obj", "椅 子.mtl", "椅_子-obj-textures")
    ]
    texture = (workspace / "椅 子.mtl").read_text("utf-8").partition("map_Kd ")[2].splitlines()[0]
    with Image.open(workspace / texture) as wood:
        assert brown(np.array(wood.convert("RGBA"), int)).mean() > 0.95
    export(wire, "ply", "a.ply")
    header, _, body = (workspace / "a.ply").read_bytes().partition(b"end_header\n")
    count = int(header.partition(b"element vertex ")[2].split()[0])
    assert brown(np.frombuffer(body, [("_", "<6f4"), ("colour", "4u1")], count)["colour"].astype(int)).all()
    export(wire, "png", "#1.png")
    with Image.open(workspace / "#1.png") as picture:
        seen = rgba(picture.tobytes(), 1600)
    assert (seen[0, 0, 3], brown(seen).sum() > 0.8 * (seen[..., 3] > 250).sum() > 100_000) == (0, True)


@pytest.mark.renders
def test_a_turntable_goes_once_round_and_reports_its_progress(wire):
    wire.run(add("Long") + "\nbpy.context.object.scale.x = 3")
    request = wire.start("export", preset="turntable")
    assert 0 < wire.expect(id=request, done=...)["done"] < 1
    (file,) = wire.reply(request)["result"]["files"]
    widths = wire.run(f"""
import numpy as np
scene = bpy.context.scene
strips = scene.sequence_editor_create().strips
frames = strips.new_movie('Video', {file!r}, 1, 0).frame_final_duration
scene.render.resolution_x, scene.render.resolution_y, result = 960, 720, []
for frame in (0, frames // 4, frames // 2):
    scene.frame_set(frame)
    scene.render.filepath = f'{{frame}}.png'
    bpy.ops.render.render(write_still=True)
    red = np.array(bpy.data.images.load(scene.render.filepath).pixels)[::4].reshape(720, 960)
    result.append(int((abs(red - red[0, 0]) > 0.05).any(axis=0).sum()))
""")
    assert (widths[0] == pytest.approx(widths[2], abs=4), widths[0] > widths[1] * 1.1 > 100) == (True, True)


PAINTED = f"""
{add("Block")}
block = bpy.context.object
block.data.materials.append(paint := bpy.data.materials.new('Paint'))
paint.use_nodes = True
nodes, link = paint.node_tree.nodes, paint.node_tree.links.new
shader = nodes['Principled BSDF']
"""


def test_added_shaders_and_copies_of_their_own_colour_keep_their_values(wire, workspace):
    wire.run(f"""{PAINTED}
shader.inputs['Roughness'].default_value = 0.1
link(nodes.new('ShaderNodeObjectInfo').outputs['Color'], shader.inputs[0])
both = nodes.new('ShaderNodeAddShader')
link(shader.outputs[0], both.inputs[0]), link(nodes.new('ShaderNodeEmission').outputs[0], both.inputs[1])
link(both.outputs[0], nodes['Material Output'].inputs[0])
bpy.context.scene.collection.objects.link(twin := block.copy())
block.color, twin.color, twin.location.x, twin['weight'] = (1, 0, 0, 1), (0, 0, 1, 1), 3, math.inf
""")
    export(wire, "web", "a.glb")
    (material,) = read_glb(workspace / "a.glb")["materials"]
    surface = material["pbrMetallicRoughness"]
    assert (surface["roughnessFactor"], material["emissiveFactor"]) == (pytest.approx(0.1), [1, 1, 1])
    colours = glb_image(workspace / "a.glb", surface["baseColorTexture"])
    assert [(colours[..., part] > 240).mean() > 0.1 for part in range(3)] == [True, False, True]


def test_a_tiled_image_stays_sharp_and_a_linked_material_is_baked(wire, workspace):
    wire.run(f"""{PAINTED}
image, tiling = nodes.new('ShaderNodeTexImage'), nodes.new('ShaderNodeMapping')
image.image, tiling.inputs['Scale'].default_value = bpy.data.images.new('Tile', 4, 4), (8, 8, 8)
link(nodes.new('ShaderNodeTexCoord').outputs['UV'], tiling.inputs[0]), link(tiling.outputs[0], image.inputs[0])
link(image.outputs[0], shader.inputs[0])
""")
    assert export(wire, "obj", "a.obj")["notes"] == []
    lines = (workspace / "a.obj").read_text().splitlines()
    assert max(float(line.split()[2]) for line in lines if line.startswith("vt ")) == 8
    wire.run("""
tree = bpy.data.materials['Paint'].node_tree
tree.links.new(tree.nodes.new('ShaderNodeTexChecker').outputs[0], tree.nodes['Principled BSDF'].inputs[0])
bpy.data.libraries.write('library.blend', {block})
bpy.data.batch_remove([block, block.data, paint])
with bpy.data.libraries.load('library.blend', link=True) as (_, taken):
    taken.objects = ['Block']
bpy.context.scene.collection.objects.link(taken.objects[0])
""")
    assert export(wire, "web")["notes"] == ["Baked to textures: 'Paint'."]


def test_a_blend_is_packed_and_a_missing_texture_is_named(wire, workspace):
    workspace.mkdir()
    for name in ("here", "gone"):
        Image.new("RGB", (2, 2), "red").save(workspace / f"{name}.png")
        wire.run(f"""
{add(name)}
bpy.context.object.data.materials.append(paint := bpy.data.materials.new({name!r}))
paint.use_nodes = True
texture = paint.node_tree.nodes.new('ShaderNodeTexImage')
texture.image = bpy.data.images.load('{name}.png')
paint.node_tree.links.new(texture.outputs[0], paint.node_tree.nodes['Principled BSDF'].inputs[0])
""")
    (workspace / "gone.png").unlink()
    for preset in ("blend", "usdz", "unity"):
        assert [line[-11:] for line in wire.ok("export", preset=preset)["lost"]] == ["'gone.png'."]
    red = (workspace / "here.png").read_bytes()
    assert (workspace / "scene-fbx-textures/scene-here.png").read_bytes() == red
    assert red in (workspace / "scene.fbx").read_bytes()
    with zipfile.ZipFile(workspace / "scene.usdz") as archive:
        assert red in map(archive.read, archive.namelist())
    (workspace / "here.png").unlink()
    packed = "with bpy.data.libraries.load('scene.blend') as (_, taken): taken.images = ['here.png']\n"
    assert wire.run(packed + "result = taken.images[0].pixels[:3]") == [1, 0, 0]


def test_a_material_keeps_the_values_that_an_object_drives(engine, dial, workspace):
    wire = dial(engine)
    wire.run(f"""
{add("Painted")}
bpy.context.object.data.materials.append(paint := bpy.data.materials.new('Paint'))
paint.use_nodes = True
bpy.context.scene.collection.objects.link(dial := bpy.data.objects.new('Dial', None))
dial['amount'] = 0.7
driver = paint.node_tree.nodes['Principled BSDF'].inputs['Roughness'].driver_add('default_value').driver
driver.type, variable = 'AVERAGE', driver.variables.new()
variable.targets[0].id, variable.targets[0].data_path = dial, '["amount"]'
""")
    export(wire, "web", "driven.glb")
    surface = read_glb(workspace / "driven.glb")["materials"][0]["pbrMetallicRoughness"]
    assert surface["roughnessFactor"] == pytest.approx(0.7)
