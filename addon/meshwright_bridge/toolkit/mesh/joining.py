"""Edits that close a surface up: bridging, filling, merging and pairing triangles."""

import math
from typing import Any

import bmesh

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.elements import Where
from ...api.toolkit.mesh import MeshBridge, MeshConvertFaces, MeshFill, MeshMerge
from ..common.lookup import object_named
from ..common.normals import keeping_normals
from ..common.values import refuse_past
from .picking import pick, pick_any
from .walking import border, chains, converted
from .workpiece import MAX_EDITED_FACES, Workpiece, coordinates, of_kind


def mesh_bridge(order: MeshBridge) -> Json:
    work = Workpiece(order.object)
    bm, (kind, found) = work.bm, pick_any(work, order.where or Where(trait="boundary"))
    edges = border(found) if kind == "faces" else converted(found, kind, "edges")
    if (count := len(list(chains(edges)))) < 2:
        raise BridgeError(f"A bridge needs two loops or patches that do not touch, and that gives {count}.")
    refuse_past(MAX_EDITED_FACES, len(bm.faces) + len(edges) * order.segments, "faces")
    if kind == "faces":
        inner = set(converted(found, kind, "edges")) - set(edges)
        bmesh.ops.delete(bm, geom=found, context="FACES_ONLY")
        bmesh.ops.delete(bm, geom=list(inner), context="EDGES")
    old = set(bm.faces)
    try:
        rungs = bmesh.ops.bridge_loops(bm, edges=edges, twist_offset=order.twist)["edges"]
        if order.segments > 1:
            bm.normal_update()
            shape = "SURFACE" if order.smoothness else "LINEAR"
            bmesh.ops.subdivide_edgering(
                bm, edges=rungs, cuts=order.segments - 1, interp_mode=shape, smooth=order.smoothness
            )
    except RuntimeError as error:
        raise BridgeError(f"Those loops cannot be bridged: {error}") from None
    if not (made := [face for face in bm.faces if face not in old]):
        raise BridgeError("Those loops are joined already.")
    return work.save("faces", made)


def mesh_fill(order: MeshFill) -> Json:
    work = Workpiece(order.object)
    bm = work.bm
    edges = [edge for edge in pick(work, order.where, "edges") if len(edge.link_faces) < 2]
    if order.method == "grid":
        made = [face for loop in list(chains(edges)) for face in _grid(bm, loop)]
    else:
        made = bmesh.ops.edgenet_fill(bm, edges=edges)["faces"] if edges else []
    work.require_change("There is no hole there: it takes a closed loop of edges that are open on one side.")
    bm.normal_update()
    if order.method == "triangles":
        made = bmesh.ops.triangulate(bm, faces=made)["faces"] or made
    elif order.method == "fan":
        made = bmesh.ops.poke(bm, faces=made)["faces"]
    return work.save("faces", made)


def _grid(bm: Any, chain: list[Any]) -> Any:
    """Blender fills between two opposite sides. They are chosen to end at the loop's sharpest corners."""
    loop, count = chain[:-1], len(chain) - 1
    if chain[0] != chain[-1] or count % 2:
        raise BridgeError(f"A grid needs a closed loop with an even number of edges. This run has {count}.")
    refuse_past(MAX_EDITED_FACES, (count / 4) ** 2, "faces")
    half = count // 2
    bends = [(loop[at].co - loop[at - 1].co).angle(chain[at + 1].co - loop[at].co, 0) for at in range(count)]
    paired = [round(bends[at] + bends[at + half], 2) for at in range(half)]
    start = max(range(half), key=paired.__getitem__)
    span = max(range(1, half), key=lambda span: (paired[(start + span) % half], -abs(2 * span - half)))
    places = [(start + side + step) % count for side in (0, half) for step in range(span)]
    sides = [bm.edges.get(chain[at : at + 2]) for at in places]
    return bmesh.ops.grid_fill(bm, edges=sides, use_smooth=any(face.smooth for face in loop[0].link_faces))["faces"]


def mesh_merge(order: MeshMerge) -> Json:
    work = Workpiece(order.object)
    vertices = pick(work, order.where, "vertices")
    if order.at == "distance":
        bmesh.ops.remove_doubles(work.bm, verts=vertices, dist=order.distance)
        work.require_change("No two of those vertices are within `distance` of each other.")
    else:
        kept = {"centre": vertices, "first": vertices[:1], "last": vertices[-1:]}[order.at]
        bmesh.ops.pointmerge(work.bm, verts=vertices, merge_co=coordinates(kept).mean(axis=0).tolist())
        work.require_change("A merge needs two vertices or more.")
    return work.save("vertices", vertices if order.where else ())


def mesh_convert_faces(order: MeshConvertFaces) -> Json:
    with keeping_normals(object_named(order.object, "MESH")):
        return _convert_faces(order)


def _convert_faces(order: MeshConvertFaces) -> Json:
    work, angle = Workpiece(order.object), math.radians(order.angle)
    faces = pick(work, order.where, "faces")
    if order.to == "triangles":
        made = bmesh.ops.triangulate(work.bm, faces=faces)["faces"]
        work.require_change("Those faces are all triangles already.")
    else:
        borders = dict.fromkeys(("cmp_seam", "cmp_sharp", "cmp_uvs", "cmp_materials"), True)
        limits = {"angle_face_threshold": angle, "angle_shape_threshold": angle}
        made = bmesh.ops.join_triangles(work.bm, faces=faces, **borders, **limits)["faces"]
        work.require_change("No two triangles there make a quad within that `angle`.")
    return work.save("faces", of_kind(made, "faces") if order.where else ())
