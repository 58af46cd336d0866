"""The toolkits: typed operations that need no script. Each module is a family."""

from ..operations import OPERATIONS
from . import (
    animation,
    annotation,
    baking,
    buildings,
    creatures,
    curves,
    materials,
    measuring,
    mesh,
    modifiers,
    nodes,
    objects,
    physics,
    placement,
    rigging,
    scenes,
    sculpt,
    staging,
    uvs,
)
from .base import Tool

FAMILIES = (
    animation,
    annotation,
    baking,
    buildings,
    creatures,
    curves,
    materials,
    measuring,
    mesh,
    modifiers,
    nodes,
    objects,
    physics,
    placement,
    rigging,
    scenes,
    sculpt,
    staging,
    uvs,
)
TOOLKIT = {
    name: kind
    for family in FAMILIES
    for name, kind in OPERATIONS.items()
    if issubclass(kind, Tool) and kind.__module__ == family.__name__
}
