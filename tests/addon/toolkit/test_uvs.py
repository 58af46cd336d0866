import pytest

from tests.support.meshes import EDITING_ANOTHER


def _reach(kit, name):
    values = kit.value(
        f"[part for each in bpy.data.objects[{name!r}].data.uv_layers.active.uv for part in each.vector]"
    )
    return min(values), max(values)


def test_each_method_lays_a_mesh_out_without_overlaps(kit):
    kit.run(EDITING_ANOTHER)
    shapes = {"smart": "cube", "cube": "cube", "cylinder": "cylinder", "planar": "circle", "sphere": "sphere"}
    for method, kind in (shapes | {"lightmap": "cube"}).items():
        name = kit.mesh_primitive(type=kind, segments=12)["object"]
        kit.run(f"bpy.data.objects[{name!r}].scale.z = {1 if kind == 'sphere' else 3}")
        report = kit.uv_unwrap(objects=[name], method=method)["objects"][name]
        assert report["overlapping_faces"] == 0 < _reach(kit, name)[0] < _reach(kit, name)[1] < 1, method
        assert report["coverage_percent"] > 30, method
        assert report["stretch_percent"] < (25 if method in ("sphere", "lightmap") else 2), method
    assert kit.value("bpy.context.object.data.total_face_sel") == 6


def test_seams_open_a_solid_and_tiles_keep_their_real_size(kit):
    kit.mesh_primitive(type="cube", name="Box", size=4)
    assert "needs seams" in kit.refusal("uv_unwrap", objects=["Box"], method="seams")
    kit.mesh_mark(object="Box", seam=True)
    assert kit.uv_unwrap(objects=["Box"], method="seams", uv_map="Second")["objects"]["Box"]["islands"] == 6
    assert kit.value("[each.active_render for each in bpy.data.meshes['Box'].uv_layers]") == [True, False]
    assert kit.uv_unwrap(objects=["Box"], method="cube", tile=0.5)["objects"]["Box"]["metres_per_tile"] == 0.5
    assert _reach(kit, "Box") == (-4, 4)


def test_objects_are_packed_into_one_texture_by_their_size(kit):
    kit.mesh_primitive(type="plane", name="Small")
    kit.mesh_primitive(type="plane", name="Large", size=2)
    small, large = kit.uv_pack(objects=["Small", "Large"], together=True)["objects"].values()
    assert large["coverage_percent"] == pytest.approx(4 * small["coverage_percent"], rel=0.02)
    assert small["overlapping_faces"] == 0 < _reach(kit, "Large")[0] < _reach(kit, "Large")[1] < 1
    assert "UVMap" in kit.refusal("uv_pack", objects=["Small"], uv_map="Missing")
