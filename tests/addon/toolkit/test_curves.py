import math

from tests.support.blocks import about, build, span

SQUARE = [[0, 0, 1], [2, 0, 1], [2, 2, 1], [0, 2, 1]]


def test_curves_become_closed_tubes_and_slabs(kit):
    build(kit, "edit(block('Box', scale=(2, 1, 1), location=(0, 0, 5)))")
    kit.curve_create(name="Pipe", points=[[0, 0, 0], [0, 0, 2]], type="POLY", radius=0.1)
    assert kit.curve_to_mesh(object="Pipe", keep_original=True)["object"] == "Pipe mesh"
    assert span(kit, "Pipe mesh") == about([-0.1, -0.1, 0, 0.1, 0.1, 2])
    assert kit.value("[len(the('Pipe mesh').data.vertices), the('Pipe').type]") == [24, "CURVE"]
    assert kit.curve_create(points=SQUARE, closed=True)["length_m"] == about(2 * math.pi * math.sqrt(2), 0.1)
    assert 5 < kit.curve_create(points=SQUARE, type="NURBS", closed=True)["length_m"] < 8
    kit.curve_create(name="Slab", points=SQUARE, type="POLY", fill=0.5)
    assert span(kit, "Slab") == about([0, 0, 1, 2, 2, 1.5])
    assert kit.measure(objects=["Slab"])["volume_m3"] == about(2)
    assert "different points" in kit.refusal("curve_create", points=[[0, 0, 0], [0, 0, 0]])
    assert kit.curve_from_edges(object="Box", edges="sharp", name="Frame")["length_m"] == about(32)
    assert span(kit, "Frame") == about([-2, -1, 4, 2, 1, 6])
    top = kit.value("[each.index for each in the('Box').data.edges if all(v % 2 for v in each.vertices)]")
    assert kit.curve_from_edges(object="Box", indices=top) == {"object": "Box edges", "splines": 1, "length_m": 12}
    assert "no boundary edges" in kit.refusal("curve_from_edges", object="Box", edges="boundary")


def test_text_stands_upright_and_converts_to_a_solid(kit):
    build(kit, "")
    kit.text_create(text="HI", name="Sign", size=0.5, depth=0.1)
    kit.curve_to_mesh(object="Sign")
    low_x, low_y, low_z, high_x, high_y, high_z = span(kit, "Sign")
    assert [low_x + high_x, high_y - low_y, low_z, high_z] == about([0, 0.1, 0, 0.35], 0.03)
    facts = kit.measure_quality(object="Sign")
    assert (facts["watertight"], facts["loose_parts"], "doubled_vertices" in facts["faults"]) == (True, 2, False)
    assert "some text" in kit.refusal("text_create", text=" ")
