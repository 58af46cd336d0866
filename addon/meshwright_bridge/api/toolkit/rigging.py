"""Armatures, poses and constraints."""

from dataclasses import dataclass
from typing import Annotated, Literal

from ..operations import Effect
from ..schema import AtMost, Between
from .base import Colour, Degrees, Extent, Fraction, Frame, ObjectName, Point, Rotation, Settings, Tool

MAX_BONES = 1000

BoneNames = Annotated[tuple[str, ...], AtMost(MAX_BONES), "Names of bones, or patterns such as `*.L`."]
OwnerBone = Annotated[str | None, "The bone that has the constraint, if the object is an armature."]
TargetBone = Annotated[str | None, "A bone of the target. With no target, a bone of the same armature."]


@dataclass(frozen=True)
class NewBone:
    name: str
    head: Point
    tail: Point
    parent: str | None = None
    connected: Annotated[bool, "Join its head to its parent's tail, where it must lie."] = False
    roll: Degrees = 0
    deforms: bool = True


class ArmatureCreate(Tool, name="armature_create", title="Create an armature"):
    """Make an armature from a list of bones, or add bones to one. Heads and tails are places in the world."""

    bones: Annotated[tuple[NewBone, ...], AtMost(MAX_BONES)]
    name: str = "Armature"
    add_to: Annotated[ObjectName | None, "An armature to extend, in place of a new one."] = None
    mirror: Annotated[bool, "Give each bone named `.L` or `.R` its twin across the armature's X."] = False


class BonePose(Tool, name="bone_pose", title="Pose bones"):
    """Move, turn or scale bones from their rest pose, along their own axes, where Y runs from head to tail.

    It works in any rotation mode, and sets no keys: follow it with `keyframe_insert` to animate.
    """

    armature: ObjectName
    bones: BoneNames
    rotation: Rotation | None = None
    location: Point | None = None
    scale: tuple[float, float, float] | None = None
    move_to: Annotated[Point | None, "A place in the world for the head, as for an IK control."] = None
    point_at: Annotated[Point | None, "A place in the world to point towards."] = None
    reset: Annotated[bool, "Go back to the rest pose first."] = False


class PoseSave(Tool, name="pose_save", title="Save a pose"):
    """Keep an armature's present pose under a name, as a pose asset in this file. `action_list` lists them."""

    armature: ObjectName
    name: str
    bones: BoneNames = ("*",)
    replace: Annotated[bool, "Replace a saved pose of that name."] = False


class PoseApply(Tool, name="pose_apply", title="Apply a pose"):
    """Put an armature in a saved pose, or in one frame of any action. It sets no keys."""

    armature: ObjectName
    pose: Annotated[str, "The name of a saved pose or an action."]
    blend: Annotated[Fraction, "How far to go from the present pose."] = 1
    bones: BoneNames = ("*",)
    frame: Annotated[Frame | None, "Of the action. By default its first."] = None


class BoneShapeAssign(Tool, name="bone_shape_assign", title="Give bones a shape"):
    """Show bones as control shapes that are easy to grab. The shapes are never rendered."""

    armature: ObjectName
    bones: BoneNames
    shape: Literal["CIRCLE", "SQUARE", "CUBE", "SPHERE", "DIAMOND", "ARROW", "CROSS", "NONE"] = "CIRCLE"
    custom: Annotated[ObjectName | None, "An object to use as the shape instead."] = None
    scale: Annotated[float, Between(0.001, 1000), "Times the bone's length."] = 1
    colour: Colour | None = None


class ConstraintAdd(Tool, name="constraint_add", title="Add a constraint"):
    """Add any of Blender's constraints to an object or a bone, such as TRACK_TO, COPY_ROTATION, CHILD_OF or IK."""

    object: ObjectName
    type: Annotated[str, "Blender's identifier for it."]
    target: ObjectName | None = None
    bone: OwnerBone = None
    target_bone: TargetBone = None
    settings: Settings = None


class ConstraintChange(Tool, name="constraint_change", title="Change a constraint"):
    """Change a constraint's settings, such as `influence`, `enabled`, `target` or `subtarget`. It gives them all."""

    object: ObjectName
    constraint: Annotated[str, "Its name."]
    settings: Settings = None
    bone: OwnerBone = None


class ConstraintRemove(Tool, name="constraint_remove", title="Remove a constraint"):
    """Take a constraint off an object or a bone."""

    object: ObjectName
    constraint: Annotated[str | None, "Its name. By default, all of them."] = None
    bone: OwnerBone = None
    keep_transform: Annotated[bool, "Stay where the constraints had put it."] = False


class ConstraintPreset(Tool, name="constraint_preset", title="Rig a mechanism"):
    """Set up the constraints of a limb or a mechanism, on bones or on objects, each of which turns about its origin.

    IK_ARM, IK_LEG: `parts` is the forearm or shin bone. It gets a control bone, and a pole for the elbow or knee.
    PISTON: two parts that keep pointing at each other.
    WHEEL: the parts roll about `axis` as `target`, by default their parent, moves in a straight line.
    HINGE: the parts turn only about `axis`, within `limits` of how they are now.
    TURRET: the first part swivels towards `target`, and the second, if there is one, is the barrel that aims at it.
    """

    preset: Literal["IK_ARM", "IK_LEG", "PISTON", "WHEEL", "HINGE", "TURRET"]
    parts: Annotated[tuple[str, ...], AtMost(100), "Objects, or bones if `armature` is given."]
    armature: ObjectName | None = None
    target: ObjectName | None = None
    target_bone: TargetBone = None
    axis: Annotated[Literal["X", "Y", "Z"] | None, "The part's own. By default a bone's Y, or an object's Z."] = None
    limits: Annotated[tuple[Degrees, Degrees], "The least and the most that a hinge turns."] = (0, 110)
    radius: Annotated[Extent | None, "Of a wheel. By default an object's own, or a bone's height above z = 0."] = None


class RigValidate(Tool, name="rig_validate", effect=Effect.READ, title="Check a rig"):
    """List an armature's bones, and what would break it in animation or in a game engine.

    It checks scale, roots, left and right twins, constraints, and the weights of the meshes that it deforms.
    """

    armature: ObjectName
    required_bones: Annotated[tuple[str, ...], AtMost(MAX_BONES), "Names that an engine expects."] = ()
    max_influences: Annotated[int, Between(1, 32), "The most bones that may move one vertex."] = 4
