"""Moving a wall, so that what was joined to it stays joined."""

from dataclasses import replace

from ...api.errors import BridgeError
from .catalogue import back_of
from .nodes import SHORTEST_WALL, Item, Opening, Roof, Slab, Wall
from .plan import Plan
from .plane import NEAR, Line, area, bearing, edges, is_simple, tidy, turn, xy
from .walls import build_along, outline_around


def move_wall(plan: Plan, old: Wall, new: Wall) -> None:
    outline = outline_around(plan.all(Wall, old.parent))
    plan.put(new)
    if not (old.line.holds(new.line.middle) and abs(old.line.direction + new.line.direction) < NEAR):  # Not reversed.
        _Move(plan, old, new).apply()
    for roof in plan.all(Roof, old.parent):
        if sorted(roof.polygon) == sorted(outline):
            plan.put(roof, polygon=outline_around(plan.all(Wall, old.parent)))


class _Move:
    def __init__(self, plan: Plan, old: Wall, new: Wall) -> None:
        self._plan, self._wall, self._old, self._new = plan, new, old.line, new.line
        self._old_thickness = old.thickness
        self._others = [wall for wall in plan.all(Wall, old.parent) if wall.id != old.id]
        self._swung: list[tuple[Line, Line]] = []

    def apply(self) -> None:
        for wall in self._others:
            self._stretch(wall, *(self._tip(wall.line, tip) for tip in (wall.line.start, wall.line.end)))
        for wall in self._plan.all(Wall, self._wall.parent):
            if wall.id != self._wall.id:
                self._stretch(wall, self._on_swung(wall.line.start), self._on_swung(wall.line.end))
        for corner in (self._old.start, self._old.end):
            if self._is_held(corner) and not self._old.aims_at(target := self._target(corner)):
                build_along(self._plan, replace(self._wall, id="", name="", start=xy(corner), end=xy(target)))
        for slab in self._plan.all(Slab, self._wall.parent):
            self._reshape(slab)
        for item in self._plan.all(Item, self._wall.parent):
            self._carry(item)

    def _target(self, point: complex) -> complex:
        """Where a point of the wall goes. A wall that runs into it there keeps its direction."""
        for was, now in ((self._old.start, self._new.start), (self._old.end, self._new.end)):
            if abs(point - was) < NEAR:
                return now
        branches = [wall.line for wall in self._others if wall.line.holds(point)]
        return _slid(point, branches, self._old, self._new)

    def _is_held(self, corner: complex) -> bool:
        """By a wall that passes it, or that runs straight on from it and would be pulled askew."""
        for line in (wall.line for wall in self._others if wall.line.holds(corner)):
            if min(abs(corner - line.start), abs(corner - line.end)) >= NEAR:
                return True
            if self._old.aims_at(line.start, line.end) and not line.aims_at(self._target(corner)):
                return True
        return False

    def _tip(self, line: Line, tip: complex) -> complex:
        if not self._old.holds(tip):
            return tip
        target = self._target(tip)
        is_walled = any(Line(tip, target).shared(wall.line) for wall in self._others)
        return tip if self._is_held(tip) and (is_walled or not line.aims_at(target)) else target

    def _on_swung(self, point: complex) -> complex:
        """A neighbour that was pulled askew takes along what runs into it."""
        for was, now in self._swung:
            if was.holds(point) and min(abs(point - was.start), abs(point - was.end)) >= NEAR:
                branches = [wall.line for wall in self._others if wall.line != was and wall.line.holds(point)]
                return _slid(point, branches, was, now)
        return point

    def _stretch(self, wall: Wall, start: complex, end: complex) -> None:
        was, now = wall.line, Line(start, end)
        if now == was:
            return None
        openings = self._plan.all(Opening, wall.id)
        if now.length < NEAR and not openings:  # A step in the outline has been closed.
            return self._plan.remove(wall)
        if now.length < SHORTEST_WALL or (now.direction / was.direction).real <= 0:
            raise BridgeError(f"Moving {self._wall} that far would leave nothing of {wall}.")
        self._plan.put(wall, start=xy(start), end=xy(end))
        if not was.aims_at(start, end):
            self._swung.append((was, now))
        for opening in openings:
            self._plan.put(opening, position=now.local(was.at(opening.position * was.length)).real / now.length)
        return None

    def _reshape(self, slab: Slab) -> None:
        corners = []
        sides = edges(slab.corners)
        for before, side in zip([sides[-1], *sides], sides, strict=False):
            if not (before.shared(self._old) or side.shared(self._old)):
                is_taken = self._old.holds(side.start) and not self._is_held(side.start)
                corners.append(self._target(side.start) if is_taken else self._on_swung(side.start))
            elif not self._old.holds(side.start):
                corners.append(side.start)
            for point in map(side.at, side.shared(self._old) or ()):
                target, is_corner = self._target(point), min(abs(point - side.start), abs(point - side.end)) < NEAR
                if self._is_held(point) and self._old.aims_at(target):
                    corners.append(point)
                elif is_corner:
                    corners.append(target)
                else:  # The wall is only part of this side, which gains a step.
                    is_entering = side.local(self._old.middle).real > side.local(point).real
                    corners += [point, target] if is_entering else [target, point]
        if not is_simple(corners := tidy(corners)) or area(corners) * area(slab.corners) <= 0:
            raise BridgeError(f"Moving {self._wall} that far would turn {slab} inside out.")
        self._plan.put(slab, polygon=tuple(map(xy, corners)))

    def _carry(self, item: Item) -> None:
        """What stands or hangs with its back to the wall."""
        back, swing = self._old.local(back_of(item)), self._new.direction / self._old.direction
        is_square = abs((turn(item.rotation) / self._old.direction).imag) < 0.01
        if is_square and 0 < back.real < self._old.length and abs(abs(back.imag) - self._old_thickness / 2) < 0.02:
            along = self._new.local(back_of(item)).real
            gap = back.imag * (1 + (self._wall.thickness - self._old_thickness) / 2 / abs(back.imag or 1))
            point = self._new.at(complex(along, gap)) + (item.point - back_of(item)) * swing
            self._plan.put(item, position=xy(point), rotation=bearing(turn(item.rotation) * swing))


def _slid(point: complex, branches: list[Line], was: Line, now: Line) -> complex:
    for meeting in (branch.meet(now) for branch in branches):
        if meeting is not None and now.holds(meeting):
            return meeting
    return now.at(was.local(point).real / was.length * now.length)
