"""Finding places for furniture: every spot along the walls is tried, and the best one that is free is taken."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...api.toolkit.buildings import ItemKind, RoomType
from .catalogue import CATALOGUE, back_of, elevation_of, size_of
from .nodes import Door, Item, Room, Wall
from .plan import Plan
from .plane import NEAR, Block, Line, area, bearing, bounds, contains, edges, rectangle, turn, xy
from .recipes import RECIPES, Liking, Mate, Wish
from .space import DOOR_CLEARANCE, before_opening, item_block, openings_on, stair_blocks, wall_block

_DAYLIGHT, _ABOVE_SILL = 0.65, 0.15  # Nothing this near a window rises more than this above its sill.
_ELBOW_ROOM: dict[ItemKind, float] = {"toilet": 0.18, "washbasin": 0.05, "dining_table": 0.35, "armchair": 0.05}
_PULLED_OUT = 0.3  # Behind a chair.
_STEPS = 40


class Layout:
    """A room as it fills up."""

    def __init__(self, plan: Plan, room: Room) -> None:
        self._room, self.items = room, plan.items_in(room)
        self._sides = edges(room.corners if area(room.corners) > 0 else room.corners[::-1])
        low, high = bounds(room.corners)
        reach = Block(rectangle((low + high) / 2, (high - low).real + 0.1, (high - low).imag + 0.1))
        self._walls = [wall for wall in plan.all(Wall, room.parent) if wall_block(plan, wall).hits(reach)]
        self._limits = [wall_block(plan, wall) for wall in self._walls]
        self._limits += [Block([side.start, side.end]) for side in self._sides]
        self._limits += [block for _, block in stair_blocks(plan, room.parent)]
        self._kept_clear = [block for _, block in stair_blocks(plan, room.parent, DOOR_CLEARANCE)]
        for each in openings_on(plan, room.parent):
            swept = each.width if isinstance(each, Door) and each.swing else 0
            depth, rise = (max(DOOR_CLEARANCE, swept) + 0.01, 0) if each.is_passage else (_DAYLIGHT, _ABOVE_SILL)
            if any(wall.id == each.parent for wall in self._walls):
                self._kept_clear.append(before_opening(plan, each, depth, rise))
        self._doors = [plan.line_of(each).middle for each in plan.openings_of(room) if each.is_passage]
        self._windows = [plan.line_of(each).middle for each in plan.openings_of(room) if not each.is_passage]

    def best(self, item: Item, liking: Liking, mates: Sequence[Mate] = (), wall: Wall | None = None) -> list[Item]:
        """The item in its best place, and those of its mates that fit there. Nothing if it fits nowhere."""
        taken = [(each, _with_elbows(each), _access(each)) for each in self.items]
        spots = self._in_the_open(item) if liking == "open" else self._along_walls(item, liking, wall)
        best: tuple[float, list[Item]] = (-math.inf, [])
        for score, spot in sorted(spots, key=lambda pair: -round(pair[0], 4)):
            if score + sum(mate.worth for mate in mates) <= best[0] + 1e-4:
                break
            if self._is_free(spot, taken):
                placed = ((mate, self._beside(spot, mate)) for mate in mates)
                fitting = [(mate, each) for mate, each in placed if each and self._is_free(each, taken)]
                total = score + sum(mate.worth for mate, _ in fitting)
                is_usable = item.kind != "dining_table" or 2 * len(fitting) >= len(mates)
                if is_usable and total > best[0] + 1e-4:
                    best = (total, [spot, *(each for _, each in fitting)])
        return best[1]

    def _along_walls(self, item: Item, liking: Liking, only: Wall | None) -> Iterator[tuple[float, Item]]:
        width, depth, _ = size_of(item)
        half = width / 2 + _ELBOW_ROOM.get(item.kind, 0)
        blocks = [*self._limits, *self._kept_clear, *map(_with_elbows, self.items)]
        for side in self._sides:
            flush = {round(side.local(point).real, 4) for block in blocks for point in block.corners}
            places = {side.length * step / _STEPS for step in range(_STEPS)}
            places |= {each + offset for each in flush for offset in (-half, half)}
            places |= {side.local(window).real for window in self._windows}
            for wall in (each for each in self._walls if only in (None, each) and side.shared(each.line)):
                for along in sorted(each for each in places if half <= each <= side.length - half):
                    if wall.line.holds(side.at(along)):
                        point = side.at(complex(along, (wall.thickness + depth) / 2))
                        spot = replace(item, position=xy(point), rotation=bearing(-side.direction))
                        if self._is_backed(spot):
                            yield self._liking(spot, liking, side, along), spot

    def _liking(self, spot: Item, liking: Liking, side: Line, along: float) -> float:
        privacy = 0.15 * min((abs(spot.point - door) for door in self._doors), default=0)
        to_corner = min(along, side.length - along) - size_of(spot)[0] / 2
        if liking == "corner":
            return privacy - 2 * to_corner
        if liking == "window" and self._windows:
            return -min(abs(back_of(spot) - window) for window in self._windows)
        if liking != "row":
            is_glazed = any(side.holds(window) for window in self._windows)
            return privacy - 0.6 * abs(along - side.length / 2) - 2 * (is_glazed and spot.kind == "double_bed")
        if units := [each for each in self.items if CATALOGUE[each.kind].access and not elevation_of(each)]:
            apart = (abs(back_of(spot) - back_of(each)) - size_of(each)[0] / 2 for each in units)
            return -3 * min(apart)
        doorless = min((abs(side.local(door).real - along) for door in self._doors if side.holds(door)), default=99)
        return privacy + min(side.length, doorless) - 2 * to_corner

    def _in_the_open(self, item: Item) -> Iterator[tuple[float, Item]]:
        axis = max(self._sides, key=lambda side: side.length)
        low, high = bounds([axis.local(point) for point in self._room.corners])
        for x in range(-8, 9):
            for y in range(-8, 9):
                offset = complex(x * (high - low).real, y * (high - low).imag) / 20
                for quarter in (0, 1):
                    point, rotation = axis.at((low + high) / 2 + offset), bearing(axis.direction * 1j**quarter)
                    yield -abs(offset) - 0.3 * quarter, replace(item, position=xy(point), rotation=rotation)

    def _beside(self, leader: Item, mate: Mate) -> Item | None:
        frame, depth = turn(leader.rotation), (mate.size or CATALOGUE[mate.kind].size)[1]
        if mate.y == "opposite":
            sight = Line(leader.point, leader.point - 6j * frame)
            seen = (
                sight.crossing(wall.line.shifted(side * wall.thickness / 2)) for wall in self._walls for side in (-1, 1)
            )
            y = depth / 2 - min((abs(point - leader.point) for point in seen if point is not None), default=0)
            if y > -2.2:  # Too near to watch, or no wall at all.
                return None
        else:
            y = (size_of(leader)[1] - depth) / 2 if mate.y == "wall" else mate.y
        point, rotation = leader.point + complex(mate.x, y) * frame, (leader.rotation + mate.rotation) % 360
        item = Item(kind=mate.kind, size=mate.size, parent=leader.parent, position=xy(point), rotation=rotation)
        return item if not isinstance(mate.y, str) or self._is_backed(item) else None

    def _is_backed(self, item: Item) -> bool:
        across = turn(item.rotation) * (size_of(item)[0] / 2 - 0.01)
        return all(
            any(wall.line.distance(point) < wall.thickness / 2 + NEAR for wall in self._walls)
            for point in (back_of(item) - across, back_of(item), back_of(item) + across)
        )

    def _is_free(self, item: Item, taken: list[tuple[Item, Block, Block | None]]) -> bool:
        body, elbows, access = item_block(item), _with_elbows(item), _access(item)
        if any(map(body.hits, self._kept_clear)) or not contains(self._room.corners, item.point):
            return False
        if any(map(elbows.hits, self._limits)) or (access and any(map(access.hits, self._limits))):
            return False
        is_underfoot = CATALOGUE[item.kind].is_underfoot
        for other, other_body, other_access in taken:
            if CATALOGUE[other.kind].is_underfoot != is_underfoot:
                continue
            if body.hits(other_body) or (other_access and body.hits(other_access)):
                return False
            if elbows.hits(item_block(other)) or (access and access.hits(item_block(other))):
                return False
        return True


def furnish(plan: Plan, room: Room, room_type: RoomType) -> tuple[list[Item], list[ItemKind]]:
    """The items to add, and the kinds that found no place. In a tight room, other orders are tried."""
    wishes = RECIPES[room_type]
    essentials, extras = ([wish for wish in wishes if wish.is_essential is each] for each in (True, False))
    attempts = []
    for order in (wishes, [*wishes[1:], wishes[0]], essentials + extras, essentials[::-1] + extras):
        attempts.append(attempt := _try(plan, room, order))
        if not any(wish.kind in attempt[1] for wish in essentials):
            break
    return min(attempts, key=lambda attempt: [wish.kind in attempt[1] for wish in essentials])


def _try(plan: Plan, room: Room, wishes: Sequence[Wish]) -> tuple[list[Item], list[ItemKind]]:
    layout, wanted = Layout(plan, room), Counter[ItemKind]()
    already, mates = len(layout.items), []
    for wish in wishes:
        present = Counter(item.kind for item in layout.items)
        if wish.unless is None or not present[wish.unless]:
            wanted[wish.kind] += 1
            if present[wish.kind] < wanted[wish.kind]:
                group = layout.best(Item(kind=wish.kind, parent=room.parent), wish.liking, wish.mates)
                layout.items += group
                mates += [mate.kind for mate in wish.mates if group]
    lacking = (wanted | Counter(mates)) - Counter(item.kind for item in layout.items)
    return layout.items[already:], list(lacking)


def _with_elbows(item: Item) -> Block:
    (width, depth, _), room = size_of(item), _ELBOW_ROOM.get(item.kind, 0)
    behind, frame = _PULLED_OUT * (item.kind == "chair"), turn(item.rotation)
    corners = rectangle(item.point + behind / 2 * 1j * frame, width + 2 * room, depth + behind, frame)
    return replace(item_block(item), corners=corners)


def _access(item: Item) -> Block | None:
    (width, depth, _), reach, frame = size_of(item), CATALOGUE[item.kind].access, turn(item.rotation)
    return Block(rectangle(item.point - (depth + reach) / 2 * 1j * frame, width, reach, frame), 0, 1) if reach else None
