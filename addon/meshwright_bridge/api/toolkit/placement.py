"""Placing objects by their relation to others."""

from typing import Annotated, Literal

from .base import Distance, Metres, ObjectName, ObjectNames, Point, Tool

Axis = Literal["x", "y", "z"]
Direction = Literal["left", "right", "front", "behind", "down", "up"]
Relation = Literal["on", "under", "hanging", "inside", "centred", "left", "right", "front", "behind"]


class Place(Tool, name="place", title="Place by another object"):
    """Put an object on, under, inside or beside another, with no coordinates. Its children come along.

    `on` rests it on the real surface, such as a chair's seat or a slope. `under` stands it beneath a table, and
    `hanging` fixes it to the underside. `inside` rests it on a container's floor, and `centred` matches the middles.
    `left` (-X), `right` (+X), `front` (-Y) and `behind` (+Y) stand it clear of that side, with their bases level.
    The result names whatever it now cuts into.
    """

    object: ObjectName
    relation: Relation
    target: ObjectName
    gap: Distance = 0
    offset: Annotated[Point, "A shift from the usual spot. It still comes to rest on the surface there."] = (0, 0, 0)
    centre: Annotated[bool, "If false, it moves only along the relation's own axis."] = True


class PlaceTouching(Tool, name="place_touching", title="Move until touching"):
    """Slide an object until its surface touches another's. One that cuts into the other backs out."""

    object: ObjectName
    target: ObjectName
    direction: Annotated[Direction | None, "Left is -X and front is -Y. The shortest way if left out."] = None
    gap: Distance = 0


class PlaceOnFloor(Tool, name="place_on_floor", title="Drop to the floor"):
    """Drop objects straight down onto whatever is beneath them, or else the floor. Sunken ones come up."""

    objects: ObjectNames
    floor: Annotated[Metres, "Its height."] = 0
    through: Annotated[bool, "Go to the floor's height, whatever is in the way."] = False
    together: Annotated[bool, "Move them as one thing."] = False


class PlaceAligned(Tool, name="place_aligned", title="Align objects"):
    """Line objects up along one axis, by their low sides, middles or high sides."""

    objects: ObjectNames
    axis: Axis
    side: Literal["min", "centre", "max"] = "centre"
    target: Annotated[ObjectName | None, "What to line up with. The first object if left out."] = None
    at: Annotated[Metres | None, "A coordinate to line up with, instead."] = None


class PlaceSpread(Tool, name="place_spread", title="Spread evenly"):
    """Space objects with equal gaps along an axis, between the two outermost, or across a target."""

    objects: ObjectNames
    axis: Axis = "x"
    gap: Annotated[Distance | None, "Use this gap instead, in the order named, starting from the first."] = None
    across: Annotated[ObjectName | None, "Spread them over this object's length, such as a shelf's."] = None
