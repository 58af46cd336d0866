"""Asking Blender for an export, and its report in words. The window, the commands and the agent's steps share it."""

from collections.abc import Callable

from pydantic import BaseModel

from meshwright.blender.link import Link
from meshwright.core.measures import describe_size
from meshwright.core.text import tr
from meshwright.store.chats import Saved
from meshwright_bridge.api.file_operations import LONGEST_S, Export
from meshwright_bridge.api.permissions import Grant, Permission, Terms

BY_THE_USER = Terms(
    timeout=LONGEST_S,
    grants=tuple(Grant(each, reach="any") for each in (Permission.READ, Permission.WRITE, Permission.DELETE)),
)
"""They chose the place themselves, so nothing is asked."""


class Exported(BaseModel):
    files: list[str]
    """The model first, then what must stay beside it."""
    size_m: list[float]
    triangles: int
    materials: list[str]
    bones: int
    actions: list[str]
    notes: list[str]
    lost: list[str]
    faults: list[str]

    @property
    def warnings(self) -> list[str]:
        return [*self.faults, *self.lost]

    def figures(self) -> str:
        counts = {
            tr("Triangles: {count:,}"): self.triangles,
            tr("Materials: {count:,}"): len(self.materials),
            tr("Bones: {count:,}"): self.bones,
            tr("Animations: {count:,}"): len(self.actions),
        }
        size = describe_size(self.size_m, in_millimetres=self.files[0].lower().endswith(".stl"))
        return " · ".join([size, *(text.format(count=count) for text, count in counts.items() if count)])

    def as_entry(self) -> Saved:
        return Saved(files=self.files, notes=self.warnings)


async def export(link: Link, order: Export, advanced: Callable[[float], None] | None = None) -> Exported:
    return Exported.model_validate((await link.call(order, BY_THE_USER, advanced)).message["result"])
