"""`meshwright run`: the window's session, printed to a terminal."""

import json
from argparse import Namespace
from dataclasses import asdict

from meshwright.agent.endings import Ending
from meshwright.cli.terminal import complain, plain
from meshwright.core.errors import UserError
from meshwright.core.events import on_quit_signals
from meshwright.session.connection import Wanted
from meshwright.session.models import load_sdk
from meshwright.session.results import check_writable, results_folder
from meshwright.session.run import Run
from meshwright.session.session import Session
from meshwright.store.chats import Checklist, Entry, Notice, Saved, Step, Text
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
    session, finished = Session(out, options.allow, verify=options.verify), None
    session.problem.connect(complain)
    if not options.json:
        session.entry_changed.connect(_Printer().show)
    try:
        await session.check_request(options.prompt)
        session.tasks.spawn(load_sdk(session.settings))
        await session.connection.connect(Wanted(options.engine, options.instance, options.file))
        check_writable(out)
        on_quit_signals(session.stop)
        finished = await session.send(options.prompt)
        return finished
    finally:
        await session.close(work_is_saved=finished is not None and _saved_the_scene(finished))


def _saved_the_scene(finished: Run) -> bool:
    saved = [entry for entry in finished.turn.entries if isinstance(entry, Saved)]
    return any(file.endswith(".blend") for entry in saved for file in entry.files)


def _report(finished: Run) -> dict[str, object]:
    entries = finished.turn.entries
    saved = [entry for entry in entries if isinstance(entry, Saved)]
    checklists = [entry for entry in entries if isinstance(entry, Checklist) and entry.checks]
    return {
        "ok": finished.turn.ending == Ending.DONE,
        "ending": finished.turn.ending,
        "text": "\n\n".join(entry.text for entry in entries if isinstance(entry, Text)),
        "errors": [entry.text for entry in entries if isinstance(entry, Notice) and entry.is_error],
        "files": [file for entry in saved for file in entry.files],
        "notes": [note for entry in saved for note in entry.notes],
        "tool_calls": sum(isinstance(entry, Step) for entry in entries),
        "usage": asdict(finished.turn.usage),
        "checks": [check.model_dump() for each in checklists[-1:] for check in each.checks],
        "metrics": finished.metrics.model_dump(),
    }


class _Printer:
    def __init__(self) -> None:
        self._printed = 0
        self._checklists: list[Checklist] = []

    def show(self, entry: Entry) -> None:
        if isinstance(entry, Text):
            print(plain(entry.text[self._printed :]), end="", flush=True)
            self._printed = len(entry.text)
            return
        if self._printed:
            print()
            self._printed = 0
        if isinstance(entry, Notice):
            complain(entry.text)
        elif isinstance(entry, Saved):
            print(plain("\n".join([*entry.notes, *(f"Saved {file}" for file in entry.files)])))
        elif isinstance(entry, Checklist):
            self._show_checklist(entry)
        elif entry.state != "running":
            print(plain(f"[{entry.state}] {entry.title}"), flush=True)
            if entry.state == "failed":
                print(plain(entry.output[:1000]), flush=True)
            for warning in entry.report.get("warnings", ()):
                print(plain(f"  {warning}"), flush=True)

    def _show_checklist(self, checklist: Checklist) -> None:
        """A plan when it is made, and results when they are all in."""
        is_ready = checklist.steps or all(check.state != "waiting" for check in checklist.checks)
        if is_ready and not any(checklist is each for each in self._checklists):
            self._checklists.append(checklist)
            lines = [f"- {step}" for step in checklist.steps]
            lines = lines or [f"[{check.state}] {check.text}: {check.evidence}" for check in checklist.checks]
            print(plain("\n".join([checklist.title, *lines])), flush=True)
