"""The operation behind `meshwright bench`. It has no title, so the agent is never offered it."""

from typing import Annotated

from .operations import Effect, Operation


class MeasureShape(Operation, name="measure_shape", effect=Effect.READ):
    """Facts about the visible geometry, whatever its names and joins, and a fingerprint of each object."""

    apart_from: Annotated[tuple[str, ...], "Objects that the facts leave out. Others may still rest on them."] = ()
