"""What a person types into a form's field, as the value that its schema wants."""

import math
import re
import unicodedata
from contextlib import suppress
from typing import Any

from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright_bridge.api import Json
from meshwright_bridge.api.schema import FORMAT_KEY

MAX_CHARACTERS = 200_000

_UNITS = {"": 1, "m": 1, "cm": 0.01, "mm": 0.001, "km": 1000, "in": 0.0254, '"': 0.0254, "ft": 0.3048}
_NUMBER = re.compile(r'([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?)\s*([a-z"°]*)')
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def is_on_lines(schema: Json) -> bool:
    """Whether it is typed with one entry on each line."""
    return schema.get("type") == "object" or (schema.get("type") == "array" and not is_vector(schema))


def is_vector(schema: Json) -> bool:
    return "minItems" in schema and schema["items"].get("type") in ("number", "integer")


def value_from(text: str, schema: Json) -> Any:
    """None if it was left empty."""
    if len(text) > MAX_CHARACTERS:
        raise UserError(tr("A field may hold at most {limit:,} characters.").format(limit=MAX_CHARACTERS))
    if not (text := text.strip()):
        return None
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    match schema.get("type"):
        case "number" | "integer":
            return _number(text, schema)
        case "string":
            return text.strip('"') if schema.get(FORMAT_KEY) == "path" else text
        case "array" if is_vector(schema):
            return _numbers(text, schema["items"])
        case "array" if schema["items"].get("type") in ("number", "integer"):
            return _numbers(" ".join(lines), schema["items"])
        case "array" if re.match(r"\[\s*[\[{]|\{", text) and schema["items"].get("type") != "string":
            return listed if isinstance(listed := _json(text), list) else [listed]
        case "array":
            return [
                value_from(line.rstrip(",") if schema["items"].get("type") == "array" else line, schema["items"])
                for line in lines
            ]
        case "object":
            return _json(text) if text.startswith("{") else dict(map(_setting, lines))
    return _anything(text)


def _number(text: str, schema: Json) -> float | int:
    found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).replace("−", "-").lower())
    units = _UNITS if schema.get(FORMAT_KEY) == "metres" else {"": 1, "°": 1}
    if not found or found[2] not in units or not math.isfinite(value := float(found[1].replace(",", "."))):
        raise UserError(tr("“{text}” is not a number.").format(text=text[:40]))
    if _MAY_BE_THOUSANDS.fullmatch(found[1]):
        raise UserError(
            tr("“{text}” could be thousands or a fraction. Write it with a point, or with no comma.").format(text=text)
        )
    value *= units[found[2]]
    return int(value) if schema["type"] == "integer" and value.is_integer() else value


def _numbers(text: str, item: Json) -> list[float | int]:
    """A comma parts them, unless spaces or semicolons do and it stands between two digits."""
    text = re.sub(r"(?<=\d) +(?=[a-df-z])", "", unicodedata.normalize("NFKC", text).strip("[]() "))
    parts = re.split(r"[\s;]+|,(?!\d)|(?<!\d)," if re.search(r"[\s;]", text) else ",", text)
    return [_number(part, item) for part in parts if part]


def _setting(line: str) -> tuple[str, Any]:
    if not (found := re.fullmatch(r"([^=:]+?)\s*[=:]\s*(.*?),?", line)):
        raise UserError(tr("Write each setting as name = value."))
    return found[1], _anything(found[2])


def _anything(text: str) -> Any:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if text.startswith(("{", '"', "'")):
        return _json(text)
    if _NUMBER.fullmatch(text) and text[-1].isdigit():
        return _number(text, {"type": "integer"})
    with suppress(UserError):
        if len(numbers := _numbers(text, {"type": "integer"})) > 1:
            return numbers
    return _json(text) if text.startswith("[") else text


def _json(text: str) -> Any:
    import json5

    try:
        return json5.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(tr("That text cannot be read as JSON: {cause}.").format(cause=error)) from None
