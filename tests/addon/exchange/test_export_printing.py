import pytest

from tests.support.exports import export

BOX = """
bpy.ops.mesh.primitive_cube_add(size=0.001, location=[at / 1000 for at in {}])
it = bpy.context.object
it.name, it.scale = {!r}, {}
"""

BODY = BOX.format((0, 0, 0), "Body", (20, 20, 20))


@pytest.mark.parametrize(
    ("model", "faults"),
    [
        (BODY + BOX.format((20, 0, 0), "Twin", (20, 20, 20)) + BOX.format((0, 0, 10.1), "Label", (9, 9, 0.3)), []),
        (BODY + "it.modifiers.new('Hollow', 'SOLIDIFY').thickness = 1e-4", []),
        (BODY + "it.modifiers.new('Hollow', 'SOLIDIFY').thickness = 2e-5", ["thinner than 0.8 mm"]),
        (BODY + BOX.format((15, 0, 0), "Fin", (20, 0.3, 9)), ["down to 0.3 mm, in: 'Fin'"]),
        (
            BODY + BOX.format((15, 0, 0), "Crumb", (3, 3, 3)),
            ["2 loose pieces. Apart from the largest, they are in: 'Crumb'"],
        ),
        (BODY + "it.data.flip_normals()", ["wrong way in: 'Body'"]),
        (
            "bpy.ops.mesh.primitive_cylinder_add(radius=0.01, depth=0.02, end_fill_type='NOTHING')",
            ["holes in: 'Cylinder'"],
        ),
        ("bpy.ops.mesh.primitive_cone_add(radius1=30, depth=60)", ["60,000 mm long"]),
    ],
    ids=["sound", "hollow", "thin shell", "fin", "loose", "inside out", "open", "huge"],
)
def test_the_check_for_printing(wire, model, faults):
    wire.run(model)
    found = export(wire, "print")["faults"]
    assert (len(found), all(part in line for part, line in zip(faults, found, strict=False))) == (len(faults), True), (
        found
    )
