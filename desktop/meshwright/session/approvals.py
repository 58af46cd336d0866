"""Questions that wait for the user, and what the user has allowed for this chat."""

import asyncio
import os
import re
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import Enum, auto
from pathlib import Path

from meshwright.blender.link import Link
from meshwright.core.errors import UserError
from meshwright.core.events import Signal
from meshwright.core.tools import TERMS_META
from meshwright.session.connection import Connection
from meshwright_bridge.api import Json
from meshwright_bridge.api.permissions import DENIED, Grant, Need, Permission, Terms
from meshwright_bridge.api.schema import parse

_PATH_START = re.compile(r"(?:^|(?<=[\s\"'`(“]))(?:~?/|[A-Za-z]:[\\/])[^\n\"`”]{1,400}")
_MAX_PATHS = 50


class Answer(Enum):
    ONCE = auto()
    FOR_CHAT = auto()
    DENY = auto()


@dataclass(frozen=True, eq=False)
class Question:
    need: Need
    label: str
    code: str
    client: str = ""
    """The program that asks, if it is not this window's own agent."""
    blender: str = ""
    """Its file's name, if it comes from a further Blender."""

    @property
    def chat_grant(self) -> Grant | None:
        """What "allow for this chat" would cover."""
        permission, target = self.need.permission, self.need.target
        match permission:
            case Permission.READ | Permission.WRITE if Path(target).suffix.lower() != ".blend":
                return Grant(permission, str(Path(target).parent), "folder")
            case Permission.DELETE:
                return Grant(permission, target, "tree")
            case Permission.EDIT:
                return Grant(permission, reach="any")
            case Permission.UNGUARDED:
                return None
        return Grant(permission, target)


class Approvals:
    def __init__(self, connection: Connection, allowed: Sequence[Permission] = ()) -> None:
        self.changed: Signal[[]] = Signal()
        self.last_answered = 0.0
        self._connection, self._allowed = connection, allowed
        self._grants: dict[str, list[Grant]] = defaultdict(list)
        """By client. What the agent may do, another program may not."""
        self._waiting: dict[Question, asyncio.Future[bool]] = {}
        self._relayed: dict[tuple[Link, int], asyncio.Task[None]] = {}
        connection.event.connect(lambda event: self.relay(connection.link, event) if connection.instance else None)
        connection.changed.connect(self.drop_the_disconnected)

    @property
    def questions(self) -> list[Question]:
        return list(self._waiting)

    @property
    def grants(self) -> list[Grant]:
        return self._grants[""]

    def terms(self, document: str) -> Json:
        """The `_meta` of one of the agent's calls to a server of ours."""
        return {
            TERMS_META: asdict(Terms(grants=tuple(self.grants), document=document, window=self._connection.window_name))
        }

    def forget_grants(self) -> None:
        self._grants.clear()

    def forget_tools_under(self, prefix: str) -> None:
        """Another program may take that prefix next."""
        self.grants[:] = [
            each for each in self.grants if each.permission is not Permission.TOOL or not each.target.startswith(prefix)
        ]

    def note_request(self, text: str) -> None:
        """A file or folder that the user names in the chat may be read."""
        named = (Grant(Permission.READ, path, "tree") for path in named_paths(text))
        self.grants.extend(grant for grant in named if grant not in self.grants)

    async def require(self, question: Question) -> None:
        """For what no add-on sees."""
        need = question.need
        if need.permission in self._allowed:
            return
        if not self._connection.in_window:
            raise UserError(need.refusal(need.nobody_to_ask))
        if not await self._ask(question):
            raise UserError(need.refusal(DENIED))

    def answer(self, question: Question, answer: Answer) -> None:
        if (waiting := self._waiting.pop(question, None)) and not waiting.done():
            if answer is Answer.FOR_CHAT and question.chat_grant:
                self._grants[question.client].append(question.chat_grant)
            self.last_answered = time.monotonic()
            waiting.set_result(answer is not Answer.DENY)
            self.changed.emit()

    def relay(self, link: Link, event: Json) -> None:
        """A Blender's questions, on a link that has subscribed as its approver."""
        if event["event"] == "question":
            self._relayed[link, event["question"]] = self._connection.tasks.spawn(self._put(link, event))
        elif event["event"] == "withdrawn" and (asking := self._relayed.pop((link, event["question"]), None)):
            asking.cancel()

    def drop_the_disconnected(self) -> None:
        for link, number in list(self._relayed):
            if link.closed or self._connection.instance is None:
                self._relayed.pop((link, number)).cancel()

    async def _put(self, link: Link, event: Json) -> None:
        blender = "" if link.instance == self._connection.instance else link.instance.file_name
        allow = await self._ask(
            Question(parse(Need, event["need"]), event["label"], event["code"], event["client"], blender)
        )
        self._relayed.pop((link, event["question"]), None)
        await link.request({"type": "answer", "question": event["question"], "allow": allow})

    async def _ask(self, question: Question) -> bool:
        if any(grant.covers(question.need) for grant in self._grants[question.client]):
            return True
        self._waiting[question] = asyncio.get_running_loop().create_future()
        waiting = self._waiting[question]
        self.changed.emit()
        try:
            return await waiting
        finally:
            if self._waiting.pop(question, None):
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
