import numpy as np
from PIL import Image
from pytest import approx

from tests.support.sessions import add
from tests.support.toolkit import Kit

_UNTOUCHED = """[
    bpy.context.scene.render.engine, bpy.context.scene.cycles.samples, bpy.data.scenes.keys(), bpy.data.meshes.keys(),
    bpy.data.node_groups.keys(), {each.name: len(each.node_tree.nodes) for each in bpy.data.materials},
    [[slot.name for slot in each.material_slots] for each in bpy.data.objects],
]"""


def pixels(kit, result, name):
    values = np.array(kit.value(f"bpy.data.images[{result['images'][name]!r}].pixels[:]"))
    return values.reshape(round((len(values) / 4) ** 0.5), -1, 4)[..., :3]


def test_materials_are_baked_on_new_uvs_and_all_else_is_left(kit):
    kit.run("bpy.ops.mesh.primitive_cube_add(calc_uvs=False)\nbpy.context.object.name = 'Box'")
    kit.material_create(name="Red", colour="#c02010", roughness=0.25, metallic=1, objects=["Box"])
    kit.run("bpy.data.objects['Box'].hide_set(True)\n" + add("Other") + "\nbpy.ops.object.mode_set(mode='EDIT')")
    before = kit.value(_UNTOUCHED)
    result = kit.bake_maps(object="Box", size=32, folder="maps")
    assert result["uv_map_is_new"] and kit.value(_UNTOUCHED) == before
    assert Image.open(result["files"][0]).convert("RGB").getcolors() == [(32 * 32, (0xC0, 0x20, 0x10))]
    assert pixels(kit, result, "roughness") == approx(0.25, abs=0.01) and pixels(kit, result, "metallic") == approx(1)
    assert pixels(kit, result, "normal")[16, 16] == approx([0.5, 0.5, 1], abs=0.01)
    kit.wire.ok("undo")
    kit.wire.ok("redo")
    assert pixels(kit, result, "roughness") == approx(0.25, abs=0.01)

    assert "already exists" in kit.refusal("bake_maps", object="Box", size=32, folder="maps")
    assert "limit" in kit.refusal("bake_maps", object="Box", size=4096, maps=["ao"], samples=1024)
    assert "sources" in kit.refusal("bake_maps", object="Box", maps=["height"])
    assert "Multires" in kit.refusal("bake_maps", object="Box", multires=True)


def test_edges_and_ids_are_baked_and_a_tiled_map_is_kept(engine, dial):
    kit = Kit(dial(engine))
    kit.run(add("Box") + "\nfor each in bpy.context.object.data.uv_layers[0].uv:\n    each.vector *= 3")
    kit.material_create(name="Red", colour="#ff0000", objects=["Box"])
    kit.material_create(name="Blue", colour="#0000ff")
    kit.material_assign(objects=["Box"], material="Blue", faces=[0])
    result = kit.bake_maps(
        object="Box", size=96, maps=["colour", "curvature", "material_id"], samples=4, margin=0, use=True
    )
    layers = "[(each.name, each.active_render) for each in bpy.data.objects['Box'].data.uv_layers]"
    assert kit.value(layers) == [["UVMap", True], ["Bake", False]]
    curvature, ids = pixels(kit, result, "curvature"), pixels(kit, result, "material_id")
    assert curvature.min() == approx(0.5, abs=0.01) and curvature.max() > 0.7
    red = (ids == [1, 0, 0]).all(axis=2).sum()
    assert result["material_id"]["Red"] == "#ff0000" and red / ids.any(axis=2).sum() == approx(5 / 6, abs=0.03)
    (baked,) = kit.material_list(objects=["Box"])["materials"]
    assert baked["images"] == ["Box_colour"] and kit.value("[bpy.data.materials['Red'].users]") == [1]
    assert not kit.bake_maps(object="Box", size=16, maps=["colour"])["uv_map_is_new"]
    assert "no face sets" in kit.refusal("bake_maps", object="Box", size=16, maps=["face_set_id"])
    kit.run("bpy.data.objects['Box'].data.attributes.new('.sculpt_face_set', 'INT', 'FACE').data[0].value = 4")
    assert list(kit.bake_maps(object="Box", size=16, maps=["face_set_id"])["face_set_id"]) == ["Box 0", "Box 4"]


def test_detail_is_baked_from_a_high_poly_and_from_multires(engine, dial):
    kit = Kit(dial(engine))
    kit.run("bpy.ops.mesh.primitive_plane_add(size=0.2)\nbpy.context.object.scale = 10, 10, 10")
    kit.run(
        "bpy.ops.mesh.primitive_grid_add(x_subdivisions=2, y_subdivisions=2)\n"
        "bpy.context.object.data.vertices[4].co.z = 0.3"
    )
    result = kit.bake_maps(object="Plane", sources=["Grid"], maps=["normal", "height", "object_id"], size=16)
    normal, height = pixels(kit, result, "normal"), pixels(kit, result, "height")
    assert normal[7, 4, 0] < 0.42 and normal[7, 11, 0] > 0.58 and list(result["object_id"]) == ["Grid"]
    assert height[8, 8, 0] > 0.95 and height[0, 0, 0] < 0.56 and result["height_of_white_m"] == approx(0.28, abs=0.03)
    kit.run("bpy.data.objects['Grid'].location.z = 50")
    assert "not where" in kit.refusal("bake_maps", object="Plane", sources=["Grid"], size=16)
    assert "Nothing was baked" in kit.refusal("bake_maps", object="Plane", sources=["Grid"], size=16, reach=0.1)

    kit.run(add("Sculpt") + "\nbpy.context.object.modifiers.new('Multires', 'MULTIRES')")
    kit.run("for _ in range(2):\n    bpy.ops.object.multires_subdivide(modifier='Multires')")
    result = kit.bake_maps(object="Sculpt", multires=True, maps=["normal"], size=32)
    assert np.ptp(pixels(kit, result, "normal")[..., 0]) > 0.3
    assert kit.value("[bpy.data.objects['Sculpt'].modifiers[0].levels]") == [2]


def test_colour_and_shade_are_baked_to_vertices(kit):
    kit.run(
        "bpy.data.batch_remove(bpy.data.objects)\n"
        "bpy.ops.mesh.primitive_grid_add(size=8, x_subdivisions=4, y_subdivisions=4)"
    )
    kit.run(add("Lid") + "\nbpy.context.object.location.z = 1.2")
    kit.material_create(name="Green", colour="#00ff00", objects=["Grid"])
    assert kit.bake_vertex_colours(object="Grid") == {"attribute": "Baked", "average": "#00ff00"}
    kit.bake_vertex_colours(object="Grid", map="ao", name="Shade", surroundings=True, samples=16)
    mesh = "bpy.data.objects['Grid'].data"
    shade = dict(
        kit.value(
            f"[(a.vertex_index, b.color[0]) for a, b in zip({mesh}.loops, {mesh}.color_attributes['Shade'].data)]"
        )
    )
    assert shade[12] < 0.3 and shade[0] > 0.85
    kit.run("bpy.ops.object.light_add(type='SUN')")
    assert int(kit.bake_vertex_colours(object="Grid", map="lighting", samples=2)["average"][3:5], 16) > 100
    kit.run("grid = bpy.data.objects['Grid']\ngrid.is_holdout = True\ngrid.modifiers.new('Remesh', 'REMESH')")
    assert kit.bake_vertex_colours(object="Grid")["average"] == "#00ff00"
    nodes = [{"name": "Cube", "type": "MeshCube"}, {"name": "Group Output", "inputs": {"Geometry": "@Cube"}}]
    kit.geonode_set(object="Grid", group=kit.node_group_create(name="Swap", nodes=nodes)["group"])
    assert "replace its mesh" in kit.refusal("bake_vertex_colours", object="Grid")
    kit.run("bpy.ops.object.empty_add()")
    assert "MESH" in kit.refusal("bake_vertex_colours", object="Empty")
