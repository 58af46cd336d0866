"""Where the app finds its own files."""

from pathlib import Path

from meshwright_bridge.api.files import home

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds the resources inside the package, and a checkout beside it.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent.parent / "resources"


def log_file(name: str) -> Path:
    folder = home() / "logs"
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder / f"{name}.log"
