"""Curves and 3D text."""

from typing import Annotated, Literal

from ..schema import AtMost, Between
from .base import Distance, Extent, FilePath, ObjectName, Point, Rotation, Settings, Tool

MAX_CURVE_POINTS, MAX_CHARACTERS = 100_000, 5000

Spline = Annotated[
    Literal["BEZIER", "POLY", "NURBS"], "BEZIER is smooth through the points, POLY straight, NURBS smooth near them."
]
Radius = Annotated[Distance, "Makes it a tube with closed ends."]


class CurveCreate(Tool, name="curve_create", title="Add a curve"):
    """Add a curve through points: a path, a tube, or a filled outline. At most 5 million faces."""

    points: Annotated[tuple[Point, ...], AtMost(MAX_CURVE_POINTS)]
    name: str = "Curve"
    type: Spline = "BEZIER"
    closed: bool = False
    radius: Radius = 0
    taper: Annotated[tuple[Annotated[float, Between(0, 1000)], ...], "A factor on the radius, for each point."] = ()
    handles: Annotated[tuple[tuple[Point, Point], ...], "For BEZIER: the two handles of each point."] = ()
    fill: Annotated[Distance | None, "Closes and fills a level outline, and raises it by this height."] = None
    settings: Settings = None


class CurveFromEdges(Tool, name="curve_from_edges", title="Make a curve from edges"):
    """Make a new curve that follows a mesh's edges. The mesh stays as it is."""

    object: ObjectName
    edges: Annotated[Literal["selected", "boundary", "sharp", "all"], "`sharp` bend by over 30 degrees."] = "selected"
    indices: Annotated[tuple[int, ...], AtMost(MAX_CURVE_POINTS), "These edges, instead."] = ()
    name: str | None = None
    type: Spline = "POLY"
    radius: Radius = 0


class CurveToMesh(Tool, name="curve_to_mesh", title="Convert to a mesh"):
    """Turn a curve, a text or a surface into a mesh, with its modifiers applied and its seams welded."""

    object: ObjectName
    keep_original: Annotated[bool, "Make the mesh a new object."] = False


class TextCreate(Tool, name="text_create", title="Add 3D text"):
    """Add 3D text of up to 5,000 characters. It stands upright and faces the front, unless it is turned."""

    text: str
    name: str = "Text"
    size: Annotated[Extent | None, "The font's size. Capitals are about 0.7 of it. 1 m if left out."] = None
    depth: Annotated[Distance | None, "Its thickness. A tenth of its size if left out."] = None
    bevel: Distance = 0
    location: Point = (0, 0, 0)
    rotation: Annotated[Rotation, "Degrees about X, Y and Z. With 0, 0, 0 it lies flat."] = (90, 0, 0)
    align: Literal["LEFT", "CENTER", "RIGHT"] = "CENTER"
    font: FilePath | None = None
    settings: Settings = None
