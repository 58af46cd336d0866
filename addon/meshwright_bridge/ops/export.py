"""Exports. A throwaway Blender writes them from a copy, so the user's scene is neither changed nor held up."""

import asyncio
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import bpy

from ..api.errors import BridgeError, Code
from ..api.operations import Export
from ..api.processes import NO_CONSOLE, child_environment
from ..blender_context import own_command
from ..link.call import Outcome, Reply, StopSignal
from .export_worker import CHECKPOINT, EXPORTERS, ORDER, OUTCOME
from .services import Job


def export(operation: Export, job: Job) -> Outcome:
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
    return _run_worker(command, folder, job.call.stop)


async def _run_worker(command: list[str], folder: Path, stop: StopSignal) -> Reply:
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
                while worker.poll() is None and not stop.reason:
                    await asyncio.sleep(0.01)  # This loop cannot watch a process on Windows.
            finally:
                worker.kill()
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
