import os
import shutil
import subprocess
import zipfile

import numpy as np
import pytest
from PIL import Image

from tests.support.blenders import script
from tests.support.results import Fbx, brown, glb_image, read_glb, rgba, stl_size, triangles
from tests.support.sessions import add

ANYWHERE = {"grants": [{"permission": each, "reach": "any"} for each in ("read", "write", "delete")]}


@pytest.fixture
def wire(engine, dial):
    return dial(engine)


def export(wire, preset, path="", **options):
    """Of which nothing may be lost."""
    report = wire.ok("export", preset=preset, path=path, **options)
    assert report["lost"] == []
    return report


def node_names(path):
    return sorted(node["name"] for node in read_glb(path)["nodes"])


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


@pytest.mark.parametrize(
    "model", [script("bracket"), add("Part") + "\nbpy.context.object.dimensions = 0.06, 0.04, 0.04"], ids=["mm", "m"]
)
def test_a_60_mm_part_is_60_mm_everywhere(wire, workspace, model):
    wire.run(model)
    assert export(wire, "print", "part.stl")["faults"] == []
    assert stl_size(workspace / "part.stl") == pytest.approx([60, 40, 40], abs=0.01)
    export(wire, "godot", "part.glb")
    gltf = read_glb(workspace / "part.glb")
    points = gltf["accessors"][gltf["meshes"][0]["primitives"][0]["attributes"]["POSITION"]]
    assert np.subtract(points["max"], points["min"]) == pytest.approx([0.06, 0.04, 0.04])
    assert [node.get("scale") for node in gltf["nodes"]] == [None]


FAMILY = f"""
{add("Parent")}
parent = bpy.context.object
parent.scale, parent.location = (1, 1, 3), (0, 0, 3)
parent.modifiers.new('Twice', 'ARRAY')
{add("Child")}
child = bpy.context.object
child.parent, child.rotation_euler.x, child.location.y, child.scale = parent, 0.7, 4, (-0.5, 0.5, 0.5)
{add("Grandchild")}
bpy.context.object.parent, bpy.context.object.location.x = child, 9
{add("Stranger")}
stranger = bpy.context.object
stranger.location.x = 50
props = bpy.data.collections.new('Props: "A/B"')
bpy.context.scene.collection.children.link(props)
props.objects.link(crate := bpy.data.objects.new('Crate', stranger.data))
bpy.context.view_layer.layer_collection.children[props.name].exclude = True
bpy.data.scenes.new('Other').collection.objects.link(bpy.data.objects.new('Elsewhere', stranger.data))
stranger.select_set(False)
parent.select_set(True)
bpy.context.view_layer.objects.active = parent
"""


def test_only_what_was_asked_for_is_exported_as_it_looks(wire, workspace):
    wire.run(FAMILY)
    assert export(wire, "web")["triangles"] == 60
    assert node_names(workspace / "scene.glb") == ["Child", "Grandchild", "Parent", "Stranger"]
    assert export(wire, "web", scope="selection")["triangles"] == 48
    assert node_names(workspace / "Parent.glb") == ["Child", "Grandchild", "Parent"]
    export(wire, "web", scope="collection", collection='Props: "A/B"')
    assert node_names(workspace / "Props_ _A_B_.glb") == ["Crate"]
    export(wire, "blend", scope="selection")
    held = wire.run(
        "with bpy.data.libraries.load('Parent.blend') as (file, _): result = sorted(file.objects), file.scenes"
    )
    assert held == [["Child", "Grandchild", "Parent"], ["Scene"]]
    assert "It has 'Props" in wire.call("export", preset="web", scope="collection", collection="Prop")["message"]


TANGLE = """
import random
chance, things = random.Random({seed}), []
bpy.context.scene.unit_settings.scale_length = chance.choice([0.001, 0.0254, 1])
for number in range(25):
    bpy.ops.mesh.primitive_cone_add(vertices=3, location=[chance.uniform(-9, 9) for _ in range(3)])
    thing = bpy.context.object
    thing.name, thing.parent = f'Thing {{number:02}}', chance.choice([None, *things[-4:]])
    thing.data = chance.choice([thing, *things[:3]]).data
    thing.rotation_euler = [chance.uniform(-3, 3) for _ in range(3)]
    thing.scale = [chance.choice([1, 1, -1]) * chance.uniform(0.7, 1.4) for _ in range(3)]
    things.append(thing)
"""
SOLIDS = """
bpy.context.view_layer.update()
result = []
for thing in sorted((each for each in bpy.data.objects if each.type == 'MESH'), key=lambda each: each.name):
    shape = bmesh.new()
    shape.from_mesh(thing.data)
    facing = math.copysign(1, shape.calc_volume(signed=True))
    shape.transform(thing.matrix_world)
    result += [facing, *(end(vertex.co[axis] for vertex in shape.verts) for axis in range(3) for end in (min, max))]
"""


@pytest.mark.parametrize(("seed", "preset"), list(enumerate(["web", "unity", "unreal", "usdz"])))
def test_any_family_of_turned_mirrored_and_shared_meshes_comes_back_where_it_was(wire, seed, preset):
    before = wire.run(TANGLE.format(seed=seed) + SOLIDS)
    (file,) = export(wire, preset)["files"]
    wire.run("bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes])")
    wire.ok("import_file", path=file)
    assert wire.run(SOLIDS) == pytest.approx(before, abs=0.01)


def test_fbx_for_unity_is_upright_at_scale_1(wire, workspace):
    wire.run(FAMILY.replace("0.7", "0"))
    export(wire, "unity", "a.fbx", scope="selection")
    fbx = Fbx(workspace / "a.fbx")
    assert (fbx.settings["UpAxis"], fbx.settings["UnitScaleFactor"], fbx.named("AnimationStack")) == ([1], [100], {})
    models = fbx.named("Model")
    assert [model.get("Lcl Scaling", [1] * 3) for model in models.values()] == [pytest.approx([1] * 3)] * 3
    assert models["Parent"].get("Lcl Rotation", [0] * 3) == pytest.approx([0] * 3, abs=1e-3)
    assert models["Parent"]["Lcl Translation"] == pytest.approx([0, 3, 0], abs=1e-5)
    assert np.ptp(fbx.named("Geometry")["Parent"]["Vertices"].reshape(-1, 3), axis=0) == pytest.approx([4, 6, 2])


@pytest.mark.parametrize(("preset", "centimetres"), [("unity", 100), ("unreal", 1)])
def test_a_rig_goes_to_fbx_with_its_own_actions_alone(wire, workspace, preset, centimetres):
    wire.run(script("rig"))
    assert export(wire, preset, "a.fbx")["bones"] == 2
    fbx = Fbx(workspace / "a.fbx")
    assert (sorted(fbx.named("AnimationStack")), fbx.settings["UnitScaleFactor"]) == (
        ["Jump", "Wave"],
        [pytest.approx(centimetres)],
    )
    models = fbx.named("Model")
    assert sorted(models) == ["Arm", "Lower", "Prop", "Rig", "Upper"]
    assert [model.get("Lcl Scaling", [1] * 3) for model in models.values()] == [pytest.approx([1] * 3, abs=1e-4)] * 5
    assert models["Rig"].get("Lcl Rotation", [0] * 3) == pytest.approx([0] * 3, abs=1e-3)


PLACES = """
for owner in (each for each in (*bpy.data.objects, *bpy.data.shape_keys) if each.animation_data and {switch}):
    data = owner.animation_data
    action = bpy.data.actions.get({clip!r}) or bpy.data.actions[owner.name + '|' + {clip!r}]
    data.use_nla, slot, data.action = False, data.action_slot, action
    data.action_slot = action.slots.get(slot.identifier) or action.slots[0]
bpy.context.scene.frame_set({frame})
graph, result = bpy.context.evaluated_depsgraph_get(), []
meshes = {{item.name.partition('.')[0]: item for item in bpy.data.objects if item.type == 'MESH'}}
for item in (meshes[name].evaluated_get(graph) for name in {names!r}):
    points = [item.matrix_world @ vertex.co for vertex in item.data.vertices]
    result += [extreme(point[axis] for point in points) for axis in range(3) for extreme in (min, max)]
"""


@pytest.mark.parametrize("preset", ["godot", "unity"])
def test_bones_shape_keys_constraints_and_loose_parts_move_as_they_did(wire, preset):
    wire.run(
        script("rig")
        + f"""
{add("Spinner")}
spinner = bpy.context.object
spinner.scale = (3, 1, 0.2)
for frame in (1, 25):
    spinner.rotation_euler.z = frame / 4
    spinner.keyframe_insert('rotation_euler', frame=frame)
{add("Follower")}
bpy.context.object.constraints.new('COPY_LOCATION').target = prop
"""
    )
    names = ["Arm", "Prop", "Spinner", "Follower"]
    wanted = wire.run(PLACES.format(switch=False, clip="", frame=9, names=names))
    report = export(wire, preset)
    assert report["actions"] == ["Jump", "Wave"]
    wire.run("bpy.data.batch_remove([*bpy.data.objects, *bpy.data.actions, *bpy.data.meshes])")
    wire.ok("import_file", path=report["files"][0])
    assert wire.run(PLACES.format(switch=True, clip="Wave", frame=8, names=names)) == pytest.approx(wanted, abs=0.01)
    jumping = wire.run(PLACES.format(switch=True, clip="Jump", frame=6, names=["Arm"]))
    assert wire.value("max(action.frame_range[1] for action in bpy.data.actions)") == 24
    assert jumping[4:] == pytest.approx([2, 4], abs=0.01)


def test_a_posed_figure_keeps_its_pose_and_what_cannot_move_is_named(wire):
    wire.run(
        script("rig") + "\nbpy.data.batch_remove(bpy.data.actions)\nrig.pose.bones['Lower'].rotation_euler.x = 1.5"
    )
    for preset in ("web", "unreal", "obj"):
        assert export(wire, preset)["size_m"][2] < 1.3
    wire.run("arm.modifiers.new('Bevel', 'BEVEL').width = 0.01\nprop.modifiers.new('Wave', 'WAVE')")
    shape_keys, animation = wire.ok("export", preset="web")["lost"]
    assert ("Shape keys" in shape_keys, shape_keys[-6:], animation[-7:]) == (True, "'Arm'.", "'Prop'.")


KEY = """
def key(item, path, *values):
    for frame, value in zip((1, 11), values):
        setattr(item, path, value)
        item.keyframe_insert(path, frame=frame)
    return item.id_data.animation_data.action
"""


def test_stored_actions_of_a_plain_object_are_clips_and_pushed_down_parts_are_one(wire):
    wire.run(f"""{KEY}
{add("Door")}
door = bpy.context.object
for name in ('Open', 'Close', 'Draft'):
    door.animation_data_create().action = None
    action = key(door, 'location', (0, 0, 0), (len(name), 0, 0))
    action.name, action.use_fake_user = name, name != 'Draft'
door.animation_data.action = None
""")
    report = export(wire, "unity")
    assert (report["actions"], report["notes"][0][-8:]) == (["Close", "Open"], "'Draft'.")
    wire.run("""
bpy.data.batch_remove([*bpy.data.objects, *bpy.data.actions])
for name in ('Walk_Left', 'Walk_Right'):
    bpy.ops.mesh.primitive_cube_add()
    data = bpy.context.object.animation_data_create()
    (action := key(bpy.context.object, 'location', (0, 0, 0), (len(name), 0, 0))).name = name
    data.nla_tracks.new().strips.new(name, 1, action)
    data.action = None
""")
    assert export(wire, "web")["actions"] == ["Walk"]


def test_what_grows_from_nothing_and_a_mirrored_rig_arrive_whole(wire, workspace):
    wire.run(f"""{KEY}
{add("Chest")}
chest = bpy.context.object
key(chest, 'scale', (0, 0, 0), (1, 1, 1))
{add("Lid")}
bpy.context.object.parent, bpy.context.object.location.z = chest, 2
bpy.context.scene.frame_set(1)
""")
    assert export(wire, "web", "a.glb")["size_m"] == [2, 2, 4]
    assert [node.get("scale") for node in read_glb(workspace / "a.glb")["nodes"] if node["name"] == "Lid"] == [None]
    wire.run("bpy.data.batch_remove(bpy.data.objects)\n" + script("rig").replace("(1.5, 0, 0)", "(1, 0, 0.9)"))
    wire.run("rig.scale.x = -2\nprop.location.x = 0.5\nrig.data.bones['Upper'].use_local_location = False")
    assert export(wire, "godot")["bones"] == 2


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


def test_levels_of_detail_and_colliders_are_named_for_each_engine(wire, workspace):
    wire.run(
        f"""
bpy.ops.mesh.primitive_uv_sphere_add()
{add("Leg")}
bpy.ops.object.select_all(action='SELECT')
bpy.ops.object.join()
"""
    )
    for preset in ("unity", "unreal", "godot"):
        export(wire, preset, preset, lods=2, collision=True)
    levels = ["Leg_LOD0", "Leg_LOD1", "Leg_LOD2"]
    unity, unreal = (Fbx(workspace / engine / "scene.fbx") for engine in ("unity", "unreal"))
    assert sorted(unity.named("Model")) == ["Leg", "Leg_Collider", *levels]
    assert sorted(unreal.named("Model")) == ["Leg", *levels, "UCX_Leg_LOD0_00", "UCX_Leg_LOD0_01"]
    assert unreal.named("NodeAttribute")["Leg"]["type"] == "LodGroup"
    corners = [unity.named("Geometry")[name]["PolygonVertexIndex"] for name in levels]
    assert [len(each) - 2 * (each < 0).sum() for each in corners] == pytest.approx([972, 486, 243], abs=4)
    assert node_names(workspace / "godot/scene.glb") == ["Leg", "Leg-colonly"]


def test_what_is_live_but_unsaved_is_in_the_file(window, dial, workspace):
    wire = dial(window)
    wire.run(f"""
{add("Aside")}
{add("Block")}
bpy.context.object.data.materials.append(paint := bpy.data.materials.new('Paint'))
texture = paint.node_tree.nodes.new('ShaderNodeTexImage')
texture.image = bpy.data.images.new('Painted', 2, 2)
paint.node_tree.links.new(texture.outputs[0], paint.node_tree.nodes['Principled BSDF'].inputs[0])
bpy.data.images.new('Missing', 1, 1).source = 'FILE'
bpy.data.images['Missing'].filepath, bpy.data.use_autopack = '/no/such.png', True
""")
    window.by_hand(
        "bpy.data.images['Painted'].pixels = [0, 1, 0, 1] * 4\nbpy.ops.view3d.localview()\n"
        "bpy.ops.object.mode_set(mode='EDIT')\nbpy.ops.mesh.subdivide()"
    )
    assert export(wire, "godot", "a.glb")["triangles"] == 60
    (paint,) = (each for each in read_glb(workspace / "a.glb")["materials"] if each["name"] == "Paint")
    assert glb_image(workspace / "a.glb", paint["pbrMetallicRoughness"]["baseColorTexture"])[0, 0].tolist() == [
        0,
        255,
        0,
        255,
    ]
    assert window.value("[bpy.context.mode, bool(space.local_view), bpy.data.images['Painted'].is_dirty]") == [
        "EDIT_MESH",
        True,
        True,
    ]
    window.by_hand("bpy.ops.object.mode_set(mode='OBJECT')\nbpy.ops.view3d.localview()")
    assert wire.ok("list_missing_presets") == ({} if window.value("bpy.app.build_options.usd") else {"usdz": "USD"})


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


def test_text_instances_cutters_and_simulations_are_as_the_user_sees_them(wire, workspace):
    wire.run(f"""
bpy.ops.object.text_add()
{add("Cutter")}
cutter = bpy.context.object
cutter.display_type, cutter.scale = 'WIRE', (0.5, 0.5, 9)
{add("Block")}
bpy.context.object.modifiers.new('Hole', 'BOOLEAN').object = cutter
{add("Points")}
bpy.ops.node.new_geometry_nodes_modifier()
tree = bpy.context.object.modifiers[0].node_group
place, cube = tree.nodes.new('GeometryNodeInstanceOnPoints'), tree.nodes.new('GeometryNodeMeshCube')
tree.links.new(tree.nodes['Group Input'].outputs[0], place.inputs['Points'])
tree.links.new(cube.outputs['Mesh'], place.inputs['Instance'])
tree.links.new(place.outputs[0], tree.nodes['Group Output'].inputs[0])
""")
    assert export(wire, "web", "a.glb")["size_m"][1:] == [3, 3]
    assert node_names(workspace / "a.glb") == ["Block", "Points", *(f"Points.00{at}" for at in range(1, 9)), "Text"]
    assert len(read_glb(workspace / "a.glb")["meshes"]) == 3
    wire.run(
        f"{add('Falling')}\nbpy.ops.rigidbody.object_add()\nfor at in range(1, 25): bpy.context.scene.frame_set(at)"
    )
    fallen = wire.value("bpy.context.object.matrix_world.translation.z")
    assert (fallen < -3, export(wire, "obj")["size_m"][2]) == (True, pytest.approx(2.5 - fallen, abs=0.01))
    wire.run(script("scatter"))
    export(wire, "unity", "rocks.fbx")
    assert len(Fbx(workspace / "rocks.fbx").named("Model")) > 50


BOX = """
bpy.ops.mesh.primitive_cube_add(size=0.001, location=[at / 1000 for at in {}])
it = bpy.context.object
it.name, it.scale = {!r}, {}
"""
BODY = BOX.format((0, 0, 0), "Body", (20, 20, 20))


@pytest.mark.parametrize(
    ("model", "faults"),
    [
        (BODY + BOX.format((20, 0, 0), "Twin", (20, 20, 20)) + BOX.format((0, 0, 10.1), "Label", (9, 9, 0.3)), []),
        (BODY + "it.modifiers.new('Hollow', 'SOLIDIFY').thickness = 1e-4", []),
        (BODY + "it.modifiers.new('Hollow', 'SOLIDIFY').thickness = 2e-5", ["thinner than 0.8 mm"]),
        (BODY + BOX.format((15, 0, 0), "Fin", (20, 0.3, 9)), ["down to 0.3 mm, in: 'Fin'"]),
        (
            BODY + BOX.format((15, 0, 0), "Crumb", (3, 3, 3)),
            ["2 loose pieces. Apart from the largest, they are in: 'Crumb'"],
        ),
        (BODY + "it.data.flip_normals()", ["wrong way in: 'Body'"]),
        (
            "bpy.ops.mesh.primitive_cylinder_add(radius=0.01, depth=0.02, end_fill_type='NOTHING')",
            ["holes in: 'Cylinder'"],
        ),
        ("bpy.ops.mesh.primitive_cone_add(radius1=30, depth=60)", ["60,000 mm long"]),
    ],
    ids=["sound", "hollow", "thin shell", "fin", "loose", "inside out", "open", "huge"],
)
def test_the_check_for_printing(wire, model, faults):
    wire.run(model)
    found = export(wire, "print")["faults"]
    assert (len(found), all(part in line for part, line in zip(faults, found, strict=False))) == (len(faults), True), (
        found
    )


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
