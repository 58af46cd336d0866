"""Changes to a plan: its first level, new rooms, patches and loading."""

import re
from dataclasses import replace
from typing import Any

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.buildings import Change, RoomType
from .moving import move_wall
from .nodes import FORMAT, TYPES, Building, Level, Node, Room, Site, Wall, check_format, from_json, to_json
from .plan import Plan
from .plane import edges, xy
from .walls import build_along

_NAMES: dict[RoomType, str] = {
    "kids": "kid|child|nursery",
    "bathroom": "bath|toilet|wc|shower|en.?suite",
    "bedroom": "bed|guest",
    "living": "living|lounge|sitting|family",
    "kitchen": "kitchen",
    "dining": "dining",
    "office": "office|study",
    "hallway": "hall|corridor|entr|foyer|landing",
    "laundry": "laundry|utility",
}


def room_type_of(name: str) -> RoomType | None:
    return next((kind for kind, words in _NAMES.items() if re.search(rf"\b({words})", name.lower())), None)


def latest(plan: Plan, kind: str) -> Node:
    """The site, building or level that was made last. A first one is made."""
    if found := plan.all(TYPES[kind]):
        return found[-1]
    holder = TYPES[kind].PARENT
    return plan.add(TYPES[kind](parent=latest(plan, holder).id if holder else ""))


def level_id(plan: Plan, reference: str | None) -> str:
    return (plan.find(reference, Level) if reference else latest(plan, "level")).id


def add_level(plan: Plan, name: str, elevation: float | None, height: float, building: str | None) -> Level:
    if building and all(building not in (each.id, each.name) for each in plan.all(Building)):
        plan.add(Building(name=building, parent=latest(plan, Site.TYPE).id))
    parent = plan.find(building, Building) if building else latest(plan, Building.TYPE)
    levels = plan.all(Level, parent.id)
    if elevation is None:
        elevation = max((each.elevation + each.height for each in levels), default=0)
    if same := [each for each in levels if abs(each.elevation - elevation) < 0.01]:
        raise BridgeError(f"{same[0]} is at that elevation already.")
    return plan.add(Level(name=name, parent=parent.id, elevation=elevation, height=height))


def add_room(plan: Plan, room: Room, wall_thickness: float | None) -> Room:
    room = plan.add(room)
    if wall_thickness:
        for side in edges(room.corners):
            build_along(
                plan, Wall(parent=room.parent, start=xy(side.start), end=xy(side.end), thickness=wall_thickness)
            )
    return room


def export(plan: Plan) -> Json:
    attached = [node for node in plan if not node.PARENT or node.parent in plan.nodes]
    return {"format": FORMAT, "version": plan.version(), "nodes": [to_json(node) for node in attached]}


def load(plan: Plan, document: Any, *, replacing: bool) -> None:
    listed = document.get("nodes") if isinstance(document, dict) else None
    if not isinstance(listed, list) or "format" not in document or not all(isinstance(each, dict) for each in listed):
        raise BridgeError("A plan needs `format` and a list of `nodes`, as `export_json` gives them.")
    check_format(document["format"])
    nodes = sorted(map(from_json, listed), key=lambda node: list(TYPES).index(node.TYPE))
    if replacing:
        plan.nodes.clear()
    elif taken := [node.id for node in nodes if node.id in plan.nodes]:
        raise BridgeError(f"The scene's plan has a {taken[0]!r} already. Set `replace` to load this one in its place.")
    for node in nodes:
        plan.add(_attached(plan, node))


def apply(plan: Plan, change: Change) -> Node:
    fields = change.fields or {}
    if change.op == "create":
        return plan.add(_attached(plan, from_json(fields | ({"id": change.id} if change.id else {}))))
    if not change.id or (change.op == "update") != bool(fields):
        raise BridgeError("`update` takes an `id` and `fields`. `delete` and `rebuild` take only an `id`.")
    node = plan.find(change.id, Node)
    if change.op == "delete":
        plan.remove(node)
    elif change.op == "update":
        _update(plan, node, fields)
    return node


def _update(plan: Plan, old: Node, fields: Json) -> None:
    if fields.get("id", old.id) != old.id or fields.get("type", old.TYPE) != old.TYPE:
        raise BridgeError("A node's `id` and `type` cannot change.")
    new = from_json(to_json(old) | fields)
    new = _attached(plan, replace(new, name=new.name or old.name, parent=new.parent or old.parent))
    if isinstance(old, Wall) and isinstance(new, Wall) and old.parent == new.parent:
        move_wall(plan, old, new)
    else:
        plan.put(new)
    if isinstance(old, Level) and isinstance(new, Level):
        for above in plan.all(Level, old.parent):
            if above.id != old.id and above.elevation > old.elevation:
                plan.put(above, elevation=above.elevation + new.height - old.height)


def _attached(plan: Plan, node: Node) -> Node:
    if not node.PARENT:
        return replace(node, parent="")
    if not node.parent and node.PARENT == Wall.TYPE:
        raise BridgeError(f"A {node.TYPE} needs a wall as its `parent`.")
    parent = plan.find(node.parent, TYPES[node.PARENT]) if node.parent else latest(plan, node.PARENT)
    return replace(node, parent=parent.id)
