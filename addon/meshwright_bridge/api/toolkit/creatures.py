"""Skinned bodies, their rigs and their gaits."""

from typing import Annotated, Literal

from ..schema import Between
from .base import Extent, ObjectName, Point, Tool

MAX_DEFORMING_BONES = 500
MAX_SKINNED_VERTICES = 500_000

Cycle = Annotated[int, "Frames in one cycle. By default, what looks natural at the scene's rate.", Between(8, 600)]
Amplitude = Annotated[float, "How large the movement is. 1 is natural.", Between(0.1, 2)]


class BodyBuild(Tool, name="body_build", title="Build an animal or a person"):
    """Build a dog, wolf, horse, cow, cat or human: one coloured, watertight body, skinned to a rig.

    It faces -Y with its feet on the ground. Move it by its rig, and animate it with `anim_quadruped` or `anim_loop`.
    """

    preset: Literal["dog", "wolf", "horse", "cow", "cat", "human"]
    height: Annotated[
        Extent | None,
        "At an animal's shoulder, or a human's crown. By default cat 0.35, dog 0.6, wolf 0.85, cow 1.35, horse 1.5, "
        "human 1.75.",
    ] = None
    bind: Annotated[bool, "Skin the body to the rig. Otherwise the rig only carries it."] = True
    name: str | None = None
    location: Point = (0, 0, 0)


class RigHumanoid(Tool, name="rig_humanoid", title="Fit a humanoid rig"):
    """Fit a skeleton to an upright character in a T-pose or an A-pose, with bone names that game engines map.

    The mesh may have any size, place and heading. Skin it afterwards with `rig_auto_weights`.
    """

    mesh: Annotated[ObjectName | None, "Without one, the rig has average proportions."] = None
    height: Annotated[Extent | None, "From soles to crown, to leave out a hat. By default, the mesh's own."] = None
    naming: Annotated[
        Literal["humanoid", "unreal"], "`UpperArm.L` for Unity and Godot, or `upperarm_l` as on Unreal's mannequin."
    ] = "humanoid"
    name: str | None = None


class RigPreset(Tool, name="rig_preset", title="Fit an animal or machine rig"):
    """Fit a ready-made skeleton to the bounds of a four-legged animal or a machine that faces -Y.

    Skin it afterwards with `rig_auto_weights`, with `rigid` for a machine.
    """

    mesh: ObjectName
    preset: Literal["quadruped", "vehicle", "robot_arm", "turret", "wheel", "door", "piston", "landing_gear"]
    name: str | None = None


class RigAutoWeights(Tool, name="rig_auto_weights", title="Skin a mesh to a rig"):
    """Skin a mesh to a rig's rest pose, so that every vertex follows up to four bones.

    It replaces the vertex groups of those bones, and keeps the others. At most 500,000 vertices and 500 bones.
    """

    mesh: ObjectName
    rig: ObjectName
    rigid: Annotated[bool, "Each loose part follows one bone without bending, as in a machine."] = False


class AnimLoop(Tool, name="anim_loop", title="Add an idle or walk loop"):
    """Give a humanoid or four-legged rig a seamless idle or walk, on the spot.

    It knows the bones of `body_build`, `rig_humanoid`, Mixamo and Unreal. An earlier action is kept as another clip.
    """

    rig: Annotated[ObjectName, "The rig, or a mesh that is skinned to it."]
    motion: Literal["idle", "walk"] = "idle"
    frames: Cycle | None = None
    amplitude: Amplitude = 1


class AnimQuadruped(Tool, name="anim_quadruped", title="Add a four-legged gait"):
    """Make a four-legged rig from `body_build` or `rig_preset` walk, trot or pace on the spot, in a seamless loop.

    Move it at the speed in the result and its feet do not slide. An earlier action is kept as another clip.
    """

    rig: Annotated[ObjectName, "The rig, or a mesh that is skinned to it."]
    gait: Literal["walk", "trot", "pace"] = "walk"
    frames: Cycle | None = None
    amplitude: Amplitude = 1
