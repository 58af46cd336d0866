"""Modifiers."""

from typing import Annotated

from .base import ObjectName, Settings, Tool


class ModifierAdd(
    Tool, name="modifier_add", title="Add a modifier", words="subdivision mirror array solidify thickness"
):
    """Add any of Blender's modifiers to an object, such as BEVEL, SUBSURF, MIRROR, ARRAY or SOLIDIFY."""

    object: ObjectName
    type: Annotated[str, "Blender's identifier for it."]
    settings: Settings = None
