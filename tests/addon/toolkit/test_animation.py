import pytest

from tests.support.sessions import add
from tests.support.toolkit import Kit

BOX = "bpy.data.objects['Box']"
COLOUR = 'active_material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value'


def near(values):
    return pytest.approx(values, abs=0.01)


def at(kit, frame, expression):
    kit.timeline_set(frame=frame)
    return kit.value(expression)


def test_any_property_is_keyed_listed_and_deleted(kit):
    kit.run(
        f"{add('Box')}\nbox = {BOX}\nbox.shape_key_add()\nbox.shape_key_add(name='Smile')\nbox['fuel'] = 0.5\n"
        "box.modifiers.new('Bevel', 'BEVEL')\nbox.active_material = bpy.data.materials.new('Paint')\n"
        "box.active_material.use_nodes = True\nbpy.context.scene.unit_settings.scale_length = 0.5\n"
        f"bpy.ops.object.camera_add()\n{add('Other')}\nbpy.ops.object.mode_set(mode='EDIT')"
    )
    keys = {"object": "Box", "frames": [1, 11], "interpolation": "linear"}
    for path, values in {
        "location.z": [0, 2],
        'modifiers["Bevel"].width': [0, 0.2],
        '["fuel"]': [0, 1],
        "hide_render": [False, True],
        COLOUR: ["#000000", "#ffffff"],
    }.items():
        kit.keyframe_insert(property=path, values=values, **keys)
    kit.keyframe_insert(shape_key="Smile", values=[0, 1], **keys)
    kit.keyframe_insert(**keys | {"object": "Camera"}, property="data.lens", values=[20, 40])
    values = f"[{BOX}.location.z, {BOX}.modifiers[0].width, {BOX}['fuel'], {BOX}.hide_render, {BOX}.{COLOUR}[0]]"
    assert at(kit, 6, values) == near([2, 0.2, 0.5, False, 0.5])
    assert kit.value("[bpy.data.shape_keys[0].key_blocks[1].value, bpy.data.cameras[0].lens]") == near([0.5, 30])
    assert kit.keyframe_list(object="Box", property="location")["curves"][0]["keys"] == [[1, 0], [11, 2]]
    assert kit.keyframe_list(object="Box")["keys"] == 18

    for path, value, said in (
        ("locaton", 1, "location"),
        ("name", "x", "cannot animate"),
        ("rotation_quaternion", [1, 0, 0, 0], "Use `rotation`"),
        ("location", "up", "number"),
        ('modifiers["Bevl"].width', 1, "Bevel"),
    ):
        assert said in kit.refusal("keyframe_insert", object="Box", property=path, values=[value])
    assert "one value for each" in kit.refusal("keyframe_insert", values=[1], **keys)
    assert kit.keyframe_delete(object="Box", property="location", frames=[11]) == {"deleted": 1}
    assert at(kit, 7, f"{BOX}.location.z") == 0
    assert "no such keys" in kit.refusal("keyframe_delete", object="Box", frames=[5])
    kit.keyframe_delete(object="Box")
    assert {curve["path"][:5] for curve in kit.keyframe_list(object="Box")["curves"]} == {"nodes"}


def test_a_whole_turn_is_made_in_any_rotation_mode(kit):
    modes = ["QUATERNION", "AXIS_ANGLE", "ZYX"]
    kit.armature_create(name="Rig", bones=[{"name": mode, "head": [0, 0, 0], "tail": [0, 1, 0]} for mode in modes])
    bones = "bpy.data.objects['Rig'].pose.bones"
    kit.run(f"for bone in {bones}: bone.rotation_mode = bone.name")
    turn = {"property": "rotation.z", "frames": [0, 40], "values": [0, 360], "interpolation": "LINEAR"}
    kit.keyframe_insert(object="Rig", bones=["*"], repeat="CONTINUE", **turn)
    tails = f"[part for bone in {bones} for part in bone.tail]"
    assert at(kit, 5, tails) == near([-0.707, 0.707, 0] * 3)
    assert at(kit, 30, tails) == near([1, 0, 0] * 3)
    assert at(kit, 50, tails) == near([-1, 0, 0] * 3)

    kit.bone_pose(armature="Rig", bones=["*"], rotation=[90, 0, 0])
    for mode in modes:
        kit.keyframe_insert(object="Rig", bones=[mode], frames=[60])
    assert at(kit, 60, tails) == near([0, 0, 1] * 3)


def test_actions_are_switched_and_none_is_lost(kit):
    kit.run(add("Box"))
    for name, height in (("Rise", 3), ("Sink", -3)):
        kit.action_create(object="Box", name=name)
        kit.keyframe_insert(object="Box", property="location", frames=[1, 9], values=[[0, 0, 0], [0, 0, height]])
    kit.action_create(name="Spare", copy_of="Rise")
    assert kit.action_assign(object="Box", action="Spare")["played_before"] == "Sink"
    assert at(kit, 9, f"{BOX}.location.z") == 3
    assert kit.value("all(action.users for action in bpy.data.actions)")
    kit.timeline_set(start=300, end=400, fps=29.97)
    listed = kit.action_list()
    assert [(each["frames"], each["played_by"]) for each in listed["actions"]] == [([1, 9], [])] * 2 + [
        ([1, 9], ["Box"])
    ]
    assert listed["timeline"] == {"frame": 9, "start": 300, "end": 400, "fps": 29.97}
    assert "already" in kit.refusal("action_create", name="Rise")
    assert "Rise" in kit.refusal("action_assign", object="Box", action="Rize")
    assert "before" in kit.refusal("timeline_set", end=5)

    kit.run(f"bpy.context.scene.collection.objects.link({BOX}.copy())")
    kit.run(f"{BOX}.location.z = 7")
    assert kit.keyframe_insert(object="Box", property="scale", values=[2])["also_changed"] == ["Box.001"]
    assert kit.value(f"[{BOX}.location.z, {BOX}.scale.z]") == [7, 2]
    assert kit.keyframe_delete(object="Box")["also_changed"] == ["Box.001"]
    kit.run(f"{BOX}.driver_add('scale', 0)")
    assert "driver" in kit.refusal("keyframe_insert", object="Box", property="scale")


def test_playback_needs_a_window(window, engine, dial):
    assert "no window" in Kit(dial(engine)).refusal("animation_play")
    kit = Kit(dial(window))
    kit.animation_play()
    assert window.value("bpy.context.window_manager.windows[0].screen.is_animation_playing")
    assert not kit.animation_play(play=False)["playing"]
