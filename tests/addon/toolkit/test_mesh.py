from tests.support.meshes import EDITING_ANOTHER, measured
from tests.support.sessions import add

TOP = {"side": "top"}
# Two cubes that share a wall, with a face missing, one turned round, and a stray vertex.
_BREAK = """
bm = bmesh.new()
for x in (0, 2):
    bmesh.ops.create_cube(bm, size=2, matrix=Matrix.Translation((x, 0, 0)))
bm.normal_update()
missing, *_, turned = sorted(bm.faces, key=lambda face: face.calc_center_median().x)
bm.faces.remove(missing)
turned.normal_flip()
bm.verts.new((5, 5, 5))
bm.to_mesh(bpy.context.object.data)
"""


def test_size_is_the_full_extent_of_every_shape(kit):
    kit.run(EDITING_ANOTHER)
    for kind in ("cube", "sphere", "ico_sphere", "cylinder", "cone", "torus", "monkey", "plane", "grid", "circle"):
        is_flat = kind in ("plane", "grid", "circle")
        shape = measured(kit, kit.mesh_primitive(type=kind, size=[2, 3, 0.5], location=[1, 0, 0])["object"])
        assert (shape.size, shape.low[0]) == ([2, 3, 0 if is_flat else 0.5], 0), kind
        assert is_flat or kind == "monkey" or (shape.solid and shape.volume > 0), kind
    assert measured(kit, kit.mesh_primitive(type="torus", size=2)["object"]).size == [2, 2, 0.5]
    assert "above 0" in kit.refusal("mesh_primitive", type="cube", size=[1, 0, 1])
    assert "list of 3" in kit.refusal("mesh_primitive", type="cube", size=[1, 2])
    kit.run("bpy.context.scene.unit_settings.scale_length = 0.001")
    assert kit.mesh_primitive(type="sphere", name="Bead", size=0.02)["size"] == [0.02] * 3
    assert measured(kit, "Bead").size == [20] * 3


def test_a_mesh_is_made_from_lists(kit):
    corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 6]]
    kit.mesh_from_data(name="Spike", vertices=corners, faces=[[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]])
    assert measured(kit, "Spike").volume == 1
    assert "from 0 to 3" in kit.refusal("mesh_from_data", name="Bad", vertices=corners, faces=[[0, 1, 4]])


def test_elements_are_found_by_what_they_are_like(kit):
    kit.mesh_primitive(type="cylinder", name="Can", size=2, segments=8, location=[0, 0, 1])
    kit.mesh_primitive(type="grid", name="Net", size=4, segments=4)
    kit.run("bpy.data.objects['Can'].data.materials.append(bpy.data.materials.new('Tin'))")
    kit.mesh_mark(object="Can", where=TOP, group="Lid")
    kit.mesh_mark(object="Can", where=TOP | {"extend": "border"}, seam=True, sharp=False, crease=0.5, bevel_weight=1)
    assert kit.value("sum(each.value for each in bpy.data.meshes['Can'].attributes['crease_edge'].data)") == 4
    expected = [
        ("Can", {"facing": [0, 0, -1]}, 1),
        ("Can", {"along": [0, 0, 1]}, 8),
        ("Can", {"material": "Tin", "trait": "quads"}, 8),
        ("Can", {"group": "Lid"}, 1),
        ("Can", {"trait": "seam"}, 8),
        ("Can", {"angle": [80, 100]}, 16),
        ("Can", {"area": [2, 3], "invert": True}, 8),
        ("Can", {"box": [[-2, -2, 1.5], [2, 2, 2]], "element": "vertices"}, 8),
        ("Can", {"near": [0.9, 0.3, 2], "extend": "loop"}, 8),
        ("Can", {"near": [1, 0, 1], "extend": "ring"}, 8),
        ("Can", {"indices": [0], "extend": "linked"}, 10),
        ("Can", {"near": [0, 0, 3], "extend": "flat"}, 1),
        ("Can", {"trait": "non_manifold"}, 0),
        ("Can", {"trait": "non_planar"}, 0),
        ("Can", {"trait": "ungrouped"}, 8),
        ("Net", {"trait": "boundary"}, 16),
        ("Net", {"near": [0.5, 0, 0], "extend": "loop"}, 4),
        ("Net", {"near": [0.5, 0.5, 0], "grow": 1}, 9),
        ("Net", {"side": "left", "invert": True, "grow": 1}, 8),
        ("Net", {"box": [[-2, -2, 0], [0, 2, 0]], "grow": -1}, 4),
        ("Net", {"path": [[-2, -2, 0], [1, 0, 0]]}, 5),
    ]
    found = kit.run(f"result = [mesh_find(name, where)['count'] for name, where, _ in {expected}]")
    assert found == [count for *_, count in expected]
    assert "Tin" in kit.refusal("mesh_find", object="Can", where={"material": "Gold"})
    assert "reaches from" in kit.refusal("mesh_delete", object="Net", where={"facing": [1, 0, 0]})
    assert "10 faces" in kit.refusal("mesh_delete", object="Can", where={"indices": [10]})
    assert "at least one" in kit.refusal("mesh_mark", object="Can")


def test_only_selecting_changes_the_selection_in_edit_mode(kit):
    kit.run(EDITING_ANOTHER)
    kit.mesh_select(object="Other", where=TOP)
    kit.mesh_select(object="Other", where={"side": "left"}, action="add")
    kit.mesh_select(object="Other", where={"side": "left"}, action="subtract")
    kit.mesh_inset(object="Other", where={"side": "bottom"}, thickness=0.5)
    assert kit.value("bpy.data.meshes[bpy.context.object.data.name].total_face_sel") == 1
    assert kit.mesh_find(object="Other")["box"] == [[-1, -1, 1], [1, 1, 1]]
    kit.mesh_extrude(object="Other", where={"trait": "selected"}, distance=1)
    assert kit.mesh_find(object="Other", where=TOP)["box"] == [[-1, -1, 2], [1, 1, 2]]


def test_edits_chain_at_true_size_on_a_scaled_and_mirrored_object(kit):
    kit.run(add("Box") + "\nbpy.context.object.scale = -1, 2, 0.5\nbpy.context.object.location.z = 5")
    inner = kit.mesh_inset(object="Box", where=TOP, thickness=0.5)
    assert inner["box"] == [[-0.5, -1.5, 5.5], [0.5, 1.5, 5.5]]
    end = kit.mesh_extrude(object="Box", where=inner["made"], distance=2)["made"]
    assert (measured(kit, "Box").volume, measured(kit, "Box").solid) == (14, True)
    kit.mesh_transform(object="Box", where=end, move=[0, 0, 1], scale=[0, 1, 1])
    kit.mesh_merge(object="Box")
    assert (measured(kit, "Box").volume, measured(kit, "Box").vertices) == (12.5, 14)
    assert "fold over" in kit.refusal("mesh_inset", object="Box", where={"side": "bottom"}, thickness=1.5)
    assert "closed surface" in kit.refusal("mesh_extrude", object="Box", distance=1)
    assert "either" in kit.refusal("mesh_extrude", object="Box", where=TOP)
    assert "within `distance`" in kit.refusal("mesh_merge", object="Box")
    kit.mesh_primitive(type="plane", name="Sheet", size=2)
    kit.mesh_extrude(object="Sheet", where={"element": "edges", "side": "right"}, offset=[1, 0, 0])
    kit.mesh_extrude(object="Sheet", distance=-0.5)
    assert (measured(kit, "Sheet").volume, measured(kit, "Sheet").solid) == (3, True)


def test_edges_are_bevelled_cut_slid_and_dissolved(kit):
    kit.mesh_primitive(type="cube", name="Box", size=2)
    loop = kit.mesh_loop_cut(object="Box", where={"along": [0, 0, 1]})["made"]
    assert kit.mesh_edge_slide(object="Box", where=loop, factor=0.5)["box"] == [[-1, -1, 0.5], [1, 1, 0.5]]
    assert kit.mesh_delete(object="Box", where=loop, dissolve=True)["mesh"] == {"vertices": 8, "edges": 12, "faces": 6}
    assert kit.mesh_convert_faces(object="Box", to="triangles")["mesh"]["faces"] == 12
    assert "only through quads" in kit.refusal("mesh_loop_cut", object="Box", where={"indices": [0]})
    assert kit.mesh_convert_faces(object="Box", to="quads")["mesh"]["faces"] == 6
    kit.mesh_bevel(object="Box", where={"along": [0, 0, 1]}, width=0.5)
    assert measured(kit, "Box").volume == 7
    kit.mesh_shade(objects=["B*"], angle=60)
    assert kit.mesh_find(object="Box", where={"trait": "sharp"})["count"] == 16
    assert kit.mesh_subdivide(object="Box", where={"side": "left"}, cuts=2)["mesh"]["faces"] == 18
    kit.mesh_primitive(type="grid", name="Net")
    assert "limit" in kit.refusal("mesh_subdivide", object="Net", cuts=100)


def test_surfaces_are_opened_bridged_and_filled(kit):
    kit.mesh_primitive(type="cube", name="Pipe", size=2)
    ends = kit.mesh_inset(object="Pipe", where={"along": [0, 0, 1], "element": "faces", "invert": True}, thickness=0.5)
    kit.mesh_bridge(object="Pipe", where=ends["made"], segments=3)
    assert (measured(kit, "Pipe").volume, measured(kit, "Pipe").solid) == (6, True)
    kit.mesh_bisect(object="Pipe", point=[0, 0, 0], keep="below")
    assert (measured(kit, "Pipe").volume, measured(kit, "Pipe").solid) == (3, True)
    assert "misses" in kit.refusal("mesh_bisect", object="Pipe", point=[0, 0, 3])
    kit.mesh_primitive(type="cylinder", name="Can", segments=8, location=[0, 0, 1])
    whole = measured(kit, "Can").volume
    for method, faces in (("ngon", 1), ("triangles", 6), ("fan", 8), ("grid", 4)):
        rim = kit.mesh_delete(object="Can", where=TOP)["made"]
        assert kit.mesh_fill(object="Can", where=rim, method=method)["count"] == faces
        assert (measured(kit, "Can").volume, measured(kit, "Can").solid) == (whole, True), method
    kit.mesh_primitive(type="cylinder", name="Cup")
    kit.mesh_extrude(object="Cup", where=kit.mesh_inset(object="Cup", where=TOP, thickness=0.1)["made"], distance=-0.5)
    assert kit.mesh_find(object="Cup", where={"trait": "sharp"})["count"] == 4 * 32
    assert "no hole" in kit.refusal("mesh_fill", object="Can")
    assert "leave nothing" in kit.refusal("mesh_delete", object="Can", where={})


def test_separating_spares_other_users_of_the_mesh(kit):
    kit.run(
        add("Box")
        + "\nbpy.context.scene.collection.objects.link(bpy.data.objects.new('Twin', bpy.context.object.data))"
    )
    assert kit.mesh_split(object="Box", where=TOP)["also_changed"] == ["Twin"]
    [lid] = kit.mesh_separate(object="Box", by="parts", name="Lid")["objects"]
    [side] = kit.mesh_separate(object="Twin", where={"side": "left"})["objects"]
    assert sorted(measured(kit, name).faces for name in ("Box", lid)) == [1, 5]
    assert (measured(kit, side).high, measured(kit, "Twin").faces) == ([-1, 1, 1], 5)
    assert "two materials" in kit.refusal("mesh_separate", object="Twin", by="materials")


def test_vertices_move_softly_and_shape_keys_follow(kit):
    kit.mesh_primitive(type="grid", name="Net", size=4, segments=4)
    kit.run("net = bpy.data.objects['Net']\nnet.shape_key_add()\nnet.shape_key_add(name='Up').data[12].co.z = 5")
    kit.run("bpy.data.shape_keys[0].key_blocks['Up'].value = 0")
    middle = {"element": "vertices", "near": [0, 0, 0]}
    kit.mesh_transform(object="Net", where=middle, move=[0, 0, 1], radius=2, falloff="linear")
    heights = "[[round(key.data[at].co.z, 4) for at in (12, 13, 14)] for key in bpy.data.shape_keys[0].key_blocks]"
    assert kit.value(heights) == [[1, 0.5, 0], [6, 0.5, 0]]
    kit.mesh_flatten(object="Net")
    assert measured(kit, "Net").size[2] == 0
    kit.mesh_primitive(type="cube", name="Table", size=[3, 3, 2], location=[0, 0, -3])
    assert kit.mesh_shrinkwrap(object="Net", target="Table", method="project", offset=0.1)["missed"] == 16
    assert measured(kit, "Net").low[2] == -1.9
    kit.mesh_shrinkwrap(object="Net", target="Table")
    assert measured(kit, "Net").high == [1.5, 1.5, -2]
    assert "shape keys" in kit.refusal("mesh_decimate", object="Net")


def test_an_outline_is_cut_into_the_near_side(kit):
    kit.run(EDITING_ANOTHER)
    kit.mesh_primitive(type="cube", name="Box", size=2)
    kit.mesh_primitive(type="plane", name="Stencil", size=1, location=[0, 0, 3])
    panel = kit.mesh_knife_project(object="Box", cutter="Stencil")
    assert panel["box"] == [[-0.5, -0.5, 1], [0.5, 0.5, 1]]
    kit.mesh_extrude(object="Box", where=panel["made"], distance=-1)
    assert (measured(kit, "Box").volume, measured(kit, "Box").solid) == (7, True)
    assert kit.mesh_find(object="Box", where={"side": "bottom"})["count"] == 1
    kit.run("bpy.data.objects['Stencil'].location.x = 1")
    kit.mesh_knife_project(object="Box", cutter="Stencil")
    assert (measured(kit, "Box").volume, measured(kit, "Box").solid) == (7, True)
    assert "misses" in kit.refusal("mesh_knife_project", object="Box", cutter="Stencil", direction=[1, 0, -0.1])


def test_booleans_change_the_solid_or_are_refused(kit):
    kit.run(EDITING_ANOTHER)
    kit.mesh_primitive(type="cube", name="Tool", size=2, location=[1, 1, 1])
    for operation, volume in (("difference", 7), ("union", 15), ("intersect", 1)):
        target = kit.mesh_primitive(type="cube", size=2, rotation=[0, 0, 90])["object"]
        assert kit.mesh_boolean(target=target, cutter="Tool", operation=operation)["watertight"]
        assert measured(kit, target).volume == volume
    assert not kit.value("bpy.data.objects['Tool'].visible_get()")
    assert "leave nothing" in kit.refusal("mesh_boolean", target=target, cutter="Tool")
    kit.mesh_primitive(type="cube", name="Far", location=[9, 0, 0])
    assert "leave nothing" in kit.refusal("mesh_boolean", target="Far", cutter="Tool", operation="intersect")
    assert "changes nothing" in kit.refusal("mesh_boolean", target="Far", cutter="Tool")
    kit.run("far = bpy.data.objects['Far']\nfar.hide_viewport = True\nfar.location = 2, 1, 1")
    assert kit.mesh_boolean(target="Far", cutter="Tool")["watertight"]
    assert kit.mesh_find(object="Far", where=TOP)["box"] == [[2, 0.5, 1.5], [2.5, 1.5, 1.5]]


def test_a_broken_mesh_is_mended_and_a_dense_one_lightened(kit):
    kit.run(add("Box") + _BREAK)
    report = kit.mesh_repair(object="Box", watertight=True)
    assert [report[each] for each in ("inner_faces_removed", "loose_removed", "holes_filled")] == [1, 1, 1]
    assert (measured(kit, "Box").volume, measured(kit, "Box").solid, report["remaining"]) == (16, True, {})
    kit.mesh_primitive(type="cube", name="Void")
    kit.mesh_boolean(target="Box", cutter="Void")
    assert kit.mesh_repair(object="Box")["faces_turned"] == 0
    kit.mesh_primitive(type="sphere", name="Ball")
    assert kit.mesh_decimate(object="Ball", triangles=200)["triangles"] == 200
    assert measured(kit, "Ball").volume > 0.45
    kit.mesh_primitive(type="grid", name="Net", segments=8)
    assert kit.mesh_decimate(object="Net", method="unsubdivide", ratio=0.25)["triangles"] < 50
    assert kit.mesh_decimate(object="Net", method="planar")["triangles"] == 2
    assert "fewer" in kit.refusal("mesh_decimate", object="Ball", triangles=500)
