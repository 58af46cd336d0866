"""Exports, which a worker writes."""

from pathlib import Path

from ..api import Json
from ..api.errors import BridgeError, Code
from ..api.operations import Export
from ..link.call import Outcome, Reply
from . import worker
from .export_worker import EXPORTERS
from .services import Job


def export(operation: Export, job: Job) -> Outcome:
    paths = [job.call.workspace / path for path in operation.paths]
    for path in paths:
        if path.suffix.lower() not in EXPORTERS:
            raise BridgeError(f"Cannot export {path.name!r}. The formats are {', '.join(EXPORTERS)}.")
        if path.exists():
            raise BridgeError(f"{path} already exists, and an export never replaces a file.")
    return worker.hand_over(job, "export", {"paths": list(map(str, paths))}, _finish)


def _finish(outcome: Json, _folder: Path) -> Reply:
    if not outcome["written"]:
        raise BridgeError(
            " ".join(outcome["errors"] or outcome["notes"]), Code.FAILED if outcome["errors"] else Code.EMPTY
        )
    return Reply(outcome)
