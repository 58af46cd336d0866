"""Slow work goes to a throwaway Blender with a copy of the scene, so the user's is neither changed nor held up."""

import asyncio
import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import bpy

from ..api import Json
from ..api.errors import BridgeError
from ..api.files import write_atomically
from ..api.processes import NO_CONSOLE, child_environment
from ..blender_context import in_viewport, own_command
from ..link.call import Call, Outcome, Reply
from ..safety import snapshot
from .services import Job

_CHECKPOINT, _ORDER, _OUTCOME, _PROGRESS = "scene", "order.json", "outcome.json", "progress"


def hand_over(job: Job, mode: str, order: Json, finish: Callable[[Json, Path], Reply]) -> Outcome:
    """`finish` is given the worker's outcome and its folder."""
    folder = Path(tempfile.mkdtemp(prefix="meshwright-", dir=bpy.app.tempdir))
    try:
        job.services.save_checkpoint(folder / _CHECKPOINT)
        (folder / _ORDER).write_text(json.dumps(order), "utf-8")
    except BaseException:
        shutil.rmtree(folder)
        raise
    return _watch([*own_command(), mode, "--file", str(folder)], folder, job.call, finish)


def carry_out(folder: Path, work: Callable[[Json, Path], Json]) -> None:
    """The worker's side."""
    snapshot.restore(folder / _CHECKPOINT)
    with in_viewport():
        outcome = work(json.loads((folder / _ORDER).read_bytes()), folder)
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
                env=child_environment(),
                creationflags=NO_CONSOLE,
            ) as worker,
        ):
            try:
                reported = 0.0
                while worker.poll() is None and not call.stop.reason:
                    await asyncio.sleep(0.01)  # This loop cannot watch a process on Windows.
                    with suppress(OSError):
                        if (fraction := float((folder / _PROGRESS).read_bytes())) > reported:
                            call.advance(call, reported := fraction)
            finally:
                worker.kill()
        call.stop.check()
        if not (folder / _OUTCOME).exists():
            last_words = (folder / "log").read_text("utf-8", errors="replace").strip()[-500:]
            raise BridgeError(f"The {call.operation.NAME} stopped unexpectedly. {last_words}")
        return finish(json.loads((folder / _OUTCOME).read_bytes()), folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
