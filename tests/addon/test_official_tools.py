"""The official server's tools, with its result fields."""

import numpy as np
import pytest
from PIL import Image

from tests.support.results import rgba
from tests.support.sessions import add

QUICK = """scene = bpy.context.scene
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = 'CYCLES', 1, False"""


def test_the_file_is_summarised(engine, dial, workspace):
    wire = dial(engine)
    wire.run(f"""
{add("Box")}
bpy.context.object.keyframe_insert('location')
bpy.data.libraries.write('parts.blend', {{bpy.data.materials.new('Paint')}})
with bpy.data.libraries.load('parts.blend', link=True) as (_, taken): taken.materials = ['Paint']
bpy.context.object.data.materials.append(taken.materials[0])
lost = bpy.data.images.new('Lost', 1, 1)
lost.source, lost.filepath, lost.use_fake_user = 'FILE', '//gone.png', True
for _ in range(2): bpy.ops.wm.save_as_mainfile(filepath='a.blend', copy=True)
bpy.ops.wm.save_as_mainfile(filepath='a.blend')
""")
    counts = wire.ok("get_blendfile_summary_datablocks")["datablock_counts"]
    assert (counts["objects"], counts["libraries"], "lights" in counts) == (1, 1, False)
    assert wire.ok("get_blendfile_summary_missing_files") == {
        "status": "ok",
        "missing_files": [{"id_type": "Image", "id_name": "Lost", "path": str(workspace / "gone.png")}],
        "total_checked": 2,
    }
    (library,) = wire.ok("get_blendfile_summary_of_linked_libraries")["direct_libraries"]
    assert (library["name"], library["linked_datablocks_count"]) == ("parts.blend", 1)
    info = wire.ok("get_blendfile_summary_path_info")
    assert (info["file_size_bytes"], info["is_saved"]) == ((workspace / "a.blend").stat().st_size, True)
    assert [each["path"] for each in info["backups"]] == [str(workspace / "a.blend1")]
    guesses = wire.ok("get_blendfile_summary_usage_guess")["usage_guesses"]
    assert ([use for use, guess in guesses.items() if guess["score"]], len(guesses)) == (["Animation"], 11)


def test_screenshots_are_true_even_of_a_hidden_window(open_blender, dial):
    blender = open_blender()
    wire = dial(blender)
    blender.by_hand("bpy.ops.screen.userpref_show()")
    blender.hide()
    wire.run("bpy.data.materials['Material'].diffuse_color = (1, 0, 0, 1)")
    layout = wire.ok("get_screenshot_of_window_as_json")
    (viewport,) = [area for area in layout["areas"] if area["type"] == "VIEW_3D"]
    assert (viewport["space"]["shading_type"], layout["active_object"]["name"]) == ("SOLID", "Cube")
    for tool, arguments, width in (
        ("window", {}, layout["window_width"]),
        ("area", {"area_ui_type": "VIEW_3D"}, viewport["width"]),
    ):
        assert wire.ok(f"get_screenshot_of_{tool}_as_image", **arguments)["width"] == width
        pixels = rgba(wire.payload, width).astype(int)
        assert 0.005 < np.mean(pixels[..., 0] > pixels[..., 1] + 80) < 0.3
    width = wire.ok("get_screenshot_of_area_as_image", area_ui_type="PREFERENCES")["width"]
    pixels = rgba(wire.payload, width).astype(int)
    assert (np.mean(pixels[..., 0] > pixels[..., 1] + 80), pixels[..., :3].std() > 10) == (0, True)
    assert "Available: " in wire.call("get_screenshot_of_area_as_image", area_ui_type="CONSOLE")["message"]


def test_tabs_are_switched_and_a_new_one_leaves_the_others_alone(open_blender, dial):
    blender = open_blender()
    wire, tabs = dial(blender), blender.value("bpy.data.workspaces.keys()")
    assert wire.ok("jump_to_tab_by_name", name="Animation")["workspace"] == "Animation"
    assert wire.ok("get_screenshot_of_window_as_json")["workspace"] == "Animation"
    assert "Shading" in wire.call("jump_to_tab_by_name", name="shading")["message"]
    assert wire.ok("jump_to_tab_by_space_type", space_type="TEXT_EDITOR")["workspace"] == "Scripting"
    assert "allow_edits" in wire.call("jump_to_tab_by_space_type", space_type="NLA_EDITOR")["message"]
    assert wire.ok("jump_to_tab_by_space_type", space_type="NLA_EDITOR", allow_edits=True)["created"]
    assert wire.value("sorted(bpy.data.workspaces.keys())") == sorted([*tabs, "Nla Editor"])
    assert wire.ok("jump_to_tab_by_space_type", space_type="TEXT_EDITOR")["workspace"] == "Scripting"
    assert wire.ok("jump_to_tab_by_space_type", space_type="NLA_EDITOR")["workspace"] == "Nla Editor"


def test_with_no_window_those_tools_say_so_and_data_is_still_found(engine, dial):
    wire = dial(engine)
    assert "use `look`" in wire.call("get_screenshot_of_window_as_image")["message"]
    wire.run(add("Box") + "\nbpy.context.object.data.name = 'Shape'\nbpy.context.object.hide_set(True)")
    found = wire.ok("jump_to_view3d_object_data_by_name", name="Shape", allow_edits=True)
    assert (found["object"], found["data_name"], wire.value("bpy.data.objects[0].select_get()")) == (
        "Box",
        "Shape",
        True,
    )
    assert "'Shape'" in wire.call("jump_to_view3d_object_data_by_name", name="shape")["message"]


def test_renders_go_where_they_are_asked_to_and_replace_only_their_own(engine, dial, workspace, tmp_path):
    wire = dial(engine)
    wire.run(f"{add('Box')}\n{QUICK}\nscene.render.resolution_percentage = 5")
    answer = wire.ok("render_thumbnail_to_path", output_path="shots/小.jpg")
    assert (answer["filepath"], "no camera and no light" in answer["message"]) == (
        str(workspace / "shots/小.jpg"),
        True,
    )
    with Image.open(answer["filepath"]) as image:
        assert (image.format, image.size, np.asarray(image).std() > 10) == ("JPEG", (320, 180), True)
    wire.run("bpy.ops.object.camera_add(location=(0, 0, 9))\nscene.camera = bpy.context.object")
    with Image.open(wire.ok("render_viewport_to_path", output_path="shots/小.jpg")["filepath"]) as image:
        assert image.size == (96, 54)
    (workspace / "theirs.png").write_text("kept")
    for path, cause in {
        "theirs": "--allow delete",
        tmp_path / "a.png": "--allow write",
        "a.txt": ".exr",
        "shots": "folder",
    }.items():
        assert cause in wire.call("render_viewport_to_path", output_path=str(path))["message"]


@pytest.mark.parametrize(
    ("identifier", "kind", "held"),
    [
        ("*", "namespace", "mathutils"),
        ("bpy.ops.mesh.*", "namespace", "bpy.ops.mesh.bevel"),
        ("bpy.types.Scene.frame_current", "definition", "frame_current: int"),
        ("bpy.types.Mesh.name", "definition", "bpy.types.ID.name"),
        ("bpy.data.objects", "definition", "BlendDataObjects"),
        ("bpy.ops.mesh.primitive_cube_add()", "definition", "size: float, default 2"),
        ("bpy.data.objects.new", "definition", "object_data"),
        ("bpy.context.object.location", "definition", "float[3]"),
        ("bpy.context.scene.cycles.samples", "definition", "samples: int"),
        ("bmesh.ops.bevel", "definition", "offset"),
        ("bpy.props.IntProperty", "definition", "soft_max"),
        ("bpy.app.timers.register", "definition", "first_interval"),
        ("bpy.types.BevelModifier", "exact", "'ANGLE'"),
        ("mathutils.Vector", "exact", "normalized"),
        ("bpy.types.Mesh.use_auto_smooth", "partial", "vertices"),
        ("bpy.types.Objekt", "partial", "bpy.types.Object"),
        ("BevelModifier", "suggestions", "bpy.types.BevelModifier"),
        ("os.system", "missing", "os.system"),
    ],
)
def test_the_reference_is_the_connected_blenders_own(engine, dial, identifier, kind, held):
    answer = dial(engine).ok("get_python_api_docs", identifier=identifier)
    assert (answer["kind"], held in str(answer)) == (kind, True)


def test_the_reference_and_the_manual_are_searched(engine, dial):
    wire = dial(engine)
    found = wire.ok("search_api_docs", query="how to add a UV sphere", max_results=2)
    assert (found["hits"][0]["text"].split("(")[0], found["truncated"]) == (
        "bpy.ops.mesh.primitive_uv_sphere_add",
        True,
    )
    (widened,) = wire.ok("search_api_docs", query="add uv sphere", index=0)["hits"]
    assert "bpy.ops.mesh.bevel(" in widened["text"]
    page = wire.ok("search_manual_docs", query="bevel modifier")["hits"][0]
    version = wire.value("'%d.%d' % bpy.app.version[:2]")
    assert page["url"].startswith(
        f"https://docs.blender.org/manual/en/{version}/modeling/modifiers/generate/bevel.html"
    )
    pages = [hit["path"] for hit in wire.ok("search_manual_docs", query="shape keys")["hits"]]
    assert len(pages) == len(set(pages))
    assert "BlendDataMaterials.new(" in str(wire.ok("search_api_docs", query="create material", max_results=4))
    for query in ("", "xyzzy", "(*"):
        assert wire.ok("search_manual_docs", query=query) == {"hits": [], "truncated": False}
