"""`meshwright run`: the window's session, printed to a terminal."""

import json
import sys
import tempfile
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from meshwright.agent.loop import Ending
from meshwright.cli.terminal import plain
from meshwright.core.errors import UserError
from meshwright.core.events import on_quit_signals
from meshwright.session.connection import Wanted
from meshwright.session.exports import results_folder
from meshwright.session.models import load_claude
from meshwright.session.run import Run
from meshwright.session.session import Session
from meshwright.store.chats import Entry, Notice, Saved, Step, Text
from meshwright.store.settings import load_settings


async def run(options: Namespace) -> int:
    try:
        finished = await _perform(options)
    except UserError as error:
        if options.json:
            print(json.dumps({"ok": False, "ending": Ending.FAILED, "errors": [str(error)], "files": []}))
        raise
    if options.json:
        print(json.dumps(_report(finished)))
    return {Ending.DONE: 0, Ending.STOPPED: 130}.get(Ending(finished.turn.ending), 1)


async def _perform(options: Namespace) -> Run:
    settings = load_settings()
    out = options.out or results_folder(settings.workspace_folder(), options.prompt)
    session, finished = Session(out, options.allow), None
    session.problem.connect(_complain)
    if not options.json:
        session.entry_changed.connect(_Printer().show)
    try:
        await session.check_request(options.prompt)
        session.tasks.spawn(load_claude())
        await session.connection.connect(Wanted(options.engine, options.instance, options.file))
        _check_writable(out)
        on_quit_signals(session.stop)
        finished = await session.send(options.prompt)
        return finished
    finally:
        await session.close(work_is_saved=finished is not None and _saved_the_scene(finished))


def _check_writable(out: Path) -> None:
    """Before the run, which costs money."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        raise UserError(f"The results cannot be written to {out}: {error.strerror}.") from None


def _saved_the_scene(finished: Run) -> bool:
    saved = [entry for entry in finished.turn.entries if isinstance(entry, Saved)]
    return any(file.endswith(".blend") for entry in saved for file in entry.files)


def _report(finished: Run) -> dict[str, object]:
    entries = finished.turn.entries
    saved = [entry for entry in entries if isinstance(entry, Saved)]
    return {
        "ok": finished.turn.ending == Ending.DONE,
        "ending": finished.turn.ending,
        "text": "\n\n".join(entry.text for entry in entries if isinstance(entry, Text)),
        "errors": [entry.text for entry in entries if isinstance(entry, Notice) and entry.is_error],
        "files": [file for entry in saved for file in entry.files],
        "notes": [note for entry in saved for note in entry.notes],
        "tool_calls": sum(isinstance(entry, Step) for entry in entries),
        "usage": asdict(finished.turn.usage),
    }


class _Printer:
    def __init__(self) -> None:
        self._printed = 0

    def show(self, entry: Entry) -> None:
        if isinstance(entry, Text):
            print(plain(entry.text[self._printed :]), end="", flush=True)
            self._printed = len(entry.text)
            return
        if self._printed:
            print()
            self._printed = 0
        if isinstance(entry, Notice):
            _complain(entry.text)
        elif isinstance(entry, Saved):
            print(plain("\n".join([*entry.notes, *(f"Saved {file}" for file in entry.files)])))
        elif entry.state != "running":
            print(plain(f"[{entry.state}] {entry.title}"), flush=True)
            if entry.state == "failed":
                print(plain(entry.output[:1000]), flush=True)


def _complain(problem: str) -> None:
    print(f"meshwright: {plain(problem)}", file=sys.stderr)
