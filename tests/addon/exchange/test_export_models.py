import numpy as np
import pytest

from tests.support.blenders import script
from tests.support.exports import export, node_names
from tests.support.results import Fbx, glb_image, read_glb, stl_size
from tests.support.sessions import add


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


def test_a_chain_of_a_thousand_parents_is_exported(wire):
    wire.run(f"""
{add("Link")}
link = bpy.context.object
for _ in range(999):
    parent, link = link, link.copy()
    link.parent, link.location.x = parent, 1
    bpy.context.scene.collection.objects.link(link)
""")
    assert export(wire, "web")["size_m"] == [1001, 2, 2]
