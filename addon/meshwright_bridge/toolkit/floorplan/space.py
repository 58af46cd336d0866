"""The space that things take up, or need kept clear."""

from collections.abc import Iterator

from .catalogue import elevation_of, size_of
from .nodes import Item, Level, Opening, Stair, Wall, step_count
from .plan import Plan
from .plane import Block, rectangle, turn
from .walls import footprint

DOOR_CLEARANCE = 0.65
_HEADROOM = 2.15  # With the floor above.
_SAME_FLOOR = 0.05


def item_block(item: Item) -> Block:
    (width, depth, height), bottom = size_of(item), elevation_of(item)
    return Block(rectangle(item.point, width, depth, turn(item.rotation)), bottom, bottom + height)


def wall_block(plan: Plan, wall: Wall) -> Block:
    return Block(footprint(wall), 0, plan.height_of(wall))


def before_opening(plan: Plan, opening: Opening, depth: float, above_sill: float = 0) -> Block:
    """On both sides of its wall."""
    line, thickness = plan.line_of(opening), plan.find(opening.parent, Wall).thickness
    corners = rectangle(line.middle, opening.width, thickness + 2 * depth, line.direction)
    return Block(corners, opening.sill + above_sill, opening.sill + opening.height)


def openings_on(plan: Plan, level: str) -> list[Opening]:
    return [each for each in plan.all(Opening) if (wall := plan.wall_of(each)) and wall.parent == level]


def run_of(plan: Plan, stair: Stair) -> float:
    return step_count(plan.height_of(stair)) * stair.going


def along_stair(stair: Stair, start: float, end: float) -> list[complex]:
    direction = turn(stair.rotation)
    return rectangle(stair.point + (start + end) / 2 * 1j * direction, stair.width, end - start, direction)


def wells(plan: Plan, level_id: str) -> Iterator[tuple[Stair, list[complex]]]:
    """The stairs that come up through a level's floor, each with the hole that it needs."""
    level = plan.find(level_id, Level)
    for stair in plan.all(Stair):
        below, height = plan.find(stair.parent, Level), plan.height_of(stair)
        if below.parent == level.parent and 0 < (rise := level.elevation - below.elevation) < height + _SAME_FLOOR:
            run = run_of(plan, stair)
            yield stair, along_stair(stair, max(rise - _HEADROOM - 0.2, 0) / height * run, run)


def stair_blocks(plan: Plan, level: str, landing: float = 0) -> list[tuple[Stair, Block]]:
    """`landing` is the room to step on and off."""
    rising = [(each, along_stair(each, -landing, run_of(plan, each))) for each in plan.all(Stair, level)]
    arriving = list(wells(plan, level))
    if landing:
        arriving += [(each, along_stair(each, run := run_of(plan, each), run + landing)) for each, _ in arriving]
    return [(stair, Block(corners)) for stair, corners in rising + arriving]
