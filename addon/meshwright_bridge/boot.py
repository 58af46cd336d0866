"""Runs the bridge in a Blender where it is not installed: `blender --python boot.py -- MODE ...`."""

import importlib
import importlib.util
import os
import sys
from pathlib import Path


def main(arguments: list[str]) -> None:
    # Loaded by location: adding the parent folder to sys.path would expose the app's own libraries to Blender.
    name = "meshwright_bridge"
    spec = importlib.util.spec_from_file_location(name, Path(__file__).with_name("__init__.py"))
    assert spec and spec.loader
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
    importlib.import_module("bpy")  # The wheel provides mathutils and gpu only once it is loaded.
    importlib.import_module(f"{name}.modes").main(arguments)


def join(home: str) -> dict[str, int]:
    """In a Blender that is already open, when another add-on runs this for us."""
    bpy = importlib.import_module("bpy")
    if bpy.app.background:
        raise RuntimeError("That Blender has no window. Start it with `--command meshwright` instead.")
    if hasattr(bpy.types, "MESHWRIGHT_PT_status"):
        raise RuntimeError("That Blender has the add-on already. Turn it on in the Meshwright tab of its sidebar.")
    os.environ["MESHWRIGHT_HOME"] = home
    main(["window"])
    return {"pid": os.getpid()}


if __name__ == "__main__":
    main(sys.argv[sys.argv.index("--") + 1 :])
