"""Modifiers."""

from typing import Annotated

from .. import Json
from ..operations import Effect
from ..schema import Between
from .base import ObjectName, Settings, Tool

Inputs = Annotated[Json | None, "For Geometry Nodes: values by input name, in metres and degrees. Counts to a million."]
Position = Annotated[int | None, Between(0, 1000), "Its place in the stack. 0 is first."]


class ModifierAdd(Tool, name="modifier_add", title="Add a modifier"):
    """Add any of Blender's modifiers to an object, such as BEVEL, SUBSURF, MIRROR, ARRAY, SOLIDIFY or NODES.

    A stack that would give over 5 million faces is refused. NODES takes its `node_group` in `settings`.
    """

    object: ObjectName
    type: Annotated[str, "Blender's identifier for it."]
    settings: Settings = None
    inputs: Inputs = None
    name: str | None = None
    position: Position = None


class ModifierConfigure(Tool, name="modifier_configure", title="Change a modifier"):
    """Change a modifier's settings, its Geometry Nodes inputs or its place in the stack, up to 5 million faces."""

    object: ObjectName
    modifier: str
    settings: Settings = None
    inputs: Inputs = None
    position: Position = None


class ModifierList(Tool, name="modifier_list", effect=Effect.READ, title="List modifiers"):
    """List an object's modifiers in order, with their settings and Geometry Nodes inputs."""

    object: ObjectName
    all_settings: Annotated[bool, "Also those that are at their defaults."] = False


class ModifierApply(Tool, name="modifier_apply", title="Apply modifiers"):
    """Make modifiers a lasting part of a mesh. A shared mesh is copied first."""

    object: ObjectName
    modifier: Annotated[str | None, "If left out, all but armatures, simulations and those switched off."] = None


class ModifierRemove(Tool, name="modifier_remove", title="Remove a modifier"):
    """Take a modifier off an object."""

    object: ObjectName
    modifier: str
