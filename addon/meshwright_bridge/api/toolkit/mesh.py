"""Making, selecting and editing meshes."""

from typing import Annotated, Any, Literal

from ..schema import AtMost, Between
from .base import MAX_POINTS, Point, Rotation, Tool

Index = Annotated[int, Between(0, 2**31 - 1)]


class MeshPrimitive(Tool, name="mesh_primitive", title="Add a shape", words="create box ball tube donut suzanne new"):
    """Add a cube, sphere, cylinder, cone, torus or other basic mesh, at its real size and with UVs."""

    type: Literal["cube", "sphere", "ico_sphere", "cylinder", "cone", "torus", "plane", "grid", "circle", "monkey"]
    name: str | None = None
    size: Annotated[Any, "The full extent in metres, never a radius: one number, or [x, y, z]."] = 1
    location: Annotated[Point, "Of its centre."] = (0, 0, 0)
    rotation: Rotation = (0, 0, 0)
    segments: Annotated[int, Between(3, 512), "Around a round shape, or along each side of a grid."] = 32


class MeshFromData(Tool, name="mesh_from_data", title="Make a mesh from points", words="pydata polygon custom"):
    """Make a mesh object from lists of vertices and faces."""

    name: str
    vertices: Annotated[tuple[Point, ...], AtMost(MAX_POINTS), "From the object's origin."]
    faces: Annotated[
        tuple[tuple[Index, ...], ...], AtMost(MAX_POINTS), "Vertex indices, anticlockwise as seen from outside."
    ] = ()
    edges: Annotated[tuple[tuple[Index, Index], ...], AtMost(MAX_POINTS), "Only those that no face has."] = ()
    location: Point = (0, 0, 0)
    smooth: bool = False
