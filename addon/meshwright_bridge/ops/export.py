"""Exports. A throwaway Blender writes them from a copy, so the user's scene is neither changed nor held up."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import bpy

from ..api.errors import BridgeError, Code
from ..api.operations import Export
from ..api.processes import NO_CONSOLE, child_environment
from ..blender_context import own_command
from ..link.call import Reply, StopSignal
from .export_worker import CHECKPOINT, EXPORTERS, ORDER, OUTCOME
from .services import Job


def export(operation: Export, job: Job) -> Callable[[], Reply]:
    paths = [job.call.workspace / path for path in operation.paths]
    for path in paths:
        if path.suffix.lower() not in EXPORTERS:
            raise BridgeError(f"Cannot export {path.name!r}. The formats are {', '.join(EXPORTERS)}.")
        if path.exists():
            raise BridgeError(f"{path} already exists, and an export never replaces a file.")
    folder = Path(tempfile.mkdtemp(prefix="meshwright-", dir=bpy.app.tempdir))
    try:
        job.services.save_checkpoint(folder / CHECKPOINT)
        (folder / ORDER).write_text(json.dumps(list(map(str, paths))), "utf-8")
    except BaseException:
        shutil.rmtree(folder)
        raise
    command = [*own_command(), "worker", "--file", str(folder)]
    return lambda: _run_worker(command, folder, job.call.stop)


def _run_worker(command: list[str], folder: Path, stop: StopSignal) -> Reply:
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
            stop.on_stop = worker.kill
            stop.check()
            worker.wait()
        stop.check()
        if not (folder / OUTCOME).exists():
            last_words = (folder / "log").read_text("utf-8", errors="replace").strip()[-500:]
            raise BridgeError(f"The export stopped unexpectedly. {last_words}")
        outcome = json.loads((folder / OUTCOME).read_bytes())
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    if not outcome["written"]:
        raise BridgeError(
            " ".join(outcome["errors"] or outcome["notes"]), Code.FAILED if outcome["errors"] else Code.EMPTY
        )
    return Reply(outcome)
