"""The names, folders and tools that every installer shares."""

import platform
import subprocess
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]

VERSION: str = _PROJECT["version"]
SUMMARY: str = _PROJECT["description"]
PROCESSOR = platform.machine().lower().replace("amd64", "x86_64")

# Their names differ by more than case, which Windows and macOS ignore.
CONSOLE_PROGRAM, WINDOWED_PROGRAM = "meshwright", "meshwright-app"
ICON = ROOT / "resources" / "icons" / "app.svg"
ICON_FILE, LICENCES_FILE = "meshwright.ico", "LICENCES.txt"
"""The spec writes both into PyInstaller's work folder."""


def download_name(system: str) -> str:
    return f"meshwright-{VERSION}-{system}-{PROCESSOR}"


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def output_of(*command: str | Path, folder: Path | None = None) -> str:
    return subprocess.run(command, check=True, cwd=folder, stdout=subprocess.PIPE, text=True).stdout.strip()
