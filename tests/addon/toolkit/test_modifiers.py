from tests.support.blocks import about, build, span

GRID = """
tree = bpy.data.node_groups.new('Grid', 'GeometryNodeTree')
tree.interface.new_socket('Geometry', in_out='OUTPUT', socket_type='NodeSocketGeometry')
tree.interface.new_socket('Width', socket_type='NodeSocketFloat').subtype = 'DISTANCE'
tree.interface.new_socket('Rows', socket_type='NodeSocketInt').default_value = 2
given, grid, result_node = map(tree.nodes.new, ('NodeGroupInput', 'GeometryNodeMeshGrid', 'NodeGroupOutput'))
tree.links.new(given.outputs[0], grid.inputs[0])
tree.links.new(given.outputs[1], grid.inputs[2])
tree.links.new(grid.outputs[0], result_node.inputs[0])
"""


def test_a_stack_is_built_changed_and_applied(kit):
    build(kit, "box = block('Box')\nblock('Twin').data = box.data\nedit(box)")
    kit.modifier_add(object="Box", type="bevel", settings={"width": 0.2, "segments": 2, "angle_limit": 45})
    assert kit.value("the('Box').modifiers[0].angle_limit") == about(0.785)
    assert "segments" in kit.refusal("modifier_add", object="Box", type="BEVEL", settings={"segmets": 1})
    assert kit.run("result = modifier_add(the('Box'), 'array')['modifier']") == "Array"
    kit.modifier_configure(object="Box", modifier="Array", settings={"count": 3}, position=0)
    assert [each["type"] for each in kit.modifier_list(object="Box")["modifiers"]] == ["ARRAY", "BEVEL"]
    assert "vertex group" in kit.refusal("modifier_add", object="Box", type="MASK", settings={"vertex_group": "Arm"})
    assert "no Cloth" in kit.refusal("modifier_add", object="Box", type="CLOTH", settings={"point_cache.name": "a"})
    kit.run("try: modifier_configure('Box', 'Array', {'cuont': 2})\nexcept ValueError: pass")
    assert all(each["shown"] for each in kit.modifier_list(object="Box")["modifiers"])
    assert "object" in kit.modifier_add(object="Box", type="BOOLEAN")["warning"]
    assert "Boolean" in kit.refusal("modifier_apply", object="Box")
    assert kit.modifier_remove(object="Box", modifier="Boolean")["left"] == ["Array", "Bevel"]
    assert kit.modifier_apply(object="Box")["faces"] == 3 * 54
    assert (span(kit, "Box")[3], span(kit, "Twin")[3]) == (about(5), about(1))
    kit.run("the('Twin').shape_key_add()\nthe('Twin').modifiers.new('Mirror', 'MIRROR')")
    assert "shape keys" in kit.refusal("modifier_apply", object="Twin", modifier="Mirror")


def test_a_stack_that_would_hang_blender_is_refused(kit):
    build(kit, "edit(block('Box'))")
    assert "0 to 6" in kit.refusal("modifier_add", object="Box", type="SUBSURF", settings={"levels": 12})
    kit.modifier_add(object="Box", type="SUBSURF", settings={"levels": 2, "render_levels": 5})
    for kind, settings in (
        ("SUBSURF", {"levels": 6}),
        ("ARRAY", {"count": 1000}),
        ("ARRAY", {"fit_type": "FIT_LENGTH", "fit_length": 100, "relative_offset_displace": [0.0001, 0, 0]}),
        ("REMESH", {"voxel_size": 0.0005}),
        ("REMESH", {"mode": "SHARP", "octree_depth": 12}),
        ("SCREW", {"steps": 500}),
    ):
        assert "5,000,000" in kit.refusal("modifier_add", object="Box", type=kind, settings=settings)
    kit.modifier_add(object="Box", type="ARRAY", settings={"count": 300}, position=0)
    heavier = {"object": "Box", "modifier": "Array", "settings": {"count": 1000}}
    assert "5,000,000" in kit.refusal("modifier_configure", **heavier)
    assert kit.value("[the('Box').modifiers[0].count, the('Box').modifiers[1].show_viewport]") == [300, True]
    kit.run("block('Hidden').hide_viewport = True")
    assert "5,000,000" in kit.refusal("modifier_add", object="Hidden", type="REMESH", settings={"voxel_size": 0.0005})


def test_geometry_nodes_inputs_are_set_in_metres(kit):
    build(kit, GRID + "block('Box')\nbpy.context.scene.unit_settings.scale_length = 0.01")
    kit.modifier_add(object="Box", type="NODES", name="Grid", settings={"node_group": "Grid"}, inputs={"Width": 2})
    assert span(kit, "Box")[3] == about(100)
    changed = kit.modifier_configure(object="Box", modifier="Grid", inputs={"Rows": 1001})
    assert (changed["inputs"], kit.value("len(shown('Box').data.polygons)")) == ({"Width": 2, "Rows": 1001}, 2000)
    assert "5,000,000" in kit.refusal("modifier_add", object="Box", type="SUBSURF", settings={"levels": 6})
    assert "Width" in kit.refusal("modifier_configure", object="Box", modifier="Grid", inputs={"Wide": 1})
    assert "1,000,000" in kit.refusal("modifier_configure", object="Box", modifier="Grid", inputs={"Rows": 10**9})
    kit.modifier_add(object="Box", type="DISPLACE", settings={"strength": 0.02})
    assert kit.value("the('Box').modifiers[1].strength") == about(2)
