"""The furniture that there is."""

from collections.abc import Callable
from typing import NamedTuple

from ...api.toolkit.buildings import ItemKind
from .nodes import Item
from .plane import turn
from .shapes import fittings, living
from .shapes.solid import Solid, Vertex


class Entry(NamedTuple):
    draw: Callable[[Solid, float, float, float, str], None]
    size: Vertex
    """Its height leaves out small things on top, such as a tap or a vase."""
    paint: str
    access: float = 0
    """The floor that someone needs before it."""
    elevation: float = 0
    is_underfoot: bool = False


CATALOGUE: dict[ItemKind, Entry] = {
    "sofa": Entry(living.sofa, (2.1, 0.9, 0.84), "denim", 0.35),
    "armchair": Entry(living.sofa, (0.85, 0.85, 0.82), "mustard", 0.3),
    "coffee_table": Entry(living.coffee_table, (1.05, 0.55, 0.4), "walnut"),
    "tv_unit": Entry(living.tv_unit, (1.5, 0.4, 1.2), "walnut", 0.6),
    "bookshelf": Entry(living.bookshelf, (0.9, 0.32, 1.9), "oak", 0.6),
    "rug": Entry(living.rug, (2.3, 1.6, 0.012), "sand", is_underfoot=True),
    "floor_lamp": Entry(living.floor_lamp, (0.4, 0.4, 1.6), "black"),
    "plant": Entry(living.plant, (0.55, 0.55, 1.05), "terracotta"),
    "picture": Entry(living.picture, (0.9, 0.03, 0.62), "navy", elevation=1.3),
    "dining_table": Entry(living.dining_table, (1.5, 0.85, 0.75), "oak"),
    "chair": Entry(living.chair, (0.45, 0.48, 0.84), "sage"),
    "sideboard": Entry(living.sideboard, (1.5, 0.42, 0.78), "navy", 0.6),
    "double_bed": Entry(living.bed, (1.7, 2.1, 1.0), "sage", 0.5),
    "single_bed": Entry(living.bed, (1.0, 2.05, 0.9), "terracotta", 0.3),
    "nightstand": Entry(living.nightstand, (0.44, 0.38, 0.52), "white", 0.5),
    "wardrobe": Entry(living.wardrobe, (1.5, 0.6, 2.1), "greige", 0.6),
    "dresser": Entry(living.dresser, (1.1, 0.45, 0.85), "white", 0.6),
    "desk": Entry(living.desk, (1.3, 0.65, 0.75), "oak", 0.8),
    "office_chair": Entry(living.office_chair, (0.6, 0.6, 1.0), "charcoal"),
    "counter": Entry(fittings.counter, (0.6, 0.6, 0.9), "olive", 0.8),
    "kitchen_sink": Entry(fittings.kitchen_sink, (0.8, 0.6, 0.9), "olive", 0.8),
    "stove": Entry(fittings.stove, (0.6, 0.6, 0.9), "steel", 0.8),
    "cooker_hood": Entry(fittings.cooker_hood, (0.6, 0.45, 0.6), "steel", elevation=1.55),
    "fridge": Entry(fittings.fridge, (0.65, 0.65, 1.85), "steel", 0.8),
    "wall_cabinet": Entry(fittings.wall_cabinet, (0.6, 0.34, 0.7), "white", elevation=1.45),
    "toilet": Entry(fittings.toilet, (0.39, 0.68, 0.8), "ceramic", 0.55),
    "washbasin": Entry(fittings.washbasin, (0.6, 0.46, 0.86), "walnut", 0.55),
    "bathtub": Entry(fittings.bathtub, (1.7, 0.75, 0.56), "ceramic"),
    "shower": Entry(fittings.shower, (0.9, 0.9, 2.05), "black", 0.55),
    "mirror": Entry(fittings.mirror, (0.55, 0.03, 0.8), "black", elevation=1.12),
    "washing_machine": Entry(fittings.washing_machine, (0.6, 0.6, 0.85), "white", 0.7),
    "shelving": Entry(living.shelving, (0.9, 0.4, 1.8), "oak", 0.6),
    "bench": Entry(living.bench, (1.0, 0.35, 0.47), "terracotta", 0.75),
    "coat_stand": Entry(living.coat_stand, (0.45, 0.45, 1.8), "navy", 0.6),
}


def size_of(item: Item) -> Vertex:
    return item.size or CATALOGUE[item.kind].size


def elevation_of(item: Item) -> float:
    return CATALOGUE[item.kind].elevation if item.elevation is None else item.elevation


def back_of(item: Item) -> complex:
    return item.point + size_of(item)[1] / 2 * 1j * turn(item.rotation)


def draw_item(solid: Solid, kind: ItemKind, size: Vertex, paint: str | None) -> None:
    """Near its usual size it gains or loses seats, doors and shelves. Far from it, it is scaled."""
    entry = CATALOGUE[kind]
    w, d, h = (min(max(wanted, 0.7 * usual), 4 * usual) for wanted, usual in zip(size, entry.size, strict=True))
    with solid.mapped(lambda point: (point[0] * size[0] / w, point[1] * size[1] / d, point[2] * size[2] / h)):
        entry.draw(solid, w, d, h, paint or entry.paint)
