import numpy as np
from pytest import approx

from tests.support.sessions import add

_PATH = """
data = bpy.data.curves.new('Path', 'CURVE')
data.dimensions = '3D'
spline = data.splines.new('POLY')
spline.points.add(2)
spline.points.foreach_set('co', [0, 0, 0, 1, 4, 0, 0, 1, 4, 4, 0, 1])
bpy.context.scene.collection.objects.link(bpy.data.objects.new('Path', data))
"""
_EDITING = add("Other") + "\nbpy.ops.object.mode_set(mode='EDIT')"


def copies(kit, name):
    """The matrix of each."""
    placed = "bpy.context.evaluated_depsgraph_get().object_instances"
    mine = f"each.is_instance and each.parent.name == {name!r} and each.object.type == 'MESH'"
    return np.array(kit.value(f"[each.matrix_world.copy() for each in {placed} if {mine}]"))


def points(kit, name):
    item = f"bpy.data.objects[{name!r}].evaluated_get(bpy.context.evaluated_depsgraph_get())"
    return np.array(kit.run(f"item = {item}\nresult = [item.matrix_world @ each.co for each in item.data.vertices]"))


def assert_readable(kit, tree):
    boxes = kit.value(
        f"[(*each.location, each.width, 22 * sum(s.enabled for s in each.inputs) + 50) for each in {tree}.nodes]"
    )
    for place, (x, y, width, height) in enumerate(boxes):
        for left, top, wide, high in boxes[:place]:
            assert x >= left + wide or left >= x + width or y <= top - high or top <= y - height
    assert kit.value(f"[all(each.from_node.location.x < each.to_node.location.x for each in {tree}.links)]") == [True]


def test_shader_nodes_are_added_linked_read_and_removed(kit):
    kit.run(_EDITING)
    kit.material_create(name="Paint")
    tree, stops = (
        "bpy.data.materials['Paint'].node_tree",
        [{"at": 0.25, "colour": "#ff0000"}, {"at": 1, "colour": "#0000ff"}],
    )
    kit.node_group_create(
        name="Double",
        kind="shader",
        inputs=[{"name": "In", "default": 2}],
        outputs=[{"name": "Out"}],
        nodes=[
            {"name": "Group Output", "inputs": {"Out": "@Times"}},
            {
                "name": "Times",
                "type": "Math",
                "settings": {"operation": "multiply"},
                "inputs": {"0": "@Group Input.In", "1": 2},
            },
        ],
    )
    nodes = [
        {"name": "Noise", "type": "Noise Texture", "inputs": {"scale": 7}},
        {"name": "Twice", "type": "Group", "settings": {"node_tree": "Double"}, "inputs": {"In": "@Noise.Fac"}},
        {"name": "Ramp", "type": "ValToRGB", "ramp": stops, "inputs": {"Fac": "@Twice"}},
        {"name": "Principled BSDF", "inputs": {"Base Color": "@Ramp.Color"}},
    ]
    kit.node_edit(tree="Paint", nodes=nodes)
    read = kit.node_inspect(tree="Paint")["nodes"]
    assert (read["Noise"]["inputs"]["Scale"], read["Ramp"]["ramp"]) == (7, stops)
    assert read["Principled BSDF"]["inputs"]["Base Color"] == "@Ramp.Color"
    assert kit.node_inspect(tree="Double", kind="group")["inputs"] == [{"name": "In", "type": "float", "default": 2}]
    assert_readable(kit, tree)

    kit.run(f"{tree}.nodes['Noise'].location = 5, 900")
    kit.node_edit(tree="Paint", remove=["Ramp"], nodes=[{"name": "Tone", "type": "RGB", "value": "#00ff00"}])
    assert kit.value(f"[{tree}.nodes['Noise'].location.y, len({tree}.links)]") == [900, 2]
    kit.node_edit(tree="Paint", arrange=True)
    assert_readable(kit, tree)
    kit.node_edit(kind="world", nodes=[{"name": "Background", "inputs": {"Strength": 3}}])
    assert kit.value("[bpy.context.scene.world.node_tree.nodes['Background'].inputs[1].default_value]") == [3]

    for node, said in (
        ({"name": "New", "type": "TexNoize"}, "TexNoise"),
        ({"name": "New", "type": "Script"}, "no node type"),
        ({"name": "New", "type": "SetPosition"}, "cannot go in"),
        ({"name": "Noise", "type": "Math"}, "already"),
        ({"name": "Noise", "inputs": {"Size": 1}}, "Scale"),
        ({"name": "Noise", "inputs": {"Scale": "big"}}, "a number"),
        ({"name": "Noise", "inputs": {"Scale": "@Twice"}}, "cannot feed"),
        ({"name": "Noise", "inputs": {"Scale": "@Principled BSDF"}}, "cannot feed"),
    ):
        assert said in kit.refusal("node_edit", tree="Paint", nodes=[node])


def test_a_geometry_group_is_built_used_read_and_applied(kit):
    kit.run(add("Box") + "\nbpy.context.scene.unit_settings.scale_length = 0.5\n" + _EDITING)
    kit.node_group_create(
        name="Lift",
        inputs=[{"name": "Height", "type": "distance", "default": 1, "min": 0, "max": 5}],
        nodes=[
            {"name": "Up", "type": "CombineXYZ", "inputs": {"Z": "@Group Input.Height"}},
            {"name": "Move", "type": "SetPosition", "inputs": {"Geometry": "@Group Input", "Offset": "@Up"}},
            {"name": "Group Output", "inputs": {"Geometry": "@Move"}},
        ],
    )
    kit.geonode_set(object="Box", group="Lift")
    assert points(kit, "Box")[:, 2].min() == approx(1)
    kit.geonode_set(object="Box", inputs={"Height": 2})
    assert kit.geonode_inspect(object="Box")["modifiers"][0]["inputs"] == {"Height": 2}
    assert "0 to 5" in kit.refusal("geonode_set", object="Box", inputs={"Height": 6})
    assert "Height" in kit.refusal("geonode_set", object="Box", inputs={"Hight": 1})
    huge = {"name": "Huge", "type": "MeshGrid", "inputs": {"Vertices X": 9000, "Vertices Y": 9000}}
    assert "limit" in kit.refusal("node_edit", tree="Lift", kind="group", nodes=[huge])
    fine = {"name": "Fine", "type": "SubdivideMesh", "inputs": {"Level": "@Group Input.Level"}}
    kit.node_edit(tree="Lift", kind="group", inputs=[{"name": "Level", "type": "int"}], nodes=[fine])
    assert "limit" in kit.refusal("geonode_set", object="Box", inputs={"Level": 12})
    kit.run("bpy.data.objects['Box'].hide_viewport = True")
    assert "triangles" not in kit.geonode_inspect(object="Box")
    assert kit.geonode_set(object="Box", inputs={"Level": 1})["triangles"] == 12
    kit.run("bpy.data.objects['Box'].hide_viewport = False")
    kit.run("bpy.data.objects['Box'].modifiers.new('Later', 'TRIANGULATE')")
    assert kit.geonode_realize(object="Box") == {"applied": ["Lift"], "faces": 6}
    assert points(kit, "Box")[:, 2].min() == approx(3)
    assert "no Geometry Nodes" in kit.refusal("geonode_realize", object="Box")


def test_copies_are_scattered_and_have_sliders(kit):
    kit.run(f"{add('Rock')}\nbpy.context.object.scale = [0.1] * 3\nbpy.context.object.location.x = 30")
    kit.run("bpy.ops.mesh.primitive_plane_add(location=(0, 0, 2))\nbpy.context.object.scale = 5, 2, 1\n" + _EDITING)
    made = kit.geonode_scatter(surface="Plane", sources=["Rock"], density=1, min_distance=0.3, scale_min=2, scale_max=2)
    placed = copies(kit, "Scatter")
    places = placed[:, :3, 3]
    assert len(placed) == made["inputs"]["Count"] == made["instances"] == 40
    assert np.linalg.norm(placed[:, :3, :3], axis=1) == approx(0.2, abs=1e-4)
    assert places[:, 2] == approx(2) and 4 < abs(places[:, 0]).max() <= 5
    assert np.sort(np.linalg.norm(places - places[:, None], axis=2))[:, 1].min() >= 0.3
    (modifier,) = kit.wire.ok("inspect", id=kit.value("[bpy.data.objects['Scatter'].session_uid]")[0])["modifiers"]
    assert {"Count", "Seed", "Min Distance", "Scale Max"} <= {each["name"] for each in modifier["inputs"]}
    assert_readable(kit, "bpy.data.node_groups['Scatter']")
    kit.geonode_set(object="Scatter", inputs={"Count": 7})
    assert kit.geonode_realize(object="Scatter")["faces"] == 42

    kit.run("bpy.data.objects['Plane'].vertex_groups.new(name='East').add([1, 3], 1, 'REPLACE')")
    kit.geonode_scatter(surface="Plane", sources=["Rock", "Other"], vertex_group="East", name="Mixed")
    placed = copies(kit, "Mixed")
    assert len(placed) == 100 and placed[:, 0, 3].mean() > 0.8 and 25 < (placed[:, 2, 2] > 0.5).sum() < 75
    assert "100,000" in kit.refusal("geonode_scatter", surface="Plane", sources=["Rock"], density=1e6)
    assert "Geometry Nodes" in kit.material_create(name="Moss", objects=["Mixed"])["warning"]
    kit.run(
        "bpy.ops.object.mode_set(mode='OBJECT')\n"
        "bpy.ops.mesh.primitive_grid_add(x_subdivisions=100, y_subdivisions=100)\n"
        "bpy.context.object.vertex_groups.new(name='Spot').add([500], 0.001, 'REPLACE')"
    )
    assert kit.geonode_scatter(surface="Grid", sources=["Rock"], vertex_group="Spot")["instances"] == 100


def test_copies_stand_in_grids_in_rings_and_along_curves(kit):
    kit.run(add("Post") + _PATH)
    kit.geonode_array(sources=["Post"], counts=[3, 2, 2], spacing=[3, 4, 5], location=[1, 0, 0])
    expected = [[x, y, z] for x in (1, 4, 7) for y in (0, 4) for z in (0, 5)]
    assert sorted(copies(kit, "Array")[:, :3, 3].round(4).tolist()) == expected
    kit.geonode_array(sources=["Post"], pattern="ring", counts=[6, 1, 1], radius=4, name="Ring")
    ring = copies(kit, "Ring")
    assert len(ring) == 6 and ring[:, :3, 3] == approx(4 * ring[:, :3, 0], abs=1e-4)
    kit.geonode_array(sources=["Post"], pattern="honeycomb", counts=[2, 2, 1], name="Comb")
    first, _, third, _ = copies(kit, "Comb")[:, :3, 3]
    assert np.linalg.norm(third - first) == approx(2.5, abs=1e-4)
    assert "100,000" in kit.refusal("geonode_array", sources=["Post"], counts=[1000, 1000, 1000])

    kit.geonode_along_curve(sources=["Post"], curve="Path", spacing=2)
    row = copies(kit, "Along Curve")
    assert row[:, :2, 3] == approx(np.array([[0, 0], [2, 0], [4, 0], [4, 2], [4, 4]]), abs=1e-4)
    assert row[-1, :3, 0] == approx([0, 1, 0], abs=1e-4)
    kit.run(f"{add('Cap')}\nbpy.context.object.parent = bpy.data.objects['Post']\nbpy.context.object.location.z = 2")
    kit.geonode_along_curve(sources=["Post"], curve="Path", count=3, name="Capped")
    assert sorted(copies(kit, "Capped")[:, 2, 3]) == approx([0, 0, 0, 2, 2, 2])
    assert "100,000" in kit.refusal("geonode_along_curve", sources=["Post"], curve="Path", spacing=1e-5)
    assert "no path" in kit.refusal("geonode_along_curve", sources=["Cap"], curve="Post")


def test_meshes_are_bent_and_swept_along_curves(kit):
    kit.run(add("Beam") + "\nbpy.context.object.scale = 0.1, 1, 0.2\nbpy.context.object.location.z = 9" + _PATH)
    assert "warnings" not in kit.geonode_deform(object="Beam", curve="Path")
    bent = points(kit, "Beam")
    assert [*bent.min(axis=0), *bent.max(axis=0)] == approx([0, -0.1, -0.2, 4.1, 4, 0.2], abs=0.03)
    assert "no path" in kit.refusal("geonode_deform", object="Beam", curve="Beam")

    kit.run(
        "mesh = bpy.data.meshes.new('Profile')\n"
        "mesh.from_pydata([(0, 0, 0), (0.2, 0, 0), (0, 0.5, 0)], [], [(0, 1, 2)])\n"
        "bpy.context.scene.collection.objects.link(bpy.data.objects.new('Profile', mesh))"
    )
    kit.geonode_sweep(profile="Profile", curve="Path", scale=2)
    swept = points(kit, "Sweep")
    assert (len(swept), swept[:, 2].min(), swept[:, 2].max()) == approx((9, 0, 1), abs=1e-4)
    assert "warning" not in kit.material_create(name="Brass", objects=["Sweep"])
    shown = "bpy.data.objects['Sweep'].evaluated_get(bpy.context.evaluated_depsgraph_get()).material_slots.keys()"
    assert kit.value(shown) == ["Brass"]
    kit.geonode_realize(object="Sweep")
    assert kit.value(shown) == ["Brass"]
    measure = "import bmesh\nsolid = bmesh.new()\nsolid.from_mesh(bpy.data.objects['Sweep'].data)\n"
    assert kit.run(measure + "result = [solid.calc_volume(signed=True)]")[0] > 1
    assert "nothing" in kit.refusal("geonode_sweep", profile="Beam", curve="Path")
