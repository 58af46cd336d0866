"""Buildings and their furniture. A plan is kept in metres, so its lengths are not turned into the scene's units."""

from dataclasses import dataclass
from typing import Annotated, Literal

from .. import Json
from ..operations import Effect
from ..schema import AtMost, Between
from .base import Colour, Degrees, FilePath, Fraction, Tool

MAX_NODES = 2000

Coordinate = Annotated[float, Between(-5000, 5000)]
PlanPoint = Annotated[tuple[Coordinate, Coordinate], "[x, y] in metres."]
Outline = Annotated[
    tuple[tuple[Coordinate, Coordinate], ...], AtMost(100), "Its corners in order, as [x, y] in metres."
]
Length = Annotated[float, Between(0.005, 50), "Metres."]
Span = Annotated[float, Between(0.2, 50), "Metres."]
Thickness = Annotated[float, Between(0.02, 2), "Metres."]
Elevation = Annotated[float, Between(-1000, 1000), "Metres."]
Sill = Annotated[float, Between(0, 50), "Metres from the floor to its lower edge."]
Along = Annotated[Fraction, "Where its middle is, from 0 at the wall's start to 1 at its end."]
Swing = Annotated[float, Between(-120, 120), "Degrees open: positive to the wall's left, as seen from its start."]
Pitch = Annotated[float, Between(1, 70), "Degrees."]
Overhang = Annotated[float, Between(0, 3), "Metres."]
Going = Annotated[float, Between(0.15, 1), "The depth of a step in metres."]
Size = Annotated[tuple[Length, Length, Length], "Width, depth and height in metres."]
Reference = Annotated[str, "Its id, or its object's name."]
OnLevel = Annotated[str | None, "A level's id or name. By default the one made last, or a new one if there is none."]

NodeType = Literal[
    "site", "building", "level", "wall", "slab", "room", "door", "window", "opening", "roof", "stair", "item"
]
RoomType = Literal["living", "dining", "kitchen", "bedroom", "kids", "bathroom", "office", "hallway", "laundry"]
Flooring = Literal["wood", "tile", "carpet", "concrete"]
RoofStyle = Literal["gable", "hip", "shed", "flat"]
Hinge = Literal["start", "end"]
ItemKind = Literal[
    "sofa", "armchair", "coffee_table", "tv_unit", "bookshelf", "rug", "floor_lamp", "plant", "picture",
    "dining_table", "chair", "sideboard", "double_bed", "single_bed", "nightstand", "wardrobe", "dresser", "desk",
    "office_chair", "counter", "kitchen_sink", "stove", "cooker_hood", "fridge", "wall_cabinet", "toilet", "washbasin",
    "bathtub", "shower", "mirror", "washing_machine", "shelving", "bench", "coat_stand",
]  # fmt: skip


class CreateLevel(Tool, name="create_level", title="Add a storey"):
    """Add a storey to a building, by default on top of the others. Later walls and rooms go on it."""

    name: str | None = None
    elevation: Elevation | None = None
    height: Annotated[Span, "Metres from its floor to the next."] = 2.7
    building: Annotated[str | None, "A building's id or name. A new name starts another building."] = None


class CreateWall(Tool, name="create_wall", title="Build a wall"):
    """Build a straight wall along a centre line. It joins walls that it meets, and is split where it crosses one."""

    start: PlanPoint
    end: PlanPoint
    thickness: Thickness = 0.15
    height: Annotated[Span | None, "Metres. By default the level's."] = None
    level: OnLevel = None
    name: str | None = None


class CreateRoom(Tool, name="create_room", title="Build a room"):
    """Build a room: a floor, and walls centred on its outline. Rooms whose outlines touch share the wall there.

    The answer lists its walls, for `add_door` and `add_window`.
    """

    name: str
    polygon: Outline
    room_type: Annotated[RoomType | None, "By default it is guessed from the name."] = None
    floor: Annotated[Flooring | None, "By default what suits the type."] = None
    walls: Annotated[bool, "False makes only the floor, as for part of an open plan."] = True
    wall_thickness: Thickness = 0.15
    level: OnLevel = None


class CreateRoof(Tool, name="create_roof", title="Build a roof"):
    """Put a roof on a level. A pitched one covers the rectangle around its outline, so give each wing its own."""

    style: RoofStyle = "gable"
    pitch: Pitch = 30
    overhang: Overhang = 0.4
    polygon: Annotated[Outline | None, "Corners on the walls' centre lines. By default around all the walls."] = None
    level: OnLevel = None
    name: str | None = None


class CreateStair(Tool, name="create_stair", title="Build a stair"):
    """Build a straight flight of stairs. It cuts a well in the floor that it reaches."""

    position: Annotated[PlanPoint, "The middle of the bottom step's front, as [x, y] in metres."]
    rotation: Annotated[Degrees, "At 0 it climbs towards +Y, and at 90 towards -X."] = 0
    width: Span = 1.0
    height: Annotated[Span | None, "Metres. By default the level's."] = None
    going: Going = 0.26
    railing: bool = True
    level: Annotated[str | None, "Where it starts. By default the highest level with another above it."] = None
    name: str | None = None


class AddDoor(Tool, name="add_door", title="Add a door"):
    """Cut a hole in a plan's wall and hang a door in it. It is refused if it does not fit."""

    wall: Reference
    position: Along = 0.5
    width: Span = 0.9
    height: Span = 2.1
    hinge: Annotated[Hinge, "The end of the wall that its hinges are nearer."] = "start"
    swing: Swing = 0
    name: str | None = None


class AddWindow(Tool, name="add_window", title="Add a window"):
    """Cut a hole in a plan's wall and fit a window in it. It is refused if it does not fit."""

    wall: Reference
    position: Along = 0.5
    width: Span = 1.5
    height: Span = 1.5
    sill: Sill = 0.9
    name: str | None = None


class CutOpening(Tool, name="cut_opening", title="Cut an opening"):
    """Cut a bare rectangular hole in a plan's wall, such as a passage or a hatch. It is refused if it does not fit."""

    wall: Reference
    position: Along = 0.5
    width: Span = 1.2
    height: Span = 2.1
    sill: Sill = 0
    name: str | None = None


class PlaceItem(Tool, name="place_item", title="Place furniture"):
    """Place a piece of furniture, either at `position` or in a free spot of `room`. The answer says what it hits."""

    kind: ItemKind
    position: Annotated[PlanPoint | None, "Its middle, as [x, y] in metres."] = None
    rotation: Annotated[Degrees | None, "With `position`. At 0 its front faces -Y, and at 90 +X."] = None
    room: Annotated[str | None, "A room's id or name."] = None
    wall: Annotated[str | None, "With `room`: the wall to stand against."] = None
    size: Size | None = None
    elevation: Annotated[Elevation | None, "Metres above the floor. By default what suits it."] = None
    colour: Colour | None = None
    level: OnLevel = None
    name: str | None = None


class FurnishRoom(Tool, name="furnish_room", title="Furnish a room"):
    """Furnish a room for its type, around what is there already, and say what did not fit.

    Add doors and windows first: doors keep 0.65 m clear, and nothing tall goes before a window.
    """

    room: Reference
    room_type: Annotated[RoomType | None, "By default the room's own."] = None
    replace: Annotated[bool, "Remove the room's present items first."] = False


class FindNodes(Tool, name="find_nodes", effect=Effect.READ, title="Search the floor plan"):
    """List the parts of the floor plan that match every filter given, with their fields."""

    type: NodeType | None = None
    name: Annotated[str | None, "Part of a name, in any case."] = None
    within: Annotated[str | None, "The id or name of a building, level, room or wall."] = None
    limit: Annotated[int, Between(1, MAX_NODES)] = 100


class DescribeNode(Tool, name="describe_node", effect=Effect.READ, title="Describe part of a plan"):
    """Describe one part of the floor plan: its fields, measures, neighbours and faults."""

    id: Reference


class ExportJson(Tool, name="export_json", effect=Effect.SYSTEM, title="Export the floor plan"):
    """Give the whole floor plan as JSON, which `apply_patch` loads back."""

    path: Annotated[FilePath | None, "A new file to write it to. By default it is in the answer."] = None

    def effect(self) -> Effect:
        return Effect.SYSTEM if self.path else Effect.READ


@dataclass(frozen=True)
class Change:
    op: Annotated[Literal["create", "update", "delete", "rebuild"], "`rebuild` discards hand edits to a mesh."]
    id: Annotated[str | None, "An id or a name. Optional for `create`."] = None
    fields: Annotated[Json | None, "As `find_nodes` shows them. `create` needs `type`. Null resets a field."] = None


class ApplyPatch(Tool, name="apply_patch", title="Change the floor plan"):
    """Create, update and delete parts of the floor plan, or load an exported one: all or nothing.

    To move a wall, update its `start` and `end`. Its openings, and the walls and rooms that adjoin it, follow.
    Deleting a part deletes what it holds. A plan has at most 2,000 parts.
    """

    changes: Annotated[tuple[Change, ...], AtMost(MAX_NODES)] = ()
    plan: Annotated[Json | None, "What `export_json` gave. It is loaded before the changes."] = None
    path: Annotated[FilePath | None, "A file that `export_json` wrote, in place of `plan`."] = None
    replace: Annotated[bool, "The loaded plan takes the place of the scene's."] = False
    expected_version: Annotated[str | None, "The `version` last seen. If the plan has changed, this is refused."] = None


class ValidateScene(Tool, name="validate_scene", effect=Effect.READ, title="Check the floor plan"):
    """List the floor plan's faults, such as rooms with no door, openings off their wall and overlapping items."""


class CheckCollisions(Tool, name="check_collisions", effect=Effect.READ, title="Check the furniture"):
    """List the floor plan's items that overlap each other, a wall or a stair, or stand within 0.65 m of a door."""

    within: Annotated[str | None, "The id or name of a level or room."] = None
