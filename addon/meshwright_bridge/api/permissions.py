"""What a call must ask for, and the terms that it runs under."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePath
from typing import Annotated, Literal

from .schema import Between

DEFAULT_TIMEOUT_S = 300
MAX_APPROVALS_A_CALL = 25
DENIED = "The user did not allow it. Do not look for another way."


class Permission(StrEnum):
    EDIT = "edit"
    READ = "read"
    WRITE = "write"
    DELETE = "delete"
    PROCESS = "process"
    NETWORK = "network"
    PREFERENCES = "preferences"
    PERSIST = "persist"
    SPEND = "spend"
    TOOL = "tool"
    UNGUARDED = "unguarded"


_WISHES = {
    Permission.EDIT: "change the scene",
    Permission.READ: "read a file that the scene does not use",
    Permission.WRITE: "write a file",
    Permission.DELETE: "delete or move a file",
    Permission.PROCESS: "start or control another program",
    Permission.NETWORK: "use the network",
    Permission.PREFERENCES: "change Blender's preferences",
    Permission.PERSIST: "leave code running after it ends",
    Permission.SPEND: "spend money",
    Permission.TOOL: "use a tool of another server",
    Permission.UNGUARDED: "run a script with no rollback and no guard",
}


@dataclass(frozen=True)
class Need:
    permission: Permission
    target: str

    @property
    def nobody_to_ask(self) -> str:
        return f"No Meshwright window is there to ask. Open one, or start with `--allow {self.permission}`."

    def refusal(self, why: str) -> str:
        return f"The call wanted to {_WISHES[self.permission]}: {self.target}\n{why}"


@dataclass(frozen=True)
class Grant:
    permission: Permission
    target: str = ""
    reach: Literal["exact", "folder", "tree", "any"] = "exact"
    """`folder` covers what lies directly in `target`, and `tree` covers `target` and all below it."""

    @staticmethod
    def once(need: Need) -> "Grant":
        """Deleting a folder deletes what is in it."""
        return Grant(need.permission, need.target, "tree" if need.permission is Permission.DELETE else "exact")

    def covers(self, need: Need) -> bool:
        if need.permission != self.permission:
            return False
        match self.reach:
            case "exact":
                return need.target == self.target
            case "folder":
                return PurePath(need.target).parent == PurePath(self.target)
            case "tree":
                return PurePath(need.target).is_relative_to(self.target)
        return True


@dataclass(frozen=True)
class Terms:
    """Set by the calling program, never by the model."""

    workspace: str = ""
    timeout: Annotated[float, Between(0.01, 86_400)] = DEFAULT_TIMEOUT_S
    grants: tuple[Grant, ...] = ()
    ask_before_edits: bool = False
    document: str = ""
    """If given, an edit is refused once another scene has been loaded."""
    burst: bool = False
    """Another call may follow at once, so Blender waits a moment for it before it redraws."""
    users_file: str = ""
    """A .blend that is open in another Blender, and is guarded like this one's own."""
    window: str = ""
    """The name of the subscriber that answers its questions. With none, the newest approver does."""
    client: str = ""
    """The name of a calling program that is no Meshwright window. Windows then show the call."""
    evidence: bool = False
    """An edit is answered with a report on what it changed, and a picture."""
    gesture: str = ""
    """Marks an edit as the user's own. Edits in a row with the same gesture share one undo step."""
