"""All the stored chats: listing, searching, renaming and deleting."""

import shutil
import unicodedata
from contextlib import suppress
from dataclasses import dataclass

from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.store import documents
from meshwright.store.chats import Chat, Heading, Index, Step, Text, chats_folder
from meshwright_bridge.api.files import write_atomically

_WORDS = "words.txt"


@dataclass(frozen=True)
class Listed:
    id: str
    heading: Heading


def list_chats(search: str = "") -> list[Listed]:
    """Newest first. Each word of the search must be in the title, the file's name, or what was said."""
    words, found = fold(search).split(), []
    for path in chats_folder().glob("*/chat.json"):
        try:
            index = documents.load(Index, path, set_aside=False)
        except UserError:  # Opening it mends it, or says why not.
            index = Index(turns=["unknown"])
        if index and (index.turns or index.detours):
            chat = Listed(path.parent.name, index.heading)
            missing = [word for word in words if word not in fold(f"{chat.heading.title}\n{chat.heading.file_name}")]
            said = _words(chat.id) if missing else ""
            found += [chat] if all(word in said for word in missing) else []
    return sorted(found, key=lambda chat: chat.heading.updated, reverse=True)


def delete_chat(chat_id: str) -> None:
    try:
        with suppress(FileNotFoundError):
            shutil.rmtree(chats_folder() / chat_id)
    except OSError as error:
        raise UserError(tr("The chat could not be deleted: {cause}.").format(cause=error.strerror)) from None


def fold(text: str) -> str:
    """Without case or width, which a person searching does not mean."""
    return unicodedata.normalize("NFKC", text).casefold()


def _words(chat_id: str) -> str:
    """Kept beside the turns, whose pictures make them slow to read."""
    folder = chats_folder() / chat_id
    with suppress(OSError, ValueError):
        if (folder / _WORDS).stat().st_mtime_ns > (folder / "chat.json").stat().st_mtime_ns:
            return (folder / _WORDS).read_text("utf-8")
    parts = []
    with suppress(UserError):
        for turn in Chat.load(chat_id)[0].turns:
            parts += [turn.prompt, *(entry.text for entry in turn.entries if isinstance(entry, Text))]
            parts += [entry.title for entry in turn.entries if isinstance(entry, Step)]
    words = fold("\n".join(parts))
    with suppress(OSError):
        write_atomically(folder / _WORDS, words.encode(errors="replace"), durable=False)
    return words
