"""Node graphs of any kind, and ready-made Geometry Nodes."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from .. import Json
from ..operations import Effect
from ..schema import AtMost, Between
from .base import Colour, Degrees, Distance, Extent, Fraction, Metres, ObjectName, ObjectNames, Point, Settings, Tool

MAX_COPIES, MAX_LEVEL = 100_000, 6
_MAX_NODES = 300

TreeName = Annotated[str, "The name of the material, node group, light object or world. The scene's world needs none."]
TreeKind = Literal["material", "group", "world", "light"]
Copies = Annotated[int, Between(1, MAX_COPIES)]
Sources = Annotated[ObjectNames, "What to copy, each with its children. Of several, each copy is one at random."]
Guide = Annotated[ObjectName, "A curve with no thickness, or a mesh of edges alone."]
Seed = Annotated[int, Between(0, 1_000_000)]
Factor = Annotated[float, Between(0.001, 1000)]


@dataclass(frozen=True)
class Stop:
    at: Fraction
    colour: Colour


@dataclass(frozen=True)
class Node:
    name: str
    type: Annotated[str, "For a new node, such as TexNoise, Math, Group or SetPosition. Leave out to change one."] = ""
    settings: Settings = None
    inputs: Annotated[
        Json | None,
        "By name or number from 0. Each is a value, `@Node.Output` (or `@Node`) to link it, or null to unlink it.",
    ] = None
    value: Annotated[Any, "What a Value or RGB node gives."] = None
    ramp: Annotated[tuple[Stop, ...], AtMost(32), "The stops of a ValToRGB colour ramp."] = ()


@dataclass(frozen=True)
class Socket:
    name: str
    type: Literal[
        "float", "distance", "angle", "factor", "int", "bool", "vector", "offset", "rotation", "color", "string",
        "shader", "geometry", "object", "collection", "material", "image",
    ] = "float"  # fmt: skip
    default: Any = None
    min: float | None = None
    max: float | None = None


Inputs = Annotated[tuple[Socket, ...], AtMost(64), "New inputs of a group, which its node `Group Input` then gives."]
Outputs = Annotated[tuple[Socket, ...], AtMost(64), "New outputs of a group, which its node `Group Output` takes."]
Nodes = Annotated[tuple[Node, ...], AtMost(_MAX_NODES), "Nodes to add or change, in any order."]


class NodeEdit(Tool, name="node_edit", title="Edit nodes"):
    """Add, change, link and remove nodes in a material, a node group, a light or the world.

    A geometry node may ask for at most 6 subdivision levels and 1,000,000 elements.
    """

    tree: TreeName = ""
    kind: TreeKind = "material"
    nodes: Nodes = ()
    remove: Annotated[tuple[str, ...], "Nodes to remove first."] = ()
    inputs: Inputs = ()
    outputs: Outputs = ()
    arrange: Annotated[bool, "Lay it all out in columns, even if it was arranged by hand."] = False


class NodeGroupCreate(Tool, name="node_group_create", title="Make a node group"):
    """Make a group of geometry or shader nodes. A geometry group starts with `Geometry` passing from in to out."""

    name: str
    kind: Literal["geometry", "shader"] = "geometry"
    inputs: Inputs = ()
    outputs: Outputs = ()
    nodes: Nodes = ()


class NodeInspect(Tool, name="node_inspect", title="Read nodes", effect=Effect.READ):
    """List the nodes of a material, a node group, a light or the world, with their settings, values and links."""

    tree: TreeName = ""
    kind: TreeKind = "material"
    node: Annotated[str, "Only this node, with every socket and setting that it has."] = ""


class GeonodeSet(Tool, name="geonode_set", title="Use Geometry Nodes"):
    """Put a Geometry Nodes group on an object, or change the inputs of one that is there."""

    object: ObjectName
    group: Annotated[str, "A node group. It is added unless the object has it."] = ""
    inputs: Annotated[Json | None, "By name. Lengths are metres, angles degrees, and data goes by its name."] = None
    modifier: Annotated[str, "Which one to change, if the object has several."] = ""


class GeonodeInspect(Tool, name="geonode_inspect", title="Read Geometry Nodes", effect=Effect.READ):
    """List an object's Geometry Nodes modifiers with their inputs and warnings, and count what they make."""

    object: ObjectName


class GeonodeRealize(Tool, name="geonode_realize", title="Apply Geometry Nodes"):
    """Turn what an object's Geometry Nodes make, copies included, into a plain mesh of at most 5,000,000 triangles.

    The modifiers above them are applied too.
    """

    object: ObjectName


class GeonodeScatter(Tool, name="geonode_scatter", title="Scatter on a surface"):
    """Scatter up to 100,000 copies over a surface, as a new object with sliders. Each stands on its own origin."""

    surface: ObjectName
    sources: Sources
    count: Copies = 100
    density: Annotated[float, Between(0, 1e9), "Copies to the square metre, in place of `count`."] | None = None
    min_distance: Annotated[Distance, "Between copies. Fewer are made if they do not fit."] = 0
    scale_min: Factor = 0.8
    scale_max: Factor = 1.2
    random_rotation: Annotated[tuple[Degrees, Degrees, Degrees], "The most, either way, about X, Y and Z."] = (
        0,
        0,
        180,
    )
    align_to_surface: Annotated[bool, "Otherwise they stand upright."] = True
    max_slope: Annotated[float, Between(0, 180), "Degrees. Steeper faces stay bare."] = 180
    vertex_group: Annotated[str, "Its weights say where they go."] = ""
    seed: Seed = 0
    name: str = "Scatter"


class GeonodeArray(Tool, name="geonode_array", title="Array in a grid or ring"):
    """Repeat objects in a grid, a honeycomb or rings, up to 100,000 times, as a new object with sliders."""

    sources: Sources
    pattern: Literal["grid", "honeycomb", "ring"] = "grid"
    counts: Annotated[tuple[Copies, Copies, Copies], "Along X, Y and Z. For a ring: around, outwards and up."] = (
        5,
        1,
        1,
    )
    spacing: Annotated[Point, "From centre to centre. By default, a little more than their size."] | None = None
    radius: Annotated[Extent, "Of the innermost ring. By default, they just fit."] | None = None
    location: Annotated[Point, "Of the first copy, or the ring's centre. By default, the first source's."] | None = None
    name: str = "Array"


class GeonodeAlongCurve(Tool, name="geonode_along_curve", title="Array along a curve"):
    """Repeat objects along a curve, up to 100,000 times, as a new object with sliders."""

    sources: Sources
    curve: Guide
    count: Annotated[Copies, "Spread from end to end."] = 10
    spacing: Annotated[Extent, "From one to the next, in place of `count`."] | None = None
    follow: Annotated[bool, "Turn each so that X runs along the curve."] = True
    name: str = "Along Curve"


class GeonodeDeform(Tool, name="geonode_deform", title="Bend along a curve"):
    """Lay a mesh along a curve, bending it to fit, with sliders."""

    object: ObjectName
    curve: Guide
    axis: (
        Annotated[Literal["x", "y", "z"], "The mesh's own, to run along the curve. By default its longest."] | None
    ) = None
    stretch: Annotated[bool, "To the curve's whole length."] = True
    offset: Annotated[Metres, "Along the curve."] = 0
    subdivisions: Annotated[int, Between(0, MAX_LEVEL), "By default, enough for it to bend."] | None = None


class GeonodeSweep(Tool, name="geonode_sweep", title="Extrude a profile"):
    """Extrude a profile along a curve, as a new object with sliders."""

    profile: Annotated[ObjectName, "A curve or a flat mesh, drawn around its origin in its own XY plane. Y is up."]
    curve: Guide
    scale: Factor = 1
    taper: Annotated[float, Between(0, 100), "The size of the end, as a share of the start's."] = 1
    twist: Degrees = 0
    fill_caps: bool = True
    resolution: Annotated[int, Between(1, 64), "Steps between two points of a smooth curve."] = 12
    name: str = "Sweep"
