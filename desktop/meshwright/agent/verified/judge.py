"""Judging by code what can be measured."""

import colorsys
from collections.abc import Sequence

from meshwright.agent.verified.plan import Criterion
from meshwright.core.text import tr
from meshwright_bridge.api import Json

_MAIN_SHARE = 0.25
_ROUNDING = 1e-3
# Hues in degrees. They overlap, as people's use of the names does.
_HUES = {
    "red": (340, 378),
    "orange": (14, 45),
    "yellow": (40, 70),
    "green": (65, 170),
    "cyan": (160, 205),
    "blue": (190, 262),
    "purple": (255, 320),
    "pink": (300, 370),
    "brown": (8, 48),
}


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
        case "colour":
            share = sum(part for part, rgb in facts["colours"] if criterion.colour in colour_names(rgb))
            found = ", ".join(f"{colour_names(rgb)[0]} {part:.0%}" for part, rgb in facts["colours"][:4])
            return share >= _MAIN_SHARE, tr("Its surface is {colours}.").format(colours=found)
    faults = facts["faults"] + [tr("Not checked: {what}.").format(what=what) for what in facts["not_checked"]]
    return not faults, " ".join(faults) or tr("Checked {names}.").format(names=", ".join(facts["names"][:6]))


def colour_names(linear: Sequence[float]) -> list[str]:
    """All that people might call it, the likeliest first."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(min(max(part, 0), 1) ** (1 / 2.2) for part in linear))
    plain = {
        "white": saturation < 0.2 and value > 0.8,
        "black": value < 0.25,
        "grey": saturation < 0.2 and 0.2 < value < 0.92,
    }
    shades = {
        "brown": value < 0.8,
        "pink": value > 0.7 and saturation < 0.75,
        "orange": value > 0.65,
        "red": saturation > 0.4,
    }
    hued = [
        name
        for name, (low, high) in _HUES.items()
        if saturation >= 0.15 and value > 0.12 and (hue * 360 - low) % 360 <= high - low and shades.get(name, True)
    ]
    return [name for name, holds in plain.items() if holds] + hued or ["grey"]


def _within(value: float, criterion: Criterion) -> bool:
    slack = abs(value) * _ROUNDING if criterion.kind == "size" else 0
    too_low = criterion.at_least is not None and value + slack < criterion.at_least
    return not too_low and (criterion.at_most is None or value - slack <= criterion.at_most)
