"""Notes on a .blend, such as its units, style and target engine. They are kept outside it, where no undo reaches."""

import hashlib
from pathlib import Path

from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.store import documents
from meshwright_bridge.api.files import home
from meshwright_bridge.api.instances import Instance

MAX_CHARACTERS = 4000


class _Notes(documents.Document):
    text: str


def load_notes(instance: Instance) -> str:
    notes = documents.load(_Notes, _path(instance))
    return notes.text if notes else ""


def save_notes(instance: Instance, text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise UserError(tr("Notes may hold at most {limit:,} characters.").format(limit=MAX_CHARACTERS))
    documents.save(_Notes(text=text.strip().encode(errors="replace").decode()), _path(instance))


def carry_notes_over(before: Instance, now: Instance) -> None:
    """For Save As."""
    if text := load_notes(before):
        save_notes(now, text)


def _path(instance: Instance) -> Path:
    name = hashlib.sha256((instance.file or instance.document).encode(errors="replace")).hexdigest()[:24]
    return home() / "notes" / f"{name}.json"
