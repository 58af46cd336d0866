"""The user's settings, each declared once."""

from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import platformdirs
from pydantic import BaseModel, Field

from meshwright.core.errors import UserError
from meshwright.core.text import tr_later
from meshwright.store import documents
from meshwright_bridge.api.files import home
from meshwright_bridge.api.permissions import DEFAULT_TIMEOUT_S

_MODEL, _AGENT, _PRICES, _APP = tr_later("Model"), tr_later("Agent"), tr_later("Prices"), tr_later("App")


def _shown(default: Any, page: str, title: str, **rest: Any) -> Any:
    return Field(default=default, title=title, json_schema_extra={"page": page}, **rest)


def _price(title: str) -> Any:
    return _shown(0.0, _PRICES, title, ge=0, le=1_000_000, description=tr_later("Not entered"))


class ExportChoices(BaseModel):
    folder: str = ""
    """Empty for the workspace."""
    projects: dict[str, str] = {}
    """The folder for a game engine's preset."""
    lods: bool = False
    collision: bool = False
    replace: bool = False


class ServerEntry(BaseModel):
    """Another MCP server, with a command or else an address. `${secret:ID}` stands for a value in the keyring."""

    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str = ""
    url: str = ""
    headers: dict[str, str] = {}
    sse: bool = False
    enabled: bool = True
    tools_prefix: str = ""
    """Empty for the server's name."""


class Settings(documents.Document, extra="allow"):
    provider: Literal["anthropic", "openai"] = _shown("anthropic", _MODEL, tr_later("Provider"))
    model: str = _shown("claude-opus-5-6", _MODEL, tr_later("Model"), min_length=1)
    effort: Literal["default", "low", "medium", "high", "xhigh", "max"] = _shown("default", _MODEL, tr_later("Effort"))
    web_search: bool = _shown(False, _MODEL, tr_later("Let it search the web, which Anthropic charges for"))
    send_pictures: bool = _shown(True, _MODEL, tr_later("Send it pictures"))
    verify: bool = False
    ask_before_edits: bool = _shown(False, _AGENT, tr_later("Ask before every edit"))
    no_scripts: bool = _shown(False, _AGENT, tr_later("No scripts: the agent may use its tools, but not run Python"))
    script_timeout_s: int = _shown(DEFAULT_TIMEOUT_S, _AGENT, tr_later("Longest script, in seconds"), ge=1, le=86_400)
    max_steps: int = _shown(60, _AGENT, tr_later("Most steps in one turn"), ge=1, le=1000)
    max_tokens: int = _shown(1_000_000, _AGENT, tr_later("Most new tokens in one turn"), ge=1, le=10**9)
    max_replans: int = _shown(2, _AGENT, tr_later("Most rounds of mending"), ge=0, le=10)
    context_tokens: int = _shown(150_000, _AGENT, tr_later("Summarise a chat past, in tokens"), ge=4000, le=10**7)
    price_input: float = _price(tr_later("A million tokens in"))
    price_output: float = _price(tr_later("A million tokens out"))
    price_cache_read: float = _price(tr_later("A million read from the cache"))
    price_cache_write: float = _price(tr_later("A million written to the cache"))
    workspace: str = _shown(
        "", _APP, tr_later("Workspace folder"), description=tr_later("Meshwright, in your documents")
    )
    blender: str = _shown("", _APP, tr_later("Blender program"), description=tr_later("Found by itself"))
    theme: Literal["system", "light", "dark"] = _shown("system", _APP, tr_later("Theme"))
    language: Literal["system", "en", "zh_CN"] = _shown("system", _APP, tr_later("Language"))
    checkpoint_megabytes: int = _shown(4000, _APP, tr_later("Room for checkpoints, in MB"), ge=1, le=1_000_000)
    exports: ExportChoices = ExportChoices()
    servers: dict[str, ServerEntry] = Field(default_factory=dict)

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


def update_settings(changes: dict[str, Any], known: Settings) -> Settings:
    """`known` stands in for a file that is missing or damaged."""
    with suppress(UserError):
        known = documents.load(Settings, _path(), set_aside=False) or known
    save_settings(updated := known.model_copy(update=changes))
    return updated


def _path() -> Path:
    return home() / "settings.json"
