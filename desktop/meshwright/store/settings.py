"""The user's settings, each declared once."""

from pathlib import Path

import platformdirs
from pydantic import Field

from meshwright.core.errors import UserError
from meshwright.store import documents
from meshwright_bridge.api.files import home
from meshwright_bridge.api.permissions import DEFAULT_TIMEOUT_S


class Settings(documents.Document, extra="allow"):
    model: str = Field(default="claude-opus-5-6", min_length=1, title="Model")
    workspace: str = Field(default="", title="Workspace folder", description="Meshwright, in your documents")
    blender: str = Field(default="", title="Blender program", description="Found by itself")
    ask_before_edits: bool = Field(default=False, title="Ask before every edit")
    no_scripts: bool = Field(default=False, title="No scripts: the agent may look, but not run Python")
    script_timeout_s: int = Field(default=DEFAULT_TIMEOUT_S, ge=1, le=86_400, title="Longest script, in seconds")
    max_steps: int = Field(default=60, ge=1, le=1000, title="Most steps in one turn")
    checkpoint_megabytes: int = Field(default=4000, ge=1, le=1_000_000, title="Room for checkpoints, in MB")

    def workspace_folder(self) -> Path:
        chosen = Path(self.workspace).expanduser()
        return chosen.absolute() if self.workspace else platformdirs.user_documents_path() / "Meshwright"


def load_settings(*, set_aside: bool = True) -> Settings:
    return documents.load(Settings, _path(), set_aside=set_aside) or Settings()


def save_settings(settings: Settings) -> None:
    try:
        load_settings()  # Sets a damaged file aside.
    except UserError:
        if _path().exists():
            raise
    documents.save(settings, _path())


def _path() -> Path:
    return home() / "settings.json"
