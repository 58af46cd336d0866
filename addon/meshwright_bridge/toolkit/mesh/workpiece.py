"""A copy of an object's mesh to work on. Nothing changes until it is saved."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.elements import Element
from ...picture.survey import Points
from ..common.lookup import object_named, to_change
from ..common.values import point_in_metres
from ..measuring.shapes import world_of
from .walking import converted

MAX_EDITED_FACES = 2_000_000
MAX_LISTED = 256
SMOOTH_BELOW = math.radians(35)


class Workpiece:
    """It is turned and scaled as in the world, so lengths and directions are true. It stays at the origin, where
    floats are finest."""

    def __init__(self, name: str) -> None:
        self.item = item = object_named(name, "MESH")
        self.origin, self._matrix = world_of(item).to_translation(), turn_and_scale(item)
        if item.data.is_editmode:
            self.bm = bmesh.from_edit_mesh(item.data).copy()
        else:
            self.bm = bmesh.new()
            self.bm.from_mesh(item.data)
        self._transform(self._matrix)
        self._counts = self.counts()

    def at(self, point: Sequence[float]) -> Any:
        return Vector(point) - self.origin

    def counts(self) -> dict[str, int]:
        return {"vertices": len(self.bm.verts), "edges": len(self.bm.edges), "faces": len(self.bm.faces)}

    def require_change(self, otherwise: str) -> None:
        if self.counts() == self._counts:
            raise BridgeError(otherwise)

    def describe(self, kind: Element, items: list[Any], key: str) -> Json:
        """Under `key` is a `where` that names them, if they are few."""
        if not items:
            return {"count": 0}
        points = coordinates(converted(items, kind, "vertices")) + self.origin
        found: Json = {"count": len(items), "box": [point_in_metres(points.min(0)), point_in_metres(points.max(0))]}
        if len(items) > MAX_LISTED:
            return found | {"note": f"Too many {kind} to list. Name them by place, or by a vertex group."}
        return found | {key: {"element": kind, "indices": sorted(item.index for item in items)}}

    def save(self, kind: Element = "faces", made: Iterable[Any] = ()) -> Json:
        if not self.bm.verts:
            raise BridgeError(f"That would leave nothing of {self.item.name!r}.")
        mesh, made = to_change(self.item.data), list(dict.fromkeys(item for item in made if item.is_valid))
        self._number()
        result = (self.describe(kind, made, "made") if made else {}) | {"mesh": self.counts()}
        self._transform(self._matrix.inverted())
        self._carry_shape_keys()
        self.bm.to_mesh(mesh)
        mesh.update()
        return result | sharers(self.item)

    def _number(self) -> None:
        for items in (self.bm.verts, self.bm.edges, self.bm.faces):
            items.index_update()
            items.ensure_lookup_table()

    def _transform(self, matrix: Any) -> None:
        if matrix != Matrix.Identity(4):
            self.bm.transform(matrix)
        if matrix.is_negative:
            bmesh.ops.reverse_faces(self.bm, faces=self.bm.faces, flip_multires=True)
        self.bm.normal_update()
        self._number()

    def _carry_shape_keys(self) -> None:
        """Each keeps its offset from the basis."""
        if keys := self.item.data.shape_keys:
            layers = self.bm.verts.layers.shape
            basis, shapes = layers[keys.reference_key.name], layers.values()
            for vertex in self.bm.verts:
                shift = vertex.co - vertex[basis]
                for shape in shapes:
                    vertex[shape] += shift


def turn_and_scale(item: Any) -> Any:
    matrix = world_of(item).to_3x3()
    if not matrix.determinant():
        raise BridgeError(f"{item.name!r} has a scale of 0. Give it a size first.")
    return matrix.to_4x4()


def sharers(item: Any) -> Json:
    """As in Edit Mode, an edit shows in every object that has the mesh."""
    candidates = bpy.data.objects if item.data.users > 1 else ()
    others = [each.name for each in candidates if each.data == item.data and each != item]
    return {"also_changed": others[:20]} if others else {}


def coordinates(vertices: Iterable[Any]) -> Points:
    return np.array([vertex.co[:] for vertex in vertices]).reshape(-1, 3)


def unit(direction: Sequence[float], name: str) -> Any:
    if not any(direction):
        raise BridgeError(f"`{name}` is a direction, and cannot be [0, 0, 0].")
    return Vector(direction).normalized()


def thinnest_way(points: Points) -> Any:
    """The normal of the plane that fits them best."""
    centred = points - points.mean(axis=0)
    return Vector(np.linalg.eigh(centred.T @ centred)[1][:, 0])


def axes_across(way: Any) -> Points:
    """Points times this are as seen from that way, upright."""
    return np.array(way.to_track_quat("Z", "Y").to_matrix())[:, :2]


def of_kind(geometry: Iterable[Any], kind: Element) -> list[Any]:
    wanted = {"faces": bmesh.types.BMFace, "edges": bmesh.types.BMEdge, "vertices": bmesh.types.BMVert}[kind]
    return [item for item in geometry if isinstance(item, wanted)]


def remove_loose(bm: Any) -> None:
    """The edges and vertices that no face has."""
    bmesh.ops.delete(bm, geom=[edge for edge in bm.edges if edge.is_wire], context="EDGES")
    bmesh.ops.delete(bm, geom=[vertex for vertex in bm.verts if not vertex.link_edges], context="VERTS")
