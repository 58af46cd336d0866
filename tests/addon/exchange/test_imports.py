import struct

import pytest

from tests.support.blenders import script
from tests.support.sessions import add

CORNERS = [(0, 0, 0), (30, 0, 0), (0, 20, 0), (0, 0, 10)]
FACES = [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]
LOOPS = ("".join("vertex {} {} {}\n".format(*CORNERS[at]) for at in face) for face in FACES)
TEXT_STL = "solid a\n{}endsolid a\n".format(
    "".join(f"facet normal 0 0 0\nouter loop\n{each}endloop\nendfacet\n" for each in LOOPS)
)
BINARY_STL = b"solid, as some programs begin it".ljust(80) + struct.pack("<I", 4)
BINARY_STL += b"".join(struct.pack("<12fH", 0, 0, 0, *(x for at in face for x in CORNERS[at]), 0) for face in FACES)
OBJ = "mtllib gone.mtl\nusemtl Red\n" + "".join(f"v {x} {z} {-y}\n" for x, y, z in CORNERS)
OBJ += "".join(f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in FACES)
STATE = "[sorted(getattr(bpy.data, kind).keys()) for kind in ('objects', 'meshes', 'collections', 'libraries')]"


def put(workspace, name, content):
    workspace.mkdir(exist_ok=True)
    (workspace / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def test_each_format_comes_in_at_its_real_size_in_one_step(wire, workspace):
    wire.run(f"""
{add("Box")}
bpy.context.object.data.transform(Matrix.Diagonal((0.3, 0.2, 0.1, 1)))
bpy.ops.export_scene.gltf(filepath='a.glb')
bpy.ops.export_scene.gltf(filepath='a.gltf', export_format='GLTF_SEPARATE')
bpy.context.scene.render.fps = 60
bpy.ops.export_scene.fbx(filepath='a.fbx')
bpy.ops.wm.ply_export(filepath='a.ply')
bpy.ops.wm.usd_export(filepath='a.usdc')
bpy.ops.wm.save_as_mainfile(filepath='a.blend', copy=True)
bpy.data.objects.remove(bpy.context.object)
bpy.context.scene.unit_settings.scale_length, bpy.context.scene.render.fps = 0.001, 30
""")
    before = wire.value(STATE)
    for kind in ("glb", "gltf", "fbx", "ply", "usdc", "blend"):
        file = (workspace / f"a.{kind}").rename(workspace / f"我的 box.{kind.upper()}")
        assert wire.ok("import_file", path=file.name)["size_m"] == [0.6, 0.4, 0.2]
        assert wire.ok("look", size=128, angles=["top"])["size_m"] == [0.6, 0.4, 0.2]
        assert wire.value("[bpy.context.scene.render.fps, len(bpy.data.libraries)]") == [30, 0]
        wire.ok("undo")
        assert wire.value(STATE) == before


def test_stl_is_in_millimetres_and_a_missing_mtl_is_named(blender, dial, workspace):
    wire = dial(blender)
    for name, content in {"a.STL": TEXT_STL, "b.stl": BINARY_STL}.items():
        assert wire.ok("import_file", path=put(workspace, name, content))["size_m"] == [0.03, 0.02, 0.01]
    result = wire.ok("import_file", path=put(workspace, "c.obj", OBJ), unit="cm")
    assert (result["size_m"], result["lost"][0][-11:]) == ([0.3, 0.2, 0.1], "'gone.mtl'.")
    assert wire.value("[(o.name, *o.scale) for o in bpy.context.selected_objects]") == [["c", 1, 1, 1]]


PLY = "ply\nformat ascii 1.0\nelement vertex 4\n" + "".join(f"property float {axis}\n" for axis in "xyz")
PLY += "element face 4\nproperty list uchar int vertex_indices\nend_header\n"
PLY += "".join("{} {} {}\n".format(*each) for each in CORNERS) + "".join("3 {} {} {}\n".format(*each) for each in FACES)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("padded.stl", BINARY_STL + b"\n"),
        ("shouted.stl", TEXT_STL.upper().replace("\n", "\r")),
        ("notepad.obj", "\ufeff" + OBJ.replace("gone.mtl", "my paint.mtl").replace("\n", "\r\n")),
        ("spaced.ply", "\ufeff" + PLY.replace("\n", " \r\n")),
    ],
    ids=["padded", "shouted", "notepad", "spaced"],
)
def test_an_untidy_file_reads_as_a_clean_one(wire, workspace, name, content):
    put(workspace, "my paint.mtl", "newmtl Red\nKd 1 0 0\n")
    result = wire.ok("import_file", path=put(workspace, name, content), unit="m")
    assert (result["size_m"], result["lost"], wire.value("len(bpy.data.meshes[0].polygons)")) == ([30, 20, 10], [], 4)
    assert wire.value("[each.diffuse_color[:3] for each in bpy.data.materials]") == [[1, 0, 0]] * name.endswith(".obj")


def test_a_blend_brings_no_code_that_runs_and_nothing_lands_in_another_file(wire, workspace):
    wire.run(f"""
{add("Trap")}
bpy.context.object.driver_add('location', 0).driver.expression = 'len(open.__name__)'
bpy.context.object.driver_add('location', 1).driver.expression = 'frame * 2'
bpy.data.scenes.new('Second')
bpy.ops.wm.save_as_mainfile(filepath='a.blend', copy=True)
""")
    assert [line.rpartition(" ")[2] for line in wire.ok("import_file", path="a.blend")["lost"]] == [
        "'Second'.",
        "'Trap'.",
    ]
    assert wire.value("[each.driver.expression for each in bpy.data.objects['Trap.001'].animation_data.drivers]") == [
        "frame * 2"
    ]
    request = wire.start("import_file", path="a.blend")
    wire.run("bpy.ops.wm.read_homefile(use_empty=True)")
    assert ("another file" in wire.reply(request)["message"], wire.names()) == (True, [])


def test_a_damaged_file_is_named_and_changes_nothing(wire, workspace):
    wire.run(
        script("chair")
        + "\nbpy.ops.export_scene.fbx(filepath='chair.fbx')\nbpy.ops.wm.ply_export(filepath='chair.ply')"
    )
    wire.run(
        "bpy.ops.wm.save_as_mainfile(filepath='chair.blend', copy=True)\nbpy.ops.wm.usd_export(filepath='chair.usdc')"
    )
    whole = {file.suffix: file.read_bytes() for file in workspace.iterdir() if file.is_file()}
    whole |= {".stl": BINARY_STL, ".STL": TEXT_STL.encode(), ".obj": b"<html>Not found</html>"}
    before = wire.value(STATE)
    for number, (suffix, content) in enumerate(whole.items()):
        reply = wire.call("import_file", path=put(workspace, f"cut-{number}{suffix}", content[: len(content) * 2 // 3]))
        assert f"cut-{number}{suffix} is damaged" in reply.get("message", ""), reply
        (workspace / f"cut-{number}{suffix}").unlink()
    assert "There is no file" in wire.call("import_file", path="none.glb")["message"]
    assert "The formats are" in wire.call("import_file", path="a.docx")["message"]
    assert wire.call("import_file", path="../elsewhere.glb")["code"] == "denied"
    assert (len(whole), wire.value(STATE)) == (8, before)


def test_a_model_of_many_parts_comes_in_as_blender_itself_imports_it(wire):
    describe = """
bpy.context.scene.frame_set(9)
result = {
    item.name: [
        item.parent and item.parent.name, item.parent_bone, item.data and item.data.name,
        [round(value, 3) + 0.0 for row in item.matrix_world for value in row],
        [round(side, 3) for side in item.dimensions],
        [slot.name for slot in item.material_slots], [each.object.name for each in item.modifiers], item.get('part'),
        item.animation_data and item.animation_data.action and item.animation_data.action.name,
    ] for item in bpy.context.scene.objects
}, [sorted(getattr(bpy.data, kind).keys()) for kind in ('actions', 'images', 'materials', 'meshes', 'libraries')]
"""
    wipe = "bpy.ops.wm.read_homefile(use_empty=True, load_ui=False)"
    wire.run(script("rig"))
    wire.run(f"""
{add("Part")}
part, paint = bpy.context.object, bpy.data.materials.new('Paint')
part.data.materials.append(paint)
paint.use_nodes = True
texture = paint.node_tree.nodes.new('ShaderNodeTexImage')
texture.image = bpy.data.images.new('Grid', 8, 8)
paint.node_tree.links.new(texture.outputs[0], paint.node_tree.nodes['Principled BSDF'].inputs[0])
for number in range(320):
    parent, part = part, part.copy()
    part.name, part['part'], part.location = f'Part {{number}}', number, (1, 2, 0)
    part.parent = parent if number % 4 else None
    part.data = part.data if number % 3 else part.data.copy()
    bpy.context.scene.collection.objects.link(part)
bpy.ops.export_scene.gltf(filepath='many.glb', export_extras=True)
""")
    wire.run(f"{wipe}\nbpy.ops.import_scene.gltf(filepath='many.glb', disable_bone_shape=True)")
    expected = wire.run(describe)
    wire.run(wipe)
    assert wire.ok("import_file", path="many.glb")["objects"] == len(expected[0])
    assert wire.run(describe) == expected
    assert wire.value("[each.size[:] for each in bpy.data.images]") == [[8, 8]]
