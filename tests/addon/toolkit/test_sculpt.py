import pytest

from tests.support.meshes import EDITING_ANOTHER, measured

UPPER_HALF = {"box": [[-9, -9, 0], [9, 9, 9]]}


def test_filters_reshape_what_is_not_masked(kit):
    kit.run(EDITING_ANOTHER)
    kit.mesh_primitive(type="sphere", name="Ball", size=2)
    assert kit.sculpt_mask(object="Ball", where=UPPER_HALF)["masked_vertices"] == 257
    kit.sculpt_filter(object="Ball", filter="inflate", distance=0.5)
    assert (measured(kit, "Ball").low[2], measured(kit, "Ball").high[2]) == (-1.5, 1)
    kit.sculpt_mask(object="Ball")
    assert "masked" in kit.refusal("sculpt_filter", object="Ball", filter="smooth")
    kit.sculpt_mask(object="Ball", fill="keep", invert=True, blur=1)
    areas = []
    for name in ("sphere", "noise", "sharpen", "smooth", "relax"):
        kit.sculpt_filter(object="Ball", filter=name, distance=0.2)
        areas.append(measured(kit, "Ball").area)
    assert areas[0] < areas[1] < areas[2] > areas[3] == pytest.approx(areas[4], rel=0.03)
    kit.sculpt_filter(object="Ball", filter="flatten")
    assert measured(kit, "Ball").volume == 0


def test_a_stroke_is_mirrored_and_its_groove_can_be_masked(kit):
    kit.mesh_primitive(type="grid", name="Slab", size=4, segments=16)
    assert "no hollows" in kit.refusal("sculpt_mask", object="Slab", fill="cavity")
    assert kit.sculpt_setup(object="Slab", symmetry=["x"])["symmetry"] == ["x"]
    kit.sculpt_filter(object="Slab", filter="inflate", distance=-0.2, stroke=[[1, -1, 0], [1, 1, 0]], radius=0.25)
    grooves = [[-1, -1, -0.2], [1, 1, -0.2]]
    assert kit.mesh_find(object="Slab", where={"element": "vertices", "side": "bottom"})["box"] == grooves
    kit.sculpt_mask(object="Slab", fill="cavity")
    assert kit.mesh_find(object="Slab", where={"element": "vertices", "trait": "masked"})["box"] == grooves


def test_dynamic_topology_is_on_when_sculpting_begins(kit):
    kit.mesh_primitive(type="cube", name="Lump")
    kit.run("layers = bpy.data.meshes['Lump'].uv_layers\nlayers.remove(layers[0])")
    kit.sculpt_setup(object="Lump", dynamic_topology=True, detail=0.1)
    kit.run("bpy.context.view_layer.objects.active = bpy.data.objects['Lump']")
    is_on = "bpy.ops.object.mode_set(mode='SCULPT')\nresult = bpy.context.object.use_dynamic_topology_sculpting"
    assert (kit.run(is_on), kit.value("bpy.context.tool_settings.sculpt.constant_detail_resolution")) == (True, 10)


def test_face_sets_name_regions_and_a_shell_is_extracted(kit):
    kit.mesh_primitive(type="cube", name="Box", size=2)
    counts = [
        kit.sculpt_face_sets(object="Box", by=by)["face_sets"] for by in ("angle", "uv_islands", "seams", "parts")
    ]
    assert counts == [6, 1, 1, 1]
    lid = kit.sculpt_face_sets(object="Box", where={"side": "top"})["face_set"]
    assert "No faces" in kit.refusal("sculpt_extract", object="Box")
    kit.sculpt_mask(object="Box", where={"face_set": lid})
    shell = measured(kit, kit.sculpt_extract(object="Box", thickness=0.25, smooth=0)["object"])
    assert (shell.low, shell.volume, shell.solid, measured(kit, "Box").faces) == ([-1, -1, 1], 1, True, 6)


def test_multires_levels_hold_sculpted_detail(kit):
    kit.run(EDITING_ANOTHER)
    kit.mesh_primitive(type="cube", name="Lump", size=2)
    assert "no Multires" in kit.refusal("sculpt_multires", object="Lump", action="apply_base")
    assert kit.sculpt_multires(object="Lump", levels=3)["levels"] == 3
    assert "limit" in kit.refusal("sculpt_multires", object="Lump", levels=8)
    plain = measured(kit, "Lump")
    kit.sculpt_mask(object="Lump", where={"side": "bottom"})
    kit.sculpt_filter(object="Lump", filter="inflate", distance=0.5)
    sculpted = measured(kit, "Lump")
    assert (sculpted.faces, sculpted.low[2]) == (384, pytest.approx(plain.low[2], abs=0.1))
    assert sculpted.high[2] == pytest.approx(plain.high[2] + 0.5, abs=0.1)
    assert kit.sculpt_multires(object="Lump", action="delete_lower", levels=1)["base_faces"] == 24
    assert measured(kit, "Lump").volume == pytest.approx(sculpted.volume, rel=0.01)
    assert kit.sculpt_multires(object="Lump", action="unsubdivide")["base_faces"] == 6
    kit.sculpt_multires(object="Lump", action="apply_base")
    kit.sculpt_multires(object="Lump", action="erase_detail")
    assert kit.sculpt_multires(object="Lump", action="delete_higher", levels=1)["levels"] == 1
    assert measured(kit, "Lump").faces == 24
    kit.mesh_primitive(type="cube", name="Dense")
    kit.mesh_subdivide(object="Dense", cuts=3)
    assert kit.sculpt_multires(object="Dense", action="rebuild")["levels"] == 2
    kit.run("object_select(['Dense'])\nbpy.ops.object.mode_set(mode='SCULPT')")
    assert "Sculpt Mode" in kit.refusal("measure", objects=["Dense"])


def test_remeshing_keeps_the_form(kit):
    kit.run(EDITING_ANOTHER)
    kit.mesh_primitive(type="sphere", name="Egg", segments=16)
    kit.run("bpy.data.objects['Egg'].scale = 2, 2, 3")
    volume = measured(kit, "Egg").volume
    kit.sculpt_remesh(object="Egg", faces=1000)
    dense = measured(kit, "Egg")
    assert (dense.faces, dense.volume) == (pytest.approx(1000, rel=0.25), pytest.approx(volume, rel=0.05))
    light = measured(kit, kit.sculpt_remesh(object="Egg", method="quads", faces=200, name="Light")["object"])
    assert (light.faces, light.volume) == (pytest.approx(200, rel=0.3), pytest.approx(volume, rel=0.1))
    assert measured(kit, "Egg") == dense
    assert "limit" in kit.refusal("sculpt_remesh", object="Egg", voxel_size=0.0001)
    assert "smaller voxels" in kit.refusal("sculpt_remesh", object="Egg", voxel_size=50)
