"""Making, selecting and editing meshes."""

from typing import Annotated, Any, Literal

from ..operations import Effect
from ..schema import AtMost, Between
from .base import MAX_POINTS, Distance, Extent, Fraction, Metres, ObjectName, ObjectNames, Point, Rotation, Tool
from .elements import Angle, Direction, Factor, Index, Which

Cuts = Annotated[int, Between(1, 100)]


class MeshPrimitive(Tool, name="mesh_primitive", title="Add a shape"):
    """Add a cube, sphere, cylinder, cone, torus or other basic mesh, at its real size and with UVs."""

    type: Literal["cube", "sphere", "ico_sphere", "cylinder", "cone", "torus", "plane", "grid", "circle", "monkey"]
    name: str | None = None
    size: Annotated[Any, "The full extent in metres, never a radius: one number, or [x, y, z]."] = 1
    location: Annotated[Point, "Of its centre."] = (0, 0, 0)
    rotation: Rotation = (0, 0, 0)
    segments: Annotated[int, Between(3, 512), "Around a round shape, or along each side of a grid."] = 32


class MeshFromData(Tool, name="mesh_from_data", title="Make a mesh from points"):
    """Make a mesh object from lists of vertices and faces."""

    name: str
    vertices: Annotated[tuple[Point, ...], AtMost(MAX_POINTS), "From the object's origin."]
    faces: Annotated[
        tuple[tuple[Index, ...], ...], AtMost(MAX_POINTS), "Vertex indices, anticlockwise as seen from outside."
    ] = ()
    edges: Annotated[tuple[tuple[Index, Index], ...], AtMost(MAX_POINTS), "Only those that no face has."] = ()
    location: Point = (0, 0, 0)
    smooth: bool = False


class MeshFind(Tool, name="mesh_find", title="Find faces or edges", effect=Effect.READ):
    """Count and locate faces, edges or vertices, to try out a `where`. With none, it gives those that are selected."""

    object: ObjectName
    where: Which = None


class MeshSelect(Tool, name="mesh_select", title="Select faces or edges"):
    """Select faces, edges or vertices for the user to see in Edit Mode. The editing tools need no selection."""

    object: ObjectName
    where: Which = None
    action: Literal["set", "add", "subtract"] = "set"


class MeshExtrude(Tool, name="mesh_extrude", title="Extrude"):
    """Pull new geometry out of faces, edges or vertices. Give `distance` or `offset`. `made` is the new end."""

    object: ObjectName
    where: Which = None
    distance: Annotated[Metres | None, "Along the faces' normals. A negative one goes in."] = None
    offset: Annotated[Point | None, "In world space."] = None
    individual: Annotated[bool, "Each face by itself."] = False


class MeshInset(Tool, name="mesh_inset", title="Inset faces"):
    """Put a border inside faces. `made` is the inner faces."""

    object: ObjectName
    thickness: Extent
    where: Which = None
    depth: Annotated[Metres, "Raises the inner faces, or sinks them if negative."] = 0
    individual: Annotated[bool, "Each face by itself."] = False


class MeshBevel(Tool, name="mesh_bevel", title="Bevel edges"):
    """Round or chamfer edges, by default those that bend by 30° or more. Bevels stop short of overlapping."""

    object: ObjectName
    width: Extent
    where: Which = None
    segments: Cuts = 1
    profile: Annotated[Fraction, "0.5 is round, less is hollow and more is square."] = 0.5


class MeshLoopCut(Tool, name="mesh_loop_cut", title="Cut edge loops"):
    """Add edge loops across the edges given, all the way round. `where.along` [0, 0, 1] gives level loops."""

    object: ObjectName
    where: Which
    cuts: Cuts = 1
    smoothness: Fraction = 0


class MeshSubdivide(Tool, name="mesh_subdivide", title="Subdivide"):
    """Cut faces or edges into smaller ones, up to 2 million faces."""

    object: ObjectName
    where: Which = None
    cuts: Cuts = 1
    smoothness: Fraction = 0


class MeshBisect(Tool, name="mesh_bisect", title="Cut with a plane"):
    """Cut a mesh along a plane, and keep both sides or one."""

    object: ObjectName
    point: Annotated[Point, "On the plane, in world space."]
    normal: Direction = (0, 0, 1)
    keep: Annotated[Literal["both", "above", "below"], "Above is where the normal points."] = "both"
    fill: Annotated[bool, "Cap the cut if a side is removed."] = True


class MeshKnifeProject(Tool, name="mesh_knife_project", title="Cut an outline in"):
    """Cut the outline of a curve, a text or a flat mesh into a surface. `made` is the faces inside it."""

    object: ObjectName
    cutter: ObjectName
    direction: Annotated[Direction | None, "By default, square to the cutter and towards the object."] = None
    through: Annotated[bool, "Also cut the faces that look away."] = False


class MeshBoolean(Tool, name="mesh_boolean", title="Cut or merge solids"):
    """Subtract one solid from another, unite them, or keep what they share. An empty or unchanged result is refused.

    It changes the mesh itself, of up to 1 million faces. For one that stays live, add a BOOLEAN modifier.
    """

    target: ObjectName
    cutter: ObjectName
    operation: Literal["difference", "union", "intersect"] = "difference"
    hide_cutter: bool = True


class MeshBridge(Tool, name="mesh_bridge", title="Bridge edge loops"):
    """Join edge loops with new faces, by default the open rims. Two patches of faces become a tube or a tunnel."""

    object: ObjectName
    where: Which = None
    segments: Cuts = 1
    twist: Annotated[int, Between(-1000, 1000), "In vertices."] = 0
    smoothness: Fraction = 0


class MeshFill(Tool, name="mesh_fill", title="Fill holes"):
    """Close loops of edges with faces, by default every hole."""

    object: ObjectName
    where: Which = None
    method: Literal["ngon", "triangles", "fan", "grid"] = "ngon"


class MeshMerge(Tool, name="mesh_merge", title="Merge vertices"):
    """Weld vertices that lie close together, or bring them all to one point."""

    object: ObjectName
    where: Which = None
    at: Annotated[Literal["distance", "centre", "first", "last"], "First and last go by `where.indices`."] = "distance"
    distance: Distance = 0.0001


class MeshDelete(Tool, name="mesh_delete", title="Delete or dissolve faces"):
    """Remove faces, edges or vertices."""

    object: ObjectName
    where: Which
    dissolve: Annotated[bool, "Join what is around them, and leave no hole."] = False


class MeshSplit(Tool, name="mesh_split", title="Split faces or edges"):
    """Detach faces from their neighbours, or rip along edges, within the same object."""

    object: ObjectName
    where: Which


class MeshSeparate(Tool, name="mesh_separate", title="Separate into objects"):
    """Move faces into a new object, or give each loose part or material its own, up to 1,000. Give `where` or `by`."""

    object: ObjectName
    where: Which = None
    by: Literal["parts", "materials"] | None = None
    name: Annotated[str | None, "For what is made."] = None


class MeshTransform(Tool, name="mesh_transform", title="Move part of a mesh"):
    """Scale, rotate and move vertices, edges or faces along the world's axes. With `radius`, those nearby follow."""

    object: ObjectName
    where: Which = None
    move: Point = (0, 0, 0)
    rotate: Rotation = (0, 0, 0)
    scale: tuple[Factor, Factor, Factor] = (1, 1, 1)
    pivot: Annotated[Point | None, "By default, the middle of what is moved."] = None
    radius: Extent | None = None
    falloff: Literal["smooth", "sphere", "root", "linear", "sharp", "constant"] = "smooth"


class MeshEdgeSlide(Tool, name="mesh_edge_slide", title="Slide an edge loop"):
    """Slide edges over the faces beside them."""

    object: ObjectName
    where: Which
    factor: Annotated[float, Between(-1, 1), "Of the way to the next loop. Positive is up, else +X, +Y or outwards."]


class MeshFlatten(Tool, name="mesh_flatten", title="Flatten"):
    """Bring vertices onto one plane through their middle."""

    object: ObjectName
    where: Which = None
    normal: Annotated[Direction | None, "By default, the plane that fits best."] = None


class MeshShrinkwrap(Tool, name="mesh_shrinkwrap", title="Snap to a surface"):
    """Move vertices onto another object's surface."""

    object: ObjectName
    target: ObjectName
    where: Which = None
    method: Literal["surface", "vertex", "project"] = "surface"
    direction: Annotated[Direction | None, "To project along, either way. By default, each vertex's normal."] = None
    offset: Annotated[Metres, "Above the surface."] = 0


class MeshMark(Tool, name="mesh_mark", title="Mark edges"):
    """Set or clear seams, sharpness, creases or bevel weights on edges, or put vertices in a group to name them."""

    object: ObjectName
    where: Which = None
    seam: bool | None = None
    sharp: bool | None = None
    crease: Fraction | None = None
    bevel_weight: Fraction | None = None
    group: Annotated[str | None, "A vertex group, which is made if need be."] = None
    weight: Annotated[Fraction, "In the group. 0 takes them out."] = 1


class MeshShade(Tool, name="mesh_shade", title="Shade smooth or flat"):
    """Shade meshes smooth or flat. `auto` is smooth, and marks edges that bend by more than `angle` as sharp."""

    objects: ObjectNames
    shading: Literal["auto", "smooth", "flat"] = "auto"
    angle: Angle = 30


class MeshConvertFaces(Tool, name="mesh_convert_faces", title="Make quads or triangles"):
    """Pair triangles into quads, or cut faces into triangles. Pairs never cross a seam, a UV edge or a material."""

    object: ObjectName
    to: Literal["quads", "triangles"]
    where: Which = None
    angle: Annotated[Angle, "How bent or skewed a quad may be."] = 40


class MeshRepair(Tool, name="mesh_repair", title="Clean up a mesh"):
    """Weld doubles, remove loose and collapsed geometry, and turn faces outwards. It says what faults remain."""

    object: ObjectName
    merge_distance: Distance = 0.00001
    watertight: Annotated[bool, "Also remove inner walls and fins, and fill holes."] = False
    largest_hole: Annotated[int, Between(3, 100_000), "In edges."] = 1000


class MeshDecimate(Tool, name="mesh_decimate", title="Reduce polygons"):
    """Make a mesh lighter, keeping its shape and UVs."""

    object: ObjectName
    ratio: Annotated[Fraction, "The share of triangles to keep."] = 0.5
    triangles: Annotated[int | None, Between(4, 2**31 - 1), "How many to keep, in place of `ratio`."] = None
    method: Annotated[
        Literal["collapse", "planar", "unsubdivide"], "Planar joins faces within `angle`, and ignores `ratio`."
    ] = "collapse"
    angle: Angle = 5
    protect: Annotated[str | None, "A vertex group that collapse leaves alone."] = None
