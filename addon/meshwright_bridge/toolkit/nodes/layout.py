"""Laying nodes out in columns, so that links run from left to right and nothing overlaps."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from .graph import in_use

_GAP_X, _GAP_Y, _ROW = 70, 30, 25
_WIDGET_ROWS = {"VALTORGB": 5, "RGB": 7, "CURVE_RGB": 11, "CURVE_VEC": 11, "CURVE_FLOAT": 10, "TEX_IMAGE": 3}


def arrange(tree: Any) -> None:
    for node, place in _places(tree, _movable(tree)).items():
        node.location_absolute = place


@contextmanager
def keeping_tidy(tree: Any) -> Iterator[None]:
    """An arrangement made by hand is kept, and new nodes go below it."""
    before = _places(tree, _movable(tree))
    is_ours = len(before) <= 2 or all(tuple(node.location_absolute) == place for node, place in before.items())
    old = {node.name for node in before}
    floor = min((node.location_absolute.y - height_of(node) for node in before), default=0) - 2 * _GAP_Y
    yield
    if is_ours:
        arrange(tree)
        return
    places = _places(tree, [node for node in _movable(tree) if node.name not in old])
    top = max((y for _, y in places.values()), default=0)
    for node, (x, y) in places.items():
        node.location_absolute = x, y - top + floor


def height_of(node: Any) -> int:
    """A generous guess. Blender knows it only once it has drawn the node."""
    common = bpy.types.Node.bl_rna.properties
    rows = sum(name not in common and not each.is_readonly for name, each in node.bl_rna.properties.items())
    rows += sum(not each.hide for each in in_use(node.outputs)) + _WIDGET_ROWS.get(node.type, 0)
    for each in in_use(node.inputs):
        rows += 4 if each.type in ("VECTOR", "ROTATION") and not (each.is_linked or each.hide_value) else 1
    return int(_ROW * (rows + 2))


def _movable(tree: Any) -> list[Any]:
    return [node for node in tree.nodes if node.type != "FRAME"]


def _places(tree: Any, nodes: list[Any]) -> dict[Any, tuple[int, int]]:
    feeds: dict[Any, list[Any]] = {node: [] for node in nodes}
    for link in tree.links:
        if link.from_node in feeds and link.to_node in feeds:
            feeds[link.from_node].append(link.to_node)
    places: dict[Any, tuple[int, int]] = {}
    x = 0
    for column in _columns(feeds):
        wanted = {}
        for node in column:
            levels = [places[each][1] for each in feeds[node] if each in places]
            wanted[node] = sum(levels) // max(len(levels), 1)
        x -= round(max(node.width for node in column)) + _GAP_X
        free, stacked = max(wanted.values()), {}
        for node in sorted(column, key=lambda each: -wanted[each]):
            stacked[node] = min(wanted[node], free)
            free = stacked[node] - height_of(node) - _GAP_Y
        lift = sum(wanted[node] - y for node, y in stacked.items()) // len(column)
        places |= {node: (x, y + lift) for node, y in stacked.items()}
    return places


def _columns(feeds: dict[Any, list[Any]]) -> Iterator[list[Any]]:
    """From the right. Each node comes just before the first that it feeds."""
    fed_by, waiting = defaultdict(list), {node: len(targets) for node, targets in feeds.items()}
    for node, targets in feeds.items():
        for target in targets:
            fed_by[target].append(node)
    while waiting:
        column = [node for node, count in waiting.items() if count <= 0] or list(waiting)  # The user's may loop.
        yield sorted(column, key=lambda node: node.name)
        for node in column:
            del waiting[node]
        for source in (each for node in column for each in fed_by[node] if each in waiting):
            waiting[source] -= 1
