"""Slow work goes to a throwaway Blender with a copy of the scene, so the user's is neither changed nor held up."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy

from ..api import Json
from ..api.errors import BridgeError, Code
from ..api.files import write_atomically
from ..api.processes import NO_CONSOLE, child_environment
from ..blender_context import own_command
from ..link.call import Call, Reply, as_bridge_error
from ..safety import snapshot
from .services import Job

_CHECKPOINT, _ORDER, _OUTCOME, _PROGRESS = "scene", "order.json", "outcome.json", "progress"
_FULL_BYTES, _MOST_NESTED_CALLS = 2**20, 100_000
_LOW_PRIORITY, _NICENESS = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0), 5


def hand_over(
    job: Job, mode: str, order: Json, finish: Callable[[Json, Path], Reply], *, scene: bool = True
) -> Coroutine[Any, Any, Reply]:
    """`finish` is given the worker's outcome and its folder, on a thread of its own."""
    folder = Path(tempfile.mkdtemp(prefix="meshwright-", dir=bpy.app.tempdir))
    try:
        if scene:
            job.services.save_checkpoint(folder / _CHECKPOINT)
        (folder / _ORDER).write_text(json.dumps(order), "utf-8")
    except BaseException:
        shutil.rmtree(folder)
        raise
    return _watch([*own_command(), mode, "--file", str(folder)], folder, job.call, finish)


def carry_out(folder: Path, work: Callable[[Json, Path], Json]) -> None:
    """The worker's side."""
    sys.setrecursionlimit(_MOST_NESTED_CALLS)  # Blender's glTF code makes several for each level of parenting.
    try:
        if (folder / _CHECKPOINT).exists():
            snapshot.restore(folder / _CHECKPOINT)
        outcome = work(json.loads((folder / _ORDER).read_bytes()), folder)
        if shutil.disk_usage(folder).free < _FULL_BYTES:  # Some exporters then stop short, and say nothing.
            raise BridgeError(f"The disk that holds {folder.parent} is full.")
    except Exception as error:
        failure = as_bridge_error(error)
        outcome = {"error": str(failure), "code": failure.code}
    (folder / _OUTCOME).write_text(json.dumps(outcome), "utf-8")


def note_progress(folder: Path, fraction: float) -> None:
    with suppress(OSError):  # Windows does not replace a file that is being read.
        write_atomically(folder / _PROGRESS, str(fraction).encode(), durable=False)


async def _watch(command: list[str], folder: Path, call: Call, finish: Callable[[Json, Path], Reply]) -> Reply:
    try:
        with (
            (folder / "log").open("wb") as log,
            subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env=child_environment() | dict.fromkeys(("TEMP", "TMP", "TMPDIR"), str(folder)),  # It may be killed.
                creationflags=NO_CONSOLE | _LOW_PRIORITY,
            ) as worker,
        ):
            try:
                if sys.platform != "win32":  # The user's Blender and our window come first.
                    os.setpriority(os.PRIO_PROCESS, worker.pid, min(os.nice(0) + _NICENESS, 19))
                reported = 0.0
                while worker.poll() is None and not call.stop.reason:
                    await asyncio.sleep(0.01)  # This loop cannot watch a process on Windows.
                    with suppress(OSError):
                        if (fraction := float((folder / _PROGRESS).read_bytes())) > reported:
                            call.advance(call, reported := fraction)
            finally:
                worker.kill()
        call.stop.check()
        if worker.returncode or not (folder / _OUTCOME).exists():
            last_words = (folder / "log").read_text("utf-8", errors="replace").strip()[-500:]
            raise BridgeError(f"The second Blender that did this work has crashed, and yours is unharmed. {last_words}")
        if "error" in (outcome := json.loads((folder / _OUTCOME).read_bytes())):
            raise BridgeError(outcome["error"], Code(outcome["code"]))
        return await asyncio.to_thread(finish, outcome, folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
