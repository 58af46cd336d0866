"""The scene tree's rows, from `get_objects_summary`: all that a Blender without our bridge can tell."""

from collections.abc import Iterator

from meshwright_bridge.api import Json
from meshwright_bridge.api.window_operations import COLLECTION, Row, State


class SummaryRows:
    def __init__(self) -> None:
        self._ids: dict[tuple[bool, str], int] = {}

    def of(self, summary: Json) -> list[Row]:
        return [row for root in summary["collections"] for row in self._inside(root, "", summary["active_object"])]

    def _inside(self, collection: Json, home: str, active: str | None) -> Iterator[Row]:
        for child in collection["children"]:
            uid = self._id(child["name"], is_collection=True)
            state = (State.HIDDEN | State.UNSEEN) * (child["exclude"] or child["hide_viewport"])
            yield Row(f"{home}{uid}/", home, uid, child["name"], COLLECTION, state)
            yield from self._inside(child, f"{home}{uid}/", active)
        ids = {each["name"]: self._id(each["name"], is_collection=False) for each in collection["objects"]}
        for each in collection["objects"]:
            name, parent = each["name"], ids.get(each["parent"], "")
            state = State.SELECTED * each["selected"] | State.ACTIVE * (name == active)
            state |= State.HIDDEN * each["hide_viewport"] | State.UNSEEN * (not each["visible"])
            yield Row(f"{home}{ids[name]}", f"{home}{parent}", ids[name], name, each["type"], state)

    def _id(self, name: str, *, is_collection: bool) -> int:
        return self._ids.setdefault((is_collection, name), len(self._ids) + 1)
