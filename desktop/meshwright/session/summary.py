"""A finished turn, for a program to read."""

from dataclasses import asdict

from meshwright.agent.endings import Ending
from meshwright.session.run import Run
from meshwright.store.chats import Checklist, Notice, Saved, Step, Text
from meshwright_bridge.api import Json


def summary_of(finished: Run) -> Json:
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
