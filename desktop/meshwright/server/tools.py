"""The tools that we offer, and the one path that every call of them takes."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import mcp_types as types

from meshwright.core.errors import UserError
from meshwright.core.events import explain
from meshwright.core.pages import READ_MORE, ReadMore
from meshwright.core.tool_search import CALL_TOOL, FIND_TOOLS, CallTool, FindTools, answer, unwrapped
from meshwright.server.offers import Offer, Request
from meshwright.server.progress import Progress
from meshwright.server.replies import Replies
from meshwright.store.settings import Settings, load_settings, readable_settings
from meshwright_bridge.api import Json
from meshwright_bridge.api.errors import BridgeError
from meshwright_bridge.api.operations import Effect, Operation
from meshwright_bridge.api.permissions import Grant, Terms
from meshwright_bridge.api.schema import parse


@dataclass(frozen=True)
class Policy:
    workspace: Path | None = None
    grants: tuple[Grant, ...] = ()
    all_tools: bool = False


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: Json
    client: str
    """As it names itself."""
    read_only: bool


class Veto(UserError):
    """A hook raises it to refuse a call. The client gets its message as an error result."""


Proceed = Callable[[ToolCall], Awaitable[types.CallToolResult]]
Hook = Callable[[ToolCall, Proceed], Awaitable[types.CallToolResult]]


class Toolbox:
    def __init__(
        self,
        offers: Iterable[Offer],
        toolkit: Callable[[], list[Offer]],
        replies: Replies,
        policy: Policy,
        hook: Hook | None,
    ) -> None:
        """The toolkit's are listed only on request, and are found and called all the same."""
        own = (
            Offer(READ_MORE, "Read on", Effect.READ, ReadMore, self._read_more),
            Offer(FIND_TOOLS, "Find tools", Effect.READ, FindTools, self._find),
            Offer(CALL_TOOL, "Call a tool", Effect.EDIT, CallTool, self._call_nested),
        )
        self._core, self._toolkit = {offer.name: offer for offer in (*offers, *own)}, toolkit
        self._listed = [
            (each.effect, each.listed()) for each in (self._all if policy.all_tools else self._core).values()
        ]
        self._replies, self._policy, self._hook = replies, policy, hook

    @cached_property
    def _all(self) -> dict[str, Offer]:
        return self._core | {offer.name: offer for offer in self._toolkit()}

    def _offer(self, name: str) -> Offer | None:
        return self._core.get(name) or self._all.get(name)

    def listing(self) -> list[types.Tool]:
        no_scripts = readable_settings().no_scripts
        return [tool for effect, tool in self._listed if not (no_scripts and effect is Effect.RUN_CODE)]

    async def call(self, name: str, arguments: Json, asked: Terms, progress: Progress) -> types.CallToolResult:
        async def proceed(call: ToolCall) -> types.CallToolResult:
            try:
                return await self._perform(call, asked, progress)
            except (UserError, BridgeError) as error:
                return self._replies.failure(error)
            except Exception as error:  # Such as from an embedder's store.
                return self._replies.failure(UserError(explain(error)))

        name, arguments = unwrapped(name, arguments)  # So that a hook sees the tool that will run.
        offer = self._offer(name)
        call = ToolCall(name, arguments, asked.client, offer is not None and offer.effect is Effect.READ)
        try:
            return await (self._hook(call, proceed) if self._hook else proceed(call))
        except Veto as veto:
            return self._replies.failure(veto)

    async def _perform(self, call: ToolCall, asked: Terms, progress: Progress) -> types.CallToolResult:
        if (offer := self._offer(call.name)) is None:
            raise UserError(f"There is no tool {call.name!r:.100}. `{FIND_TOOLS}` finds one by its job.")
        arguments: object = parse(offer.arguments, call.arguments)
        effect = arguments.effect() if isinstance(arguments, Operation) else offer.effect
        settings = _settings(may_be_forbidden=offer.effect is Effect.RUN_CODE or effect.edits)
        if settings.no_scripts and offer.effect is Effect.RUN_CODE:
            raise UserError("Scripts are turned off in Meshwright's settings, so nothing was run.")
        terms = replace(
            asked,
            workspace=str(self._policy.workspace or settings.workspace_folder()),
            timeout=settings.script_timeout_s,
            grants=self._policy.grants + asked.grants,
            ask_before_edits=settings.ask_before_edits,
            burst=True,
            evidence=True,
        )
        return await offer.run(arguments, Request(terms, settings, progress))

    async def _read_more(self, wanted: ReadMore, _request: Request) -> types.CallToolResult:
        return types.CallToolResult(content=[types.TextContent(text=self._replies.pages.read(wanted))])

    async def _find(self, wanted: FindTools, request: Request) -> types.CallToolResult:
        usable = (
            each for each in self._all.values() if not (request.settings.no_scripts and each.effect is Effect.RUN_CODE)
        )
        return self._replies.data(
            answer([each.described for each in usable if each.name not in (FIND_TOOLS, CALL_TOOL)], wanted.query)
        )

    async def _call_nested(self, _wanted: CallTool, _request: Request) -> types.CallToolResult:
        raise UserError(f"`{CALL_TOOL}` cannot call itself. Name the tool that is to run.")


def _settings(*, may_be_forbidden: bool) -> Settings:
    """Read for each call, so that a switch in the window reaches every client at once."""
    try:
        return load_settings(set_aside=False)
    except UserError as error:
        if may_be_forbidden:
            raise UserError(f"{error} Nothing was run. Mend the file, or save Meshwright's settings again.") from None
        return Settings()
