"""The texts that the model is given. Each version is a folder, which need hold only those that differ."""

import json
import re
from pathlib import Path

from meshwright.core.paths import RESOURCES

_chosen: Path | None = None


def versions() -> dict[str, Path]:
    """Oldest first."""
    return {each.name: each for each in sorted((RESOURCES / "prompts").glob("[0-9]*"), key=lambda each: int(each.name))}


def use_prompts(folder: Path | None) -> None:
    global _chosen
    _chosen = folder


def prompt_version() -> str:
    return _folders()[-1].name


def prompt(name: str, /, **fields: object) -> str:
    """Filled in one pass, so that a brace in the user's text stays one."""
    file = next(file for folder in reversed(_folders()) if (file := folder / f"{name}.md").is_file())
    return re.sub(r"\{(\w+)\}", lambda slot: str(fields.get(slot[1], slot[0])), file.read_text("utf-8-sig").strip())


def _folders() -> list[Path]:
    shipped = list(versions().values())
    return shipped[: shipped.index(_chosen) + 1] if _chosen in shipped else [*shipped, *filter(None, [_chosen])]


def as_json(value: object) -> str:
    """In few tokens."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
