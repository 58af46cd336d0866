from PIL import Image

from tests.support.blocks import about, build, span


def test_notes_are_drawn_left_out_of_measures_and_cleared(kit):
    build(kit, "edit(block('Box', ((0, 0, 0), (2, 0.5, 0.05))))")
    kit.annotation_add(strokes=[[[0, 0, 1], [0, 0, 2]]], thickness=0.1)
    assert span(kit, "Note") == about([-0.05, -0.05, 1, 0.05, 0.05, 2], 0.01)
    (label,) = kit.annotation_text(text="Lid", object="Box")["objects"]
    assert span(kit, label)[2] > 0.05
    assert kit.measure(objects=["Box"])["size_m"] == about([2, 0.5, 0.05])
    assert kit.annotation_dimension(object="Box")["lengths_m"] == about([2, 0.5, 0.05])
    kit.annotation_dimension(points=[[0, 0, 0], [0, 0, 0.254]], unit="in", caption="Height")
    words = kit.value("sorted(each.data.body for each in bpy.data.objects if each.type == 'FONT' and each.hide_render)")
    assert words == ["2 m", "50 cm", "50 mm", "Height 10 in", "Lid"]
    assert "Dimensions" in kit.refusal("annotation_clear", layer="Sizes")
    assert kit.annotation_clear(layer="Dimensions")["objects_removed"] == 8
    kit.run("""
kind, slot = ('annotations', 'annotation') if bpy.app.version >= (5, 0) else ('grease_pencils', 'grease_pencil')
setattr(bpy.context.scene, slot, getattr(bpy.data, kind).new('Mine'))
getattr(bpy.context.scene, slot).layers.new('Mine')
""")
    assert kit.annotation_clear(hand_drawn=True) == {"objects_removed": 2, "hand_drawn_layers_removed": 1}
    assert kit.value("[bpy.data.objects.keys(), len(bpy.data.curves), 'Annotations' in bpy.data.collections]") == [
        ["Box"],
        0,
        False,
    ]


def test_grease_pencil_strokes_have_their_points(kit):
    kit.grease_pencil_create(strokes=[[[0, 0, 0], [1, 0, 0], [1, 0, 2]]], thickness=0.1, fill="red")
    stroke = "bpy.data.objects['Drawing'].data.layers[0].frames[0].drawing.strokes[0]"
    assert kit.value(f"[*{stroke}.points[2].position, {stroke}.points[2].radius]") == about([1, 0, 2, 0.05])
    assert "two points" in kit.refusal("grease_pencil_create", strokes=[[[0, 0, 0]]])


def test_marks_go_on_a_copy_of_the_picture(kit, workspace):
    workspace.mkdir(exist_ok=True)
    Image.new("RGB", (120, 80), (100, 100, 100)).save(workspace / "shot.png")
    marks = [
        {"shape": "arrow", "at": [5, 10], "to": [50, 10], "colour": "#ff0000"},
        {"shape": "circle", "at": [90, 20], "to": [100, 20], "colour": "#0000ff"},
        {"shape": "text", "at": [5, 45], "text": "HELLO", "colour": "#00ff00"},
    ]
    kit.image_markup(path="shot.png", marks=marks, output="marked.png")
    with Image.open(workspace / "marked.png") as file:
        marked = file.convert("RGB")
    assert [marked.getpixel(at) for at in ((20, 10), (80, 20), (90, 20))] == [(255, 0, 0), (0, 0, 255), (100, 100, 100)]
    assert marked.crop((0, 45, 120, 70)).getchannel("G").getextrema()[1] > 240
    assert "already exists" in kit.refusal("image_markup", path="shot.png", marks=marks, output="shot.png")
