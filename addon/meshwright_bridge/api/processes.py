"""Starting Blender with the bridge in it, from the app or from another Blender."""

import os
import re
import subprocess
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
BOOT_SCRIPT = PACKAGE / "boot.py"
ADDON_REPORT = "Meshwright add-on: "
NO_CONSOLE: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)

_SECRET = re.compile(r"^ANTHROPIC_|^OPENAI_|API_?KEY|AUTH_TOKEN", re.IGNORECASE)


def child_environment() -> dict[str, str]:
    """This process's environment, less anything that can hold a model key."""
    return {name: value for name, value in os.environ.items() if not _SECRET.search(name)}


def blender_command(executable: str) -> list[str]:
    """A windowless Blender, free of the user's add-ons and preferences. Arguments for `boot.py` follow."""
    return [
        executable,
        "--background",
        "--factory-startup",
        "--python-exit-code",
        "1",
        "--python",
        str(BOOT_SCRIPT),
        "--",
    ]


def wheel_command(python: str) -> list[str]:
    """The same, from the `bpy` wheel. -P keeps the add-on's own folder out of the import path."""
    return [python, "-P", str(BOOT_SCRIPT), "--"]
