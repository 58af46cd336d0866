import pytest

from tests.support.blenders import script

SCENE = """
bpy.ops.mesh.primitive_cube_add()
cube = bpy.context.object
cube.keyframe_insert('location')
material = bpy.data.materials.new('Oak')
material.use_nodes = True
tree = material.node_tree
bsdf = tree.nodes['Principled BSDF']
def paint(node, name):
    node.inputs[name].default_value = 1
"""
ANY, FIVE = (4, 5), (5, 0)


@pytest.mark.parametrize(
    ("line", "advice", "since"),
    [
        ("bsdf.inputs['Clearcoat'].default_value = 1", "Did you mean 'Coat Weight'?", ANY),
        ("paint(bsdf, 'Specular')", "Did you mean 'Specular IOR Level'?", ANY),
        ("tree.nodes.get('Principled BSDF').inputs.get('Ruffness').default_value = 1", "'Roughness'", ANY),
        ("名 = '椅子'; x = (tree\n  .nodes['Principled'])", "Did you mean 'Principled BSDF'?", ANY),
        ("bsdf.inputs[1].default_value = (1, 1, 1, 1)", "That socket is 'Metallic' (VALUE)", ANY),
        ("bsdf.inputs[99]", "[0] 'Base Color' (RGBA)", ANY),
        ("bpy.data.objects['cube']", "Did you mean 'Cube'?", ANY),
        ("cube.locaton = (1, 1, 1)", "Did you mean 'location'", ANY),
        ("cube.modifiers.new('x', 'SUBSURFACE')", "Did you mean 'SUBSURF'", ANY),
        ("cube.data.use_auto_smooth = True", "set_sharp_from_angle", ANY),
        ("tree.inputs.new('NodeSocketFloat', 'a')", "interface.new_socket", ANY),
        ("tree.nodes.new('ShaderNodeTexMusgrave')", "'ShaderNodeTexNoise'", ANY),
        ("tree.nodes.new('GeometryNodeMath')", "'ShaderNodeMath'", ANY),
        (
            "bpy.ops.export_scene.obj(filepath='a.obj')",
            "Did you mean 'bpy.ops.wm.obj_export'? `wm.obj_export` takes: filepath",
            ANY,
        ),
        ("bpy.ops.mesh.primitive_sphere_add()", "bpy.ops.mesh.primitive_uv_sphere_add", ANY),
        ("bpy.ops.mesh.primitive_cube_add(radius=1)", "takes: size, ", ANY),
        ("bpy.ops.mesh.bevel()", "The mode is OBJECT, and the active object is 'Cube' (MESH)", ANY),
        ("bmesh.ops.create_cone(bmesh.new(), diameter1=1)", "radius1=", ANY),
        ("bpy.data.objects.new(nam='a')", "new(name, object_data)", ANY),
        ("cube.animation_data.action.fcurves", "strip.channelbags", FIVE),
        ("bpy.context.scene.node_tree", "compositing_node_group", FIVE),
        ("bpy.context.scene.render.engine = 'BLENDER_EEVEE_NEXT'", "Did you mean 'BLENDER_EEVEE'", FIVE),
    ],
)
def test_an_error_names_what_was_meant(engine, dial, line, advice, since):
    wire = dial(engine)
    reply = wire.attempt(SCENE + line)
    if tuple(wire.value("bpy.app.version")) < since:
        assert reply["status"] == "ok"
    else:
        assert advice in reply["message"]


def test_the_forms_that_are_advised_work(engine, dial):
    wire = dial(engine)
    if tuple(wire.value("bpy.app.version")) < (5, 2):
        pytest.skip("The old forms still work.")
    assert "[0] 'Min' (VALUE), [1] 'Max' (VALUE)" in wire.attempt(script("scatter_stale_socket"))["message"]
    wire.run(script("scatter"))
    assert ".properties.inputs.Socket_1.value`" in wire.attempt(script("scatter_stale_slider"))["message"]
    curves = wire.attempt(SCENE + "cube.animation_data.action.fcurves")["message"].split("`")[1]
    smooth = wire.attempt(SCENE + "cube.data.use_auto_smooth")["message"].split("`")[1::2]
    code = "\n".join(
        [SCENE, "action, mesh = cube.animation_data.action, cube.data", *smooth, f"result = len({curves})"]
    )
    assert wire.run(code) == 3


def test_advice_runs_nothing_twice_and_shows_an_earlier_helpers_line(engine, dial):
    wire = dial(engine)
    wire.run("def find(name):\n    print('looked')\n    return bpy.data.objects[name]")
    reply = wire.attempt(SCENE + "find('Cube').modifiers['Bevel']")
    assert reply["stdout"] == "looked\n"
    message = wire.attempt(SCENE + "find('Cub')")["message"]
    assert ("Line 3 of earlier code, in find: return bpy.data.objects[name]" in message, "'Cube'?" in message) == (
        True,
        True,
    )
