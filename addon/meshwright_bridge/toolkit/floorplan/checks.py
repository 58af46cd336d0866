"""What is wrong with a plan. An edit may not add an error, but it may add a warning."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from .catalogue import CATALOGUE
from .nodes import Item, Level, Opening, Room, Stair, Wall
from .plan import Plan
from .plane import NEAR, area, bounds, contains, edges, gaps, trapezoids
from .space import DOOR_CLEARANCE, before_opening, item_block, openings_on, stair_blocks, wall_block, wells
from .walls import JAMB, free_stretches

_SEATS, _TABLES = {"chair", "office_chair"}, {"dining_table", "desk"}


@dataclass(frozen=True)
class Issue:
    code: str
    nodes: tuple[str, ...]
    message: str = field(compare=False)


def errors(plan: Plan) -> Iterator[Issue]:
    for opening in plan.all(Opening):
        if not plan.wall_of(opening):
            yield Issue("opening_off_wall", (opening.id,), f"The wall of {opening} has been deleted.")
    for level in plan.all(Level):
        walls = plan.all(Wall, level.id)
        for wall in walls:
            yield from misfits(plan, wall, walls)
        for one, other in combinations(walls, 2):
            if one.line.shared(other.line, (one.thickness + other.thickness) / 2 - NEAR):
                advice = "Rooms share a wall when their outlines lie on the same line."
                yield Issue("walls_overlap", (one.id, other.id), f"{one} and {other} overlap. {advice}")
        for room, neighbour in combinations(plan.all(Room, level.id), 2):
            if _overlap(room, neighbour):
                yield Issue("rooms_overlap", (room.id, neighbour.id), f"{room} and {neighbour} overlap.")


def misfits(plan: Plan, wall: Wall, walls: list[Wall]) -> Iterator[Issue]:
    """The first node of each is an opening that gets no hole."""
    if not (openings := plan.all(Opening, wall.id)):
        return
    free, length, height = free_stretches(wall, walls), wall.line.length, plan.height_of(wall)
    for place, opening in enumerate(openings):
        middle, half, top = opening.position * length, opening.width / 2, opening.sill + opening.height
        clashing = [each for each in openings[:place] if _clash(opening, each, length)]
        if top > height + 1e-4:
            reason = f"its top is at {top:.4g} m, and the wall is {height:.4g} m high."
            yield Issue("opening_off_wall", (opening.id,), f"{opening} does not fit {wall}: {reason}")
        elif clashing or not any(low - 1e-4 <= middle - half and middle + half <= high + 1e-4 for low, high in free):
            others = [(each.position * length, each.width / 2 + JAMB) for each in openings if each is not opening]
            left = (gap for each in free for gap in gaps(each, [(at - reach, at + reach) for at, reach in others]))
            fits = [((low + half) / length, (high - half) / length) for low, high in left if high - low >= 2 * half]
            places = " or ".join(f"{low + 0.0005:.3f} to {high - 0.0005:.3f}" for low, high in fits)
            reason = f"it overlaps {clashing[0]}." if clashing else "it runs past an end, or into another wall."
            advice = f"It fits at positions {places}." if fits else f"No {opening.width:.4g} m of the wall is free."
            code = "openings_overlap" if clashing else "opening_off_wall"
            yield Issue(code, (opening.id,), f"{opening} does not fit {wall}: {reason} {advice}")


def warnings(plan: Plan) -> Iterator[Issue]:
    for level in plan.all(Level):
        rooms, walls = plan.all(Room, level.id), plan.all(Wall, level.id)
        for room in rooms:
            if not _has_a_way_in(plan, room, walls):
                yield Issue("no_door", (room.id,), f"{room} has no door.")
        for one, other in combinations(walls, 2):
            if one.line.crossing(other.line, max(one.thickness, other.thickness)) is not None:
                yield Issue("walls_cross", (one.id, other.id), f"{one} and {other} cross without a joint.")
        for stair in plan.all(Stair, level.id):
            block = next(block for each, block in stair_blocks(plan, level.id) if each is stair)
            for wall in walls:
                if block.hits(wall_block(plan, wall)):
                    yield Issue("stair_in_wall", (stair.id, wall.id), f"{stair} runs into {wall}.")
    yield from collisions(plan)


def collisions(plan: Plan) -> Iterator[Issue]:
    for level in plan.all(Level):
        items = [(item, item_block(item)) for item in plan.all(Item, level.id)]
        solid = [(item, block) for item, block in items if not CATALOGUE[item.kind].is_underfoot]
        walls = [(wall, wall_block(plan, wall)) for wall in plan.all(Wall, level.id)]
        passages = (each for each in openings_on(plan, level.id) if each.is_passage)
        doors = [(each, before_opening(plan, each, DOOR_CLEARANCE)) for each in passages]
        for (one, block), (other, other_block) in combinations(solid, 2):
            kinds = {one.kind, other.kind}
            is_tucked_in = kinds & _SEATS and kinds & _TABLES and abs(one.point - other.point) > 0.2
            if block.hits(other_block) and not is_tucked_in:
                yield Issue("items_overlap", (one.id, other.id), f"{one} overlaps {other}.")
        for code, verb, movers, fixed in (
            ("item_in_wall", "runs into", items, walls),
            ("item_on_stair", "is in the way of", items, stair_blocks(plan, level.id)),
            ("door_blocked", f"is within {DOOR_CLEARANCE} m of", solid, doors),
        ):
            for item, block in movers:
                for node, _ in (each for each in fixed if block.hits(each[1])):
                    yield Issue(code, (item.id, node.id), f"{item} {verb} {node}.")


def _clash(one: Opening, other: Opening, length: float) -> bool:
    beside = abs(one.position - other.position) * length - (one.width + other.width) / 2
    above = max(one.sill - other.sill - other.height, other.sill - one.sill - one.height)
    return max(beside, above) < JAMB - 1e-4


def _overlap(one: Room, other: Room) -> bool:
    (low, high), (other_low, other_high) = bounds(one.corners), bounds(other.corners)
    if min((high - other_low).real, (high - other_low).imag, (other_high - low).real, (other_high - low).imag) < NEAR:
        return False
    return abs(area(one.corners)) - sum(map(area, trapezoids(one.corners, [other.corners]))) > 0.02


def _has_a_way_in(plan: Plan, room: Room, walls: list[Wall]) -> bool:
    for side in edges(room.corners):
        unwalled = gaps((0, side.length), filter(None, (side.shared(wall.line, wall.thickness) for wall in walls)))
        if any(high - low > 0.6 for low, high in unwalled):
            return True
    has_well = any(contains(room.corners, sum(hole) / 4) for _, hole in wells(plan, room.parent))
    return has_well or any(opening.is_passage for opening in plan.openings_of(room))
