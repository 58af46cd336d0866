"""A plan: its nodes by id, and what holds what."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

from ...advice.near import did_you_mean, listed, near
from ...api.errors import BridgeError
from ...api.toolkit.buildings import MAX_NODES
from .nodes import TYPES, Item, Level, Node, Opening, Room, Stair, Wall, from_json, to_json
from .plane import Line, contains, edges

N = TypeVar("N", bound=Node)

_MOST_WALLS = 300  # On one level. Their joints take quadratic time.


class Plan:
    def __init__(self, nodes: Iterable[Node] = ()) -> None:
        self.nodes = {node.id: node for node in nodes}

    def __iter__(self) -> Iterator[Node]:
        """Each comes after what holds it, and otherwise in the order of making."""
        ranks = {name: rank for rank, name in enumerate(TYPES)}
        return iter(sorted(self.nodes.values(), key=lambda node: (ranks[node.TYPE], len(node.id), node.id)))

    def version(self) -> str:
        """It comes from the content, so that undo and changes by hand count too."""
        return hashlib.sha256(json.dumps([to_json(node) for node in self]).encode()).hexdigest()[:10]

    def all(self, kind: type[N], parent: str | None = None) -> list[N]:
        found = [node for node in self.nodes.values() if isinstance(node, kind) and parent in (None, node.parent)]
        return sorted(found, key=lambda node: (len(node.id), node.id))

    def find(self, reference: str, kind: type[N]) -> N:
        if isinstance(node := self.nodes.get(reference), kind):
            return node
        candidates = self.all(kind)
        if named := [each for each in candidates if each.name == reference]:
            return named[0]
        hint = did_you_mean(near(reference, [each.name for each in candidates]))
        parts = (f"The plan has no {kind.TYPE} {reference!r:.200}.", hint, f"It has: {listed(map(str, candidates))}.")
        raise BridgeError(" ".join(filter(None, parts)))

    def fresh_id(self, kind: str, taken: Iterable[str] = ()) -> str:
        """Never that of a deleted node whose children are still there."""
        used = {*taken, *self.nodes, *(node.parent for node in self.nodes.values())}
        numbers = (each.removeprefix(f"{kind}_") for each in used if each.startswith(f"{kind}_"))
        last = max((int(each) for each in numbers if each.isdecimal() and len(each) < 10), default=0)
        return next(name for number in count(last + 1) if (name := f"{kind}_{number}") not in used)

    def add(self, node: N) -> N:
        if node.id in self.nodes:
            raise BridgeError(f"The id {node.id!r} is taken.")
        if len(self.nodes) >= MAX_NODES or (isinstance(node, Wall) and len(self.all(Wall, node.parent)) >= _MOST_WALLS):
            raise BridgeError(f"A plan holds at most {MAX_NODES:,} parts, and a level {_MOST_WALLS} walls.")
        identity = node.id or self.fresh_id(node.TYPE)
        name = node.name or (node.kind if isinstance(node, Item) else identity).replace("_", " ").capitalize()
        return self.put(node, id=identity, name=name)

    def put(self, node: N, **changes: Any) -> N:
        checked = from_json(to_json(replace(node, **changes)))
        assert isinstance(checked, type(node))
        self.nodes[checked.id] = checked
        return checked

    def remove(self, node: Node) -> None:
        for each in [node, *self.below(node)]:
            del self.nodes[each.id]

    def below(self, node: Node) -> list[Node]:
        if all(kind.PARENT != node.TYPE for kind in TYPES.values()):
            return []
        return [each for child in self.all(Node, node.id) for each in (child, *self.below(child))]

    def within(self, node: Node) -> list[Node]:
        """A room holds nothing, but has walls, openings and furniture."""
        if not isinstance(node, Room):
            return self.below(node)
        return [*self.walls_of(node), *self.openings_of(node), *self.items_in(node)]

    def height_of(self, node: Wall | Stair) -> float:
        return node.height or self.find(node.parent, Level).height

    def wall_of(self, opening: Opening) -> Wall | None:
        """None if it was deleted by hand."""
        return wall if isinstance(wall := self.nodes.get(opening.parent), Wall) else None

    def line_of(self, opening: Opening) -> Line:
        line = self.find(opening.parent, Wall).line
        middle = opening.position * line.length
        return Line(line.at(middle - opening.width / 2), line.at(middle + opening.width / 2))

    def walls_of(self, room: Room) -> list[Wall]:
        sides = edges(room.corners)
        return [wall for wall in self.all(Wall, room.parent) if any(side.shared(wall.line) for side in sides)]

    def openings_of(self, room: Room) -> list[Opening]:
        openings = (each for wall in self.walls_of(room) for each in self.all(Opening, wall.id))
        return [each for each in openings if any(side.holds(self.line_of(each).middle) for side in edges(room.corners))]

    def items_in(self, room: Room) -> list[Item]:
        return [item for item in self.all(Item, room.parent) if contains(room.corners, item.point)]
