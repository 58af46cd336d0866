"""The parts of a plan. Their fields are stored in people's files, so changing one needs a new FORMAT."""

import math
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, ClassVar, dataclass_transform

from ...advice.near import listed
from ...api import Json
from ...api.errors import BridgeError
from ...api.schema import parse
from ...api.toolkit import buildings as api
from .plane import Line, is_simple, tidy, xy

FORMAT = 1
SHORTEST_WALL = 0.05
_TALLEST_STEP = 0.19


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True, kw_only=True)
class Part:
    TYPE: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.TYPE = cls.__name__.lower()
        dataclass(frozen=True, kw_only=True)(cls)


class Node(Part):
    PARENT: ClassVar[str] = "level"
    id: str = ""
    name: str = ""
    parent: str = ""

    def __str__(self) -> str:
        return f"{self.name!r} ({self.id})"


class Placed(Node):
    position: api.PlanPoint = (0, 0)
    rotation: float = 0

    @property
    def point(self) -> complex:
        return complex(*self.position)


class Outlined(Node):
    polygon: api.Outline

    @cached_property
    def corners(self) -> list[complex]:
        return [complex(*each) for each in self.polygon]


class Site(Placed):
    PARENT = ""


class Building(Placed):
    PARENT = "site"


class Level(Node):
    PARENT = "building"
    elevation: api.Elevation = 0
    height: api.Span = 2.7


class Wall(Node):
    start: api.PlanPoint
    end: api.PlanPoint
    thickness: api.Thickness = 0.15
    height: api.Span | None = None
    colour: str | None = None

    @cached_property
    def line(self) -> Line:
        return Line(complex(*self.start), complex(*self.end))


class Slab(Outlined):
    thickness: api.Thickness = 0.15
    floor: api.Flooring = "concrete"


class Room(Slab):
    floor: api.Flooring = "wood"
    room_type: api.RoomType | None = None


class Roof(Outlined):
    style: api.RoofStyle = "gable"
    pitch: api.Pitch = 30
    overhang: api.Overhang = 0.4
    colour: str | None = None


class Opening(Node):
    PARENT = "wall"
    position: float = 0.5
    width: api.Span = 1.2
    height: api.Span = 2.1
    sill: api.Sill = 0

    @property
    def is_passage(self) -> bool:
        return self.sill < 0.3 and self.height > 1.5 and not isinstance(self, Window)


class Door(Opening):
    width: api.Span = 0.9
    hinge: api.Hinge = "start"
    swing: api.Swing = 0
    colour: str | None = None


class Window(Opening):
    width: api.Span = 1.5
    height: api.Span = 1.5
    sill: api.Sill = 0.9


class Stair(Placed):
    width: api.Span = 1.0
    height: api.Span | None = None
    going: api.Going = 0.26
    railing: bool = True


class Item(Placed):
    kind: api.ItemKind
    size: api.Size | None = None
    elevation: api.Elevation | None = None
    colour: str | None = None


TYPES: dict[str, type[Node]] = {
    kind.TYPE: kind for kind in (Site, Building, Level, Wall, Slab, Room, Opening, Door, Window, Roof, Stair, Item)
}


def step_count(height: float) -> int:
    return math.ceil(height / _TALLEST_STEP)


def to_json(node: Node) -> Json:
    return {"type": node.TYPE} | {key: _plain(value) for key, value in asdict(node).items() if value is not None}


def from_json(data: Json) -> Node:
    fields = dict(data)
    if not isinstance(kind := fields.pop("type", None), str) or kind not in TYPES:
        raise BridgeError(f"`type` must be one of {listed(TYPES)}, not {kind!r:.80}.")
    node = parse(TYPES[kind], fields)
    if isinstance(node, Wall) and node.line.length < SHORTEST_WALL:
        raise BridgeError(f"A wall must be at least {SHORTEST_WALL} m long.")
    if isinstance(node, Outlined):
        if not is_simple(corners := tidy(node.corners)):
            raise BridgeError("`polygon` needs three or more corners, and sides that neither cross nor touch.")
        return parse(TYPES[kind], fields | {"polygon": [xy(each) for each in corners]})
    return node


def check_format(number: object) -> None:
    if number != FORMAT:
        raise BridgeError(f"The plan has format {number!r:.40}, and this Meshwright reads {FORMAT}. Update Meshwright.")


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return round(value, 5) + 0.0 if type(value) in (int, float) else value
