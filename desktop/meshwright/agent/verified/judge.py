"""Judging by code what can be measured."""

from meshwright.agent.verified.plan import Criterion
from meshwright.core.text import tr
from meshwright_bridge.api import Json
from meshwright_bridge.api.hues import names_for

_MAIN_SHARE = 0.25
_ROUNDING = 1e-3


def judge(criterion: Criterion, facts: Json) -> tuple[bool, str]:
    """Whether it holds, and the evidence. `facts` are of the objects that it names."""
    if criterion.kind == "count":
        return _within(facts["count"], criterion), tr("Counted {count:,}.").format(count=facts["count"])
    if not facts["names"]:
        return False, tr("No visible object is named “{pattern}”.").format(pattern=criterion.objects)
    match criterion.kind:
        case "size":
            sides = facts["size_m"]
            side = max(sides) if criterion.axis == "longest" else sides["xyz".index(criterion.axis)]
            return _within(side, criterion), tr("Measured {size} m.").format(
                size=" × ".join(f"{each:g}" for each in sides)
            )
        case "triangles":
            return _within(facts["triangles"], criterion), tr("Counted {count:,}.").format(count=facts["triangles"])
        case "colour" if facts["colours"]:
            share = sum(part for part, rgb in facts["colours"] if criterion.colour in names_for(rgb))
            found = ", ".join(f"{'/'.join(names_for(rgb)) or '?'} {part:.0%}" for part, rgb in facts["colours"][:4])
            return share >= _MAIN_SHARE, tr("Its surface is {colours}.").format(colours=found)
    faults = facts["faults"]
    return not faults, " ".join(faults[:6]) or tr("Checked {names}.").format(names=", ".join(facts["names"][:6]))


def _within(value: float, criterion: Criterion) -> bool:
    slack = abs(value) * _ROUNDING if criterion.kind == "size" else 0
    too_low = criterion.at_least is not None and value + slack < criterion.at_least
    return not too_low and (criterion.at_most is None or value - slack <= criterion.at_most)
