"""Every operation, declared once. Its docstring and annotations are what the model reads."""

import importlib
import math
from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, Any, ClassVar, Literal, dataclass_transform

from .read_only import only_reads
from .schema import Between


class Effect(Enum):
    READ = auto()
    VIEW = auto()  # Moves the user's view or selection.
    EDIT = auto()
    RUN_CODE = auto()
    TIME_TRAVEL = auto()  # Replaces the scene with an earlier or later one.
    SYSTEM = auto()  # Writes files.

    @property
    def edits(self) -> bool:
        return self in (Effect.EDIT, Effect.RUN_CODE, Effect.TIME_TRAVEL)


OPERATIONS: dict[str, type["Operation"]] = {}


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Operation:
    NAME: ClassVar[str]
    EFFECT: ClassVar[Effect]
    """The most that it can do."""
    TITLE: ClassVar[str]
    """Set on those that are MCP tools. The rest serve the app."""
    IN_TOOLKIT: ClassVar[bool] = False

    def __init_subclass__(cls, *, name: str, effect: Effect, title: str = "", **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.NAME, cls.EFFECT, cls.TITLE = name, effect, title
        OPERATIONS[name] = dataclass(frozen=True)(cls)

    def effect(self) -> Effect:
        """What it does with these arguments."""
        return self.EFFECT

    def label(self) -> str:
        return self.TITLE


def operation_named(name: str) -> type[Operation] | None:
    """The toolkits take a fifth of a second to declare, so that waits until one is wanted."""
    if name not in OPERATIONS:
        importlib.import_module(".toolkit", __package__)
    return OPERATIONS.get(name)


ObjectName = Annotated[str, "The object's exact name."]
Angle = Literal["three_quarter", "front", "back", "left", "right", "top", "bottom", "camera"]

TAN_HALF_VIEW = math.tan(math.radians(15))
FLAT_VIEWS = {"front": (0, 0), "right": (90, 0), "back": (180, 0), "left": (-90, 0), "top": (0, 90), "bottom": (0, -90)}


@dataclass(frozen=True)
class Viewpoint:
    """With no target, it frames `objects`, or else all that is visible. One that follows ignores the rest."""

    azimuth: float = 35.0
    elevation: Annotated[float, Between(-90, 90)] = 22.0
    flat: bool = False
    target: tuple[float, ...] = ()
    distance: Annotated[float, Between(0, 1e12)] = 0
    objects: tuple[str, ...] = ()
    follow: Literal["nothing", "blender", "camera"] = "nothing"


class ExecuteCode(Operation, name="execute_blender_code", effect=Effect.RUN_CODE, title="Run a script"):
    """Run Python in Blender. Assign to `result` to return data; printed text comes back too.

    `bpy`, `bmesh`, `math`, `Vector`, `Matrix` and `Euler` are already imported, and helpers from earlier calls remain.
    A script that edits starts in Object Mode and becomes one undo step, named after its first comment. If it raises,
    the scene is rolled back. Relative paths lead to the workspace folder. Other files, programs, the network and
    preferences need the user's approval. For work that goes on in the background, define `check_is_finished()`: it is
    polled until it returns the result in place of None.

    An edit is answered with what changed, its sizes and triangles, warnings for meshes that float, sink, or are empty,
    inside out or not manifold, and a picture: four views, or a strip of poses if it changed an animation.
    """

    code: Annotated[str, "Python source. Start it with a short comment that says what it does."]
    picture: Annotated[bool, "Whether an edit's answer has a picture."] = True

    def effect(self) -> Effect:
        return Effect.READ if only_reads(self.code) else Effect.RUN_CODE

    def label(self) -> str:
        comments = (line.strip("#-=! \t") for line in self.code[:1000].splitlines()[:5] if line.startswith("#"))
        return next(filter(None, comments), self.TITLE)[:80]


class ExecuteStrictly(ExecuteCode, name="execute_strict_json", effect=Effect.RUN_CODE):
    """As `execute_blender_code`, but a result that JSON cannot hold is an error."""

    def label(self) -> str:
        return super().label() or ExecuteCode.TITLE


class GetObjectsSummary(Operation, name="get_objects_summary", effect=Effect.READ, title="List the scene"):
    """List the scene's collections, with each object's name, type, parent, selection and visibility."""


class GetObjectDetail(Operation, name="get_object_detail_summary", effect=Effect.READ, title="Inspect an object"):
    """Describe one object: transform, dimensions, family, modifiers, constraints, materials and visibility."""

    name: ObjectName


class JumpToObject(Operation, name="jump_to_view3d_object_by_name", effect=Effect.EDIT, title="Show an object"):
    """Select an object and centre the user's own 3D viewport on it. To see something yourself, use `look`."""

    name: ObjectName
    allow_edits: Annotated[bool, "Unhide the object and its collections if need be."] = False

    def effect(self) -> Effect:
        return Effect.EDIT if self.allow_edits else Effect.VIEW


class Look(Operation, name="look", effect=Effect.READ, title="Look at the scene"):
    """See the scene: one picture with a framed view from each angle, in solid shading with material colours.

    It needs no camera or light, and changes nothing. The front view looks along +Y.
    """

    angles: Annotated[tuple[Angle, ...], "The views to draw."] = ("three_quarter", "front", "right", "top")
    objects: Annotated[tuple[str, ...], "Frame these objects and their children. By default, all that is visible."] = ()
    size: Annotated[int, "Pixels a side, for each view.", Between(128, 1024)] = 512


class Undo(Operation, name="undo", effect=Effect.TIME_TRAVEL, title="Undo"):
    """Take back your last edit. It restores all of that step, and never takes back what the user did by hand."""


class Redo(Operation, name="redo", effect=Effect.TIME_TRAVEL, title="Redo"):
    """Bring back the edit that `undo` took back."""


class Ping(Operation, name="ping", effect=Effect.READ):
    """Answers once Blender's main thread is free, with a `revision` that grows as the scene changes."""


class Overview(Operation, name="overview", effect=Effect.READ, title="The scene in brief"):
    """List the scene's largest objects, each with its size and place. It is short however large the scene is."""


class GetSelection(Operation, name="get_selection", effect=Effect.READ, title="Read the selection"):
    """Name the selected objects and the active one, and the mode that the user is in."""


class Observe(Operation, name="observe", effect=Effect.READ):
    """The count, size and triangles of the objects whose names match, and the faults that one check finds."""

    objects: str
    check: Literal["nothing", "contact", "watertight", "sound", "colour"] = "nothing"
    touches: str = "floor"


class DrawPreview(Operation, name="draw_preview", effect=Effect.READ):
    """One view, as premultiplied RGBA bytes with the top row first and a clear background."""

    width: Annotated[int, Between(16, 4096)]
    height: Annotated[int, Between(16, 4096)]
    viewpoint: Viewpoint = Viewpoint()
    wires: Literal["none", "dark", "pale"] = "none"
    show_selection: bool = False
    smooth: bool = True


class SaveCheckpoint(Operation, name="save_checkpoint", effect=Effect.SYSTEM):
    """Writes everything needed to bring this scene back into a new folder."""

    folder: str

    def label(self) -> str:
        return "Keep a copy of the scene"


class RestoreCheckpoint(Operation, name="restore_checkpoint", effect=Effect.TIME_TRAVEL):
    """Replaces the scene with a checkpoint, once the present one is saved in `keep_in`."""

    folder: str
    keep_in: str


class LoadScene(Operation, name="load_stored_scene", effect=Effect.EDIT):
    """Replaces the scene with a checkpoint, in a way that `undo` takes back. One of another file comes untitled."""

    folder: str
    name: str

    def label(self) -> str:
        return f"Load {self.name}"[:80]


class OpenFile(Operation, name="open_file", effect=Effect.SYSTEM):
    """For a throwaway engine: drops its scene, and opens a .blend or a checkpoint's folder."""

    path: str
