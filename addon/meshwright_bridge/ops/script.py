"""Running the model's Python."""

import contextlib
import io
import itertools
import json
import math
import traceback
from collections import deque
from contextlib import AbstractContextManager
from typing import Any

import bpy
import numpy as np

from ..advice.errors import advise
from ..advice.site import Site
from ..api.errors import BridgeError
from ..api.operations import ExecuteCode, ExecuteStrictly
from ..blender_context import MATHS_TYPES, overriding_preferences
from ..link.call import Abort, Reply
from ..safety.guard import NO_EXIT, Guard
from ..safety.instrument import SCRIPT_FILE, compile_watched
from ..safety.interrupt import run_interruptibly
from .services import Job

MAX_OUTPUT_CHARACTERS = 10_000_000
MAX_RESULT_BYTES = 32 * 2**20
MAX_RESULT_DEPTH = 100

_SEQUENCES = (list, tuple, set, frozenset, *MATHS_TYPES, bpy.types.bpy_prop_array)
_numbers = itertools.count(1)
_sources: deque[tuple[str, str]] = deque(maxlen=50)
"""File names and code of the latest scripts, whose helpers may fail in a later one."""


class _Output(io.StringIO):
    def write(self, text: str) -> int:
        room = MAX_OUTPUT_CHARACTERS - self.tell()
        if room > 0:
            super().write(text[:room] + ("\n[The rest of the output was dropped.]" if len(text) >= room else ""))
        return len(text)


def execute(operation: ExecuteCode, job: Job) -> Reply:
    call, filename = job.call, f"{SCRIPT_FILE} {next(_numbers)}>"
    stdout, stderr = _Output(), _Output()
    results: list[object] = []
    _sources.append((filename, operation.code))

    def run() -> None:
        try:
            exec(compile_watched(operation.code, filename), namespace)
            results.append(_to_json(namespace.get("result", {}), strict=isinstance(operation, ExecuteStrictly)))
        except (Abort, BridgeError):
            raise
        except SystemExit:
            raise BridgeError(NO_EXIT) from None
        except BaseException as error:
            raise _ScriptFailed(error, _advice(error)) from None

    call.workspace.mkdir(parents=True, exist_ok=True)
    try:
        with (
            contextlib.chdir(call.workspace),
            contextlib.redirect_stdout(stdout),
            contextlib.redirect_stderr(stderr),
            # Scripts count on Blender's defaults: English node names, and new objects upright in Object Mode.
            _english_names(),
            overriding_preferences("edit", object_align="WORLD", use_enter_edit_mode=False),
            job.services.namespace.for_script() as namespace,
            Guard(call, job.edit).watching(),
            call.hush.held(still=False),  # Or it could not be stopped.
        ):
            run_interruptibly(run, call.stop)
    except _ScriptFailed as failed:
        error, advice = failed.args
        if isinstance(error, NameError) and error.name in job.services.namespace.dropped:
            advice = "It pointed inside Blender's data, or was huge, so it did not outlast its call. Look it up again."
        raise BridgeError(_text(f"{_explain(error, filename)}\n{advice}".strip())) from None
    finally:
        call.extras.update(stdout=_text(stdout.getvalue()), stderr=_text(stderr.getvalue()))
    if len(json.dumps(results[0])) > MAX_RESULT_BYTES:
        raise BridgeError(f"`result` may hold at most {MAX_RESULT_BYTES // 2**20} MB. Write it to a file instead.")
    return Reply(results[0])


def _english_names() -> AbstractContextManager[None]:
    """Only where it matters: touching this preference redraws all of Blender."""
    if bpy.app.translations.locale.startswith("en"):
        return contextlib.nullcontext()
    return overriding_preferences("view", use_translate_new_dataname=False)


class _ScriptFailed(Exception):
    """Carries the error out of the guard's sight, since explaining it reads source files."""


def _advice(error: BaseException) -> str:
    """While the script's variables still stand, and before the rollback."""
    sources, place, innermost = dict(_sources), error.__traceback__, None
    while place:
        innermost = place if place.tb_frame.f_code.co_filename in sources else innermost
        place = place.tb_next
    with contextlib.suppress(Exception):  # The script's own error matters more.
        return advise(error, Site(innermost, sources[innermost.tb_frame.f_code.co_filename])) if innermost else ""
    return ""


def _explain(error: BaseException, filename: str) -> str:
    sources, places = dict(_sources), []
    for frame, number in traceback.walk_tb(error.__traceback__):
        name, file = frame.f_code.co_name, frame.f_code.co_filename
        if file.startswith(SCRIPT_FILE):
            lines = sources.get(file, "").replace("\r\n", "\n").replace("\r", "\n").split("\n")
            where = f"Line {number}{'' if file == filename else ' of earlier code'}"
            where += "" if name == "<module>" else f", in {name}"
            places.append(f"{where}: {''.join(lines[number - 1 : number]).strip():.200}")
    if len(places) > 8:
        places[4:-4] = ["..."]
    return "\n".join([*places, "".join(traceback.format_exception_only(error)).strip()[:100_000]])


def _to_json(value: Any, *, strict: bool, depth: int = 0) -> Any:
    if depth > MAX_RESULT_DEPTH:
        raise BridgeError(f"`result` holds itself, or is nested more than {MAX_RESULT_DEPTH} deep.")
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, str):
        return _text(value)
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, dict):
        return {_text(str(key)): _to_json(item, strict=strict, depth=depth + 1) for key, item in value.items()}
    if isinstance(value, _SEQUENCES):
        return [_to_json(item, strict=strict, depth=depth + 1) for item in value]
    if strict:
        raise BridgeError(f"`result` holds {value!r:.200}, which JSON cannot.")
    return _text(repr(value))


def _text(text: str) -> str:
    """Half a surrogate pair cannot be written as UTF-8, and would break each later step."""
    return text.encode(errors="replace").decode()
