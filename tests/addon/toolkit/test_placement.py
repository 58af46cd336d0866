from tests.support.blocks import about, build, span

FURNITURE = """
legs = [((x, y, 0), (x + 0.05, y + 0.05, 0.45)) for x in (0, 0.45) for y in (0, 0.45)]
block('Chair', ((0, 0, 0.45), (0.5, 0.5, 0.5)), ((0, 0.4, 0.5), (0.5, 0.5, 1)), *legs)
holder = block('Holder', location=(9, 9, 9), rotation_euler=(0, 0, 1.5707963), scale=(2, 2, 2))
cup = block('Cup', ((0, 0, 0), (0.05, 0.05, 0.05)), parent=holder)
block('Spoon', ((0.02, 0.02, 0.05), (0.03, 0.03, 0.08)), parent=cup)
block('Cutter', parent=cup, display_type='WIRE')
"""


def test_things_go_on_under_and_beside_real_surfaces(kit):
    build(kit, FURNITURE + "block('Cushion', ((3, 3, 3), (3.38, 3.38, 3.1)))\nedit(holder)")
    assert kit.place(object="Cup", relation="on", target="Chair")["cuts_into"] == []
    assert span(kit, "Cup") == about([0.2, 0.15, 0.5, 0.3, 0.25, 0.6], 0.01)
    assert span(kit, "Spoon")[2] == about(0.6)
    assert "Cup" in kit.place(object="Cushion", relation="on", target="Chair")["cuts_into"]
    assert span(kit, "Cushion")[2] == about(0.5)
    kit.place(object="Cup", relation="under", target="Chair")
    assert span(kit, "Cup") == about([0.2, 0.2, 0, 0.3, 0.3, 0.1])
    kit.place(object="Cup", relation="hanging", target="Chair", gap=0.01)
    assert span(kit, "Spoon")[5] == about(0.44)
    kit.place(object="Cup", relation="left", target="Chair", gap=0.2)
    assert span(kit, "Cup") == about([-0.3, 0.2, 0, -0.2, 0.3, 0.1])
    kit.place(object="Cushion", relation="centred", target="Chair")
    assert span(kit, "Cushion")[2] == about(0.45)
    assert "would miss" in kit.refusal("place", object="Cup", relation="on", target="Chair", offset=[4, 0, 0])
    assert "move along" in kit.refusal("place", object="Cup", relation="on", target="Spoon")
    kit.run("the('Cushion').constraints.new('COPY_LOCATION').target = the('Holder')")
    assert "constraint" in kit.refusal("place", object="Cushion", relation="behind", target="Chair")


def test_edges_slopes_and_containers_are_met_exactly(kit):
    build(
        kit,
        """
block('Beam', ((-2, -0.1, 0), (2, 0.1, 0.2)))
block('Plank', ((-0.05, -3, 5), (0.05, 3, 5.1)), location=(1, 0, 0))
block('Twin', ((-2, -0.1, 0), (2, 0.1, 0.2)))
block('Slope', ((-3, -3, -0.1), (3, 3, 0)), location=(20, 0, 0), rotation_euler=(0, -0.7853982, 0))
block('Rock', ((0, 0, 0), (1, 1, 1)), location=(20, 0, 0.3))
block('Case', *(((0, 0, z), (1, 1, z + 0.1)) for z in (0, 1, 2)), ((0, 1, 0), (1, 1.1, 2.1)), location=(-9, 0, 0))
block('Book', ((0, 0, 0), (0.2, 0.2, 0.3)))
""",
    )
    kit.place(object="Twin", relation="on", target="Beam")
    assert span(kit, "Twin")[2] == about(0.2)
    kit.place(object="Plank", relation="on", target="Twin", centre=False)
    assert span(kit, "Plank")[:3] == about([0.95, -3, 0.4])
    assert kit.place_on_floor(objects=["Rock"])["resting_on"] == {"Rock": "Slope"}
    assert span(kit, "Rock")[2] == about(1)
    kit.place(object="Book", relation="inside", target="Case")
    assert span(kit, "Book")[2] in (about(0.1), about(1.1))
    assert "does not fit" in kit.refusal("place", object="Rock", relation="inside", target="Case")
    kit.place_touching(object="Book", target="Case", direction="behind")
    assert span(kit, "Book")[4] == about(1)
    kit.place_touching(object="Rock", target="Beam", gap=0.5)
    assert kit.measure_distance(objects=["Rock", "Beam"])["distance_m"] == about(0.5)
    assert "never meet" in kit.refusal("place_touching", object="Rock", target="Beam", direction="up")
    kit.run("the('Rock').location = (1.9, -0.5, -0.4)")
    kit.place_touching(object="Rock", target="Beam")
    assert span(kit, "Rock")[:3] == about([2, -0.5, -0.4])


def test_rows_and_stacks_in_a_millimetre_scene(kit):
    build(
        kit,
        """
bpy.context.scene.unit_settings.scale_length = 0.001
for name, x, width, z in (('A', 0, 10, 5), ('B', 12, 20, -9), ('C', 90, 10, 70)):
    block('Tin' + name, ((x, x, z), (x + width, x + 10, z + 10)))
block('Shelf', ((200, 0, 0), (280, 10, 1)))
""",
    )
    assert kit.place_spread(objects=["Tin*"])["gap_m"] == about(0.03, 1e-6)
    assert span(kit, "TinB")[0] == about(40)
    kit.place_aligned(objects=["Tin*"], axis="y", side="max")
    assert span(kit, "TinC")[4] == about(10)
    kit.place_spread(objects=["Tin*"], across="Shelf")
    kit.place_on_floor(objects=["Tin*"], through=True, floor=0.05)
    assert span(kit, "TinB") == about([230, 0, 50, 250, 10, 60])
    kit.place_aligned(objects=["TinA", "TinB"], axis="x", at=0.24)
    kit.run("the('TinA').location.z += 100")
    assert kit.place_on_floor(objects=["Tin*"])["resting_on"] == {"TinA": "TinB", "TinB": "Shelf", "TinC": "Shelf"}
    assert span(kit, "TinA")[2] == about(11)
    assert "overlap" in kit.refusal("place_spread", objects=["TinB", "Shelf"], across="TinC")
