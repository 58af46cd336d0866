"""The operations behind the window's tree, inspector and preview.

They name things by Blender's session id, since a name can change or, with linked files, be shared.
"""

from enum import IntFlag, auto
from typing import Annotated, Literal, NamedTuple

from .operations import Effect, Operation, Viewpoint
from .schema import Between

COLLECTION = "COLLECTION"


class State(IntFlag):
    SELECTED = auto()
    ACTIVE = auto()
    HIDDEN = auto()  # By a switch of its own.
    UNSEEN = auto()  # For any reason.
    LINKED = auto()


class Row(NamedTuple):
    """A line of the scene tree. An object has one for each collection that holds it."""

    key: str
    parent: str
    id: int
    name: str
    type: str
    state: int


class ReadOutline(Operation, name="read_outline", effect=Effect.READ):
    """The rows that differ from version `since`, and the keys of those that are gone. All, if that is not kept."""

    since: str = ""


class Select(Operation, name="select", effect=Effect.VIEW):
    """Changes the selection. Outside Object Mode it does nothing, unless told to leave that mode."""

    ids: tuple[int, ...]
    how: Literal["replace", "add", "remove"] = "replace"
    leave_mode: bool = False


class Rename(Operation, name="rename", effect=Effect.EDIT):
    id: int
    name: str

    def label(self) -> str:
        return "Rename"


class SetVisible(Operation, name="set_visible", effect=Effect.EDIT):
    ids: tuple[int, ...]
    visible: bool

    def label(self) -> str:
        return "Show" if self.visible else "Hide"


class Inspect(Operation, name="inspect", effect=Effect.READ):
    """An object's size, triangles, materials and modifiers, with the inputs of its Geometry Nodes."""

    id: int


class SetModifierInput(Operation, name="set_modifier_input", effect=Effect.EDIT):
    id: int
    modifier: str
    socket: str
    value: float
    axis: Annotated[int, "Which part of a vector.", Between(0, 3)] = 0

    def label(self) -> str:
        return f"Adjust {self.modifier}"


class Pick(Operation, name="pick", effect=Effect.READ):
    """The object at a point of a preview frame, given as fractions of it from the top left."""

    unproject: Annotated[tuple[float, ...], "As the frame gave it."]
    x: float
    y: float


class SetFrame(Operation, name="set_frame", effect=Effect.VIEW):
    frame: Annotated[int, Between(-1_048_574, 1_048_574)]


class Render(Operation, name="render", effect=Effect.SYSTEM):
    """A full render as a PNG, made from a copy in a worker. Through the scene's camera, it has the scene's size."""

    width: Annotated[int, Between(16, 4096)]
    height: Annotated[int, Between(16, 4096)]
    viewpoint: Viewpoint = Viewpoint()
