from tests.support.sessions import add


def test_a_modifier_is_added_with_its_settings(kit):
    kit.run(add("Box") + "\nbpy.ops.object.mode_set(mode='EDIT')")
    kit.modifier_add(object="Box", type="bevel", settings={"width": 0.2, "segments": 2, "angle_limit": 45})
    assert kit.value("[round(bpy.data.objects['Box'].modifiers[0].angle_limit, 3)]") == [0.785]
    assert "0 to 6" in kit.refusal("modifier_add", object="Box", type="SUBSURF", settings={"levels": 12})
    assert "segments" in kit.refusal("modifier_add", object="Box", type="BEVEL", settings={"segmets": 1})
    assert kit.run("result = modifier_add(bpy.data.objects['Box'], 'mirror')['modifier']") == "Mirror"
