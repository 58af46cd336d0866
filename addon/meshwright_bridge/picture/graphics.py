"""Whether a windowless Blender can use the graphics card. Trying where it cannot aborts the whole process."""

import os
import subprocess
from contextlib import suppress
from enum import Enum, auto
from functools import cache
from pathlib import Path

import bpy
import gpu

from ..api.files import home
from ..api.processes import NO_CONSOLE, child_environment
from ..blender_context import own_command

_SUCCESS = "The graphics work."


class Graphics(Enum):
    OFFSCREEN = auto()
    RENDER_ONLY = auto()  # Before `gpu.init` was added.
    NONE = auto()


@cache
def available() -> Graphics:
    if not bpy.app.background:
        return Graphics.OFFSCREEN
    worked_last_time = home() / "cache" / f"graphics-{bpy.app.version_string}"
    if not worked_last_time.exists() and not _works_in_another_process():
        return Graphics.NONE
    worked_last_time.unlink(missing_ok=True)
    graphics = start()
    with suppress(OSError):
        worked_last_time.parent.mkdir(parents=True, exist_ok=True)
        worked_last_time.touch()
    return graphics


def start() -> Graphics:
    if not bpy.app.binary_path:
        # The wheel's Mesa may not be that of the user's Blender. Sharing a cache, one resizes a file that the other
        # has mapped, and the user's Blender dies of SIGBUS.
        os.environ["MESA_SHADER_CACHE_DIR"] = str(
            Path(os.environ.get("MESA_SHADER_CACHE_DIR", home() / "cache")) / "wheel"
        )
        Path(os.environ["MESA_SHADER_CACHE_DIR"]).mkdir(parents=True, exist_ok=True)
    if hasattr(gpu, "init"):
        gpu.init()
        return Graphics.OFFSCREEN
    return Graphics.RENDER_ONLY


def try_out() -> None:
    if start() is Graphics.RENDER_ONLY:
        render = bpy.context.scene.render
        render.engine, render.resolution_percentage = "BLENDER_WORKBENCH", 1
        bpy.ops.render.render()
    print(_SUCCESS)


def _works_in_another_process() -> bool:
    with subprocess.Popen(
        [*own_command(), "graphics"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=child_environment(),
        creationflags=NO_CONSOLE,
    ) as trial:
        assert trial.stdout
        return _SUCCESS.encode() in trial.stdout.read()
