"""Questions from Blender that wait for the user, and what the user has allowed for this chat."""

import os
import re
import time
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from meshwright.core.events import Signal
from meshwright.session.connection import Connection
from meshwright_bridge.api import Json
from meshwright_bridge.api.permissions import Grant, Need, Permission
from meshwright_bridge.api.schema import parse

_PATH_START = re.compile(r"(?:^|(?<=[\s\"'`(“]))(?:~?/|[A-Za-z]:[\\/])[^\n\"`”]{1,400}")
_MAX_PATHS = 50


class Answer(Enum):
    ONCE = auto()
    FOR_CHAT = auto()
    DENY = auto()


@dataclass(frozen=True)
class Question:
    number: int
    need: Need
    label: str
    code: str

    @property
    def chat_grant(self) -> Grant:
        """What "allow for this chat" would cover."""
        permission, target = self.need.permission, self.need.target
        match permission:
            case Permission.READ | Permission.WRITE if Path(target).suffix.lower() != ".blend":
                return Grant(permission, str(Path(target).parent), "folder")
            case Permission.DELETE:
                return Grant(permission, target, "tree")
            case Permission.EDIT:
                return Grant(permission, reach="any")
        return Grant(permission, target)


class Approvals:
    def __init__(self, connection: Connection) -> None:
        self.questions: list[Question] = []
        self.grants: list[Grant] = []
        self.changed: Signal[[]] = Signal()
        self.last_answered = 0.0
        self._connection = connection
        connection.event.connect(self._received)
        connection.changed.connect(self._drop_if_disconnected)

    def note_request(self, text: str) -> None:
        """A file or folder that the user names in the chat may be read."""
        self.grants += [
            grant for path in named_paths(text) if (grant := Grant(Permission.READ, path, "tree")) not in self.grants
        ]

    async def answer(self, question: Question, answer: Answer) -> None:
        if question not in self.questions:
            return
        if answer is Answer.FOR_CHAT:
            self.grants.append(question.chat_grant)
        self._remove(question.number)
        self.last_answered = time.monotonic()
        await self._send(question, allow=answer is not Answer.DENY)

    async def _send(self, question: Question, *, allow: bool) -> None:
        await self._connection.link.request({"type": "answer", "question": question.number, "allow": allow})

    def _received(self, event: Json) -> None:
        if event["event"] == "withdrawn":
            self._remove(event["question"])
        elif event["event"] == "question":
            question = Question(event["question"], parse(Need, event["need"]), event["label"], event["code"])
            if any(grant.covers(question.need) for grant in self.grants):
                self._connection.tasks.spawn(self._send(question, allow=True))
            else:
                self.questions.append(question)
                self.changed.emit()

    def _remove(self, number: int) -> None:
        self.questions = [question for question in self.questions if question.number != number]
        self.changed.emit()

    def _drop_if_disconnected(self) -> None:
        if self._connection.instance is None and self.questions:
            self.questions = []
            self.changed.emit()


def named_paths(text: str) -> list[str]:
    """Paths in ordinary writing. They may hold spaces, so each is the longest run of words that exists."""
    paths, position = [], 0
    for _ in range(_MAX_PATHS):
        if not (match := _PATH_START.search(text, position)):
            break
        position, words = match.start() + 1, match[0].split(" ")
        for count in range(len(words), 0, -1):
            path = Path(" ".join(words[:count]).rstrip(".,;:!?)' ")).expanduser()
            if os.path.exists(path):  # noqa: PTH110  (Path.exists raises for a name that is too long.)
                if not Path.home().is_relative_to(path):
                    paths.append(str(path.resolve()))
                break
    return paths
