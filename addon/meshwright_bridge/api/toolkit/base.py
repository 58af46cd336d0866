"""What every toolkit operation is, and the kinds of parameter that they share."""

from typing import Annotated, Any, ClassVar

from .. import Json
from ..operations import OPERATIONS, Effect, Operation
from ..schema import AtMost, Between, Format

MAX_FACES = 5_000_000
"""The most that one operation may leave an object with."""
MAX_OBJECTS = 10_000
"""The most that one operation may make or name."""
MAX_POINTS = 1_000_000
FARTHEST_M = 1_000_000

Metres = Annotated[float, Format("metres"), Between(-FARTHEST_M, FARTHEST_M)]
"""The handler gets it in the scene's own units, as it does all that follow."""
Distance = Annotated[float, Format("metres"), Between(0, FARTHEST_M)]
Extent = Annotated[float, Format("metres"), Between(1e-6, FARTHEST_M)]
Point = tuple[Metres, Metres, Metres]
Degrees = Annotated[float, Between(-1e6, 1e6)]
Rotation = Annotated[tuple[Degrees, Degrees, Degrees], "Degrees about X, Y and Z."]
Fraction = Annotated[float, Between(0, 1)]
Frame = Annotated[int, Between(-1_048_574, 1_048_574)]
ObjectName = Annotated[str, Format("object")]
ObjectNames = Annotated[tuple[ObjectName, ...], AtMost(MAX_OBJECTS), "Names, or patterns such as `Leg*`."]
Colour = Annotated[str, Format("colour"), "As a screen shows it: `#c04030`, or a plain name such as `red`."]
FilePath = Annotated[str, Format("path"), "A relative path leads to the workspace."]
Settings = Annotated[
    Json | None, "Blender's own properties by name. Lengths are metres, angles degrees, and data goes by its name."
]


class Tool(Operation, name="tool", effect=Effect.EDIT):
    """Its handler is the function of the same name in the same family of `meshwright_bridge.toolkit`."""

    IN_TOOLKIT: ClassVar[bool] = True
    SELECTS: ClassVar[bool]
    """Its job is to change which objects are selected. Otherwise that is put back."""
    picture: ClassVar[bool] = True

    def __init_subclass__(cls, *, effect: Effect = Effect.EDIT, selects: bool = False, **options: Any) -> None:
        super().__init_subclass__(effect=effect, **options)
        cls.SELECTS = selects

    def label(self) -> str:
        subject = next(filter(None, (getattr(self, name, None) for name in ("name", "object", "preset"))), None)
        return f"{self.TITLE}: {subject}"[:80] if isinstance(subject, str) else self.TITLE

    @classmethod
    def family(cls) -> str:
        return cls.__module__.rpartition(".")[2]


del OPERATIONS[Tool.NAME]
