"""The presets, and the node group that gives a patterned one its sliders."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ...api import Json
from ...api.toolkit.materials import Preset
from ...api.toolkit.nodes import Socket
from ...blender_context import metres_per_unit
from ...exchange.shaders import COLOUR, EMISSION, GLASS
from ..nodes.graph import feed, input_of
from ..nodes.groups import expose, new_group
from ..nodes.layout import arrange
from ..nodes.sketch import Sketch
from . import patterns
from .surface import Look, Surface

SECOND = "Second Color"
IS_SHADE = "second_is_a_shade"
"""Marks a pattern's node, if its second colour is a shade of the first."""

_OTHER_SUBSTANCE = (
    patterns.brick, patterns.tiles, patterns.cobblestone, patterns.rust, patterns.scratched_paint, patterns.granite
)  # fmt: skip
_METAL, _CLEAR, _COAT = {"Metallic": 1}, {GLASS: 1}, {"Coat Weight": 1}


class Recipe(NamedTuple):
    colour: str
    roughness: float
    pattern: Callable[[Surface], Look] | None = None
    second: str = ""
    shader: Json | None = None
    wear: float = 0


RECIPES: dict[Preset, Recipe] = {
    "plain": Recipe("#cccccc", 0.5),
    "wood": Recipe("#b98a58", 0.42, patterns.wood, "#65401f"),
    "planks": Recipe("#b08050", 0.4, patterns.planks, "#65401f"),
    "bark": Recipe("#6e5844", 0.85, patterns.bark, "#2a1f16"),
    "marble": Recipe("#eceae5", 0.1, patterns.marble, "#55575e"),
    "granite": Recipe("#a89c96", 0.18, patterns.granite, "#262425"),
    "stone": Recipe("#948e83", 0.8, patterns.stone, "#605c57"),
    "cobblestone": Recipe("#8a857c", 0.7, patterns.cobblestone, "#3b352c"),
    "brick": Recipe("#8f4c37", 0.85, patterns.brick, "#b3ab9c"),
    "tiles": Recipe("#5d9ba3", 0.1, patterns.tiles, "#dad6cc"),
    "concrete": Recipe("#a5a39d", 0.8, patterns.concrete, "#807e7a"),
    "plaster": Recipe("#e4ded2", 0.9, patterns.plaster, "#ddd6c8"),
    "asphalt": Recipe("#333335", 0.8, patterns.asphalt, "#7d7b77"),
    "grass": Recipe("#44702a", 0.85, patterns.grass, "#7d8d3a", {"Specular IOR Level": 0.15}),
    "soil": Recipe("#57402c", 0.95, patterns.soil, "#8c8070", {"Specular IOR Level": 0.15}),
    "sand": Recipe("#d4b988", 0.85, patterns.sand, "#a58a5c"),
    "snow": Recipe("#f4f6fa", 0.6, patterns.snow, "#dde6f4"),
    "water": Recipe("#bfe4ec", 0.02, patterns.water, "#9fd2e0", _CLEAR | {"IOR": 1.333}),
    "fabric": Recipe("#46608a", 0.85, patterns.fabric, "#7489ab", {"Sheen Weight": 0.15}),
    "leather": Recipe("#7a4527", 0.5, patterns.leather, "#542c18"),
    "carbon_fibre": Recipe("#141416", 0.3, patterns.carbon_fibre, "#3c3d42", _COAT | {"Metallic": 0.5}),
    "brushed_metal": Recipe("#d0d2d5", 0.33, patterns.brushed_metal, "#a9abaf", _METAL),
    "worn_metal": Recipe("#aaacb0", 0.3, patterns.worn_metal, "#6a6865", _METAL),
    "rust": Recipe("#8f5532", 0.4, patterns.rust, "#85878a", wear=0.7),
    "scratched_paint": Recipe("#c99a20", 0.38, patterns.scratched_paint, "#77787b", wear=0.35),
    "chrome": Recipe("#e2e4e6", 0.04, shader=_METAL),
    "gold": Recipe("#ffd882", 0.2, shader=_METAL),
    "copper": Recipe("#f2b190", 0.25, shader=_METAL),
    "car_paint": Recipe("#9c1118", 0.35, shader=_COAT | {"Metallic": 0.6}),
    "ceramic": Recipe("#f1eee6", 0.2, shader=_COAT),
    "plastic": Recipe("#2f6fd0", 0.3),
    "rubber": Recipe("#222224", 0.75, shader={"Specular IOR Level": 0.3}),
    "glass": Recipe("#ffffff", 0, shader=_CLEAR),
    "frosted_glass": Recipe("#ffffff", 0.3, shader=_CLEAR),
    "glow": Recipe("#ffb45a", 0.5, shader={"Emission Strength": 4}),
}


def dress(material: Any, shader: Any, recipe: Recipe, along: str) -> None:
    plain = {COLOUR: recipe.colour, "Roughness": recipe.roughness} | (recipe.shader or {})
    for name, value in plain.items():
        feed(input_of(shader, name), value)
    if input_of(shader, "Emission Strength").default_value:
        feed(input_of(shader, EMISSION), recipe.colour)
    if recipe.pattern:
        group = _pattern_group(f"{material.name} Pattern", recipe, recipe.pattern, along)
        node = material.node_tree.nodes.new("ShaderNodeGroup")
        node.name, node.node_tree, node.width = "Pattern", group, 220
        node[IS_SHADE] = recipe.pattern not in _OTHER_SUBSTANCE
        for output in node.outputs:
            feed(input_of(shader, output.name), output)


def _pattern_group(name: str, recipe: Recipe, pattern: Callable[[Surface], Look], along: str) -> Any:
    graph = Sketch(new_group(name, "shader"))
    on = Surface(
        graph,
        along,
        graph.input(COLOUR, "color", recipe.colour),
        graph.input(SECOND, "color", recipe.second),
        graph.input("Scale", "float", 1, 0.001, 1000),
        graph.input("Wear", "factor", recipe.wear),
    )
    colour, rougher, height, metallic = pattern(on)
    if not recipe.wear:  # The others have their own way of ageing.
        dirt = on.worn(on.noise(0.3, 5, Roughness=0.7), 0.25) * 0.8
        colour, rougher = dirt.mix(colour, "#352d24"), rougher + dirt * 0.5
    depth = graph.input("Bump", "float", 1, 0, 10) * on.scale / metres_per_unit()
    outputs: dict[tuple[str, Any], Any] = {
        (COLOUR, "color"): colour,
        ("Roughness", "float"): graph("Clamp", graph.input("Roughness", "factor", recipe.roughness) + rougher),
        ("Metallic", "float"): metallic,
        ("Normal", "vector"): graph("Bump", Height=height, Distance=depth),
    }
    for (output, kind), flow in outputs.items():
        if flow:
            expose(graph.tree, Socket(output, kind), "OUTPUT")
            graph.give(output, flow)
    arrange(graph.tree)
    return graph.tree
