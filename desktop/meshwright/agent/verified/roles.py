"""Asking a model, in a fresh context, for one structured answer."""

import inspect
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from meshwright.agent.history import calls_in, text_block
from meshwright.agent.model import Model, unheard
from meshwright.core.prompts import prompt
from meshwright.core.tools import Tool
from meshwright.store.metrics import Metrics
from meshwright_bridge.api import Json

A = TypeVar("A", bound=BaseModel)

_TOOL = "hand_in"


class Unusable(Exception):
    pass


async def consult(model: Model, role: str, blocks: list[Json], kind: type[A], metrics: Metrics) -> A:
    """With one try to repair an answer that does not fit."""
    try:
        return await _ask(model, role, blocks, kind, metrics)
    except Unusable as fault:
        answer = await _ask(model, role, [*blocks, text_block(prompt("unusable", fault=fault))], kind, metrics)
        metrics.repairs += 1
        return answer


async def _ask(model: Model, role: str, blocks: list[Json], kind: type[A], metrics: Metrics) -> A:
    # The choice of tool is left open, as some models refuse to be forced.
    tool = Tool(_TOOL, _TOOL, inspect.getdoc(kind) or "", kind.model_json_schema(), read_only=True)
    reply = await model.reply(prompt(role), [tool], [{"role": "user", "content": blocks}], unheard)
    calls = calls_in(reply.blocks) if reply.stop_reason == "tool_use" else []
    try:
        if calls:
            return kind.model_validate(calls[0]["input"])
        return kind.model_validate_json(reply.text[reply.text.find("{") : reply.text.rfind("}") + 1])
    except ValidationError as error:
        metrics.schema_failures += 1
        faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
        raise Unusable("; ".join(faults)) from None
