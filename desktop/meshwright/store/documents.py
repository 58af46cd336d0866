"""Stored JSON: versioned, written whole or not at all, and never overwritten when it cannot be read."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright_bridge.api.files import unused_path, write_atomically

FORMAT = 1


class Document(BaseModel, validate_assignment=True):
    format: int = FORMAT


D = TypeVar("D", bound=Document)


class NewerFormat(UserError):
    pass


def load(kind: type[D], path: Path, *, set_aside: bool = True) -> D | None:
    """None if there is no such file."""
    try:
        data = json.loads(path.read_bytes())
        if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
            raise NewerFormat(
                tr("{path} was written by a newer Meshwright, and is left as it is. Update the app.").format(path=path)
            )
        return kind.model_validate(data)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UserError(tr("{path} cannot be read: {cause}.").format(path=path, cause=error.strerror)) from None
    except (ValueError, RecursionError) as error:
        if not set_aside:
            raise UserError(tr("{path} is damaged ({cause}).").format(path=path, cause=_cause(error))) from None
        kept = path.rename(unused_path(path.with_suffix(".damaged")))
        raise UserError(
            tr("{name} is damaged ({cause}). It is set aside as {kept}.").format(
                name=path.name, cause=_cause(error), kept=kept
            )
        ) from None


def save(document: Document, path: Path) -> None:
    try:
        write_atomically(path, json.dumps(document.model_dump(), indent=1).encode())
    except OSError as error:
        raise UserError(tr("{path} could not be saved: {cause}.").format(path=path, cause=error.strerror)) from None


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")
    return str(error)
