"""Names that are close to one that does not exist."""

import difflib
import re
from collections.abc import Iterable

_MOST_NEAR, _MOST_LISTED = 5, 40
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}")


def near(wanted: str, names: Iterable[str]) -> list[str]:
    """By spelling first, and then those that hold it whole, or share its words."""
    lowered, sought = {name.lower(): name for name in names}, wanted.lower()[:256]
    words = [word.lower() for word in _WORD.findall(wanted[:256])] or [sought]
    holding = sorted((name for name in lowered if all(word in name for word in words)), key=len)
    found = difflib.get_close_matches(sought, lowered, n=_MOST_NEAR, cutoff=0.8) + holding[:_MOST_NEAR]
    found.sort(key=lambda name: not sought.startswith(name))
    return [lowered[name] for name in dict.fromkeys(found or difflib.get_close_matches(sought, lowered))][:_MOST_NEAR]


def did_you_mean(names: list[str]) -> str:
    return f"Did you mean {', '.join(map(repr, names))}?" if names else ""


def listed(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + more or "none"
