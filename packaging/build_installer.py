"""Builds the installer for the system that this runs on, and the add-on's own zip."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import for_linux
import for_macos
import for_windows
from meshwright.blender.addon_files import write_addon_zip
from project import HERE, LICENCES_FILE, ROOT, VERSION, run

_SYSTEMS = {"linux": for_linux, "darwin": for_macos, "win32": for_windows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist", metavar="DIR", help="the folder for the downloads")
    out, system = parser.parse_args().out.resolve(), _SYSTEMS[sys.platform]
    if missing := [tool for tool in system.TOOLS if not shutil.which(tool)]:
        sys.exit(f"The build needs {', '.join(missing)} on PATH. See docs/installing.md.")
    out.mkdir(parents=True, exist_ok=True)
    addon = out / f"meshwright-addon-{VERSION}.zip"
    write_addon_zip(addon)
    with tempfile.TemporaryDirectory() as folder:
        downloads = system.package(_freeze(Path(folder)), out)
    for file in (*downloads, addon):
        print(f"{file}  {file.stat().st_size / 1e6:.1f} MB")


def _freeze(work: Path) -> Path:
    """Gives a folder with `Meshwright/` in it, and on macOS `Meshwright.app`."""
    frozen = work / "frozen"
    folders = ("--distpath", frozen, "--workpath", work)
    run(sys.executable, "-m", "PyInstaller", "--log-level", "WARN", *folders, HERE / "meshwright.spec")
    shutil.copy(work / "meshwright" / LICENCES_FILE, frozen / "Meshwright")  # Where it will be seen.
    return frozen


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        # Not the whole command, which may hold a password.
        sys.exit(f"The build stopped: {Path(error.cmd[0]).name} failed with code {error.returncode}.")
