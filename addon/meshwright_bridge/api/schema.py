"""JSON Schema and validation, both derived from a dataclass's annotations. Blender has no pydantic."""

import math
from dataclasses import MISSING, Field, asdict, dataclass, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from . import Json
from .errors import BridgeError, Code

T = TypeVar("T")

FORMAT_KEY = "x-format"  # Some clients refuse a `format` that they do not know.
_JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number"}


@dataclass(frozen=True)
class Between:
    low: float
    high: float


@dataclass(frozen=True)
class AtMost:
    items: int


@dataclass(frozen=True)
class Format:
    """What a value means. A form picks its editor by it."""

    name: Literal["metres", "object", "colour", "path"]


def schema_of(kind: Any) -> Json:
    kind = _without_none(kind)
    if get_origin(kind) is Annotated:
        base, *notes = get_args(kind)
        schema = schema_of(base)
        for note in notes:
            schema |= _keywords(note)
        return schema
    if get_origin(kind) is tuple:
        item, *rest = get_args(kind)
        size = {} if rest == [...] else dict.fromkeys(("minItems", "maxItems"), len(rest) + 1)
        return {"type": "array", "items": schema_of(item)} | size
    if get_origin(kind) is dict:
        return {"type": "object"}
    if kind is Any:
        return {}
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


def parse(
    kind: type[T], data: object, *, ignore_unknown: bool = False, where: str = "The arguments", metre: float = 1
) -> T:
    """Lengths that are given are multiplied by `metre`."""
    if not isinstance(data, dict):
        raise _wrong(where, "an object", data)
    members = _members(kind)  # type: ignore[arg-type]
    if not ignore_unknown and (unknown := [name for name in data if name not in members]):
        known = ", ".join(members) or "none"
        raise BridgeError(f"There is no parameter {unknown[0]!r:.80}. Parameters: {known}.", Code.BAD_REQUEST)
    values = {}
    for name, (hint, member) in members.items():
        if data.get(name) is not None:
            values[name] = _convert(hint, data[name], f"`{name}`", metre)
        elif member.default is MISSING:
            raise BridgeError(f"`{name}` is missing.", Code.BAD_REQUEST)
    return kind(**values)


def _convert(kind: Any, value: Any, where: str, metre: float) -> Any:
    kind = _without_none(kind)
    if get_origin(kind) is Annotated:
        base, *notes = get_args(kind)
        value = _convert(base, value, where, metre)
        for note in notes:
            if isinstance(note, Between) and not note.low <= value <= note.high:
                raise _wrong(where, f"from {note.low} to {note.high}", value)
            if isinstance(note, AtMost) and len(value) > note.items:
                raise BridgeError(f"{where} may hold at most {note.items:,} items.", Code.BAD_REQUEST)
        return value * metre if metre != 1 and Format("metres") in notes else value
    if get_origin(kind) is tuple:
        item, *rest = get_args(kind)
        if not isinstance(value, list | tuple) or (rest != [...] and len(value) != len(rest) + 1):
            raise _wrong(where, "a list" if rest == [...] else f"a list of {len(rest) + 1}", value)
        return tuple(_convert(item, each, f"Each of {where}", metre) for each in value)
    if get_origin(kind) is dict and not isinstance(value, dict):
        raise _wrong(where, "an object", value)
    if get_origin(kind) is dict or kind is Any:
        return value
    if choices := _choices(kind):
        if not isinstance(value, str) or value not in choices:
            raise _wrong(where, f"one of {', '.join(choices)}", value)
        return choices[value]
    if isinstance(kind, type) and is_dataclass(kind):
        return parse(kind, value, where=where, metre=metre)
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
    is_optional = get_origin(kind) in (Union, UnionType)
    return next(each for each in get_args(kind) if each is not NoneType) if is_optional else kind


def _keywords(note: object) -> Json:
    match note:
        case Between(low, high):
            return {"minimum": low, "maximum": high}
        case AtMost(items):
            return {"maxItems": items}
        case Format(name):
            return {FORMAT_KEY: name}
    return {"description": note}


def _choices(kind: Any) -> dict[str, Any]:
    if get_origin(kind) is Literal:
        return {choice: choice for choice in get_args(kind)}
    if isinstance(kind, type) and issubclass(kind, Enum):
        return {choice.value: choice for choice in kind}
    return {}


def _default(member: Field[Any]) -> Json:
    default = member.default
    if default is MISSING or default is None:
        return {}
    if is_dataclass(default) and not isinstance(default, type):
        return {"default": {name: value for name, value in asdict(default).items() if value is not None}}
    return {"default": list(default) if isinstance(default, tuple) else default}


def _wrong(where: str, wanted: str, value: object) -> BridgeError:
    return BridgeError(f"{where} must be {wanted}, not {value!r:.80}.", Code.BAD_REQUEST)
