"""JSON Schema and validation, both derived from a dataclass's annotations. Blender has no pydantic."""

import math
from dataclasses import MISSING, Field, dataclass, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from . import Json
from .errors import BridgeError, Code

T = TypeVar("T")

_JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number"}


@dataclass(frozen=True)
class Between:
    low: float
    high: float


def schema_of(kind: Any) -> Json:
    kind = _without_none(kind)
    if get_origin(kind) is Annotated:
        base, *notes = get_args(kind)
        schema = schema_of(base)
        for note in notes:
            schema |= (
                {"minimum": note.low, "maximum": note.high} if isinstance(note, Between) else {"description": note}
            )
        return schema
    if get_origin(kind) is tuple:
        return {"type": "array", "items": schema_of(get_args(kind)[0])}
    if choices := _choices(kind):
        return {"type": "string", "enum": list(choices)}
    if kind in _JSON_TYPES:
        return {"type": _JSON_TYPES[kind]}
    members = _members(kind)
    return {
        "type": "object",
        "properties": {name: schema_of(hint) | _default(member) for name, (hint, member) in members.items()},
        "required": [name for name, (_, member) in members.items() if member.default is MISSING],
        "additionalProperties": False,
    }


def parse(kind: type[T], data: object, *, ignore_unknown: bool = False, where: str = "The arguments") -> T:
    if not isinstance(data, dict):
        raise _wrong(where, "an object", data)
    members = _members(kind)  # type: ignore[arg-type]
    if not ignore_unknown and (unknown := [name for name in data if name not in members]):
        known = ", ".join(members) or "none"
        raise BridgeError(f"There is no parameter {unknown[0]!r:.80}. Parameters: {known}.", Code.BAD_REQUEST)
    values = {}
    for name, (hint, member) in members.items():
        if data.get(name) is not None:
            values[name] = _convert(hint, data[name], f"`{name}`")
        elif member.default is MISSING:
            raise BridgeError(f"`{name}` is missing.", Code.BAD_REQUEST)
    return kind(**values)


def _convert(kind: Any, value: Any, where: str) -> Any:
    kind = _without_none(kind)
    if get_origin(kind) is Annotated:
        base, *notes = get_args(kind)
        value = _convert(base, value, where)
        for note in notes:
            if isinstance(note, Between) and not note.low <= value <= note.high:
                raise _wrong(where, f"from {note.low} to {note.high}", value)
        return value
    if get_origin(kind) is tuple:
        if not isinstance(value, list | tuple):
            raise _wrong(where, "a list", value)
        return tuple(_convert(get_args(kind)[0], item, f"Each of {where}") for item in value)
    if choices := _choices(kind):
        if not isinstance(value, str) or value not in choices:
            raise _wrong(where, f"one of {', '.join(choices)}", value)
        return choices[value]
    if isinstance(kind, type) and is_dataclass(kind):
        return parse(kind, value, where=where)
    if kind is float and type(value) in (int, float) and abs(value) < math.inf:
        return value
    if kind is float or type(value) is not kind:
        raise _wrong(where, f"of type {_JSON_TYPES[kind]}", value)
    return value


@cache
def _members(kind: Any) -> dict[str, tuple[Any, Field[Any]]]:
    hints = get_type_hints(kind, include_extras=True)
    return {member.name: (hints[member.name], member) for member in fields(kind)}


def _without_none(kind: Any) -> Any:
    """A null always means that the parameter was left out."""
    return next(each for each in get_args(kind) if each is not NoneType) if isinstance(kind, UnionType) else kind


def _choices(kind: Any) -> dict[str, Any]:
    if get_origin(kind) is Literal:
        return {choice: choice for choice in get_args(kind)}
    if isinstance(kind, type) and issubclass(kind, Enum):
        return {choice.value: choice for choice in kind}
    return {}


def _default(member: Field[Any]) -> Json:
    if member.default is MISSING or member.default is None:
        return {}
    return {"default": list(member.default) if isinstance(member.default, tuple) else member.default}


def _wrong(where: str, wanted: str, value: object) -> BridgeError:
    return BridgeError(f"{where} must be {wanted}, not {value!r:.80}.", Code.BAD_REQUEST)
