import pytest

from tests.support.blenders import script


def test_a_script_needs_no_imports_and_may_return_anything(wire):
    assert wire.run("result = [1, Vector((1, 2, 3)), math.inf]") == [1, [1, 2, 3], "inf"]
    made = wire.run("bpy.ops.mesh.primitive_cube_add()\nresult = {'made': bpy.context.active_object}")
    assert made == {"made": "bpy.data.objects['Cube']"}


def test_helpers_last_between_calls_but_the_result_does_not(wire):
    wire.run("def double(n):\n    return 2 * n\nresult = 'old'")
    assert wire.run("print(double(4))") == {}
    assert wire.attempt("print(double(4))")["stdout"] == "8\n"


def test_the_chairs_own_helper_works_in_a_later_call(wire):
    assert wire.run(script("chair"))["tris"] == 836
    wire.run("box('Cushion', (0.4, 0.4, 0.04), (0, 0, 0.48))")
    assert wire.names() == ["Chair", "Cushion"]


def test_references_into_blenders_data_are_dropped_and_data_blocks_are_found_again(wire):
    wire.run("""
bpy.ops.object.armature_add(enter_editmode=True)
rig = bpy.context.object
parts = {'all': [rig]}
bones = [rig.data.edit_bones.new(str(n)) for n in range(20)]
""")
    assert "Look it up again" in wire.attempt("bones[1].parent = bones[0]")["message"]
    wire.attempt("rig.location.z = 1\n1 / 0")
    assert wire.run("rig.location.x = 2\nresult = parts['all'][0].location") == [2, 0, 0]


def test_an_error_shows_its_lines_and_the_output_so_far(wire):
    reply = wire.attempt("print('so far')\ndef fail():\n    return {}['missing']\nfail()")
    assert reply["stdout"] == "so far\n"
    assert "Line 4: fail()\nLine 3, in fail: return {}['missing']\nKeyError: 'missing'" in reply["message"]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("def broken(:", "SyntaxError"),
        ("x = 1\0", "null bytes"),
        ("result = []\nresult.append(result)", "holds itself"),
        ("def f():\n    f()\nf()", "RecursionError"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("result = 'x' * 40_000_000", "at most 32 MB"),
    ],
)
def test_a_bad_script_gets_a_short_clear_error(wire, code, said):
    message = wire.attempt(code)["message"]
    assert said in message
    assert len(message) < 1000


def test_watching_a_script_does_not_change_what_python_means(wire):
    code = """
from dataclasses import dataclass
import enum
class Kind(enum.Enum):
    new = 1
@dataclass
class Box:
    scale: int = 1
    __secret = 2
    def grow(self):
        self.scale += self.__secret
        return self
match Kind.new:
    case Kind.new:
        matched = True
grid = {'a': [0, 0]}
grid['a'][1] += 5
first, (grid['b'], *rest) = 1, (2, 3)
del grid['a'][0]
exec('made = first + 1')
try:
    1 / 0
except ZeroDivisionError as error:
    caught = type(error).__name__
result = [Box().grow().scale, matched, grid, made, eval(' made * 2'), caught, getattr(grid, 'save', 7)]
"""
    assert wire.run(code) == [3, True, {"a": [5], "b": 2}, 2, 4, "ZeroDivisionError", 7]


def test_the_users_preferences_neither_break_a_script_nor_change(window, dial):
    window.by_hand("edit = bpy.context.preferences.edit\nedit.use_enter_edit_mode, edit.object_align = True, 'VIEW'")
    assert dial(window).run(script("chair"))["dims"] == pytest.approx([0.45, 0.5, 0.91], abs=0.01)
    assert window.value("[edit.use_enter_edit_mode, edit.object_align]") == [True, "VIEW"]
    window.by_hand("edit.use_enter_edit_mode, edit.object_align = False, 'WORLD'")


def test_new_nodes_have_english_names_in_a_chinese_blender(window, dial):
    window.by_hand(
        "view = bpy.context.preferences.view\nview.language, view.use_translate_new_dataname = 'zh_HANS', True"
    )
    try:
        assert dial(window).run(script("chair"))["tris"] == 836
        assert window.value("view.use_translate_new_dataname") is True
    finally:
        window.by_hand("view.language = 'en_US'")


def test_relative_paths_lead_to_the_workspace(wire, workspace):
    assert wire.run(script("bracket"))["nonmanifold"] == 0
    assert (workspace / "bracket.stl").stat().st_size > 1000


def test_summary_and_detail_have_the_official_shape(wire):
    wire.run("""
props = bpy.data.collections.new('Props')
bpy.context.scene.collection.children.link(props)
root, child = bpy.data.objects.new('Root', None), bpy.data.objects.new('"子" <b>', bpy.data.meshes.new('Shape'))
child.parent, child.location = root, (0.1, 2, 3)
child.modifiers.new('Round', 'BEVEL')
props.objects.link(root), props.objects.link(child)
bpy.context.view_layer.update()
root.hide_set(True)
""")
    summary = wire.ok("get_objects_summary")
    assert set(summary) == {
        *("status", "scene_name", "active_workspace", "active_object", "object_mode", "camera_object", "collections")
    }
    common = {"selected": False}
    assert summary["collections"][0]["children"] == [
        {
            "name": "Props",
            "exclude": False,
            "hide_viewport": False,
            "children": [],
            "objects": [
                common
                | {
                    "name": '"子" <b>',
                    "type": "MESH",
                    "parent": "Root",
                    "data_name": "Shape",
                    "visible": True,
                    "hide_viewport": False,
                },
                common
                | {
                    "name": "Root",
                    "type": "EMPTY",
                    "parent": None,
                    "data_name": None,
                    "visible": False,
                    "hide_viewport": True,
                },
            ],
        }
    ]
    detail = wire.ok("get_object_detail_summary", name='"子" <b>')
    assert (detail["location"], detail["parent"], detail["collections"]) == ([0.1, 2, 3], "Root", ["Props"])
    assert detail["modifiers"] == [{"name": "Round", "type": "BEVEL", "show_viewport": True, "show_render": True}]
    assert "Did you mean 'Root'?" in wire.call("get_object_detail_summary", name="rooot")["message"]


def test_jumping_moves_the_view_and_leaves_edit_mode_alone(window, dial):
    wire = dial(window)
    wire.run("bpy.ops.mesh.primitive_cube_add(location=(40, 0, 0))\nbpy.ops.mesh.primitive_cone_add()")
    window.by_hand("bpy.ops.object.mode_set(mode='EDIT')")
    assert "left alone" in wire.ok("jump_to_view3d_object_by_name", name="Cube")["message"]
    assert window.value("[list(space.region_3d.view_location), bpy.context.mode]") == [[40, 0, 0], "EDIT_MESH"]


def test_jumping_unhides_only_when_allowed(wire):
    wire.run("""
hidden = bpy.data.collections.new('Hidden')
bpy.context.scene.collection.children.link(hidden)
hidden.objects.link(bpy.data.objects.new('Secret', None))
bpy.context.view_layer.layer_collection.children['Hidden'].exclude = True
""")
    assert "hidden" in wire.ok("jump_to_view3d_object_by_name", name="Secret")["message"]
    wire.ok("jump_to_view3d_object_by_name", name="Secret", allow_edits=True)
    assert wire.value("bpy.data.objects['Secret'].select_get()") is True
