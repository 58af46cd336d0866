from PIL import Image, ImageDraw

from tests.support.blocks import about, build


def test_measures_are_of_what_is_shown_and_in_metres(kit):
    build(
        kit,
        """
bpy.context.scene.unit_settings.scale_length = 0.5
box = block('Box', scale=(-1, 1, 2))
box.data.materials.append(bpy.data.materials.new('Oak'))
box.modifiers.new('Array', 'ARRAY').relative_offset_displace.x = 2
block('Beam', ((-9, -0.1, 0), (9, 0.1, 1)), location=(0, 20, 0))
block('Cross', ((-0.1, -9, 1.6), (0.1, 9, 2)), location=(3, 20, 0), rotation_euler=(0, 0, 1))
edit(box)
""",
    )
    facts = kit.measure(objects=["Box"], expect_x=3, expect_z=2.1)
    assert (facts["size_m"], facts["volume_m3"], facts["area_by_material_m2"]) == ([3, 1, 2], 4, {"Oak": 20})
    assert (facts["within_tolerance"], facts["too_large_by_m"]) == (False, {"x": 0, "z": -0.1})
    assert kit.measure_distance(objects=["Beam", "Cross"])["distance_m"] == about(0.3)
    assert kit.measure_distance(objects=["Box"], points=[[0, 0, 3]])["distance_m"] == about(2)
    assert kit.measure_distance(points=[[0, 0, 0], [3, 4, 0]])["distance_m"] == 5
    for height, intersecting in ((-0.6, False), (-0.7, True)):
        kit.run(f"the('Cross').location.z = {height}")
        assert kit.measure_distance(objects=["Beam", "Cross"])["intersecting"] is intersecting
    assert "two" in kit.refusal("measure_distance", objects=["Box"])
    angles = kit.measure_angles(object="Box", most=60)
    assert (angles["mean"], angles["outside_limits"]) == (90, 24)
    assert "no edge 99" in kit.refusal("measure_angles", object="Box", edges=[99])


def test_faults_are_found_while_the_mesh_is_being_edited(kit):
    build(
        kit,
        """
box = block('Box')
box.data.uv_layers.new()
edit(box)
""",
    )
    assert kit.measure_quality(object="Box")["faults"] == {"faces_without_material": 6, "share_of_uvs_overlapping": 1}
    kit.run("""
built = bmesh.from_edit_mesh(the('Box').data)
built.faces.ensure_lookup_table()
built.faces[0].normal_flip()
built.faces.remove(built.faces[2])
built.verts.new((1, 1, 1))
bmesh.update_edit_mesh(the('Box').data)
""")
    facts = kit.measure_quality(object="Box")
    assert (facts["faces"], facts["faults"]["open_edges"], facts["faults"]["loose_vertices"]) == (5, 4, 1)
    assert facts["faults"]["edges_between_flipped_faces"] == 4
    assert kit.measure(objects=["Box"])["volume_m3"] is None


def test_a_model_is_compared_with_its_reference(kit, workspace):
    build(kit, "block('Boot', ((0, 0, 0), (2, 1, 1)), ((0, 0, 1), (1, 1, 4)))")
    picture = Image.new("RGB", (60, 100), "white")
    for box in ((10, 10, 29, 89), (10, 70, 49, 89)):
        ImageDraw.Draw(picture).rectangle(box, "navy")
    picture.save(workspace / "boot.png")
    assert kit.silhouette_compare(objects=["Boot"], path="boot.png")["overlap"] > 0.97
    assert kit.silhouette_compare(objects=["Boot"], path="boot.png", view="back")["overlap"] == about(0.25, 0.03)
    assert kit.value("'boot.png' in bpy.data.images") is False
    made = kit.reference_image_add(path="boot.png", view="right", height=5, name="Side")
    assert made["size_m"] == [3, 5]
    assert kit.value("the('Side').matrix_world @ Vector((0, 0, 1))") == about([1, 0, 2.5])
    (workspace / "broken.png").write_text("no")
    assert "not a picture" in kit.refusal("reference_image_add", path="broken.png")
