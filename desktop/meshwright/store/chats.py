"""Chats on disk: a folder each, with one file a turn, so that saving a step costs no more as the chat grows."""

import threading
import time
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.core.tools import Picture, Usage
from meshwright.store import documents
from meshwright_bridge.api import Json
from meshwright_bridge.api.checkpoints import new_name
from meshwright_bridge.api.files import home
from meshwright_bridge.api.instances import Instance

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
    more_pictures: list[str] = []
    changes: Json = {}
    report: Json = {}
    seconds: float = 0


class Notice(BaseModel):
    kind: Literal["notice"] = "notice"
    text: str
    is_error: bool = False


class Saved(BaseModel):
    kind: Literal["saved"] = "saved"
    files: list[str]
    notes: list[str] = []


class Check(BaseModel):
    text: str
    by_code: bool
    state: Literal["waiting", "passed", "failed", "unproven"] = "waiting"
    evidence: str = ""


class Checklist(BaseModel):
    kind: Literal["checklist"] = "checklist"
    title: str
    steps: list[str] = []
    checks: list[Check] = []


Entry = Annotated[Text | Step | Notice | Saved | Checklist, Field(discriminator="kind")]


class Turn(documents.Document, validate_assignment=False):
    id: Id = Field(default_factory=new_name)
    prompt: str
    pictures: list[Picture] = Field(default_factory=list)
    context: Json = Field(default_factory=dict)
    """What the user mentioned, and had selected."""
    recorded: bool = False
    """The model's replies are a replay."""
    usage: Usage = Usage()
    entries: list[Entry] = Field(default_factory=list)
    """What the user sees."""
    messages: list[Json] = Field(default_factory=list)
    """What the model sees."""
    summary: Json | None = None
    """A message that takes the place of all earlier turns, and of the first `summarised` messages of this one."""
    summarised: int = 0
    context_tokens: int = 0
    notes: str = ""
    """The file's notes, as the model knows them."""
    setup: str = ""
    """A fingerprint of the model, system prompt and tools that its thinking is bound to."""
    ending: str = ""
    document: str = ""
    file: str = ""
    """The scene that it left open."""
    after_hand_edits: bool = False
    """The user had changed the scene since the turn before."""
    partly_lost: bool = False
    """The scene was recovered from a checkpoint, which may lack its last edits."""
    before: Id | None = None
    after: Id | None = None
    """Checkpoints. A turn that edits nothing has none."""


class Detour(BaseModel):
    """Where things stood before a restore."""

    turns: list[Id]
    checkpoint: Id | None
    left: float = Field(default_factory=time.time)


class Heading(BaseModel):
    title: str = ""
    updated: float = 0
    document: str = ""
    file: str = ""
    """The scene that the chat is bound to."""
    usage: Usage = Usage()
    """Of every turn, also those that were set aside."""

    @property
    def file_name(self) -> str:
        return Path(self.file).name or tr("Untitled")

    def is_about(self, instance: Instance) -> bool:
        return self.document == instance.document or self.file == instance.file != ""


class Index(documents.Document):
    heading: Heading = Field(default_factory=Heading)
    turns: list[Id] = Field(default_factory=list)
    detours: list[Detour] = Field(default_factory=list)


class Chat:
    def __init__(self, chat_id: str | None = None) -> None:
        self.id = chat_id or new_name()
        self.heading = Heading()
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
        chat.heading, chat.detours = index.heading, index.detours
        chat.turns, unread = chat.read_turns(index.turns)
        if chat.turns and not chat.heading.updated:  # It was lost with the index.
            first, last = chat.turns[0], chat.turns[-1]
            chat.heading = Heading(title=title_from(first.prompt), document=last.document, file=last.file)
        return chat, problems + unread

    def read_turns(self, ids: list[str]) -> tuple[list[Turn], list[str]]:
        turns: list[Turn] = []
        problems = []
        for turn_id in ids:
            try:
                turns += filter(None, [documents.load(Turn, self._path(turn_id))])
            except UserError as error:
                problems.append(str(error))
        return turns, problems

    def save(self, turn: Turn | None = None) -> None:
        with self._saving:  # Saves run on threads, and an older one must not land last.
            if turn:
                documents.save(turn, self._path(turn.id))
                self.heading.updated = time.time()
            index = Index(heading=self.heading, turns=[each.id for each in self.turns], detours=self.detours)
            documents.save(index, self._path("chat"))

    def _path(self, name: str) -> Path:
        return chats_folder() / self.id / f"{name}.json"


def title_from(text: str) -> str:
    return " ".join(text[:1000].encode(errors="replace").decode().split())[:100]


def chats_folder() -> Path:
    return home() / "chats"
