"""Keyframes, actions and the timeline."""

from typing import Annotated, Any, Literal

from ..operations import Effect
from ..schema import AtMost, Between
from .base import Frame, ObjectName, Tool
from .rigging import BoneNames

MAX_KEYS = 100_000

Frames = Annotated[tuple[Frame, ...], AtMost(10_000)]
Property = Annotated[
    str,
    "`location`, `rotation`, `scale`, `transform` for all three, one axis as in `location.z`, or any path from the "
    'object or bone: `hide_render`, `data.lens`, `modifiers["Bevel"].width`, `["custom"]`, or '
    '`active_material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value`.',
]
ShapeKey = Annotated[str | None, "A shape key, whose value is meant."]
SceneFrame = Annotated[int, Between(0, 1_048_574)]


class KeyframeInsert(Tool, name="keyframe_insert", title="Insert keyframes"):
    """Animate any property of an object, its data, its material, its bones or a shape key.

    Lengths are metres and angles degrees. `rotation` is X, Y and Z in any rotation mode, and may pass 360.
    At most 100,000 keys a call.
    """

    object: ObjectName
    property: Property = "transform"
    frames: Annotated[Frames, "By default, the present frame."] = ()
    values: Annotated[tuple[Any, ...], "One for each frame. By default, the value that it has now."] = ()
    bones: BoneNames = ()
    shape_key: ShapeKey = None
    interpolation: Annotated[str, "From each of these keys on: BEZIER, LINEAR, CONSTANT, BOUNCE and so on."] = "BEZIER"
    repeat: Annotated[
        Literal["NONE", "LOOP", "CONTINUE"] | None, "After the last key. CONTINUE loops on from where it ended."
    ] = None


class KeyframeDelete(Tool, name="keyframe_delete", title="Delete keyframes"):
    """Delete keys of an object, its data, its bones or its shape keys. With nothing more given, all of them."""

    object: ObjectName
    property: Property | None = None
    frames: Annotated[Frames, "By default, every frame."] = ()
    bones: BoneNames = ()
    shape_key: ShapeKey = None


class KeyframeList(Tool, name="keyframe_list", effect=Effect.READ, title="List keyframes"):
    """List the keys of an object, its data, its bones and its shape keys, as frames and values. At most 500."""

    object: ObjectName
    property: Property | None = None
    bones: BoneNames = ()
    shape_key: ShapeKey = None


class ActionCreate(Tool, name="action_create", title="Create an action"):
    """Start a new animation clip on an object, which later keys go into. The one that it played stays in the file."""

    name: str
    object: Annotated[ObjectName | None, "Without one, the action is only stored."] = None
    copy_of: Annotated[str | None, "An action to start from."] = None


class ActionAssign(Tool, name="action_assign", title="Play an action"):
    """Choose the action that an object plays. The one that it played stays in the file."""

    object: ObjectName
    action: Annotated[str | None, "By default, none."] = None


class ActionList(Tool, name="action_list", effect=Effect.READ, title="List actions"):
    """List the file's actions and saved poses, with their frames and what plays them, and the scene's timeline."""


class TimelineSet(Tool, name="timeline_set", title="Set the timeline"):
    """Go to a frame, or set the scene's first and last frames or its frame rate. Keys stay on their frames."""

    frame: Frame | None = None
    start: SceneFrame | None = None
    end: SceneFrame | None = None
    fps: Annotated[float, Between(1, 1000)] | None = None


class AnimationPlay(Tool, name="animation_play", effect=Effect.VIEW, title="Play or pause"):
    """Start or pause playback in Blender's window."""

    play: bool = True
    reverse: bool = False
