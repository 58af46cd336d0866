"""Numbers on geometry nodes that would hang Blender."""

import math
import re
from typing import Any

from ...api import Json
from ...api.toolkit.base import MAX_POINTS
from ...api.toolkit.nodes import MAX_LEVEL
from ..common.values import refuse_past
from .graph import in_use

_COUNTS = re.compile(r"Count|Vertices|Segments|Rings|Resolution|Iterations|Amount|Cuts")
_FINEST_ICO_SPHERE = 8


def refuse_huge(node: Any, given: Json) -> None:
    """`given` has the values of the inputs of the node's group, by identifier. What is computed is not judged."""
    values = {each.identifier: _value(each, given) for each in in_use(node.inputs) if each.type in ("INT", "VALUE")}
    if node.type == "GROUP":
        for inner in node.node_tree.nodes if node.node_tree else ():
            refuse_huge(inner, values)
        return
    numbers = {each.identifier: values[each.identifier] or 0 for each in in_use(node.inputs) if each.type == "INT"}
    refuse_past(MAX_LEVEL, numbers.get("Level", 0), "subdivision levels")
    refuse_past(_FINEST_ICO_SPHERE, numbers.get("Subdivisions", 0), "subdivision levels")
    refuse_past(
        MAX_POINTS, math.prod(max(each, 1) for name, each in numbers.items() if _COUNTS.search(name)), "elements"
    )


def _value(socket: Any, given: Json) -> float | None:
    if not socket.is_linked:
        value = socket.default_value
    else:
        link = socket.links[0]
        value = given.get(link.from_socket.identifier) if link.from_node.type == "GROUP_INPUT" else None
    return value if isinstance(value, int | float) else None
