"""The operations that change a plan."""

import json
from dataclasses import asdict, replace
from typing import Any

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit import buildings as api
from ..common.values import readable
from ..floorplan import editing
from ..floorplan.catalogue import CATALOGUE
from ..floorplan.describing import facts_of
from ..floorplan.furnishing import Layout, furnish
from ..floorplan.nodes import Door, Item, Level, Node, Opening, Roof, Room, Stair, Wall, Window, from_json, to_json
from ..floorplan.plan import Plan
from ..floorplan.plane import is_simple
from ..floorplan.recipes import RECIPES
from ..floorplan.walls import build_along, outline_around
from .writing import Edit

_TILED = ("kitchen", "bathroom", "laundry")


def _finish(edit: Edit, node: Node) -> Json:
    outcome = edit.commit()
    node = edit.plan.nodes[node.id]
    return to_json(node) | facts_of(edit.plan, node) | outcome


def _given(order: Any, *but: str) -> Json:
    return {key: value for key, value in asdict(order).items() if value is not None and key not in but}


def create_level(order: api.CreateLevel) -> Json:
    edit = Edit()
    return _finish(edit, editing.add_level(edit.plan, order.name or "", order.elevation, order.height, order.building))


def create_wall(order: api.CreateWall) -> Json:
    edit = Edit()
    wall = from_json(_given(order, "level") | {"type": "wall", "parent": editing.level_id(edit.plan, order.level)})
    assert isinstance(wall, Wall)
    if not (made := build_along(edit.plan, wall)):
        raise BridgeError("A wall stands all along that line already.")
    result = _finish(edit, made[0])
    return result | ({"other_pieces": [to_json(edit.plan.nodes[each.id]) for each in made[1:]]} if made[1:] else {})


def create_room(order: api.CreateRoom) -> Json:
    edit, room_type = Edit(), order.room_type or editing.room_type_of(order.name)
    room = Room(
        name=order.name,
        parent=editing.level_id(edit.plan, order.level),
        polygon=order.polygon,
        room_type=room_type,
        floor=order.floor or ("tile" if room_type in _TILED else "wood"),
    )
    return _finish(edit, editing.add_room(edit.plan, room, order.wall_thickness if order.walls else None))


def create_roof(order: api.CreateRoof) -> Json:
    edit = Edit()
    level = editing.level_id(edit.plan, order.level)
    walls = edit.plan.all(Wall, level)
    polygon = order.polygon or (outline_around(walls) if walls else ())
    roof = Roof(parent=level, polygon=polygon, **_given(order, "level", "polygon"))
    if not order.polygon and not is_simple(roof.corners):
        raise BridgeError("The level has no walls that enclose anything. Build a room first, or give `polygon`.")
    if same := [each for each in edit.plan.all(Roof, level) if set(each.polygon) == set(polygon)]:
        raise BridgeError(f"{same[0]} covers that already. Change it with apply_patch.")
    return _finish(edit, edit.plan.add(roof))


def create_stair(order: api.CreateStair) -> Json:
    edit = Edit()
    level = edit.plan.find(editing.level_id(edit.plan, order.level), Level)
    if not order.level:
        level = sorted(edit.plan.all(Level, level.parent), key=lambda each: each.elevation)[-2:][0]
    return _finish(edit, edit.plan.add(Stair(parent=level.id, **_given(order, "level"))))


def _open(kind: type[Opening], order: api.AddDoor | api.AddWindow | api.CutOpening) -> Json:
    edit = Edit()
    return _finish(edit, edit.plan.add(kind(parent=edit.plan.find(order.wall, Wall).id, **_given(order, "wall"))))


def add_door(order: api.AddDoor) -> Json:
    return _open(Door, order)


def add_window(order: api.AddWindow) -> Json:
    return _open(Window, order)


def cut_opening(order: api.CutOpening) -> Json:
    return _open(Opening, order)


def place_item(order: api.PlaceItem) -> Json:
    edit, item = Edit(), Item(**_given(order, "room", "wall", "level"))
    room = edit.plan.find(order.room, Room) if order.room else None
    item = replace(item, parent=room.parent if room else editing.level_id(edit.plan, order.level))
    if order.position and not order.wall:
        return _finish(edit, edit.plan.add(item))
    if not room or order.position or order.rotation is not None:
        raise BridgeError("Give either `position`, with any `rotation`, or `room`, with any `wall`.")
    wall = edit.plan.find(order.wall, Wall) if order.wall else None
    if wall and wall not in (walls := edit.plan.walls_of(room)):
        raise BridgeError(f"{wall} is not a wall of {room}. Its walls: {', '.join(each.id for each in walls)}.")
    likings = (wish.liking for wishes in RECIPES.values() for wish in wishes if wish.kind == item.kind)
    liking = next(likings, "open" if item.kind == "coffee_table" else "middle")
    if not (spots := Layout(edit.plan, room).best(item, "middle" if wall else liking, wall=wall)):
        width, depth, _ = order.size or CATALOGUE[item.kind].size
        raise BridgeError(f"{room} has no free place for {width} × {depth} m. Give a smaller `size`, or a `position`.")
    return _finish(edit, edit.plan.add(spots[0]))


def furnish_room(order: api.FurnishRoom) -> Json:
    edit = Edit()
    room = edit.plan.find(order.room, Room)
    if not (room_type := order.room_type or room.room_type or editing.room_type_of(room.name)):
        raise BridgeError(f"{room} has no type. Give `room_type`: {', '.join(RECIPES)}.")
    old = edit.plan.items_in(room) if order.replace else []
    emptied = Plan(node for node in edit.plan if node not in old)
    items, skipped = furnish(emptied, room, room_type)
    if not items:
        reason = f"There is no free place for: {', '.join(skipped)}." if skipped else "It has everything."
        raise BridgeError(f"Nothing can be added to {room}. {reason} Set `replace` to start afresh.")
    edit.plan.put(room, room_type=room.room_type or room_type)
    placed = [edit.plan.add(item).id for item in items]  # Before the old ones go, so that no id is used again.
    for item in old:
        edit.plan.remove(item)
    outcome = edit.commit()
    listed = [{"id": each, "name": edit.plan.nodes[each].name} for each in placed]
    return {"placed": listed, "skipped": dict.fromkeys(skipped, "no free place")} | outcome


def apply_patch(order: api.ApplyPatch) -> Json:
    edit = Edit()
    if order.expected_version not in (None, version := edit.plan.version()):
        raise BridgeError(f"Conflict: the plan has changed, and is now at version {version}. Read it again.")
    loads = (order.plan is not None) + bool(order.path)
    if loads > 1 or not (loads or (order.changes and not order.replace)):
        raise BridgeError("Give `changes`, or one of `plan` and `path`. `replace` needs one of those two.")
    if loads:
        editing.load(edit.plan, _document(order.path) if order.path else order.plan, replacing=order.replace)
    for number, change in enumerate(order.changes, 1):
        try:
            node = editing.apply(edit.plan, change)
        except BridgeError as error:
            raise BridgeError(f"Change {number}: {error} Nothing was changed.", error.code) from None
        if change.op == "rebuild":
            edit.rebuilding.add(node.id)
    return edit.differences() | edit.commit()


def _document(path: str) -> Any:
    try:
        return json.loads(readable(path).read_bytes())
    except ValueError as error:
        raise BridgeError(f"{path} is not JSON: {error}.") from None
