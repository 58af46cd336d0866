"""Starting Blender with the bridge in it, from the app or from another Blender."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
BOOT_SCRIPT = PACKAGE / "boot.py"
ADDON_VERSION: str = tomllib.loads((PACKAGE / "blender_manifest.toml").read_text("utf-8"))["version"]
ADDON_REPORT = "Meshwright add-on: "
OFFICIAL_PORT = 9876
NO_CONSOLE: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)
BUNDLE: str = getattr(sys, "_MEIPASS", "")
"""The folder of the app's libraries, when it came from an installer."""

_SECRET = re.compile(r"^ANTHROPIC_|^OPENAI_|API_?KEY|AUTH_TOKEN", re.IGNORECASE)


def child_environment() -> dict[str, str]:
    """This process's environment, less anything that can hold a model key."""
    environment = {name: value for name, value in os.environ.items() if not _SECRET.search(name)}
    if BUNDLE:  # On Windows, Qt finds its own libraries through PATH. A child must not.
        environment["PATH"] = os.pathsep.join(
            folder for folder in os.get_exec_path() if not Path(folder).is_relative_to(BUNDLE)
        )
    return environment


def blender_command(executable: str, boot_script: Path = BOOT_SCRIPT) -> list[str]:
    """A windowless Blender, free of the user's add-ons and preferences. Arguments for `boot.py` follow."""
    return [
        executable,
        "--background",
        "--factory-startup",
        "--python-exit-code",
        "1",
        "--python",
        str(boot_script),
        "--",
    ]


def wheel_command(python: str) -> list[str]:
    """The same, from the `bpy` wheel. -P keeps the add-on's own folder out of the import path."""
    return [python, "-P", str(BOOT_SCRIPT), "--"]
