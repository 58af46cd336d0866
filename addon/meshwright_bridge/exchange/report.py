"""What an export or an import has to tell, beside its figures."""

from collections.abc import Iterable
from dataclasses import dataclass, field

_MOST_NAMED = 4


@dataclass
class Report:
    notes: list[str] = field(default_factory=list)
    """What was done on the way."""
    lost: list[str] = field(default_factory=list)
    """What the scene has and the file does not."""
    faults: list[str] = field(default_factory=list)
    """What is wrong with the model itself, for this use."""


def tell(lines: list[str], what: str, names: Iterable[str]) -> None:
    """One line for all the names, and none if there are none."""
    if names := sorted(set(names)):
        more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
        lines.append(f"{what}: {', '.join(map(repr, names[:_MOST_NAMED]))}{more}.")
