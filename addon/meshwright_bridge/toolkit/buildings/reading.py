"""Reading the plan from the scene's objects, with whatever the user has done to them. This changes nothing."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...api import Json
from ...api.errors import BridgeError
from ...api.schema import parse
from ..floorplan.checks import Issue
from ..floorplan.drawing import Pose, carried, pose_of
from ..floorplan.editing import latest
from ..floorplan.nodes import FORMAT, TYPES, Node, Opening, Wall, check_format, from_json
from ..floorplan.plan import Plan
from . import meshes

KEY = "meshwright_plan"

Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class Record:
    """What an object holds under KEY, as JSON. All but `node` serves to notice changes by hand."""

    node: Json
    format: int = FORMAT
    unit: float = 1
    """Metres to a Blender unit when it was written."""
    matrix: tuple[float, ...] = ()
    """Where it stood in its parent node's frame, in metres."""
    centre: tuple[float, ...] = ()
    drawing: str = ""
    mesh: str = ""
    paints: tuple[str, ...] = ()


@dataclass
class Found:
    item: Any
    record: Record
    is_edited: bool
    """Its mesh is not as it was built."""
    matrix: Matrix = field(default_factory=lambda: np.eye(4))


class Reading:
    def __init__(self) -> None:
        self.plan = Plan()
        self.found: dict[str, Found] = {}
        self.notes: list[Issue] = []
        stored = sorted(self._stored(), key=lambda pair: _seniority(*pair))
        ids = {each for node, _ in stored for each in (node.id, node.parent)}
        self._ids: dict[Any, str] = {}
        for node, found in stored:
            is_copy = node.id in self.found
            identity = self._ids[found.item] = self.plan.fresh_id(node.TYPE, ids) if is_copy else node.id
            self.found[identity] = found
            node = replace(node, id=identity, name=found.item.name, parent=self._parent_of(node, found.item))
            self.plan.nodes[identity] = node
            self._follow(node, found)

    def _stored(self) -> list[tuple[Node, Found]]:
        stored = []
        for item in (each for each in bpy.context.scene.objects if KEY in each):
            try:
                data = json.loads(item[KEY])
                number = data["format"]
            except (TypeError, ValueError, KeyError):
                data, number = None, FORMAT
            check_format(number)
            try:
                record = parse(Record, data)
                node = from_json(record.node)
            except BridgeError:
                self.notes.append(
                    Issue("unreadable", (), f"The plan data on {item.name!r} is damaged, and is ignored.")
                )
                continue
            is_built = item.type == "MESH" and not item.data.is_editmode  # In Edit Mode its arrays cannot be read.
            is_edited = meshes.digest(item) != record.mesh if is_built else item.type not in ("MESH", "EMPTY")
            stored.append((node, Found(item, record, is_edited)))
        return stored

    def _parent_of(self, node: Node, item: Any) -> str:
        """Blender's parenting decides. A site, building or level that was deleted by hand comes back."""
        while item := item.parent:
            if item in self._ids and self.plan.nodes[self._ids[item]].TYPE == node.PARENT:
                return self._ids[item]
        if node.PARENT not in ("", Wall.TYPE) and node.parent not in self.plan.nodes:
            holder = TYPES[node.PARENT].PARENT
            self.plan.add(TYPES[node.PARENT](id=node.parent, parent=latest(self.plan, holder).id if holder else ""))
        return node.parent

    def frame(self, plan: Plan, identity: str, unit: float) -> Matrix:
        """Of a node in the world, in metres."""
        node, found = plan.nodes.get(identity), self.found.get(identity)
        if node is None:
            return np.eye(4)
        if found is None or found.is_edited:  # Its origin may have been moved.
            return np.asarray(self.frame(plan, node.parent, unit) @ matrix_of(pose_of(plan, node)))
        return scaled(world_of(found.item), unit)

    def _follow(self, node: Node, found: Found) -> None:
        record, world = found.record, scaled(world_of(found.item), found.record.unit)
        found.matrix = np.linalg.pinv(self.frame(self.plan, node.parent, record.unit)) @ world
        was = np.reshape(record.matrix, (4, 4)) if len(record.matrix) == 16 else found.matrix
        if not np.allclose(found.matrix, was, rtol=1e-6, atol=1e-4) and not _only_origin_moved(found, was):
            move = found.matrix @ np.linalg.pinv(was)
            with suppress(BridgeError):  # Scaled to nothing, or moved out of the plan's range.
                self.plan.put(carried(self.plan, node, lambda point: tuple((move @ (*point, 1))[:3].tolist())))
        wall = self.plan.wall_of(node) if isinstance(node, Opening) else None
        if wall and not found.is_edited and abs(found.matrix[1, 3]) > wall.thickness:
            self.notes.append(Issue("opening_off_wall", (node.id,), f"{node} has been moved out of {wall}."))


def _seniority(node: Node, found: Found) -> tuple[int, bool, int, str]:
    """Parents come first. Of an object and its copies, the one that still has the stored name keeps the id."""
    return list(TYPES).index(node.TYPE), found.item.name != node.name, len(found.item.name), found.item.name


def _only_origin_moved(found: Found, was: Matrix) -> bool:
    """As Apply Transform and Set Origin leave it."""
    if not (found.is_edited and found.item.type == "MESH" and len(found.record.centre) == 3):
        return False
    before, now = (np.array(each) * found.record.unit for each in (found.record.centre, meshes.centre(found.item.data)))
    is_same_place = np.allclose(was @ (*before, 1), found.matrix @ (*now, 1), atol=1e-3)
    return bool(is_same_place and not np.allclose(before, now, atol=1e-4))


def world_of(item: Any) -> Matrix:
    """Blender's own is stale for an object that is switched off, or was only just moved."""
    return np.asarray(parent_space(item) @ np.array(item.matrix_basis, float))


def parent_space(item: Any) -> Matrix:
    return world_of(item.parent) @ np.array(item.matrix_parent_inverse, float) if item.parent else np.eye(4)


def scaled(matrix: Matrix, factor: float) -> Matrix:
    """The same placing in other units."""
    result = matrix.copy()
    result[:3, 3] *= factor
    return result


def matrix_of(pose: Pose) -> Matrix:
    cos, sin = pose.direction.real, pose.direction.imag
    return np.array([(cos, -sin, 0, pose.point.real), (sin, cos, 0, pose.point.imag), (0, 0, 1, pose.z), (0, 0, 0, 1)])
