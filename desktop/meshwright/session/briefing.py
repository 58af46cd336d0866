"""What the model is told beside the user's words, and what verified mode observes."""

from itertools import groupby

from meshwright.agent.history import text_block
from meshwright.agent.verified.plan import Criterion
from meshwright.core.prompts import as_json, prompt
from meshwright.core.tools import Picture
from meshwright.session.connection import Connection
from meshwright.store.chats import Checklist, Step, Text, Turn
from meshwright_bridge.api import Json
from meshwright_bridge.api.operations import Look, Observe, Overview
from meshwright_bridge.api.schema import parse

_API_CHANGES = ((4, 5), (5, 0), (5, 2))
_RECENT_TURNS, _RECENT_CHARACTERS = 4, 600


class SceneObserver:
    def __init__(self, connection: Connection, turn: Turn) -> None:
        self._connection, self._turn = connection, turn

    async def overview(self) -> Json:
        return await self._ask(Overview())

    async def measure(self, criterion: Criterion) -> Json:
        needs_no_check = criterion.kind in ("count", "size", "triangles")
        arguments = {"objects": criterion.objects, "touches": criterion.touches}
        return await self._ask(parse(Observe, arguments | ({} if needs_no_check else {"check": criterion.kind})))

    async def pictures(self) -> list[Picture]:
        """The scene as it stands, and the newest strip of poses."""
        sheet = await self._connection.server.call(Look.NAME, {}, repeatable=True)
        strips = [
            entry.picture for entry in self._turn.entries if isinstance(entry, Step) and entry.report.get("frames")
        ]
        return [*sheet.pictures, *(Picture("image/png", strip) for strip in strips[-1:] if strip)]

    async def _ask(self, operation: Overview | Observe) -> Json:
        await self._connection.wait_for_engine()
        facts: Json = (await self._connection.link.call(operation)).message["result"]
        return facts


def system_prompt(blender_version: str) -> str:
    version = tuple(map(int, blender_version.split(".")[:2]))
    changes = [prompt(f"blender_{major}.{minor}") for major, minor in _API_CHANGES if (major, minor) <= version]
    return prompt("system", version=blender_version, changes="\n".join(changes), toolkit=_toolkit_by_family())


def _toolkit_by_family() -> str:
    from meshwright_bridge.api.toolkit import TOOLKIT  # Not needed to open the window.

    families = groupby(TOOLKIT.values(), lambda kind: kind.family())
    return "\n".join(f"{family}: {', '.join(kind.NAME for kind in kinds)}" for family, kinds in families)


def notes_blocks(notes: str) -> list[Json]:
    return [text_block(prompt("notes", notes=notes))] if notes else []


async def news_for(turn: Turn, last: Turn | None, observer: SceneObserver) -> list[Json]:
    """Only what the model does not know yet."""
    replaced = last is not None and (last.partly_lost or last.document != turn.document)
    texts = [prompt("scene_replaced")] if replaced else []
    if last is None or replaced or turn.after_hand_edits:
        texts.append(prompt("overview", overview=as_json(await observer.overview())))
    if last and turn.notes != last.notes:
        texts.append(prompt("notes", notes=turn.notes))
    results = [entry for entry in last.entries if isinstance(entry, Checklist) and entry.checks] if last else []
    if failed := [
        f"{each.text}: {each.evidence}" for done in results[-1:] for each in done.checks if each.state == "failed"
    ]:
        texts.append(prompt("still_failing", failed=as_json(failed)))
    return [*map(text_block, texts), *(notes_blocks(turn.notes) if last is None else [])]


async def planner_briefing(turn: Turn, earlier: list[Turn], observer: SceneObserver) -> list[Json]:
    """The scene and the gist of the chat, without the scripts and pictures that got it here."""
    recent = [
        {"user": each.prompt[:_RECENT_CHARACTERS], "reply": entry.text[:_RECENT_CHARACTERS]}
        for each in earlier[-_RECENT_TURNS:]
        for entry in [entry for entry in each.entries if isinstance(entry, Text)][-1:]
    ]
    blocks = [text_block(prompt("overview", overview=as_json(await observer.overview()))), *notes_blocks(turn.notes)]
    return blocks + ([text_block(prompt("recent", turns=as_json(recent)))] if recent else [])


def pointer_blocks(turn: Turn) -> list[Json]:
    return [text_block(prompt("context", context=as_json(turn.context)))] if turn.context else []
