import pytest

from tests.support.blenders import script
from tests.support.results import read_glb, stl_size, triangles
from tests.support.sessions import add


def test_every_format_holds_the_chair_and_the_scene_is_untouched(wire, workspace):
    wire.run(script("chair") + f"\n{add('Hidden')}\nbpy.context.object.hide_set(True)")
    outcome = wire.ok("export", paths=[f"椅 子.{kind}" for kind in ("glb", "fbx", "obj", "STL", "blend")])
    assert (len(outcome["written"]), outcome["errors"]) == (5, [])
    gltf = read_glb(workspace / "椅 子.glb")
    red, green, blue, _ = gltf["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"]
    assert (triangles(gltf), 0.5 > red > green > blue) == (836, True)
    assert outcome["notes"] == ["The procedural colour of 'Wood' became one plain colour."]
    assert stl_size(workspace / "椅 子.STL") == pytest.approx([450, 500, 910], abs=10)
    assert "Hidden" not in (workspace / "椅 子.obj").read_text()
    assert "newmtl Wood" in (workspace / "椅 子.mtl").read_text()
    assert wire.value("len(bpy.data.materials['Wood'].node_tree.links)") == 5
    opened = wire.run("""
with bpy.data.libraries.load('椅 子.blend') as (source, _):
    in_blend = sorted(source.objects)
bpy.ops.import_scene.fbx(filepath='椅 子.fbx')
result = in_blend, [round(side, 2) for o in bpy.context.selected_objects for side in o.dimensions]
""")
    assert opened == [["Chair", "Hidden"], pytest.approx([0.45, 0.5, 0.91], abs=0.011)]


def test_a_millimetre_scene_comes_out_at_its_real_size(engine, dial, workspace):
    wire = dial(engine)
    wire.run(script("bracket"))
    wire.ok("export", paths=["part.glb", "part.stl"])
    assert stl_size(workspace / "part.stl") == pytest.approx([60, 40, 40], abs=0.01)
    gltf = read_glb(workspace / "part.glb")
    assert gltf["nodes"][gltf["scenes"][0]["nodes"][0]]["scale"] == pytest.approx([0.001] * 3)


def test_edit_mode_changes_are_in_the_file_and_the_mode_stays(window, dial, workspace):
    window.by_hand(f"{add('A')}\nbpy.ops.object.mode_set(mode='EDIT')\nbpy.ops.mesh.subdivide()")
    dial(window).ok("export", paths=["a.glb"])
    assert (triangles(read_glb(workspace / "a.glb")), window.value("bpy.context.mode")) == (48, "EDIT_MESH")


def test_text_and_scattered_instances_are_exported(engine, dial, workspace):
    wire = dial(engine)
    wire.run("bpy.ops.object.text_add()")
    wire.ok("export", paths=["text.glb"])
    assert triangles(read_glb(workspace / "text.glb")) > 20
    wire.run(script("scatter"))
    wire.ok("export", paths=["rocks.glb", "rocks.stl"])
    assert sum("mesh" in node for node in read_glb(workspace / "rocks.glb")["nodes"]) > 50
    assert stl_size(workspace / "rocks.stl")[2] > 100


def test_an_export_shows_what_the_user_sees(window, dial, workspace):
    wire = dial(window)
    wire.run(f"""
{add("Cutter")}
cutter = bpy.context.object
cutter.display_type, cutter.scale = 'WIRE', (0.5, 0.5, 9)
{add("Block")}
block = bpy.context.object
block.modifiers.new('Hole', 'BOOLEAN').object = cutter
block.shape_key_add(), block.shape_key_add()
block.data.materials.append(paint := bpy.data.materials.new('Paint'))
texture = paint.node_tree.nodes.new('ShaderNodeTexImage')
texture.image = bpy.data.images.new('Red', 2, 2)
paint.node_tree.links.new(texture.outputs[0], paint.node_tree.nodes['Principled BSDF'].inputs[0])
bpy.data.images.new('Missing', 1, 1).source = 'FILE'
bpy.data.images['Missing'].filepath, bpy.data.use_autopack = '/no/such.png', True
{add("Elsewhere")}
""")
    window.by_hand("bpy.context.window.view_layer = bpy.context.scene.view_layers.new('Second')")
    wire.run("bpy.data.objects['Elsewhere'].hide_set(True)")
    outcome = wire.ok("export", paths=["a.glb", "a.obj"])
    assert [node["name"] for node in read_glb(workspace / "a.glb")["nodes"]] == ["Block"]
    assert (len(outcome["notes"]), "shape keys of 'Block'" in outcome["notes"][0]) == (1, True)
    assert "map_Kd a-texture-1.png" in (workspace / "a.mtl").read_text()
    assert (workspace / "a-texture-1.png").exists()


def test_instances_made_inside_geometry_nodes_are_framed_and_exported(engine, dial, workspace):
    wire = dial(engine)
    wire.run(f"""
{add("Points")}
bpy.ops.node.new_geometry_nodes_modifier()
tree = bpy.context.object.modifiers[0].node_group
place, cube = tree.nodes.new('GeometryNodeInstanceOnPoints'), tree.nodes.new('GeometryNodeMeshCube')
tree.links.new(tree.nodes['Group Input'].outputs[0], place.inputs['Points'])
tree.links.new(cube.outputs['Mesh'], place.inputs['Instance'])
tree.links.new(place.outputs[0], tree.nodes['Group Output'].inputs[0])
""")
    assert wire.ok("look", size=128)["size_m"] == [3, 3, 3]
    wire.ok("export", paths=["a.glb"])
    assert sum("mesh" in node for node in read_glb(workspace / "a.glb")["nodes"]) == 8


def test_nothing_is_replaced_and_nothing_empty_is_written(engine, dial, workspace):
    wire = dial(engine)
    wire.run("bpy.ops.object.light_add()\nopen('mine.glb', 'w').write('mine')")
    assert "never replaces" in wire.call("export", paths=["mine.glb"])["message"]
    assert wire.call("export", paths=["empty.glb"])["code"] == "empty"
    assert [(file.name, file.read_text()) for file in workspace.iterdir()] == [("mine.glb", "mine")]
