"""The toolkits by hand: finding an operation, running it as the user's own edit, and taking that back."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace

from meshwright.core.errors import UserError
from meshwright.core.tool_search import ranked, toolkit_tools
from meshwright.core.tools import Tool
from meshwright.session.exports import BY_THE_USER
from meshwright.session.session import Session
from meshwright_bridge.api import Json
from meshwright_bridge.api.errors import BridgeError
from meshwright_bridge.api.operations import OPERATIONS, Operation, Undo
from meshwright_bridge.api.schema import parse


@dataclass(frozen=True)
class Outcome:
    result: Json
    changes: Json


def matching(query: str) -> list[Tool]:
    return ranked(toolkit_tools(), query) if query.strip() else toolkit_tools()


class Palette:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._gestures: list[str] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._gestures)

    async def run(self, name: str, arguments: Json, advanced: Callable[[float], None]) -> Outcome:
        try:
            operation = parse(OPERATIONS[name], arguments)
        except BridgeError as error:
            raise UserError(str(error)) from None
        outcome = await self._call(operation, gesture := secrets.token_hex(4), advanced)
        self._gestures += [gesture] if outcome.changes else []
        return outcome

    async def undo(self) -> Outcome:
        outcome = await self._call(Undo(), self._gestures[-1], None)
        self._gestures.pop()
        return outcome

    async def _call(self, operation: Operation, gesture: str, advanced: Callable[[float], None] | None) -> Outcome:
        connection, workspace = self._session.connection, str(self._session.settings.workspace_folder())
        reply, _ = await connection.link.call(
            operation, replace(BY_THE_USER, workspace=workspace, gesture=gesture), advanced
        )
        if changes := reply.get("changes", {}):
            connection.edited_by_hand.emit()
        return Outcome(reply["result"], changes)
