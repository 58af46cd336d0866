"""Sculpting and remeshing."""

from typing import Annotated, Literal

from ..schema import AtMost, Between
from .base import Distance, Extent, Fraction, Metres, ObjectName, Point, Tool
from .elements import Angle, Which

Passes = Annotated[int, Between(0, 200)]


class SculptSetup(Tool, name="sculpt_setup", title="Prepare for sculpting"):
    """Set a mesh's symmetry and dynamic topology, ready for Sculpt Mode. The mode itself is left as it is."""

    object: ObjectName
    symmetry: Annotated[tuple[Literal["x", "y", "z"], ...] | None, "The object's own axes."] = None
    dynamic_topology: bool | None = None
    detail: Annotated[Extent | None, "The length of the edges that dynamic topology makes."] = None


class SculptFilter(Tool, name="sculpt_filter", title="Sculpt a surface"):
    """Smooth, inflate, roughen or otherwise reshape a dense mesh, all over or along a brush stroke.

    What is masked stays. With Multires, it works on the top level. Vertices times passes: 100 million at most.
    """

    object: ObjectName
    filter: Literal["smooth", "relax", "sharpen", "inflate", "noise", "sphere", "flatten"]
    strength: Fraction = 1
    passes: Annotated[int, Between(1, 200), "For smooth, relax and sharpen."] = 3
    distance: Annotated[Metres | None, "For inflate and noise; negative carves. By default, 2% of the size."] = None
    noise_size: Annotated[Extent | None, "Of one bump. By default, 10% of the size."] = None
    where: Which = None
    stroke: Annotated[tuple[Point, ...], AtMost(200), "World points to brush along. Symmetry mirrors them."] = ()
    radius: Annotated[Extent | None, "Of the brush. By default, 10% of the size."] = None


class SculptMask(Tool, name="sculpt_mask", title="Mask for sculpting"):
    """Set the sculpt mask, which protects what it covers. Outside `where` it stays as it was."""

    object: ObjectName
    fill: Literal["all", "none", "cavity", "random", "keep"] = "all"
    where: Which = None
    invert: Annotated[bool, "Afterwards, over the whole mesh."] = False
    blur: Passes = 0


class SculptFaceSets(Tool, name="sculpt_face_sets", title="Make face sets"):
    """Divide a mesh into face sets, or make one new set. Give `by` or `where`. `where.face_set` then names them."""

    object: ObjectName
    by: Literal["parts", "materials", "angle", "sharp", "seams", "uv_islands"] | None = None
    where: Which = None
    angle: Annotated[Angle, "A bend that parts two sets."] = 30


class SculptMultires(Tool, name="sculpt_multires", title="Change Multires levels"):
    """Add, rebuild or remove the levels of a Multires modifier, which is added if need be. Up to 5 million faces."""

    object: ObjectName
    action: Literal[
        "subdivide", "unsubdivide", "rebuild", "apply_base", "delete_higher", "delete_lower", "erase_detail"
    ] = "subdivide"
    levels: Annotated[int, Between(0, 8), "How many to add or unsubdivide. For a deletion, the last level to keep."] = 1


class SculptExtract(Tool, name="sculpt_extract", title="Extract a shell"):
    """Copy the masked part of a surface, or the faces given, into a new object with thickness."""

    object: ObjectName
    thickness: Distance = 0.01
    where: Which = None
    smooth: Annotated[Passes, "Passes over its outline."] = 4
    name: str | None = None


class SculptRemesh(Tool, name="sculpt_remesh", title="Remesh"):
    """Rebuild a mesh from even quads. Its UVs are lost. Voxels fuse overlapping parts, and give up to 2 million faces.

    Quads follow the form, need a clean surface, and take and give up to 200,000 faces.
    """

    object: ObjectName
    method: Literal["voxel", "quads"] = "voxel"
    faces: Annotated[int, Between(24, 2_000_000), "About how many."] = 5000
    voxel_size: Annotated[Extent | None, "The length of an edge, in place of `faces`."] = None
    smooth: Passes = 0
    name: Annotated[str | None, "Makes a new object from what the modifiers show, and keeps the original."] = None
