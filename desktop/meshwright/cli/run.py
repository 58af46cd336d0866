"""`meshwright run`: the window's session, printed to a terminal."""

import json
from argparse import Namespace

from meshwright.agent.endings import Ending
from meshwright.cli.terminal import complain, plain
from meshwright.core.errors import UserError
from meshwright.core.events import on_quit_signals
from meshwright.session.connection import Wanted
from meshwright.session.models import load_sdk
from meshwright.session.results import check_writable, results_folder
from meshwright.session.run import Run
from meshwright.session.session import Session
from meshwright.session.summary import summary_of
from meshwright.store.chats import Checklist, Entry, Notice, Saved, Text
from meshwright.store.settings import load_settings


async def run(options: Namespace) -> int:
    try:
        finished = await _perform(options)
    except UserError as error:
        if options.json:
            print(json.dumps({"ok": False, "ending": Ending.FAILED, "errors": [str(error)], "files": []}))
        raise
    if options.json:
        print(json.dumps(summary_of(finished)))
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
        session.use_other_servers()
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
