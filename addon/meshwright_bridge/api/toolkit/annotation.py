"""Notes in the scene, Grease Pencil drawings, and marks on pictures."""

from dataclasses import dataclass
from typing import Annotated, Literal

from ..schema import AtMost, Between
from .base import Colour, Extent, FilePath, Frame, Metres, ObjectName, Point, Tool

Strokes = Annotated[
    tuple[Annotated[tuple[Point, ...], AtMost(10_000)], ...], AtMost(1000), "Each stroke is a list of points."
]
Layer = Annotated[str, "A name to clear it by."]
TextSize = Annotated[Extent | None, "Of the lettering. It suits the scene if left out."]
Pixel = Annotated[float, Between(-100_000, 100_000)]


class AnnotationAdd(Tool, name="annotation_add", title="Draw a note"):
    """Draw lines in the scene as a note. Notes show in the viewport, and not in renders."""

    strokes: Strokes
    colour: Colour = "orange"
    thickness: Annotated[Extent | None, "It suits the scene if left out."] = None
    layer: Layer = "Notes"


class AnnotationText(Tool, name="annotation_text", title="Write a note"):
    """Write a note at a point, or above an object that it then follows. With both, a line leads to the object."""

    text: str
    location: Point | None = None
    object: ObjectName | None = None
    size: TextSize = None
    colour: Colour = "orange"
    layer: Layer = "Notes"


class AnnotationDimension(Tool, name="annotation_dimension", title="Draw a dimension"):
    """Draw a dimension line with its length, between two points or along an object's three sides as they are now."""

    points: Annotated[tuple[Point, Point] | None, "Its two ends."] = None
    object: ObjectName | None = None
    offset: Annotated[Metres | None, "How far the line stands off. A negative one is on the other side."] = None
    unit: Literal["auto", "m", "cm", "mm", "in", "ft"] = "auto"
    caption: Annotated[str | None, "Written before the length."] = None
    size: TextSize = None
    colour: Colour = "orange"
    layer: Layer = "Dimensions"


class AnnotationClear(Tool, name="annotation_clear", title="Clear notes"):
    """Remove the notes and dimensions of one layer, or all of this scene's."""

    layer: str | None = None
    hand_drawn: Annotated[bool, "Also what the user drew with Blender's Annotate tool."] = False


class GreasePencilCreate(Tool, name="grease_pencil_create", title="Draw with Grease Pencil"):
    """Make a Grease Pencil object from strokes. Unlike a note, it shows in renders."""

    strokes: Strokes
    name: str = "Drawing"
    colour: Colour = "black"
    thickness: Annotated[Extent | None, "2 cm if left out."] = None
    closed: bool = False
    fill: Colour | None = None
    frame: Annotated[Frame | None, "The frame that it appears on. The scene's first if left out."] = None


@dataclass(frozen=True)
class Mark:
    shape: Literal["arrow", "line", "box", "circle", "text"]
    at: Annotated[tuple[Pixel, Pixel], "Pixels from the top left: a start, a corner, or a circle's middle."]
    to: Annotated[tuple[Pixel, Pixel] | None, "The tip, the far corner, or a point on the circle."] = None
    text: Annotated[str | None, "Written at `at`."] = None
    colour: Colour = "red"


class ImageMarkup(Tool, name="image_markup", title="Mark up a picture"):
    """Draw arrows, lines, boxes, circles and text on a copy of a picture, and save that as a PNG."""

    path: FilePath
    marks: Annotated[tuple[Mark, ...], AtMost(200)]
    output: FilePath
    thickness: Annotated[int, Between(1, 100), "In pixels."] = 3
    text_size: Annotated[int, Between(6, 500), "In pixels."] = 20
    replace: Annotated[bool, "Replace a file at `output`."] = False
