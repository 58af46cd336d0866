"""Bringing the scene's objects in line with a changed plan, touching only those that differ."""

import hashlib
import json
from dataclasses import asdict, replace
from typing import Any

import bpy
import mathutils
import numpy as np

from ...api import Json
from ...api.errors import BridgeError
from ...blender_context import metres_per_unit
from ..common.lookup import to_change
from ..common.making import add_object
from ..floorplan import checks
from ..floorplan.drawing import Drawing, drawing_of, pose_of
from ..floorplan.nodes import Node, Opening, Outlined, to_json
from ..floorplan.plan import Plan
from . import meshes
from .reading import KEY, Found, Matrix, Reading, Record, matrix_of, parent_space, scaled, world_of

_MOST_WARNINGS = 10


class Edit:
    """Change `plan`, and then commit."""

    def __init__(self) -> None:
        self._scene, self._unit = Reading(), metres_per_unit()
        self._before = self._scene.plan
        self.plan = Plan(self._before)
        self.rebuilding: set[str] = set()
        """Those whose hand edits the user has given up."""
        self._kept: list[str] = []

    def commit(self) -> Json:
        known = set(checks.errors(self._before))
        if errors := [each.message for each in checks.errors(self.plan) if each not in known]:
            raise BridgeError(" ".join(errors[:3]))
        for node in self._before:
            if type(self.plan.nodes.get(node.id)) is not type(node) and node.id in self._scene.found:
                _remove(self._scene.found.pop(node.id).item)
        for node in self.plan:
            if not isinstance(node, Opening) or self.plan.wall_of(node):
                self._write(node)
        known = set(checks.warnings(self._before))
        warnings = [each.message for each in checks.warnings(self.plan) if each not in known and each.code != "no_door"]
        notes = {"warnings": warnings[:_MOST_WARNINGS], "not_rebuilt_as_edited_by_hand": self._kept}
        return {"version": self.plan.version()} | {key: value for key, value in notes.items() if value}

    def differences(self) -> Json:
        old, new = self._before.nodes, self.plan.nodes
        return {
            "created": [node.id for node in self.plan if node.id not in old],
            "updated": [node.id for node in self.plan if old.get(node.id, node) != node],
            "deleted": [node.id for node in self._before if node.id not in new],
        }

    def _write(self, node: Node) -> None:
        drawing, is_new = drawing_of(self.plan, node), node.id not in self._scene.found
        found = self._make(node, drawing) if is_new else self._scene.found[node.id]
        item, old, is_reset = found.item, self._before.nodes.get(node.id), node.id in self.rebuilding
        if is_new or (old and old.parent != node.parent) or (node.parent and not item.parent and self._is_back(node)):
            to_change(item).parent = self._scene.found[node.parent].item if node.parent else None
        if item.name != node.name and not is_new:
            to_change(item).name = node.name
        record = self._redraw(node, found, drawing) if drawing else found.record
        by_hand = np.eye(4)
        if old and not (is_new or is_reset):
            by_hand = np.linalg.inv(matrix_of(pose_of(self._before, old))) @ found.matrix
            if record is not found.record:
                by_hand = _unscaled(by_hand, keeps_mirror=not isinstance(node, Outlined))
        matrix = matrix_of(pose_of(self.plan, node)) @ by_hand
        self._place(item, self._scene.frame(self.plan, node.parent, self._unit) @ matrix)
        self.plan.nodes[node.id] = node = replace(node, name=item.name)
        placing = tuple((matrix.round(6) + 0.0).ravel().tolist())
        centre = tuple(meshes.centre(item.data)) if item.type == "MESH" else ()
        record = replace(record, node=to_json(node), unit=self._unit, matrix=placing, centre=centre)
        if record != found.record:
            item[KEY] = json.dumps(asdict(record))

    def _is_back(self, node: Node) -> bool:
        return not self._scene.found[node.parent].record.node

    def _make(self, node: Node, drawing: Drawing | None) -> Found:
        parent = self._scene.found.get(node.parent)
        home = next((each for each in parent.item.users_collection if each.is_editable), None) if parent else None
        item = add_object(node.name, bpy.data.meshes.new(node.name) if drawing else None, home)
        item.empty_display_size = 0.25 / self._unit
        found = self._scene.found[node.id] = Found(item, Record({}), is_edited=False)
        return found

    def _redraw(self, node: Node, found: Found, drawing: Drawing) -> Record:
        signature = signature_of(drawing, self._unit)
        if node.id not in self.rebuilding:
            if signature == found.record.drawing:
                return found.record
            if found.is_edited:
                self._spare(node, drawing)
                return found.record
        if found.item.type != "MESH":
            raise BridgeError(f"{node} is no longer a mesh, so it cannot be rebuilt.")
        paints = meshes.fill(to_change(found.item), drawing.solid(), list(found.record.paints), self._unit)
        found.is_edited = False
        return replace(found.record, drawing=signature, mesh=meshes.digest(found.item), paints=tuple(paints))

    def _spare(self, node: Node, drawing: Drawing) -> None:
        """A corner that a neighbour would recut can wait. A change to the thing itself cannot."""
        old = self._before.nodes[node.id]
        if drawing == drawing_of(self._before, old):
            return
        if replace(old, name=node.name) != node or self._before.below(old) != self.plan.below(node):
            raise BridgeError(
                f"The mesh of {node} was edited by hand, and this would rebuild it. If those edits may be lost, "
                f'first call apply_patch with the change {{"op": "rebuild", "id": "{node.id}"}}.'
            )
        self._kept.append(node.id)

    def _place(self, item: Any, world: Matrix) -> None:
        basis = np.linalg.pinv(parent_space(item)) @ scaled(world, 1 / self._unit)
        if not np.allclose(scaled(basis, self._unit), scaled(np.array(item.matrix_basis), self._unit), 1e-6, 1e-5):
            to_change(item).matrix_basis = mathutils.Matrix(basis.tolist())


def signature_of(drawing: Drawing, unit: float) -> str:
    return hashlib.sha256(repr((drawing.arguments, unit)).encode()).hexdigest()[:16]


def _unscaled(matrix: Matrix, *, keeps_mirror: bool) -> Matrix:
    """A scale given by hand has gone into the node's fields, and so into its new mesh."""
    result = matrix.copy()
    result[:3, :3] /= np.linalg.norm(matrix[:3, :3], axis=0).clip(1e-9)
    if not keeps_mirror and np.linalg.det(result) < 0:
        result[:3, :3] = np.eye(3)
    return result


def _remove(item: Any) -> None:
    for child in item.children:
        world = world_of(child)
        child.parent = None
        child.matrix_basis = mathutils.Matrix(world.tolist())
    data = item.data
    bpy.data.objects.remove(to_change(item))
    if isinstance(data, bpy.types.Mesh) and not data.users:
        bpy.data.meshes.remove(data)
