import pytest

from tests.support.blenders import script
from tests.support.exports import export
from tests.support.results import Fbx, read_glb
from tests.support.sessions import add


@pytest.mark.parametrize(("preset", "centimetres"), [("unity", 100), ("unreal", 1)])
def test_a_rig_goes_to_fbx_with_its_own_actions_alone(wire, workspace, preset, centimetres):
    wire.run(script("rig"))
    assert export(wire, preset, "a.fbx")["bones"] == 2
    fbx = Fbx(workspace / "a.fbx")
    assert (sorted(fbx.named("AnimationStack")), fbx.settings["UnitScaleFactor"]) == (
        ["Jump", "Wave"],
        [pytest.approx(centimetres)],
    )
    models = fbx.named("Model")
    assert sorted(models) == ["Arm", "Lower", "Prop", "Rig", "Upper"]
    assert [model.get("Lcl Scaling", [1] * 3) for model in models.values()] == [pytest.approx([1] * 3, abs=1e-4)] * 5
    assert models["Rig"].get("Lcl Rotation", [0] * 3) == pytest.approx([0] * 3, abs=1e-3)


PLACES = """
for owner in (each for each in (*bpy.data.objects, *bpy.data.shape_keys) if each.animation_data and {switch}):
    data = owner.animation_data
    action = bpy.data.actions.get({clip!r}) or bpy.data.actions[owner.name + '|' + {clip!r}]
    data.use_nla, slot, data.action = False, data.action_slot, action
    data.action_slot = action.slots.get(slot.identifier) or action.slots[0]
bpy.context.scene.frame_set({frame})
graph, result = bpy.context.evaluated_depsgraph_get(), []
meshes = {{item.name.partition('.')[0]: item for item in bpy.data.objects if item.type == 'MESH'}}
for item in (meshes[name].evaluated_get(graph) for name in {names!r}):
    points = [item.matrix_world @ vertex.co for vertex in item.data.vertices]
    result += [extreme(point[axis] for point in points) for axis in range(3) for extreme in (min, max)]
"""


@pytest.mark.parametrize("preset", ["godot", "unity"])
def test_bones_shape_keys_constraints_and_loose_parts_move_as_they_did(wire, preset):
    wire.run(
        script("rig")
        + f"""
{add("Spinner")}
spinner = bpy.context.object
spinner.scale = (3, 1, 0.2)
for frame in (1, 25):
    spinner.rotation_euler.z = frame / 4
    spinner.keyframe_insert('rotation_euler', frame=frame)
{add("Follower")}
bpy.context.object.constraints.new('COPY_LOCATION').target = prop
"""
    )
    names = ["Arm", "Prop", "Spinner", "Follower"]
    wanted = wire.run(PLACES.format(switch=False, clip="", frame=9, names=names))
    report = export(wire, preset)
    assert report["actions"] == ["Jump", "Wave"]
    wire.run("bpy.data.batch_remove([*bpy.data.objects, *bpy.data.actions, *bpy.data.meshes])")
    wire.ok("import_file", path=report["files"][0])
    assert wire.run(PLACES.format(switch=True, clip="Wave", frame=8, names=names)) == pytest.approx(wanted, abs=0.01)
    jumping = wire.run(PLACES.format(switch=True, clip="Jump", frame=6, names=["Arm"]))
    assert wire.value("max(action.frame_range[1] for action in bpy.data.actions)") == 24
    assert jumping[4:] == pytest.approx([2, 4], abs=0.01)


def test_a_posed_figure_keeps_its_pose_and_what_cannot_move_is_named(wire):
    wire.run(
        script("rig") + "\nbpy.data.batch_remove(bpy.data.actions)\nrig.pose.bones['Lower'].rotation_euler.x = 1.5"
    )
    for preset in ("web", "unreal", "obj"):
        assert export(wire, preset)["size_m"][2] < 1.3
    wire.run("arm.modifiers.new('Bevel', 'BEVEL').width = 0.01\nprop.modifiers.new('Wave', 'WAVE')")
    shape_keys, animation = wire.ok("export", preset="web")["lost"]
    assert ("Shape keys" in shape_keys, shape_keys[-6:], animation[-7:]) == (True, "'Arm'.", "'Prop'.")


KEY = """
def key(item, path, *values):
    for frame, value in zip((1, 11), values):
        setattr(item, path, value)
        item.keyframe_insert(path, frame=frame)
    return item.id_data.animation_data.action
"""


def test_stored_actions_of_a_plain_object_are_clips_and_pushed_down_parts_are_one(wire):
    wire.run(f"""{KEY}
{add("Door")}
door = bpy.context.object
for name in ('Open', 'Close', 'Draft'):
    door.animation_data_create().action = None
    action = key(door, 'location', (0, 0, 0), (len(name), 0, 0))
    action.name, action.use_fake_user = name, name != 'Draft'
door.animation_data.action = None
""")
    report = export(wire, "unity")
    assert (report["actions"], report["notes"][0][-8:]) == (["Close", "Open"], "'Draft'.")
    wire.run("""
bpy.data.batch_remove([*bpy.data.objects, *bpy.data.actions])
for name in ('Walk_Left', 'Walk_Right'):
    bpy.ops.mesh.primitive_cube_add()
    data = bpy.context.object.animation_data_create()
    (action := key(bpy.context.object, 'location', (0, 0, 0), (len(name), 0, 0))).name = name
    data.nla_tracks.new().strips.new(name, 1, action)
    data.action = None
""")
    assert export(wire, "web")["actions"] == ["Walk"]


def test_what_grows_from_nothing_and_a_mirrored_rig_arrive_whole(wire, workspace):
    wire.run(f"""{KEY}
{add("Chest")}
chest = bpy.context.object
key(chest, 'scale', (0, 0, 0), (1, 1, 1))
{add("Lid")}
bpy.context.object.parent, bpy.context.object.location.z = chest, 2
bpy.context.scene.frame_set(1)
""")
    assert export(wire, "web", "a.glb")["size_m"] == [2, 2, 4]
    assert [node.get("scale") for node in read_glb(workspace / "a.glb")["nodes"] if node["name"] == "Lid"] == [None]
    wire.run("bpy.data.batch_remove(bpy.data.objects)\n" + script("rig").replace("(1.5, 0, 0)", "(1, 0, 0.9)"))
    wire.run("rig.scale.x = -2\nprop.location.x = 0.5\nrig.data.bones['Upper'].use_local_location = False")
    assert export(wire, "godot")["bones"] == 2
