"""Edits that add to a surface: extruding, insetting, bevelling and subdividing."""

from typing import Any

import bmesh
from mathutils import Vector

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.elements import Element, Where
from ...api.toolkit.mesh import MeshBevel, MeshExtrude, MeshInset, MeshLoopCut, MeshSubdivide
from ..common.values import refuse_past
from .picking import pick, pick_any
from .walking import border, converted, flood, next_faces, next_in_ring
from .workpiece import MAX_EDITED_FACES, SMOOTH_BELOW, Workpiece, of_kind

_LEAST_MITRE = 0.25
"""Keeps the tip of a sharp fold from shooting away."""


def mesh_extrude(order: MeshExtrude) -> Json:
    if bool(order.distance) == any(order.offset or ()):
        raise BridgeError("Give either `distance` or `offset`, and not 0.")
    work = Workpiece(order.object)
    bm, (kind, found) = work.bm, pick_any(work, order.where)
    if kind != "faces" and order.distance:
        raise BridgeError(f"Only faces go by `distance`. For {kind}, give `offset`.")
    refuse_past(MAX_EDITED_FACES, len(bm.faces) + len(found) * (4 if order.individual else 1), "faces")
    if kind == "faces":
        ends = _extrude_faces(bm, found, order.distance or Vector(order.offset), order.individual)
        _sharpen_around(bm, ends)
        return work.save(kind, ends)
    if kind == "edges":
        made = of_kind(bmesh.ops.extrude_edge_only(bm, edges=found)["geom"], "vertices")
    else:
        made = bmesh.ops.extrude_vert_indiv(bm, verts=found)["verts"]
    bmesh.ops.translate(bm, verts=made, vec=order.offset)
    return work.save(kind, converted(made, "vertices", kind))


def _extrude_faces(bm: Any, faces: list[Any], by: Any, individual: bool) -> list[Any]:
    """By a vector, or by a distance along their normals. A whole sheet becomes a solid."""
    if individual:
        made: list[Any] = bmesh.ops.extrude_discrete_faces(bm, faces=faces)["faces"]
    elif not border(faces):
        raise BridgeError("Those faces make a closed surface, with no edge to extrude from. Say which with `where`.")
    else:
        region = faces + converted(faces, "faces", "edges")
        made = of_kind(bmesh.ops.extrude_face_region(bm, geom=region)["geom"], "faces")
    bm.normal_update()
    ends = set(made)
    vertices = converted(made, "faces", "vertices")
    shifts = [by if isinstance(by, Vector) else _mitre(vertex, ends) * by for vertex in vertices]
    for vertex, shift in zip(vertices, shifts, strict=True):
        vertex.co += shift
    if backs := [face for face in faces if face.is_valid]:
        bm.normal_update()
        bmesh.ops.recalc_face_normals(bm, faces=flood(backs, next_faces))
    return made


def _mitre(vertex: Any, faces: set[Any]) -> Any:
    """The move that takes each of its faces one unit outwards."""
    corners = [(loop.face.normal, loop.calc_angle()) for loop in vertex.link_loops if loop.face in faces]
    mean = sum((normal * angle for normal, angle in corners), Vector()) / (sum(angle for _, angle in corners) or 1)
    return mean.normalized() / max(mean.length, _LEAST_MITRE)


def mesh_inset(order: MeshInset) -> Json:
    work = Workpiece(order.object)
    faces = pick(work, order.where, "faces")
    refuse_past(MAX_EDITED_FACES, len(work.bm.faces) + len(faces) * (4 if order.individual else 1), "faces")
    sizes = {"thickness": order.thickness, "depth": order.depth, "use_even_offset": True, "use_interpolate": True}
    before = _sides(faces)
    if order.individual:
        bmesh.ops.inset_individual(work.bm, faces=faces, **sizes)
    else:
        bmesh.ops.inset_region(work.bm, faces=faces, use_boundary=True, **sizes)
    work.require_change("Those faces make a closed surface, with no border. Give `where`, or `individual`.")
    if any(old.dot(new) < 0 for old, new in zip(before, _sides(faces), strict=True)):
        raise BridgeError("That `thickness` is more than those faces have room for: they would fold over.")
    _sharpen_around(work.bm, faces)
    return work.save("faces", faces)


def _sharpen_around(bm: Any, faces: list[Any]) -> None:
    """Where a mesh is shaded smooth with sharp corners, the new corners are sharp too."""
    if all(edge.smooth for edge in bm.edges):
        return
    bm.normal_update()
    walls = set(converted(border(faces), "edges", "faces")) - set(faces)
    for edge in converted(walls, "faces", "edges"):
        edge.smooth = edge.smooth and edge.calc_face_angle(0) < SMOOTH_BELOW


def _sides(faces: list[Any]) -> list[Any]:
    return [loop.link_loop_next.vert.co - loop.vert.co for face in faces for loop in face.loops]


def mesh_bevel(order: MeshBevel) -> Json:
    work, where = Workpiece(order.object), order.where or Where(angle=(30, 180))
    kind: Element = "vertices" if where.element == "vertices" else "edges"
    found = pick(work, where, kind)
    refuse_past(MAX_EDITED_FACES, len(work.bm.faces) + len(found) * order.segments * (order.segments + 1), "faces")
    made = bmesh.ops.bevel(
        work.bm,
        geom=found,
        offset=order.width,
        segments=order.segments,
        profile=order.profile,
        affect=kind.upper(),
        clamp_overlap=True,
        loop_slide=True,
        material=-1,
    )
    work.require_change("Nothing there can be bevelled: an edge needs a face on each side.")
    # Bevels that were stopped short meet, and leave faces with no width.
    bmesh.ops.dissolve_degenerate(work.bm, edges=_edges_around(made["verts"]), dist=order.width * 1e-4)
    return work.save("faces", made["faces"])


def _edges_around(vertices: list[Any]) -> list[Any]:
    return list(dict.fromkeys(edge for vertex in vertices for edge in vertex.link_edges))


def mesh_loop_cut(order: MeshLoopCut) -> Json:
    work = Workpiece(order.object)
    made = _subdivide(work, flood(pick(work, order.where, "edges"), next_in_ring), order.cuts, order.smoothness)
    if not (loops := of_kind(made["geom_inner"], "edges")):
        raise BridgeError("A loop runs only through quads, and those edges have none. Try mesh_bisect.")
    return work.save("edges", loops)


def mesh_subdivide(order: MeshSubdivide) -> Json:
    work = Workpiece(order.object)
    kind, found = pick_any(work, order.where)
    edges = converted(found, kind, "edges")
    made = _subdivide(work, edges, order.cuts, order.smoothness)
    work.require_change("Those vertices have no edge between them.")
    return work.save("vertices", of_kind(made["geom"], "vertices"))


def _subdivide(work: Workpiece, edges: list[Any], cuts: int, smoothness: float) -> Any:
    cut = set(edges)
    pieces = ((cuts + 1) ** (2 if cut.issuperset(face.edges) else 1) for face in converted(edges, "edges", "faces"))
    refuse_past(MAX_EDITED_FACES, len(work.bm.faces) + max(sum(pieces), len(edges) * cuts), "faces")
    return bmesh.ops.subdivide_edges(
        work.bm, edges=edges, cuts=cuts, smooth=smoothness, smooth_falloff="LINEAR", use_grid_fill=True
    )
