import pytest

from tests.support.toolkit import Kit

FLOOR = "bpy.ops.mesh.primitive_plane_add(size=20)\n"
BOX = "bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 1.5))\n"
EDITING = "bpy.ops.mesh.primitive_cone_add(location=(30, 0, 0))\nbpy.ops.object.mode_set(mode='EDIT')"


def span(kit, name, frame, axis=2):
    return kit.run(
        f"bpy.context.scene.frame_set({frame})\n"
        f"item = bpy.data.objects[{name!r}].evaluated_get(bpy.context.evaluated_depsgraph_get())\n"
        f"places = [(item.matrix_world @ each.co)[{axis}] for each in item.data.vertices]\n"
        "result = [min(places), max(places)]"
    )


def test_a_body_falls_and_its_fall_is_kept(kit):
    kit.run(FLOOR + BOX + EDITING)
    assert "Nothing" in kit.refusal("physics_simulate")
    kit.physics_rigid_body_add(objects=["Cu*"], ground=["Plane"], mass=2)
    kit.scene_clear(keep=["Cube", "Plane", "Cone"])
    assert "2,000" in kit.refusal("physics_simulate", end=5000)
    assert kit.physics_simulate(end=30)["objects"]["Cube"]["lowest_z_m"] == pytest.approx(0, abs=0.01)
    assert kit.value("bpy.context.scene.rigidbody_world.point_cache.is_baked")
    falling = span(kit, "Cube", 8)
    assert 0.1 < falling[0] < 0.9

    kit.run("bpy.data.objects['Plane'].location.z = -1")
    kit.physics_simulate(end=30, keep="KEYFRAMES")
    assert kit.value("bpy.data.objects['Cube'].rigid_body") is None
    assert span(kit, "Cube", 8) + span(kit, "Cube", 30) == pytest.approx([*falling, -1, 0], abs=0.01)
    kit.physics_remove(objects=["Plane"])
    assert "None of" in kit.refusal("physics_remove", objects=["Plane"])
    assert "friction" in kit.refusal("physics_rigid_body_add", objects=["Cube"], settings={"fiction": 1})


def test_cloth_drapes_and_flies_and_a_soft_body_lands(kit):
    grid = "bpy.ops.mesh.primitive_grid_add(x_subdivisions=8, y_subdivisions=8, size=2, location={}, rotation={})\n"
    kit.run(FLOOR + BOX + grid.format((0, 0, 2.1), (0, 0, 0)) + grid.format((5, 0, 3), (1.5708, 0, 0)))
    kit.run("bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=1, radius=0.5, location=(-5, 0, 1))\n" + EDITING)
    assert "Subdivide" in kit.refusal("physics_cloth_add", object="Plane")
    assert "vertex group" in kit.refusal("physics_cloth_add", object="Grid", pin_group="Hem")
    kit.physics_cloth_add(object="Grid", preset="SILK", colliders=["Cube"])
    kit.physics_soft_body_add(object="Icosphere", colliders=["Plane"])
    kit.run("bpy.data.objects['Grid'].modifiers.new('Thick', 'SOLIDIFY')")
    kit.physics_simulate(end=20, keep="LAST_FRAME")
    low, high = span(kit, "Grid", 1)
    assert (low < 1.7, high) == (True, pytest.approx(2, abs=0.1))
    assert kit.value("[len(bpy.data.objects['Grid'].data.vertices), *bpy.data.objects['Grid'].modifiers.keys()]") == [
        81,
        "Thick",
    ]
    low, high = span(kit, "Icosphere", 1)
    assert -0.1 < low < 0.3 < 0.5 < high - low

    kit.physics_cloth_add(object="Grid.001", pin_side="top")
    kit.physics_force_add(strength=100, direction=[0, 1, 0])
    kit.physics_simulate(end=12)
    assert span(kit, "Grid.001", 12)[1] == pytest.approx(4, abs=0.01)
    assert span(kit, "Grid.001", 12, axis=1)[1] > 0.2
    assert "zeros" in kit.refusal("physics_force_add", direction=[0, 0, 0])


def test_a_liquid_falls_and_is_cached_in_the_workspace(kit, workspace):
    kit.run(BOX)
    if not kit.value("bpy.app.build_options.fluid and bpy.app.binary_path"):
        assert "no working Mantaflow" in kit.refusal("physics_fluid_add", emitters=["Cube"])
        return
    assert "fluid cells" in kit.refusal("physics_fluid_add", emitters=["Cube"], settings={"resolution_max": 999})
    domain = kit.physics_fluid_add(emitters=["Cube"], resolution=12)["domain"]
    kit.physics_simulate(end=10)
    assert span(kit, domain, 10)[1] < span(kit, domain, 1)[1] - 0.2
    assert list(workspace.glob("caches/fluid-*/mesh/*"))


def test_a_simulation_stops_between_frames(engine, dial):
    kit = Kit(dial(engine))
    kit.run("bpy.ops.mesh.primitive_grid_add(x_subdivisions=40, y_subdivisions=40)\nphysics_cloth_add('Grid')")
    reply = kit.wire.call("physics_simulate", {"timeout": 0.5}, end=2000)
    assert reply["code"] == "timeout"
    assert kit.value("bpy.context.scene.frame_end") == 250
