"""Chats on disk: a folder each, with one file a turn, so that saving a step costs no more as the chat grows."""

import threading
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from meshwright.core.errors import UserError
from meshwright.store import documents
from meshwright_bridge.api import Json
from meshwright_bridge.api.checkpoints import new_name
from meshwright_bridge.api.files import home

Id = Annotated[str, Field(pattern=r"^[\w-]+$")]


class Text(BaseModel):
    kind: Literal["text"] = "text"
    text: str = ""


class Step(BaseModel):
    kind: Literal["step"] = "step"
    tool: str
    title: str
    arguments: Json
    state: Literal["running", "done", "failed", "stopped"] = "running"
    output: str = ""
    picture: str = ""
    """Base64."""
    changes: Json = {}
    seconds: float = 0


class Notice(BaseModel):
    kind: Literal["notice"] = "notice"
    text: str
    is_error: bool = False


class Saved(BaseModel):
    kind: Literal["saved"] = "saved"
    files: list[str]
    notes: list[str] = []


Entry = Annotated[Text | Step | Notice | Saved, Field(discriminator="kind")]


class Turn(documents.Document, validate_assignment=False):
    id: Id = Field(default_factory=new_name)
    prompt: str
    entries: list[Entry] = Field(default_factory=list)
    """What the user sees."""
    messages: list[Json] = Field(default_factory=list)
    """What the model sees."""
    setup: str = ""
    """A fingerprint of the model, system prompt and tools that its thinking is bound to."""
    ending: str = ""
    document: str = ""
    file: str = ""
    """The scene that it left open."""
    partly_lost: bool = False
    """The scene was recovered from a checkpoint, which may lack its last edits."""
    before: Id | None = None
    after: Id | None = None
    """Checkpoints. A turn that edits nothing has none."""


class Detour(BaseModel):
    """Where things stood before a restore."""

    turns: list[Id]
    checkpoint: Id | None


class Index(documents.Document):
    turns: list[Id] = Field(default_factory=list)
    detours: list[Detour] = Field(default_factory=list)


class Chat:
    def __init__(self, chat_id: str | None = None) -> None:
        self.id = chat_id or new_name()
        self.turns: list[Turn] = []
        self.detours: list[Detour] = []
        self._saving = threading.Lock()

    @classmethod
    def load(cls, chat_id: str) -> tuple["Chat", list[str]]:
        """The chat, and a message for each part of it that could not be read."""
        chat, problems = cls(chat_id), []
        try:
            index = documents.load(Index, chat._path("chat")) or Index()
        except documents.NewerFormat:
            raise
        except UserError as error:
            problems.append(str(error))
            index = Index(turns=sorted(path.stem for path in chat._path("chat").parent.glob("[0-9]*.json")))
        chat.detours = index.detours
        return chat, problems + chat.read_turns(index.turns)

    def read_turns(self, ids: list[str]) -> list[str]:
        self.turns, problems = [], []
        for turn_id in ids:
            try:
                self.turns += filter(None, [documents.load(Turn, self._path(turn_id))])
            except UserError as error:
                problems.append(str(error))
        return problems

    def save(self, turn: Turn | None = None) -> None:
        with self._saving:  # Saves run on threads, and an older one must not land last.
            if turn:
                documents.save(turn, self._path(turn.id))
            documents.save(Index(turns=[each.id for each in self.turns], detours=self.detours), self._path("chat"))

    def _path(self, name: str) -> Path:
        return home() / "chats" / self.id / f"{name}.json"
