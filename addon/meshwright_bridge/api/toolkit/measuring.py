"""Measuring, checking and comparing with references."""

from typing import Annotated, Literal

from ..operations import Effect
from ..schema import AtMost, Between
from .base import MAX_POINTS, Distance, Extent, FilePath, Fraction, ObjectName, ObjectNames, Point, Tool

View = Literal["front", "back", "left", "right", "top", "bottom"]
Bend = Annotated[float, Between(0, 180)]


class Measure(Tool, name="measure", effect=Effect.READ, title="Measure objects"):
    """Measure the size, bounds, area and volume of objects taken together, and check the size against a wanted one.

    It is in metres along the world's axes, with modifiers and instances, up to 5 million triangles. Only closed
    shapes have a volume, and where two overlap it counts twice.
    """

    objects: ObjectNames
    children: bool = True
    expect_x: Distance | None = None
    expect_y: Distance | None = None
    expect_z: Distance | None = None
    tolerance: Annotated[Distance | None, "1 mm if left out."] = None


class MeasureDistance(Tool, name="measure_distance", effect=Effect.READ, title="Measure a distance"):
    """Measure the shortest way between two things, each an object's surface or a point, and say if they intersect."""

    objects: Annotated[tuple[ObjectName, ...], AtMost(2), "Each counts with its children."] = ()
    points: Annotated[tuple[Point, ...], AtMost(2)] = ()


class MeasureAngles(Tool, name="measure_angles", effect=Effect.READ, title="Measure edge angles"):
    """Measure how far a mesh bends at its edges, in degrees: 0 is flat, and a cube's edge is 90."""

    object: ObjectName
    edges: Annotated[tuple[int, ...], AtMost(MAX_POINTS), "Indices, after modifiers. All if left out."] = ()
    least: Annotated[Bend, "Name the edges that bend less."] = 0
    most: Annotated[Bend, "Name the edges that bend more."] = 180


class MeasureQuality(Tool, name="measure_quality", effect=Effect.READ, title="Check a mesh"):
    """Count a mesh's parts after modifiers, and list its faults.

    It finds holes, non-manifold edges, flipped and degenerate faces, loose and doubled vertices, missing or
    overlapping UVs, faces with no material, unapplied scale, and an origin far from the shape.
    """

    object: ObjectName


class ReferenceImageAdd(Tool, name="reference_image_add", title="Add a reference image"):
    """Stand a picture in the viewport at a real size, to model against. It does not show in renders."""

    path: FilePath
    view: Annotated[View, "The side that it is seen from."] = "front"
    height: Annotated[Extent | None, "Of the whole picture. 2 m if no size is given."] = None
    width: Extent | None = None
    location: Annotated[Point | None, "Of its middle. If left out, it stands on the floor at the origin."] = None
    opacity: Fraction = 0.5
    name: str | None = None


class SilhouetteCompare(Tool, name="silhouette_compare", effect=Effect.READ, title="Compare with a picture"):
    """Compare objects' outline with that in a picture, which needs a plain or transparent background.

    Both are brought to the same height. It gives their overlap from 0 to 1, and how their widths differ, top first.
    """

    objects: ObjectNames
    path: FilePath
    view: View = "front"
    threshold: Annotated[Fraction, "How far a colour must be from the background's to count."] = 0.12
