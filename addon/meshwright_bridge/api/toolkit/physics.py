"""Physics: rigid bodies, cloth, soft bodies, fluids and forces."""

from typing import Annotated, Literal

from ..schema import Between
from .animation import SceneFrame
from .base import Fraction, ObjectName, ObjectNames, Point, Settings, Tool

MAX_BODIES, MAX_SOFT_VERTICES, MAX_FRAMES = 2000, 50_000, 2000

Kilograms = Annotated[float, Between(0.001, 50_000), "Kilograms."]
Colliders = Annotated[ObjectNames, "Meshes that it cannot pass through, such as the floor."]


class RigidBodyAdd(Tool, name="physics_rigid_body_add", title="Add rigid bodies"):
    """Make meshes fall and collide, or change how they do. Then run `physics_simulate`. At most 2,000 in a scene."""

    objects: ObjectNames
    type: Annotated[Literal["ACTIVE", "PASSIVE"] | None, "At first ACTIVE. A passive body does not fall."] = None
    shape: Annotated[
        Literal["CONVEX_HULL", "MESH", "BOX", "SPHERE", "CAPSULE", "CYLINDER", "CONE"] | None,
        "At first CONVEX_HULL, or MESH for a passive body.",
    ] = None
    mass: Kilograms | None = None
    friction: Fraction | None = None
    bounce: Fraction | None = None
    ground: Annotated[ObjectNames, "Meshes to make passive, for the others to land on."] = ()
    settings: Settings = None


class ClothAdd(Tool, name="physics_cloth_add", title="Make cloth"):
    """Make a mesh of 25 to 50,000 vertices behave as cloth, or change its cloth. Then run `physics_simulate`."""

    object: ObjectName
    preset: Annotated[
        Literal["SILK", "COTTON", "DENIM", "CANVAS", "TARP", "LEATHER", "RUBBER"] | None, "At first COTTON."
    ] = None
    pin_group: Annotated[str | None, "A vertex group that is held in place."] = None
    pin_side: Annotated[
        Literal["top", "left", "right", "front", "back"] | None, "Or hold its outermost vertices. Left is -X, front -Y."
    ] = None
    colliders: Colliders = ()
    self_collision: bool | None = None
    settings: Settings = None


class SoftBodyAdd(Tool, name="physics_soft_body_add", title="Make a soft body"):
    """Make a mesh of at most 50,000 vertices wobble and squash. Then run `physics_simulate`."""

    object: ObjectName
    stiffness: Fraction = 0.5
    goal: Annotated[Fraction, "How firmly it keeps to its animated place. At 0 it falls freely."] = 0
    mass: Kilograms = 1
    colliders: Colliders = ()
    settings: Settings = None


class FluidAdd(Tool, name="physics_fluid_add", title="Add a fluid"):
    """Make meshes give off liquid, smoke or fire inside a box, with a material. Then run `physics_simulate`.

    Its cache is a new folder under `caches` in the workspace. `settings` are the domain's.
    """

    emitters: ObjectNames
    kind: Literal["LIQUID", "SMOKE", "FIRE"] = "LIQUID"
    domain: Annotated[ObjectName | None, "A mesh whose box holds the fluid. By default one is made."] = None
    continuous: Annotated[bool | None, "Keep flowing. By default smoke and fire do, and a liquid does not."] = None
    resolution: Annotated[int, Between(8, 128), "Cells along the longest side."] = 32
    viscosity: Annotated[float, Between(0, 10), "Of a liquid: 0 is water, and 0.05 honey."] = 0
    colliders: Colliders = ()
    settings: Settings = None


class ForceAdd(Tool, name="physics_force_add", title="Add a force"):
    """Add a force field, which pushes on every simulation. Cloth needs a wind of some hundreds to fly."""

    type: Literal["WIND", "FORCE", "VORTEX", "TURBULENCE", "DRAG"] = "WIND"
    strength: Annotated[float, Between(-1e6, 1e6)] = 100
    direction: Annotated[tuple[float, float, float], "Of a wind, or of a vortex's axis."] = (1, 0, 0)
    location: Point = (0, 0, 0)
    settings: Settings = None


class PhysicsRemove(Tool, name="physics_remove", title="Remove physics"):
    """Take rigid body, cloth, soft body, fluid and collision physics off objects."""

    objects: ObjectNames


class Simulate(Tool, name="physics_simulate", title="Run the simulation"):
    """Run all of the scene's physics afresh from its first frame, and stay on the last. At most 2,000 frames.

    Blender is busy meanwhile, and Stop works between frames. Run it again after any change.
    """

    end: Annotated[SceneFrame | None, "By default, the scene's last frame."] = None
    keep: Annotated[
        Literal["CACHE", "KEYFRAMES", "LAST_FRAME"],
        "CACHE bakes it for playback and renders. KEYFRAMES turns rigid bodies into keys, which export. LAST_FRAME "
        "leaves rigid bodies, cloth and soft bodies as they end up, without their physics.",
    ] = "CACHE"
