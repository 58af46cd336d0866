import pytest

from tests.support.sessions import add

LEG = [
    {"name": "Shin.L", "head": [0.2, -0.05, 0.5], "tail": [0.2, 0, 0.1], "parent": "Thigh.L", "connected": True},
    {"name": "Thigh.L", "head": [0.2, 0, 1], "tail": [0.2, -0.05, 0.5], "parent": "Hips", "roll": 30},
    {"name": "Foot.L", "head": [0.2, 0, 0.1], "tail": [0.2, -0.2, 0], "parent": "Shin.L"},
    {"name": "Upper.L", "head": [0.2, 0, 1.5], "tail": [0.5, 0, 1.5], "parent": "Hips"},
    {"name": "Forearm.L", "head": [0.5, 0, 1.5], "tail": [0.8, 0, 1.5], "parent": "Upper.L"},
    {"name": "Hips", "head": [0, 0, 1], "tail": [0, 0, 1.2]},
]
BONES = "bpy.data.objects['Rig'].pose.bones"


def near(values):
    return pytest.approx(values, abs=0.005)


def editing_a_box(kit):
    kit.run(add("Box") + "\nbpy.ops.object.mode_set(mode='EDIT')")


def axis(kit, name, index):
    return kit.value(f"bpy.data.objects[{name!r}].matrix_world.col[{index}].xyz.normalized()")


def test_an_armature_is_built_posed_and_its_poses_kept(kit):
    editing_a_box(kit)
    assert len(kit.armature_create(name="Rig", bones=LEG, mirror=True)["bones"]) == 11
    assert kit.value(f"{BONES}['Shin.R'].head") == near([-0.2, -0.05, 0.5])
    assert kit.value(f"[{BONES}['Shin.R'].parent.name, {BONES}['Shin.R'].bone.use_connect]") == ["Thigh.R", True]
    for wrong, said in (
        ({"tail": [0, 0, 0]}, "no length"),
        ({"parent": "Hip"}, "Hips"),
        ({"parent": "A"}, "ancestors"),
    ):
        bone = {"name": "A", "head": [0, 0, 0], "tail": [0, 0, 1]} | wrong
        assert said in kit.refusal("armature_create", add_to="Rig", bones=[bone])

    for mode in ("AXIS_ANGLE", "ZXY", "QUATERNION"):
        kit.run(f"{BONES}['Hips'].matrix_basis = Matrix()\n{BONES}['Hips'].rotation_mode = {mode!r}")
        posed = kit.bone_pose(armature="Rig", bones=["Hips"], rotation=[90, 0, 0])
        assert posed["bones"]["Hips"]["tail"] == near([0, -0.2, 1])
    kit.pose_save(armature="Rig", name="Bow")
    assert "replace" in kit.refusal("pose_save", armature="Rig", name="Bow")
    kit.bone_pose(armature="Rig", bones=["*"], reset=True)
    kit.run(f"{BONES}['Hips'].rotation_mode = 'XYZ'")
    kit.pose_apply(armature="Rig", pose="Bow", blend=0.5)
    assert kit.value(f"{BONES}['Hips'].tail") == near([0, -0.1414, 1.1414])
    assert "Bow" in kit.refusal("pose_apply", armature="Rig", pose="Bo")
    assert kit.bone_pose(armature="Rig", bones=["Hips"], point_at=[5, 0, 1])["bones"]["Hips"]["tail"] == near(
        [0.2, 0, 1]
    )
    assert "connected" in kit.refusal("bone_pose", armature="Rig", bones=["Shin.L"], location=[0, 1, 0])

    kit.bone_shape_assign(armature="Rig", bones=["Foot.*"], shape="CUBE", colour="red")
    assert kit.value(f"[len({BONES}['Foot.R'].custom_shape.data.edges), len(bpy.context.scene.objects)]") == [24, 2]
    assert "Hips" in kit.refusal("bone_shape_assign", armature="Rig", bones=["Tail"])

    assert kit.rig_validate(armature="Rig")["valid"]
    kit.run(
        "box = bpy.data.objects['Box']\nbpy.ops.object.mode_set(mode='OBJECT')\n"
        "box.modifiers.new('Skin', 'ARMATURE').object = bpy.data.objects['Rig']\n"
        "box.vertex_groups.new(name='Hips').add(range(5), 1, 'ADD')\nbpy.ops.object.mode_set(mode='EDIT')"
    )
    lacking, loose = kit.rig_validate(armature="Rig", required_bones=["Hips", "Head"])["errors"]
    assert "Head" in lacking
    assert "3 vertices" in loose

    kit.run("rig = bpy.data.objects['Rig']\nrig.data.use_mirror_x = rig.hide_viewport = True")
    for name, x in (("Ear.L", 1), ("Ear.R", -3)):
        kit.armature_create(add_to="Rig", bones=[{"name": name, "head": [x, 0, 0], "tail": [x, 0, 1]}])
    ends = kit.bone_pose(armature="Rig", bones=["Ear.L"], point_at=[5, 0, 0])["bones"]["Ear.L"]
    assert ends["head"] + ends["tail"] == near([1, 0, 0, 2, 0, 0])
    kit.action_create(name="Wiggle", object="Rig")
    kit.keyframe_insert(object="Rig", bones=["Ear.L"], frames=[1, 9])
    kit.run("bpy.data.actions['Wiggle'].asset_mark()")
    assert "an animation" in kit.refusal("pose_save", armature="Rig", name="Wiggle", replace=True)


def test_a_limb_keeps_its_rest_pose_and_reaches_for_its_control(kit):
    kit.armature_create(name="Rig", bones=LEG, mirror=True)
    controls = kit.constraint_preset(preset="IK_LEG", armature="Rig", parts=["Shin.*"])["controls"]
    assert kit.value(f"[*{BONES}['Shin.L'].head, *{BONES}['Shin.R'].head]") == near([0.2, -0.05, 0.5, -0.2, -0.05, 0.5])
    kit.bone_pose(armature="Rig", bones=controls["Shin.L"][:1], move_to=[0.2, 0, 0.4])
    assert kit.value(f"{BONES}['Foot.L'].tail") == near([0.2, -0.2, 0.3])
    assert kit.value(f"{BONES}['Shin.L'].head.y") < -0.3

    kit.constraint_preset(preset="IK_ARM", armature="Rig", parts=["Forearm.L"])
    kit.bone_pose(armature="Rig", bones=["IK_Forearm.L"], move_to=[0.56, 0, 1.5])
    assert kit.value(f"{BONES}['Forearm.L'].head") == near([0.38, 0.24, 1.5])
    kit.constraint_remove(object="Rig", bone="Forearm.L", keep_transform=True)
    assert kit.value(f"{BONES}['Forearm.L'].tail") == near([0.56, 0, 1.5])
    assert "no parent" in kit.refusal("constraint_preset", preset="IK_ARM", armature="Rig", parts=["Hips"])
    kit.constraint_preset(preset="WHEEL", armature="Rig", parts=["Forearm.R"], radius=0.5)
    kit.run("bpy.data.objects['Rig'].location.y = math.pi / 4")
    assert kit.value(f"{BONES}['Forearm.R'].z_axis") == near([0, 1, 0])
    kit.constraint_preset(preset="PISTON", armature="Rig", parts=["Upper.R", "Thigh.R"])
    assert kit.value(f"{BONES}['Upper.R'].y_axis") == near([0, 0, -1])


def test_constraints_and_mechanisms_move_objects(kit):
    places = {"A": (0, 0, 0), "B": (4, 0, 0), "Goal": (0, 5, 5), "Wheel": (0, 0, 1), "Door": (9, 0, 0)}
    kit.run("\n".join(f"{add(name)}\nbpy.context.object.location = {place}" for name, place in places.items()))
    editing_a_box(kit)
    name = kit.constraint_add(object="A", type="copy location", target="Goal")["constraint"]
    kit.constraint_change(object="A", constraint=name, settings={"influence": 0.2})
    assert kit.value("bpy.data.objects['A'].matrix_world.translation") == near([0, 1, 1])
    kit.constraint_remove(object="A")
    assert "no constraints" in kit.refusal("constraint_remove", object="A")
    assert "no target" in kit.refusal("constraint_add", object="A", type="TRACK_TO")
    assert "Only a bone" in kit.refusal("constraint_add", object="A", type="IK", target="B")
    assert "FOLLOW_PATH" in kit.refusal("constraint_add", object="A", type="follow")
    assert "wrong kind" in kit.refusal("constraint_add", object="A", type="FOLLOW_PATH", target="B")
    assert "There are: none" in kit.refusal("constraint_change", object="A", constraint=name)

    kit.constraint_preset(preset="PISTON", parts=["A", "B"])
    kit.run("bpy.data.objects['B'].location.z = bpy.data.objects['Mount_B'].location.z = 3")
    assert axis(kit, "A", 0) + axis(kit, "B", 0) == near([0.8, 0, 0.6] * 2)
    kit.run("constraint_remove('A')\nconstraint_remove('B')\nbpy.data.objects['B'].location = 0, 0, 0")
    kit.constraint_preset(preset="TURRET", parts=["A", "B"], target="Goal")
    assert axis(kit, "A", 1) + axis(kit, "B", 1) == near([0, -1, 0, 0, -0.707, -0.707])

    kit.constraint_preset(preset="WHEEL", parts=["Wheel"], target="Goal", axis="X")
    kit.run("bpy.data.objects['Goal'].location.y += math.pi / 2")
    assert axis(kit, "Wheel", 2) == near([0, 1, 0])
    kit.run("bpy.data.objects['Door'].rotation_euler.z = math.radians(30)")
    kit.constraint_preset(preset="HINGE", parts=["Door"], limits=[0, 60])
    kit.run("bpy.data.objects['Door'].rotation_euler.z = 2.5")
    assert axis(kit, "Door", 0) == near([0, 1, 0])
