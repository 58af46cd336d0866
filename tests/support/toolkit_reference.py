"""Writes each toolkit operation's line in the manual, from its declaration."""

import inspect
import re
from dataclasses import MISSING, fields
from itertools import groupby
from pathlib import Path

from meshwright_bridge.api.toolkit import FAMILIES, TOOLKIT

MANUAL = Path(__file__).parents[2] / "docs/toolkits.md"
HEADING = "## Operations\n"


def reference():
    titles = {family.__name__.rpartition(".")[2]: family.__doc__.partition("\n")[0].rstrip(".") for family in FAMILIES}
    parts = [
        HEADING,
        "Required parameters are in bold. `find_tools` and the palette give the rest of each description.\n",
    ]
    for family, kinds in groupby(TOOLKIT.values(), lambda kind: kind.family()):
        parts += [
            f"### {titles[family]}\n",
            "| Operation | Parameters | Does |\n|---|---|---|\n" + "".join(map(_row, kinds)),
        ]
    return "\n".join(parts)


def _row(kind):
    parameters = (f"**{each.name}**" if each.default is MISSING else each.name for each in fields(kind))
    purpose = re.split(r"(?<=\.)\s+(?=[A-Z`])", " ".join(inspect.getdoc(kind).split()))[0]
    return f"| `{kind.NAME}` | {', '.join(parameters)} | {purpose} |\n"


if __name__ == "__main__":
    MANUAL.write_text(MANUAL.read_text("utf-8").partition(HEADING)[0] + reference(), "utf-8")
