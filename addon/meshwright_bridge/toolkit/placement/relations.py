"""Putting one thing on, in, beside or against another."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.placement import Place, PlaceOnFloor, PlaceTouching
from ...evidence.solids import Part
from ...picture.bounds import bounds_of
from ...picture.survey import Points, Survey
from ..common.lookup import object_named, objects_named
from ..common.values import point_in_metres
from ..measuring.gaps import intersects, nearest_points
from ..measuring.shapes import Families, ancestors, is_solid, middle, shape_of, shifted
from ..measuring.sizes import MAX_LISTED, bounds_in_metres
from ..objects.moving import keyframe_warning, move, topmost
from .spots import resting_spot, without_lid
from .sweeps import in_line_with, reaching_below, travel, travel_from_afar

_WAYS = {"left": (0, -1), "right": (0, 1), "front": (1, -1), "behind": (1, 1), "down": (2, -1), "up": (2, 1)}
_AXES = np.eye(3)
_UP = _AXES[2]


class Scenery:
    """What is visible, apart from the things being moved."""

    def __init__(self, moving: list[Any]) -> None:
        survey, left_out = Survey(), set(moving)
        places, (lows, highs) = np.flatnonzero(survey.visible), survey.extents
        items = survey.objects(places)
        kept = np.array([is_solid(item) and item not in left_out for item in items], bool)
        self._items = [item for item, is_kept in zip(items, kept, strict=True) if is_kept]
        self._lows, self._highs = lows[places[kept]], highs[places[kept]]
        for place, item in enumerate(self._items):
            if item.instance_collection:  # Its own box is a point.
                bounds = bounds_of([item], with_children=False)
                self._lows[place], self._highs[place] = bounds.low, bounds.high
        self._shapes: dict[int, Part] = {}

    def within(self, low: Points, high: Points) -> Iterator[Part]:
        for place in np.flatnonzero(((self._lows <= high) & (self._highs >= low)).all(axis=1)).tolist():
            if place not in self._shapes:
                self._shapes[place] = shape_of([self._items[place]])
            yield self._shapes[place]


def place(order: Place) -> Json:
    item, mover, target = _pair(order.object, order.target)
    offset = np.array(order.offset, float)
    step = middle(target) - middle(mover) if order.centre else np.zeros(3)
    if order.relation == "centred":
        step = middle(target) - middle(mover) + offset
    elif order.relation in _WAYS:
        axis, sign = _WAYS[order.relation]
        step[2] = target.low[2] - mover.low[2] if order.centre else 0
        step[axis] = target.high[axis] - mover.low[axis] if sign > 0 else target.low[axis] - mover.high[axis]
        step += sign * order.gap * _AXES[axis] + offset
    else:
        if not len(target.triangles):
            raise BridgeError(f"{target.owner!r} has no surface. Use `centred` to go to where it is.")
        if order.relation == "on" and order.centre:
            step = resting_spot(target, mover) - middle(mover)
        step = (step + offset) * (1, 1, 0)
        step[2] = _rise(order, shifted(mover, step), target) + offset[2]
    return _moved(item, mover, step)


def _rise(order: Place, mover: Part, target: Part) -> float:
    sign = 1 if order.relation in ("under", "hanging") else -1
    obstacle = without_lid(target, middle(mover)) if order.relation == "inside" else target
    if (distance := travel_from_afar(mover, obstacle, 2, sign)) == math.inf:
        if order.relation == "inside" and (mover.low >= target.low)[:2].all() and (mover.high <= target.high)[:2].all():
            return float(target.low[2] - mover.low[2] + order.gap)  # Walls, or a ring, with no floor.
        raise BridgeError(
            f"At that spot {mover.owner!r} would miss {target.owner!r}, which spans {point_in_metres(target.low)} to"
            f" {point_in_metres(target.high)}. Change `offset` or `centre`."
        )
    rise = sign * (distance - order.gap)
    if order.relation == "under":
        return min(rise, float(target.low[2] - mover.low[2]))
    if order.relation == "inside":
        is_on_top = mover.low[2] - distance >= target.high[2] - 1e-4 * target.size
        if is_on_top or intersects(shifted(mover, rise * _UP), target):
            sizes = [point_in_metres(each.high - each.low) for each in (mover, target)]
            raise BridgeError(
                f"{mover.owner!r} does not fit inside {target.owner!r}. They measure {sizes[0]} and {sizes[1]}."
            )
    return rise


def place_touching(order: PlaceTouching) -> Json:
    item, mover, target = _pair(order.object, order.target)
    cuts_in = intersects(mover, target)
    if not order.direction and not cuts_in:
        start, end = nearest_points(mover, target)
        if (apart := float(np.linalg.norm(end - start))) > 1e-5 * (mover.size + target.size):
            return _moved(item, mover, (end - start) * (1 - order.gap / apart))
        if not order.gap:
            return _moved(item, mover, np.zeros(3))
    slide = travel_from_afar if cuts_in else travel
    ways = [_WAYS[order.direction]] if order.direction else list(_WAYS.values())
    distance, axis, sign = min(((slide(mover, target, *way), *way) for way in ways), key=lambda each: abs(each[0]))
    if distance == math.inf:
        raise BridgeError(f"{mover.owner!r} would never meet {target.owner!r} that way. Leave `direction` out.")
    return _moved(item, mover, sign * (distance - order.gap) * _AXES[axis])


def place_on_floor(order: PlaceOnFloor) -> Json:
    items, families = topmost(objects_named(order.objects)), Families()
    groups = [items] if order.together else [[item] for item in items]
    shapes = sorted(((shape_of(families.shown(group)), group) for group in groups), key=lambda each: each[0].low[2])
    scenery, landed = Scenery(families.of(items)), list[Part]()
    steps, supports = dict[Any, Points](), dict[str, str]()
    for shape, group in shapes:
        falls: list[tuple[float, str]] = []
        if not order.through:
            near = [each for each in landed if ((each.low <= shape.high) & (each.high >= shape.low))[:2].all()]
            beneath = [*scenery.within(np.array([*shape.low[:2], -np.inf]), shape.high), *near]
            falls = [(fall, each.owner) for each in beneath if (fall := _fall(shape, each)) < math.inf]
        fall, supports[shape.owner] = min(falls, default=(shape.low[2] - order.floor, "the floor"))
        landed.append(shifted(shape, -fall * _UP))
        steps |= dict.fromkeys(group, -fall * _UP)
    move(steps)
    return {"resting_on": dict(list(supports.items())[:MAX_LISTED])} | keyframe_warning(items)


def _fall(mover: Part, obstacle: Part) -> float:
    """Negative if it has sunk into the obstacle."""
    near = in_line_with(obstacle, mover)
    if obstacle.low[2] < middle(mover)[2] and intersects(mover, near):
        return travel_from_afar(mover, reaching_below(near, mover.high[2]), 2, -1)
    return travel(mover, near, 2, -1)


def _pair(name: str, target_name: str) -> tuple[Any, Part, Part]:
    item, target, families = object_named(name), object_named(target_name), Families()
    require_apart([item], target)
    return item, families.shape(item), families.shape(target, without=[item])


def require_apart(items: list[Any], target: Any) -> None:
    if carriers := {target, *ancestors(target)}.intersection(items):
        raise BridgeError(f"{target.name!r} would move along with {carriers.pop().name!r}. Choose another target.")


def _moved(item: Any, mover: Part, step: Points) -> Json:
    move({item: step})
    shape = shifted(mover, step)
    near = Scenery(Families().of([item])).within(shape.low, shape.high)
    cut = [other.owner for other in near if intersects(shape, in_line_with(other, shape))]
    result = {"moved_by_m": point_in_metres(step), **bounds_in_metres(shape), "cuts_into": cut[:MAX_LISTED]}
    return result | keyframe_warning([item])
