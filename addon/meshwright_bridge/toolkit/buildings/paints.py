"""The materials of a building. Each is made once, so that what the user changes in one lasts."""

from typing import Any

import bpy

from ..common.making import plain_material
from ..common.values import linear_colour

_PAINTS: dict[str, tuple[str, float, float]] = {
    "plaster": ("ece7de", 0.9, 0),
    "white": ("f2f0ea", 0.45, 0),
    "ceramic": ("f7f7f5", 0.12, 0),
    "greige": ("c4b9a8", 0.5, 0),
    "olive": ("66806f", 0.45, 0),
    "oak": ("c39a68", 0.5, 0),
    "walnut": ("71492e", 0.45, 0),
    "wicker": ("bfa070", 0.9, 0),
    "linen": ("f4f1ea", 0.95, 0),
    "cream": ("e8dcc4", 0.95, 0),
    "sand": ("c9bba4", 1, 0),
    "denim": ("4f6d86", 0.95, 0),
    "navy": ("2f4460", 0.7, 0),
    "sage": ("869f88", 0.95, 0),
    "mustard": ("d19c38", 0.95, 0),
    "terracotta": ("b9623f", 0.85, 0),
    "charcoal": ("3d3f43", 0.8, 0),
    "slate": ("5c6066", 0.8, 0),
    "black": ("1d1d1f", 0.45, 0),
    "screen": ("0c0e12", 0.12, 0),
    "leaf": ("3d7a3a", 0.45, 0),
    "soil": ("33251b", 1, 0),
    "water": ("a9d3dc", 0.05, 0),
    "steel": ("c9cbce", 0.35, 0.85),
    "brass": ("cfa856", 0.3, 1),
    "mirror": ("e4edf0", 0.03, 1),
    "glass": ("bfdce6", 0.03, 0),
    "lampshade": ("f6e7c8", 0.9, 0),
    "wood floor": ("bd9366", 0.45, 0),
    "tile floor": ("c6cac9", 0.3, 0),
    "carpet floor": ("b3aa9c", 1, 0),
    "concrete floor": ("a3a19c", 0.8, 0),
    "roof tiles": ("a2523a", 0.75, 0),
}
_COURSES = {
    # The other colour, the joints' colour, a piece's length and width, the joints' width, and the stagger.
    "wood floor": ("a67b50", "6b4c30", 1.4, 0.14, 0.0015, 0.37),
    "tile floor": ("b5bbbb", "e6e4df", 0.4, 0.4, 0.004, 0),
    "roof tiles": ("8a4230", "4e261c", 0.25, 0.3, 0.008, 0.5),
}


def material_for(paint: str) -> Any:
    """`paint` is one of the above, or a colour."""
    name = f"Building {paint}"
    is_new = name not in bpy.data.materials
    material = plain_material(name, *_PAINTS.get(paint, (paint, 0.7, 0)))
    if is_new:
        shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
        if paint == "glass":  # Refracting glass would keep the sun out of the room.
            material.diffuse_color[3] = shader.inputs["Alpha"].default_value = 0.18
            material.surface_render_method = "BLENDED"
        elif paint == "lampshade":
            shader.inputs["Emission Color"].default_value = linear_colour("ffd9a0")
            shader.inputs["Emission Strength"].default_value = 0.6
        elif paint in _COURSES:
            _lay_courses(material.node_tree, shader, paint)
    return material


def _lay_courses(tree: Any, shader: Any, paint: str) -> None:
    other, joint, length, width, gap, stagger = _COURSES[paint]
    place, bricks = tree.nodes.new("ShaderNodeTexCoord"), tree.nodes.new("ShaderNodeTexBrick")
    place.location, bricks.location = (shader.location.x - 500, 300), (shader.location.x - 280, 300)
    colours = {"Color1": _PAINTS[paint][0], "Color2": other, "Mortar": joint}
    sizes = {"Scale": 1, "Brick Width": length, "Row Height": width, "Mortar Size": gap}
    for name, value in ({name: linear_colour(colour) for name, colour in colours.items()} | sizes).items():
        bricks.inputs[name].default_value = value
    bricks.offset = stagger
    tree.links.new(place.outputs["UV"], bricks.inputs["Vector"])
    tree.links.new(bricks.outputs["Color"], shader.inputs["Base Color"])
