"""The user's settings, each declared once."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import Field

from meshwright.core.errors import UserError
from meshwright.core.text import tr_later
from meshwright.store import documents
from meshwright_bridge.api.files import home
from meshwright_bridge.api.permissions import DEFAULT_TIMEOUT_S


class Settings(documents.Document, extra="allow"):
    model: str = Field(default="claude-opus-5-6", min_length=1, title=tr_later("Model"))
    workspace: str = Field(
        default="", title=tr_later("Workspace folder"), description=tr_later("Meshwright, in your documents")
    )
    blender: str = Field(default="", title=tr_later("Blender program"), description=tr_later("Found by itself"))
    theme: Literal["system", "light", "dark"] = Field(default="system", title=tr_later("Theme"))
    language: Literal["system", "en", "zh_CN"] = Field(default="system", title=tr_later("Language"))
    verify: bool = False
    ask_before_edits: bool = Field(default=False, title=tr_later("Ask before every edit"))
    no_scripts: bool = Field(default=False, title=tr_later("No scripts: the agent may look, but not run Python"))
    script_timeout_s: int = Field(
        default=DEFAULT_TIMEOUT_S, ge=1, le=86_400, title=tr_later("Longest script, in seconds")
    )
    max_steps: int = Field(default=60, ge=1, le=1000, title=tr_later("Most steps in one turn"))
    checkpoint_megabytes: int = Field(default=4000, ge=1, le=1_000_000, title=tr_later("Room for checkpoints, in MB"))

    def workspace_folder(self) -> Path:
        chosen = Path(self.workspace).expanduser()
        return chosen.absolute() if self.workspace else platformdirs.user_documents_path() / "Meshwright"


def load_settings(*, set_aside: bool = True) -> Settings:
    return documents.load(Settings, _path(), set_aside=set_aside) or Settings()


def readable_settings() -> Settings:
    """For those who leave a damaged file to the window."""
    with suppress(UserError):
        return load_settings(set_aside=False)
    return Settings()


def save_settings(settings: Settings) -> None:
    try:
        load_settings()  # Sets a damaged file aside.
    except UserError:
        if _path().exists():
            raise
    documents.save(settings, _path())


def _path() -> Path:
    return home() / "settings.json"
