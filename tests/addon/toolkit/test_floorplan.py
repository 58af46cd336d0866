"""The plan's logic, with no Blender."""

import json
from collections import Counter
from itertools import combinations, pairwise
from typing import get_args

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from meshwright_bridge.api.errors import BridgeError
from meshwright_bridge.api.toolkit.buildings import Change, ItemKind, RoomType
from meshwright_bridge.toolkit.floorplan import checks, editing
from meshwright_bridge.toolkit.floorplan.catalogue import CATALOGUE, draw_item
from meshwright_bridge.toolkit.floorplan.drawing import drawing_of
from meshwright_bridge.toolkit.floorplan.furnishing import furnish
from meshwright_bridge.toolkit.floorplan.nodes import Door, Opening, Room, Stair, Wall, Window
from meshwright_bridge.toolkit.floorplan.plan import Plan
from meshwright_bridge.toolkit.floorplan.plane import area, contains, edges, gaps, turn, xy
from meshwright_bridge.toolkit.floorplan.recipes import RECIPES
from meshwright_bridge.toolkit.floorplan.shapes.solid import Solid
from meshwright_bridge.toolkit.floorplan.space import before_opening, item_block, wells
from meshwright_bridge.toolkit.floorplan.walls import ends_of

seeded = settings(max_examples=25)
angles = st.sampled_from([0, 90, 30, 217.3])


def lengths(low, high):
    return st.integers(round(low * 4), round(high * 4)).map(lambda quarters: quarters / 4)


def plan_of(*boxes, angle=0):
    plan = Plan()
    for x, y, width, depth in boxes:
        corners = [complex(x + a * width, y + b * depth) * turn(angle) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))]
        editing.add_room(plan, Room(parent=editing.level_id(plan, None), polygon=tuple(map(xy, corners))), 0.15)
    return plan


@st.composite
def terraces(draw):
    """Rooms in a row, each sharing all or part of a wall with the next."""
    boxes, x = [], 0
    for _ in range(draw(st.integers(2, 4))):
        boxes.append((x, draw(lengths(0, 1)), width := draw(lengths(2, 4)), draw(lengths(3, 4))))
        x += width
    return boxes


def volume(solid):
    sides = Counter(side for face in solid.faces for side in pairwise([*face.corners, face.corners[0]]))
    assert all(count == 1 == sides[b, a] for (a, b), count in sides.items()), "It is not watertight."
    return solid.volume(solid.faces)


def assert_enclosed(plan):
    walls = plan.all(Wall)
    assert not any(one.line.shared(other.line) for one, other in combinations(walls, 2))
    for side in (side for room in plan.all(Room) for side in edges(room.corners)):
        unwalled = gaps((0, side.length), filter(None, (side.shared(wall.line) for wall in walls)))
        assert sum(high - low for low, high in unwalled) < 0.01


@seeded
@given(terraces(), angles)
def test_rooms_share_walls_whose_joints_have_no_gap_or_overlap(boxes, angle):
    plan = plan_of(*boxes, angle=angle)
    assert_enclosed(plan)
    walls = plan.all(Wall)
    ends = {wall: ends_of(wall, walls) for wall in walls}
    outlines = [[wall.line.at(point) for point in each.end + each.start[::-1]] for wall, each in ends.items()]
    for corner in (corner for room in plan.all(Room) for corner in room.corners):
        for probe in (corner + 0.06 * turn(angle + 7 + 30 * step) for step in range(12)):
            assert sum(contains(outline, probe) for outline in outlines) == 1
    assert all(volume(drawing_of(plan, wall).solid()) > 0 for wall in walls)


@seeded
@given(terraces(), angles, st.integers(0, 20), st.sampled_from([-0.6, -0.25, 0.25, 0.4]))
def test_a_moved_wall_leaves_every_room_enclosed(boxes, angle, which, by):
    plan = plan_of(*boxes, angle=angle)
    wall = plan.all(Wall)[which % len(plan.all(Wall))]
    line, before = wall.line.shifted(by), [room.polygon for room in plan.all(Room)]
    try:
        editing.apply(plan, Change("update", wall.id, {"start": xy(line.start), "end": xy(line.end)}))
    except BridgeError:
        assume(False)
    assume(not list(checks.errors(plan)))
    assert_enclosed(plan)
    assert [room.polygon for room in plan.all(Room)] != before
    assert all(abs(((each.line.direction / turn(angle)) ** 2).imag) < 0.001 for each in plan.all(Wall))


def test_a_wall_between_two_crossroads_moves_alone():
    plan = plan_of(*((3 * x, 3 * y, 3, 3) for x in range(2) for y in range(3)))
    (wall,) = (each for each in plan.all(Wall) if each.line.holds(3 + 4.5j))
    editing.apply(plan, Change("update", wall.id, {"start": (4, 3), "end": (4, 6)}))
    assert_enclosed(plan)
    assert [abs(area(room.corners)) for room in plan.all(Room)] == [9, 12, 9, 9, 6, 9]


@seeded
@given(st.lists(st.tuples(st.floats(0, 1), lengths(0.25, 2), lengths(0.25, 2.5), lengths(0, 1.5)), max_size=6))
def test_a_wall_loses_exactly_the_openings_that_fit(openings):
    plan = plan_of((0, 0, 6, 3))
    wall = plan.all(Wall)[0]
    for position, width, height, sill in openings:
        added = plan.add(Opening(parent=wall.id, position=position, width=width, height=height, sill=sill))
        if list(checks.errors(plan)):
            plan.remove(added)
    holes = sum(each.width * each.height for each in plan.all(Opening))
    assert volume(drawing_of(plan, wall).solid()) == pytest.approx((6 * 2.7 - holes) * 0.15, abs=1e-3)


@seeded
@given(lengths(0, 5), lengths(-1, 2), angles)
def test_a_stair_well_leaves_the_floor_watertight(x, y, angle):
    plan = plan_of((0, 0, 5, 6))
    plan.add(Stair(parent="level_1", position=(x, y), rotation=angle))
    upper = editing.add_level(plan, "", None, 2.7, None)
    room = plan.add(Room(parent=upper.id, polygon=plan.all(Room)[0].polygon))
    ((_, hole),) = wells(plan, upper.id)
    lost = 30 - volume(drawing_of(plan, room).solid()) / 0.151
    assert -0.01 < lost < area(hole) + 0.01
    assert lost > area(hole) - 0.01 or not all(contains(room.corners, corner) for corner in hole)


@settings(seeded, max_examples=4)
@pytest.mark.parametrize("room_type", get_args(RoomType))
@given(lengths(3.5, 6), lengths(3.5, 5), angles, st.floats(0.2, 0.8), st.integers(1, 3))
def test_furniture_keeps_clear_of_walls_doors_windows_and_itself(room_type, width, depth, angle, along, glazed):
    plan = plan_of((0, 0, width, depth), angle=angle)
    plan.add(Door(parent="wall_1", position=along))
    window, room = plan.add(Window(parent=plan.all(Wall)[glazed].id)), plan.all(Room)[0]
    items, skipped = furnish(plan, room, room_type)
    for item in map(plan.add, items):
        assert contains(room.corners, item.point)
        assert not item_block(item).hits(before_opening(plan, window, 0.6, 0.2))
    assert list(checks.warnings(plan)) == []
    assert len(items) > 2
    assert not any(wish.is_essential and wish.kind in skipped for wish in RECIPES[room_type])
    editing.load(loaded := Plan(), json.loads(json.dumps(editing.export(plan))), replacing=False)
    assert loaded.nodes == plan.nodes


@pytest.mark.parametrize("factor", [0.3, 1, 1.7])
def test_every_item_is_closed_and_has_the_size_asked_for(factor):
    assert tuple(CATALOGUE) == get_args(ItemKind)
    for kind, entry in CATALOGUE.items():
        size = tuple(factor * each for each in entry.size)
        draw_item(solid := Solid(), kind, size, None)
        assert volume(solid) > 0
        xs, ys, zs = zip(*solid.points, strict=True)
        assert (min(zs), max(zs) > 0.9 * size[2]) == (pytest.approx(0, abs=0.003), True), kind
        for values, extent in ((xs, size[0]), (ys, size[1])):
            assert 0.33 * extent < max(map(abs, values)) < 0.5 * extent + 0.02, kind
