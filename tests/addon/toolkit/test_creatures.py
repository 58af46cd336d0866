import json
import struct

import numpy as np
import pytest

from tests.support.sessions import add
from tests.support.toolkit import Kit

EDITING = add("Box") + "\nbpy.ops.object.mode_set(mode='EDIT')"
SKIN = """
import numpy as np
def skin(name, frame=1):
    bpy.context.scene.frame_set(frame)
    item = bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = np.empty(3 * len(item.data.vertices), 'f')
    item.data.vertices.foreach_get('co', points)
    matrix = np.array(item.matrix_world)
    return points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]
"""
SOUNDNESS = """
import bmesh
mesh = bmesh.new()
mesh.from_mesh(bpy.data.objects[name].data)
points, rig = skin(name), bpy.data.objects[name].parent
shoulder, head = (rig.data.bones[each].head_local for each in ('Shoulder.L', 'Head'))
top = points if name == 'Human' else points[abs(points[:, 1] - shoulder.y - 0.06 * shoulder.z) < 0.02 * shoulder.z]
result = {
    'closed': all(edge.is_contiguous for edge in mesh.edges) and mesh.calc_volume(signed=True) > 0,
    'euler': len(mesh.verts) - len(mesh.edges) + len(mesh.faces),
    'floor': float(points[:, 2].min()),
    'top': float(top[:, 2].max()),
    'facing': shoulder.x > 0 and head.y < shoulder.y + 0.01,
    'unworn': len(bpy.data.objects[name].data.materials) - len({face.material_index for face in mesh.faces}),
}
"""
# Boxes that overlap, in a T-pose, 2 units tall: each is a middle and a size.
FIGURE = """
import bmesh
from mathutils import Matrix
mesh = bmesh.new()
left = [((.11, 0, .5), (.16, .16, 1)), ((.11, -.08, .03), (.15, .3, .06)), ((.55, 0, 1.55), (.8, .12, .12))]
middle = [((0, 0, 1.3), (.4, .22, .66)), ((0, 0, 1.68), (.1, .1, .2)), ((0, 0, 1.87), (.24, .24, .26))]
for at, size in middle + left + [((-x, y, z), size) for (x, y, z), size in left]:
    bmesh.ops.create_cube(mesh, size=1, matrix=Matrix.LocRotScale(at, None, size))
bmesh.ops.subdivide_edges(mesh, edges=mesh.edges[:], cuts=3, use_grid_fill=True)
figure = bpy.data.objects.new('Figure', bpy.data.meshes.new('Figure'))
mesh.to_mesh(figure.data)
bpy.context.scene.collection.objects.link(figure)
"""


def weight_sums(kit, name):
    sums = f"{{round(sum(each.weight for each in v.groups), 3) for v in bpy.data.objects[{name!r}].data.vertices}}"
    return kit.value(f"sorted({sums})")


def soles(kit, name, frames):
    """For each frame, the height and the Y of each sole: left hind, left front, right hind, right front."""
    code = f"""
rest = np.array([vertex.co for vertex in bpy.data.objects[{name!r}].data.vertices])
feet = [(rest[:, 2] < 1e-4) & (rest[:, 0] * x > 0) & (rest[:, 1] * y > 0) for x in (1, -1) for y in (1, -1)]
poses = [skin({name!r}, frame) for frame in range(1, {frames} + 2)]
result = [[[float(pose[foot, 2].min()), float(pose[foot, 1].mean())] for foot in feet] for pose in poses]
"""
    return np.array(kit.run(SKIN + code)).T


@pytest.fixture
def engine_kit(engine, dial):
    return Kit(dial(engine))


def test_each_body_is_one_closed_skin_of_its_height(engine_kit):
    kit = engine_kit
    for preset, height in {"cat": 0.35, "dog": 0.6, "wolf": 0.85, "cow": 1.35, "horse": 1.5, "human": 1.75}.items():
        name = kit.body_build(preset=preset)["mesh"]
        facts = kit.run(f"{SKIN}name = {name!r}{SOUNDNESS}")
        assert facts.pop("top") == pytest.approx(height, rel=0.02), preset
        assert facts == {"closed": True, "euler": 2, "floor": pytest.approx(0, abs=1e-5), "facing": True, "unworn": 0}
        assert weight_sums(kit, name) == [1]


def test_a_body_takes_its_name_size_and_place_in_a_millimetre_scene(kit):
    kit.run(EDITING + "\nbpy.context.scene.unit_settings.scale_length = 0.001")
    made = kit.body_build(preset="human", height=0.1, bind=False, name="Toy", location=[1, 0, 0.5])
    assert (made["mesh"], made["rig"], weight_sums(kit, "Toy")) == ("Toy", "Toy Rig", [0])
    low, high = kit.run(SKIN + "result = [skin('Toy').min(0).tolist(), skin('Toy').max(0).tolist()]")
    assert [(low[0] + high[0]) / 2, low[2], high[2]] == pytest.approx([1000, 500, 600], abs=1)
    assert "wolf" in kit.refusal("body_build", preset="dragon")
    assert "FrontFoot.L" in kit.refusal("anim_quadruped", rig="Toy Rig")
    assert "ARMATURE" in kit.refusal("anim_loop", rig="Box")


def test_gaits_land_in_order_on_planted_feet_and_export(engine_kit, workspace):
    kit = engine_kit
    rig = kit.body_build(preset="wolf")["rig"]
    gaits = [("walk", [0, 4, 8, 12], "XZY"), ("pace", [0, 0, 8, 8], "AXIS_ANGLE"), ("trot", [0, 8, 8, 0], "QUATERNION")]
    for gait, landings, mode in gaits:
        kit.run(f"for bone in bpy.data.objects[{rig!r}].pose.bones: bone.rotation_mode = {mode!r}")
        made = kit.anim_quadruped(rig=rig, gait=gait, frames=16)
        heights, places = soles(kit, "Wolf", 16)
        down = heights[:, :-1] < 0.001
        assert np.argwhere(down & ~np.roll(down, 1, axis=1))[:, 1].tolist() == landings
        assert heights.min() > -0.001 and heights.max(axis=1).min() > 0.04 and down.sum(axis=0).min() >= 2
        assert np.diff(places)[down & np.roll(down, -1, axis=1)] == pytest.approx(
            made["metres_per_second"] / 24, abs=0.001
        )
        assert places[:, 0] == pytest.approx(places[:, -1], abs=1e-5)
    kit.export(preset="web", path="wolf.glb")
    data = (workspace / "wolf.glb").read_bytes()
    gltf = json.loads(data[20:][: struct.unpack_from("<I", data, 12)[0]])
    assert {clip["name"] for clip in gltf["animations"]} == {"Wolf walk", "Wolf pace", "Wolf trot"}
    assert len(gltf["skins"]) == 1
    assert len({tuple(each["pbrMetallicRoughness"]["baseColorFactor"]) for each in gltf["materials"]}) == 7


def test_a_figure_of_any_size_place_and_heading_is_rigged_skinned_and_walks(kit):
    place = "figure.scale, figure.location, figure.rotation_euler.z = (5, 5, 5), (20, -7, 3), 2.5\n"
    kit.run(FIGURE + place + "figure.vertex_groups.new(name='Mine')\n" + EDITING)
    rig = kit.rig_humanoid(mesh="Figure", naming="unreal")["rig"]
    joints = kit.run(f"""
rig = bpy.data.objects[{rig!r}]
into_figure = bpy.data.objects['Figure'].matrix_world.inverted() @ rig.matrix_world
result = {{bone.name: list(into_figure @ bone.head_local) for bone in rig.data.bones}}
""")
    expected = {"upperarm_l": (0.23, 0, 1.55), "hand_r": (-0.78, 0, 1.55), "thigh_l": (0.11, 0, 1.05)}
    for bone, at in (expected | {"neck_01": (0, 0, 1.63), "ball_r": (-0.11, -0.16, 0)}).items():
        assert joints[bone] == pytest.approx(at, abs=0.05), bone
    kit.rig_auto_weights(mesh="Figure", rig=rig)
    assert weight_sums(kit, "Figure") == [1]
    assert "Mine" in kit.value("bpy.data.objects['Figure'].vertex_groups.keys()")
    for motion, least in (("idle", 0.02), ("walk", 2)):
        assert kit.anim_loop(rig="Figure", motion=motion, frames=12)["frame_range"] == [1, 13]
        poses = np.array(kit.run(SKIN + "result = [skin('Figure', frame)[::2].tolist() for frame in (1, 4, 7, 13)]"))
        assert poses[0] == pytest.approx(poses[-1], abs=1e-4)
        assert np.abs(poses[1:] - poses[0]).max() > least
        assert poses[..., 2].min(axis=1) == pytest.approx(3, abs=0.15)
    kit.run(f"bpy.data.objects[{rig!r}].pose.bones['calf_l'].constraints.new('IK')")
    assert "calf_l" in kit.refusal("anim_loop", rig=rig)
    assert "10 m tall" in kit.refusal("rig_humanoid", mesh="Figure", height=1.75)
    assert "figure" in kit.refusal("rig_humanoid", mesh="Box")
    plain = kit.rig_humanoid(height=2)
    assert {"Hips", "UpperArm.L", "LowerLeg.R"} < set(plain["bones"])
    assert "No bone" in kit.refusal("rig_auto_weights", mesh="Figure", rig=plain["rig"])


def test_presets_fit_an_animal_and_a_machine(engine_kit):
    kit = engine_kit
    kit.body_build(preset="horse", bind=False)
    kit.run("bpy.data.objects['Horse'].modifiers.new('Lighter', 'REMESH').voxel_size = 0.03")
    rig = kit.rig_preset(mesh="Horse", preset="quadruped", name="Fitted")["rig"]
    joint = "list(bpy.data.objects[{0!r}].matrix_world @ bpy.data.objects[{0!r}].data.bones[{1!r}].head_local)"
    for bone in ("Hips", "FrontFoot.L", "HindFoot.R"):
        assert kit.value(joint.format(rig, bone)) == pytest.approx(kit.value(joint.format("Horse Rig", bone)), abs=0.08)
    assert kit.anim_loop(rig=rig, motion="walk")["metres_per_second"] > 0.5
    kit.run("""
import bmesh
from mathutils import Matrix
mesh = bmesh.new()
wheels = [((x, y, .33), (.2, .66, .66)) for x in (.9, -.9) for y in (-1.3, 1.3)]
for at, size in [((0, 0, .9), (1.7, 4, 1)), *wheels]:
    bmesh.ops.create_cube(mesh, size=1, matrix=Matrix.LocRotScale(at, None, size))
car = bpy.data.objects.new('Car', bpy.data.meshes.new('Car'))
mesh.to_mesh(car.data)
bpy.context.scene.collection.objects.link(car)
""")
    kit.rig_auto_weights(mesh="Car", rig=kit.rig_preset(mesh="Car", preset="vehicle")["rig"], rigid=True)
    owners = "[car.vertex_groups[vertex.groups[0].group].name for vertex in car.data.vertices[:][::8]]"
    assert kit.run(f"car = bpy.data.objects['Car']\nresult = {owners}") == [
        "Body",
        *(f"{end}Wheel.{side}" for side in "LR" for end in ("Front", "Rear")),
    ]
    assert kit.value(joint.format("Car Rig", "RearWheel.R"))[1:] == pytest.approx([1.3, 0.33], abs=1e-4)
    for preset in ("robot_arm", "turret", "wheel", "door", "piston", "landing_gear"):
        assert len(kit.rig_preset(mesh="Car", preset=preset)["bones"]) > 1

    kit.run(add("Gate") + "\nbpy.context.object.hide_viewport = True")
    kit.rig_preset(mesh="Gate", preset="door")
    kit.run("bpy.context.scene.collection.objects.link(bpy.data.objects.new('Void', bpy.data.meshes.new('Void')))")
    assert "no faces" in kit.refusal("rig_auto_weights", mesh="Void", rig="Gate Rig")
    for name in ("First", "Second"):
        kit.rig_humanoid(name=name)
    kit.anim_loop(rig="First")
    kit.bone_pose(armature="First", bones=["Head"], location=[0, 1, 0])
    kit.anim_loop(rig="Second")
    assert kit.value("bpy.data.objects['First'].pose.bones['Head'].location[:]") == [0, 1, 0]
