"""Running the model's Python."""

import contextlib
import io
import itertools
import json
import math
import time
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import bpy
import numpy as np

from ..advice.errors import advise
from ..advice.site import Site
from ..api import Json
from ..api.errors import BridgeError, Code
from ..api.operations import Effect, ExecuteCode, ExecuteStrictly
from ..api.read_only import function_only_reads
from ..blender_context import MATHS_TYPES, overriding_preferences
from ..link.call import Abort, Reply, Unfinished
from ..safety.guard import NO_EXIT, Guard
from ..safety.instrument import SCRIPT_FILE, compile_watched
from ..safety.interrupt import run_interruptibly
from .namespace import Kept
from .services import Job

MAX_OUTPUT_CHARACTERS = 10_000_000
MAX_RESULT_BYTES = 32 * 2**20
MAX_RESULT_DEPTH = 100
MAX_WAIT_S = 3600
CHECK = "check_is_finished"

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
    filename = f"{SCRIPT_FILE} {next(_numbers)}>"
    _sources.append((filename, operation.code))
    checks: list[Kept] = []

    def script(variables: Json) -> object:
        try:
            exec(compile_watched(operation.code, filename), variables)
        finally:
            check = variables.pop(CHECK, None)  # Or the next script would wait for it too.
        if callable(check):
            checks.append(Kept(check, variables))
            return None
        return variables.get("result", {})

    result = run_guarded(script, filename, job)
    return _waiting_for(checks[0], operation.code, filename, job) if checks else Reply(result)


def _waiting_for(check: Kept, code: str, filename: str, first: Job) -> Unfinished:
    deadline, watcher = time.monotonic() + MAX_WAIT_S, first.services.watcher
    document = watcher.document

    def poll(job: Job) -> Reply:
        kept = "\nWhat the script did before is kept, as its own undo step." if "changes" in job.call.extras else ""
        try:
            if time.monotonic() > deadline:
                raise BridgeError(f"`{CHECK}` gave no result within an hour.", Code.TIMEOUT)
            if watcher.document != document:
                raise BridgeError(f"Another file was opened before `{CHECK}` gave a result.")
            result = run_guarded(check.call, filename, job)
        except BridgeError as error:
            raise BridgeError(f"{error}{kept}", error.code) from None
        return Unfinished(None, then=poll, effect=job.call.effect) if result is None else Reply(result)

    return Unfinished(None, then=poll, effect=Effect.READ if function_only_reads(code, CHECK) else Effect.RUN_CODE)


def run_guarded(work: Callable[[Json], object], filename: str, job: Job) -> object:
    """Under the guard, with the shared variables. Gives what `work` does, as JSON."""
    call, stdout, stderr = job.call, _Output(), _Output()
    stdout.write(call.earlier_extras.get("stdout", ""))
    stderr.write(call.earlier_extras.get("stderr", ""))
    results: list[object] = []

    def run() -> None:
        try:
            results.append(_to_json(work(namespace), strict=isinstance(call.operation, ExecuteStrictly)))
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
    return results[0]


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
