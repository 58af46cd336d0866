from tests.support.blocks import about, build, span

FAMILY = """
base = block('Base', location=(5, 0, 0), rotation_euler=(0, 0, 1.5707963), scale=(2, 2, 2))
arm = block('Arm', ((0, 0, 1), (1, 0.5, 2)), parent=base)
other = block('Other', location=(0, 9, 0))
"""


def test_objects_are_moved_and_sized_in_world_space(kit):
    build(kit, FAMILY + "arm.rotation_mode = 'QUATERNION'\nedit(other)")
    kit.object_transform(objects=["Arm"], location=[1, 1, 0], rotation=[0, 0, 0], scale=[1, 1, 1])
    assert span(kit, "Arm") == about([1, 1, 1, 2, 1.5, 2])
    kit.object_transform(objects=["Arm"], rotation=[0, 0, 90], relative=True)
    kit.object_transform(objects=["Arm", "Base"], location=[0, 0, 1], relative=True)
    assert span(kit, "Arm") == about([0.5, 1, 2, 1, 2, 3])
    assert kit.object_get(object="Arm")["location_m"] == about([1, 1, 1])
    assert kit.object_resize(object="Arm", z=2)["size_m"] == about([1, 2, 2])
    kit.object_resize(object="Arm", x=3, stretch=True)
    assert span(kit, "Arm") == about([-0.75, 0.5, 2, 2.25, 2.5, 4])
    kit.object_transform(objects=["Other"], rotation=[0, 0, 30])
    assert "apply its rotation" in kit.refusal("object_resize", object="Other", x=1, y=5)
    assert "flatten" in kit.refusal("object_transform", objects=["Arm"], scale=[1, 0, 1])


def test_origins_transforms_and_parents_change_without_moving_anything(kit):
    build(kit, FAMILY + "other.data = base.data\nbase.scale.x = -2\nbase.shape_key_add()\nbase.hide_set(True)")
    before = [about(span(kit, name)) for name in ("Base", "Arm", "Other")]
    kit.object_set_origin(objects=["Base"], to="bottom")
    assert kit.value("the('Base').location") == about([5, 0, -2])
    kit.object_apply_transforms(objects=["Base"])
    assert kit.value("the('Base').scale") == [1, 1, 1]
    assert "inside_out_parts" not in kit.measure_quality(object="Base")["faults"]
    assert kit.object_set_origin(objects=["Arm"], to="mass")["origins_m"]["Arm"] == about([4.5, -1, 3])
    kit.empty_create(name="Pivot", location=[1, 2, 3], children=["Other"])
    kit.object_parent(objects=["Base"], parent="Other")
    assert "own child" in kit.refusal("object_parent", objects=["Pivot"], parent="Arm")
    kit.object_parent(objects=["Arm"])
    assert kit.object_delete(objects=["Other"])["children_left"] == ["Base"]
    assert kit.value("[the('Base').parent.name, the('Arm').parent, 'Base' in bpy.data.meshes]") == [
        "Pivot",
        None,
        False,
    ]
    assert [span(kit, name) for name in ("Base", "Arm")] == before[:2]
    kit.run("the('Arm').modifiers.new('Mirror', 'MIRROR')")
    assert "mirror" in kit.refusal("object_set_origin", objects=["Arm"], point=[9, 9, 9])


def test_custom_normals_outlast_triangles_and_a_mirror(kit):
    build(kit, "block('Leaf', scale=(-1, 2, 1)).data.normals_split_custom_set([(0.6, 0, 0.8)] * 24)")
    normals = "np.ravel([each.vector for each in the('Leaf').data.corner_normals]).tolist()"
    kit.mesh_convert_faces(object="Leaf", to="triangles")
    assert kit.value(normals) == about([0.6, 0, 0.8] * 36, 0.01)
    kit.object_apply_transforms(objects=["Leaf"])
    assert kit.value(normals) == about([-0.6, 0, 0.8] * 36, 0.01)
    kit.run(
        "mesh_primitive('sphere', 'Bush', segments=8)\nthe('Bush').data.normals_split_custom_set([(0, 0, 1)] * 112)"
    )
    kit.mesh_separate(object="Bush", where={"side": "top"}, name="Crown")
    for name in ("Bush", "Crown"):
        assert kit.value(f"min(each.vector.z for each in the({name!r}).data.corner_normals)") == about(1, 0.01)


def test_an_animated_child_keeps_its_path(kit):
    build(kit, FAMILY + "arm.keyframe_insert('location')\narm.keyframe_insert('scale')")
    before = span(kit, "Arm")
    kit.object_apply_transforms(objects=["Base"], location=True)
    kit.object_parent(objects=["Arm"], parent="Other")
    kit.object_duplicate(object="Arm", offset=[0, 0, 1])
    kit.run("bpy.context.scene.frame_set(2)")
    assert (span(kit, "Arm"), span(kit, "Arm.001")[2]) == (about(before), about(before[2] + 1))
    assert "keyframes" in kit.refusal("object_apply_transforms", objects=["Arm"])
    assert "Keyframes" in kit.object_transform(objects=["Arm"], location=[0, 0, 0])["warning"]


def test_copies_are_whole_and_a_join_looks_the_same(kit):
    build(kit, FAMILY + "arm.modifiers.new('Mirror', 'MIRROR').mirror_object = base\nother.scale.x = -1\nedit(base)")
    assert kit.object_duplicate(object="Base", name="Copy", count=2, offset=[10, 0, 0])["objects"] == [
        "Copy",
        "Copy.001",
    ]
    assert span(kit, "Arm.002") == about([24, -2, 2, 25, 2, 4])
    assert kit.value("the('Arm.001').modifiers[0].mirror_object.name") == "Copy"
    assert "10,000" in kit.refusal("object_duplicate", object="Base", count=6000)
    assert kit.object_join(objects=["Arm.001", "Other", "Copy"], name="Lump")["faces"] == 23
    assert span(kit, "Lump") == about([-1, -2, -2, 17, 10, 4])
    assert "inside_out_parts" not in kit.measure_quality(object="Lump")["faults"]
    kit.object_delete(objects=["Copy.001"], children=True)
    assert kit.wire.names() == ["Arm", "Base", "Lump"]
    assert kit.value("len(bpy.data.meshes)") == 3


def test_names_settings_and_selection(kit):
    build(kit, FAMILY + "edit(other)")
    kit.object_rename(object="Arm", name="Boom")
    assert kit.value("the('Boom').data.name") == "Boom"
    assert "taken" in kit.refusal("object_rename", object="Boom", name="Base")
    kit.object_set(
        objects=["Boom"], settings={"show_wire": True}, data_settings={"use_mirror_x": True}, custom={"kg": 3}
    )
    facts = kit.object_get(object="Boom")
    assert (facts["settings"]["show_wire"], facts["data_settings"]["use_mirror_x"], facts["custom"]) == (
        1,
        1,
        {"kg": 3},
    )
    assert "show_wire" in kit.refusal("object_set", objects=["Boom"], settings={"show_wir": True})
    assert "taken" in kit.refusal("object_set", objects=["Boom"], settings={"name": "Base"})
    kit.object_set(objects=["Boom"], visible=False)
    assert kit.object_select(objects=["B*"], selects=True)["hidden_or_locked"] == ["Boom"]
    assert kit.wire.ok("get_selection") == {"mode": "OBJECT", "active": "Base", "selected": ["Base"]}
    assert "hidden" in kit.refusal("object_select", objects=["Boom"])


def test_collections_are_made_filled_instanced_and_deleted(kit):
    build(kit, FAMILY)
    kit.collection_create(name="Crane", objects=["Base"])
    kit.collection_create(name="Spares", parent="Crane")
    kit.collection_move(objects=["Other"], collection="Spares", link=True)
    assert kit.collection_set(collection="Crane", excluded=True, rendered=False)["visible"] is False
    (crane,) = [each for each in kit.collection_list()["children"] if each["name"] == "Crane"]
    assert (sorted(crane["objects"]), crane["children"][0]["objects"]) == (["Arm", "Base"], ["Other"])
    kit.object_transform(objects=["Base"], location=[6, 0, 0])
    kit.collection_instance(collection="Crane", name="Second", location=[0, 0, 10])
    assert kit.measure(objects=["Second"])["max_m"] == about([8, 10, 14])
    assert "inside it" in kit.refusal("collection_move", objects=["Second"], collection="Spares")
    assert "inside itself" in kit.refusal("collection_set", collection="Crane", parent="Spares")
    kit.collection_delete(collection="Spares")
    assert kit.value("'Other' in bpy.data.collections['Crane'].objects")
    kit.collection_delete(collection="Crane", contents=True)
    assert kit.wire.names() == ["Other", "Second"]
    kit.run("collection_create('Shared', objects=['Second'])\nscene_new('Twin', 'linked', switch=False)")
    assert kit.object_delete(objects=["Other"])["deleted"] == 1
    kit.run("bpy.data.scenes['Twin'].collection.objects.link(block('Both'))")
    assert kit.object_delete(objects=["Both"])["still_in_other_scenes"] == ["Both"]
    assert "another scene" in kit.refusal("object_delete", objects=["Both"])
    kit.collection_delete(collection="Shared", contents=True)
    assert kit.value("bpy.context.scene.objects.keys()") == []
    assert {"Both", "Second"} <= set(kit.value("bpy.data.scenes['Twin'].objects.keys()"))
