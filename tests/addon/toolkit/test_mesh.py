from tests.support.meshes import measured
from tests.support.sessions import add

EDITING_ANOTHER = add("Other") + "\nbpy.ops.object.mode_set(mode='EDIT')"


def test_size_is_the_full_extent_of_every_shape(kit):
    kit.run(EDITING_ANOTHER)
    for kind in ("cube", "sphere", "ico_sphere", "cylinder", "cone", "torus", "monkey", "plane", "grid", "circle"):
        is_flat = kind in ("plane", "grid", "circle")
        shape = measured(kit, kit.mesh_primitive(type=kind, size=[2, 3, 0.5], location=[1, 0, 0])["object"])
        assert (shape.size, shape.low[0]) == ([2, 3, 0 if is_flat else 0.5], 0), kind
        assert is_flat or kind == "monkey" or (shape.solid and shape.volume > 0), kind
    assert measured(kit, kit.mesh_primitive(type="torus", size=2)["object"]).size == [2, 2, 0.5]
    assert "above 0" in kit.refusal("mesh_primitive", type="cube", size=[1, 0, 1])
    assert "list of 3" in kit.refusal("mesh_primitive", type="cube", size=[1, 2])
    kit.run("bpy.context.scene.unit_settings.scale_length = 0.001")
    assert kit.mesh_primitive(type="sphere", name="Bead", size=0.02)["size"] == [0.02] * 3
    assert measured(kit, "Bead").size == [20] * 3


def test_a_mesh_is_made_from_lists(kit):
    corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 6]]
    kit.mesh_from_data(name="Spike", vertices=corners, faces=[[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]])
    assert measured(kit, "Spike").volume == 1
    assert "from 0 to 3" in kit.refusal("mesh_from_data", name="Bad", vertices=corners, faces=[[0, 1, 4]])
