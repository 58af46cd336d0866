"""Where the app finds its own files."""

import sys
from pathlib import Path

from meshwright_bridge.api.files import home
from meshwright_bridge.api.processes import BUNDLE

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel or an installer holds the resources inside the package, and a checkout beside it.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent.parent / "resources"


def own_command() -> list[str]:
    """Starts Meshwright with standard streams, which an installer's windowed program lacks on Windows."""
    if BUNDLE:
        return [str(Path(sys.executable).with_stem("meshwright"))]
    return [sys.executable, "-P", "-m", "meshwright"]


def log_file(name: str) -> Path:
    folder = home() / "logs"
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder / f"{name}.log"
