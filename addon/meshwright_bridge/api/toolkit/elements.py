"""The one way to say which faces, edges or vertices of a mesh are meant."""

from dataclasses import dataclass
from typing import Annotated, Literal

from ..schema import AtMost, Between
from .base import MAX_POINTS, Point

Index = Annotated[int, Between(0, 2**31 - 1)]
Factor = Annotated[float, Between(-1e6, 1e6)]
Direction = tuple[Factor, Factor, Factor]
Angle = Annotated[float, Between(0, 180)]
Element = Literal["faces", "edges", "vertices"]
Trait = Literal[
    "selected",
    "boundary",
    "non_manifold",
    "seam",
    "sharp",
    "triangles",
    "quads",
    "ngons",
    "non_planar",
    "interior",
    "loose",
    "ungrouped",
    "masked",
]


@dataclass(frozen=True)
class Where:
    element: Annotated[Element | None, "By default, the kind that the tool works on."] = None
    side: Annotated[
        Literal["top", "bottom", "front", "back", "left", "right"] | None, "The outermost. Front is -Y, right +X."
    ] = None
    facing: Annotated[Direction | None, "Faces that look this way: [0, 0, 1] is up."] = None
    along: Annotated[Direction | None, "Edges that run this way."] = None
    within: Annotated[Angle, "Degrees of leeway for facing, along and flat."] = 20
    box: Annotated[tuple[Point, Point] | None, "Wholly inside these two corners."] = None
    near: Annotated[Point | None, "The nearest one."] = None
    path: Annotated[tuple[Point, Point] | None, "The shortest run of edges between two points."] = None
    trait: Trait | None = None
    material: str | None = None
    group: Annotated[str | None, "A vertex group."] = None
    face_set: Index | None = None
    angle: Annotated[tuple[Angle, Angle] | None, "Edges that bend from, to. 0 is flat."] = None
    area: Annotated[tuple[float, float] | None, "Faces from, to, in square metres."] = None
    indices: Annotated[tuple[Index, ...] | None, AtMost(MAX_POINTS)] = None
    extend: Annotated[
        Literal["linked", "flat", "loop", "ring", "border"] | None,
        "Then go on to these. Border: the edges round faces.",
    ] = None
    grow: Annotated[int, Between(-100, 100), "Then add rings of neighbours, or take them away."] = 0
    invert: bool = False


Which = Annotated[
    Where | None,
    "The elements that meet all of these, in world space. The `made` of the last edit can be passed as it is.",
]
