"""What each type of room wants, and where."""

from typing import Literal, NamedTuple

from ...api.toolkit.buildings import ItemKind, RoomType

Liking = Literal["middle", "corner", "window", "row", "open"]
"""The middle of a wall, a corner, under a window, next in a row of units, or the open floor."""


class Mate(NamedTuple):
    """It goes with another piece, and is placed from that one's middle, which faces -Y."""

    kind: ItemKind
    x: float = 0
    y: float | Literal["wall", "opposite"] = "wall"
    rotation: float = 0
    worth: float = 1
    size: tuple[float, float, float] | None = None


class Wish(NamedTuple):
    kind: ItemKind
    liking: Liking
    mates: tuple[Mate, ...] = ()
    is_essential: bool = False
    unless: ItemKind | None = None


_PICTURE, _MIRROR = Mate("picture", worth=0.5), Mate("mirror", worth=2)
_CHAIRS = tuple(Mate("chair", x, y, turned, 2) for x in (-0.35, 0.35) for y, turned in ((0.67, 0), (-0.67, 180)))
_DESK = Wish("desk", "window", (Mate("office_chair", -0.1, -0.63, 180, 4),))
_COUNTER = Wish("counter", "row", (Mate("wall_cabinet", worth=0.1),))
_SINK = Wish("kitchen_sink", "row", (Mate("wall_cabinet", worth=0, size=(0.8, 0.34, 0.7)),))
_PLANT = Wish("plant", "corner")
_LOUNGE = (
    Mate("tv_unit", y="opposite", rotation=180, worth=4),
    Mate("coffee_table", y=-1.15, worth=3),
    Mate("rug", y=-1.05),
    Mate("armchair", 1.5, -1.25, -90),
    Mate("floor_lamp", -1.3, worth=0.5),
    _PICTURE,
)
_BEDSIDE = (Mate("nightstand", -1.1, worth=2), Mate("nightstand", 1.1, worth=2), Mate("rug", y=-0.65), _PICTURE)

RECIPES: dict[RoomType, tuple[Wish, ...]] = {
    "living": (
        Wish("sofa", "middle", _LOUNGE, True),
        Wish("tv_unit", "middle"),
        Wish("bookshelf", "corner"),
        Wish("armchair", "corner"),
        Wish("floor_lamp", "corner"),
        Wish("sideboard", "middle"),
        _PLANT,
    ),
    "dining": (Wish("dining_table", "open", _CHAIRS, True), Wish("sideboard", "middle", (_PICTURE,)), _PLANT),
    "kitchen": (
        Wish("fridge", "row", is_essential=True),
        _COUNTER,
        _SINK._replace(is_essential=True),
        _COUNTER,
        Wish("stove", "row", (Mate("cooker_hood", worth=2),), True),
        _COUNTER,
        Wish("dining_table", "middle", _CHAIRS[1::2]),
    ),
    "bedroom": (
        Wish("double_bed", "middle", _BEDSIDE, True, unless="single_bed"),
        Wish("single_bed", "corner", is_essential=True, unless="double_bed"),
        Wish("wardrobe", "corner", is_essential=True),
        Wish("dresser", "middle", (_MIRROR,)),
        _PLANT,
    ),
    "kids": (
        Wish("single_bed", "corner", (Mate("nightstand", 0.75, worth=0.3), _PICTURE), True),
        _DESK,
        Wish("wardrobe", "corner"),
        Wish("shelving", "corner"),
        Wish("rug", "open"),
    ),
    "bathroom": (
        Wish("bathtub", "corner", unless="shower"),
        Wish("shower", "corner", unless="bathtub"),
        Wish("toilet", "corner", is_essential=True),
        Wish("washbasin", "middle", (_MIRROR,), True),
    ),
    "office": (
        _DESK._replace(is_essential=True),
        Wish("bookshelf", "corner"),
        Wish("bookshelf", "row"),
        Wish("armchair", "corner", (_PICTURE,)),
        Wish("rug", "open"),
        _PLANT,
    ),
    "hallway": (Wish("bench", "middle", (_MIRROR,), True), Wish("coat_stand", "corner"), Wish("picture", "middle")),
    "laundry": (
        Wish("washing_machine", "row", (Mate("wall_cabinet"),), True),
        _SINK,
        _COUNTER,
        Wish("shelving", "corner"),
    ),
}
