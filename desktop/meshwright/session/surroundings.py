"""What a turn is handed to do its work."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from meshwright.session.approvals import Approvals
from meshwright.session.connection import Connection
from meshwright.session.hub import Hub
from meshwright.session.timeline import Timeline
from meshwright.store.chats import Entry
from meshwright.store.settings import Settings


@dataclass(frozen=True)
class Surroundings:
    settings: Settings
    connection: Connection
    timeline: Timeline
    approvals: Approvals
    hub: Hub
    out: Path | None
    """Where each run's results go. With none, a run that edits gets a new folder in the workspace."""
    show: Callable[[Entry], None]
    verify: bool
