"""What a Blender started through `boot.py` does: be a window, an engine, a worker, or answer a question."""

import argparse
import ctypes
import os
import shutil
import signal
import sys
import threading
from pathlib import Path
from typing import NoReturn

import bpy

from . import lifecycle
from .api import checkpoints
from .api.errors import BridgeError
from .api.processes import ADDON_REPORT
from .exchange import blend, exporting, importing
from .ops import render, worker
from .picture import graphics
from .safety import snapshot

_PR_SET_PDEATHSIG = 1
_WORK = {"export": exporting.work, "copy": blend.save_copy, "import": importing.work, "render": render.work}


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("mode", choices=["window", "engine", "graphics", "report", *_WORK])
    parser.add_argument("--id")
    parser.add_argument("--file")
    options = parser.parse_args(arguments)
    if options.mode == "window":
        if not hasattr(bpy.types, "MESHWRIGHT_PT_status"):  # An installed copy is already at work.
            lifecycle.register()
        return
    if options.mode == "report":
        print(ADDON_REPORT + _installed_copy())
        _exit(0)
    _end_with_owner()
    if options.mode == "engine":
        lifecycle.serve("engine", options.id, _open_scene(options.id, options.file))
    elif options.mode in _WORK:
        worker.carry_out(Path(options.file), _WORK[options.mode])
    else:
        graphics.try_out()
    _exit(0)


def _installed_copy() -> str:
    """The folder of the add-on that the user's preferences enable."""
    names = [name for name in bpy.context.preferences.addons.keys() if name.endswith(f".{__package__}")]  # noqa: SIM118
    return next((str(Path(sys.modules[name].__file__ or "").parent) for name in names if name in sys.modules), "")


def _exit(code: int) -> NoReturn:
    """Skips Blender's slow teardown, but for its temp folder."""
    sys.stdout.flush()
    folder = Path(bpy.app.tempdir)
    if folder.name.startswith("blender_"):  # Otherwise it is the system's own.
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(code)


def _open_scene(engine_id: str, file: str | None) -> str | None:
    if saved := checkpoints.listed(checkpoints.engine_folder(engine_id)):
        return snapshot.restore(saved[-1]).document
    if not file:
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        return None
    try:
        snapshot.open_file(Path(file))
    except BridgeError as error:
        print(error, flush=True)
        _exit(1)
    return None


def _end_with_owner() -> None:
    """The owner holds our standard input open, and the OS closes it however the owner ends."""
    owner = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # A script that calls input() gets an error, not a hang.

    def wait() -> None:
        while os.read(owner, 1):
            pass
        lifecycle.withdraw()
        _exit(0)

    threading.Thread(target=wait, name="meshwright-owner", daemon=True).start()
    if sys.platform == "linux":
        # That thread cannot run during a native call, which may last for hours.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
