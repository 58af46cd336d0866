"""Lining things up, and spacing them."""

from typing import Any

import numpy as np

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.placement import PlaceAligned, PlaceSpread
from ..common.lookup import object_named, objects_named
from ..common.values import in_metres
from ..measuring.shapes import Families
from ..objects.moving import keyframe_warning, move, topmost
from .relations import require_apart


def place_aligned(order: PlaceAligned) -> Json:
    items, axis, families = objects_named(order.objects), "xyz".index(order.axis), Families()
    share = {"min": 0, "centre": 0.5, "max": 1}[order.side]

    def side(item: Any, without: list[Any]) -> float:
        shape = families.shape(item, without)
        return float(shape.low[axis] + share * (shape.high[axis] - shape.low[axis]))

    if order.at is not None and order.target:
        raise BridgeError("Give `target` or `at`, not both.")
    target = None if order.at is not None else object_named(order.target) if order.target else items[0]
    if not (items := topmost([item for item in items if item != target])):
        raise BridgeError("Name at least two objects, or give `target` or `at`.")
    if target:
        require_apart(items, target)
    line = side(target, items) if order.at is None else order.at
    move({item: (line - side(item, [])) * np.eye(3)[axis] for item in items})
    return {"moved": len(items), "at_m": in_metres(line)} | keyframe_warning(items)


def place_spread(order: PlaceSpread) -> Json:
    items, axis, families = topmost(objects_named(order.objects)), "xyz".index(order.axis), Families()
    if len(items) < (3 if order.gap is None and not order.across else 2):
        raise BridgeError("Name at least three objects, or two with a `gap` or `across`.")
    spans = {item: (shape.low[axis], shape.high[axis]) for item in items for shape in [families.shape(item)]}
    if order.gap is None:
        items.sort(key=lambda item: sum(spans[item]))
    lows, highs = np.array([spans[item] for item in items]).T
    filled, start, gap = (highs - lows).sum(), lows[0], order.gap
    if order.across:
        require_apart(items, target := object_named(order.across))
        shape = families.shape(target, items)
        spare = shape.high[axis] - shape.low[axis] - filled
        gap = spare / (len(items) + 1) if gap is None else gap
        start = shape.low[axis] + (spare - gap * (len(items) - 1)) / 2
    elif gap is None:
        gap = (highs[-1] - start - filled) / (len(items) - 1)
    if gap < -1e-6 * filled:
        raise BridgeError(f"Together they are {in_metres(filled):g} m long, and would overlap there. Give a `gap`.")
    starts = start + np.cumsum([0, *(highs - lows + gap)[:-1]])
    move({item: step * np.eye(3)[axis] for item, step in zip(items, starts - lows, strict=True)})
    return {"moved": len(items), "gap_m": in_metres(gap)} | keyframe_warning(items)
