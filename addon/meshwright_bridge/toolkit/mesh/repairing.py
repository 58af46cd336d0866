"""Cleaning up a mesh."""

from dataclasses import asdict
from typing import Any

import bmesh
import numpy as np

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.mesh import MeshRepair
from ...evidence.solids import Surface
from ...evidence.topology import examine
from .picking import pick
from .walking import border, converted, next_faces, patches
from .workpiece import Workpiece, coordinates, remove_loose

_LARGEST_FIN = 0.1
"""Of the whole area. An open patch that is larger is part of the model."""


def mesh_repair(order: MeshRepair) -> Json:
    work = Workpiece(order.object)
    bm, before = work.bm, work.counts()
    pick(work, None, "faces")
    bmesh.ops.remove_doubles(bm, verts=bm.verts, dist=order.merge_distance)
    bmesh.ops.dissolve_degenerate(bm, edges=bm.edges, dist=order.merge_distance)
    firsts = {frozenset(face.verts): face for face in bm.faces}.values()
    bmesh.ops.delete(bm, geom=list(set(bm.faces) - set(firsts)), context="FACES_ONLY")
    done = {"welded": before["vertices"] - len(bm.verts)}
    if order.watertight:
        done["inner_faces_removed"] = _remove_inner_walls(bm)
    count = len(bm.verts)
    remove_loose(bm)
    done["loose_removed"] = count - len(bm.verts)
    if not bm.faces:
        raise BridgeError("That `merge_distance` would leave no faces.")
    if order.watertight:
        done["holes_filled"] = len(bmesh.ops.holes_fill(bm, edges=bm.edges, sides=order.largest_hole)["faces"])
    done["faces_turned"] = _turn_outwards(bm)
    saved, faults = work.save(), examine(Surface(work.item, work.item.data))
    remaining = {name: count for name, count in asdict(faults).items() if count}
    return done | saved | {"watertight": faults.watertight, "remaining": remaining}


def _remove_inner_walls(bm: Any) -> int:
    """A patch goes if it hangs from edges that have two faces without it. The smallest go first."""

    def joined(face: Any) -> list[Any]:
        return [other for edge in face.edges if edge.is_manifold for other in edge.link_faces]

    crowded = converted((edge for edge in bm.edges if len(edge.link_faces) > 2), "edges", "faces")
    gone: set[Any] = set()
    largest_fin = _area(bm.faces) * _LARGEST_FIN
    for patch in sorted(patches(crowded, joined), key=_area):
        faces_at = [sum(face not in gone for face in edge.link_faces) for edge in border(patch)]
        if 2 not in faces_at and max(faces_at, default=0) > 2 and (1 not in faces_at or _area(patch) < largest_fin):
            gone.update(patch)
    bmesh.ops.delete(bm, geom=list(gone), context="FACES")
    return len(gone)


def _area(faces: Any) -> Any:
    return sum(face.calc_area() for face in faces)


def _turn_outwards(bm: Any) -> int:
    """A sheet has no outside, and the wall of a cavity rightly faces in. They are turned only if they clash."""
    bm.normal_update()
    parts, normals = list(patches(bm.faces, next_faces)), [face.normal.copy() for face in bm.faces]
    edges = [converted(part, "faces", "edges") for part in parts]
    points = [coordinates(converted(part, "faces", "vertices")) for part in parts]
    lows, highs = np.array([each.min(axis=0) for each in points]), np.array([each.max(axis=0) for each in points])
    closed = np.array([not any(edge.is_boundary for edge in each) for each in edges])
    doubtful = []
    for at, part in enumerate(parts):
        clashes = any(edge.is_manifold and not edge.is_contiguous for edge in edges[at])
        if clashes or (closed[at] and not (closed & (lows < lows[at]).all(1) & (highs > highs[at]).all(1)).any()):
            doubtful += part
    bmesh.ops.recalc_face_normals(bm, faces=doubtful)
    bm.normal_update()
    return sum(face.normal.dot(old) < 0 for face, old in zip(bm.faces, normals, strict=True))
