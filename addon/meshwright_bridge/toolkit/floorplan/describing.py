"""What can be said of a node beyond its fields."""

from ...api import Json
from .catalogue import elevation_of, size_of
from .nodes import Item, Node, Opening, Outlined, Room, Stair, Wall, step_count
from .plan import Plan
from .plane import area, bearing, edges, xy
from .space import along_stair, run_of


def facts_of(plan: Plan, node: Node) -> Json:
    facts: Json = {"area_m2": round(abs(area(node.corners)), 3)} if isinstance(node, Outlined) else {}
    match node:
        case Room():
            facts["walls"] = [_side(plan, node, wall) for wall in plan.walls_of(node)]
            facts["openings"] = [each.id for each in plan.openings_of(node)]
            facts["items"] = [each.id for each in plan.items_in(node)]
        case Wall():
            facts |= {"length": round(node.line.length, 4), "height": plan.height_of(node)}
            facts["rooms"] = _rooms_with(plan, node, node.parent)
        case Opening() if wall := plan.wall_of(node):
            facts |= {"middle": xy(plan.line_of(node).middle), "rooms": _rooms_with(plan, node, wall.parent)}
        case Item():
            facts |= {"size": size_of(node), "elevation": elevation_of(node)}
            facts["rooms"] = _rooms_with(plan, node, node.parent)
        case Stair():
            run, height = run_of(plan, node), plan.height_of(node)
            facts |= {"height": height, "steps": step_count(height), "top": xy(sum(along_stair(node, run, run)) / 4)}
    children = [each.id for each in plan.all(Node, node.id)]
    return facts | ({"children": children} if children else {})


def _rooms_with(plan: Plan, node: Node, level: str) -> list[str]:
    return [room.name for room in plan.all(Room, level) if node in plan.within(room)]


def _side(plan: Plan, room: Room, wall: Wall) -> Json:
    side, stretch = next((side, stretch) for side in edges(room.corners) if (stretch := wall.line.shared(side)))
    outwards = side.direction * (-1j if area(room.corners) > 0 else 1j)
    facts: Json = {"id": wall.id, "side": ("east", "north", "west", "south")[round(bearing(outwards) / 90) % 4]}
    facts |= {"start": wall.start, "end": wall.end}
    if (positions := [round(each / wall.line.length, 3) for each in stretch]) != [0, 1]:
        facts["positions_in_room"] = positions
    others = [each for each in plan.all(Room, room.parent) if each.id != room.id]
    shared = [
        each.name
        for each in others
        if any(edge.shared(side) and edge.shared(wall.line) for edge in edges(each.corners))
    ]
    return facts | ({"shared_with": shared} if shared else {})
