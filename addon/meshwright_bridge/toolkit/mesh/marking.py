"""Selecting, marking and shading, which leave the shape as it is."""

import math

import bpy

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.elements import Where
from ...api.toolkit.mesh import MeshFind, MeshMark, MeshSelect, MeshShade
from ..common.lookup import objects_named, to_change
from .picking import pick, pick_any, search
from .walking import converted, every
from .workpiece import Workpiece


def mesh_find(order: MeshFind) -> Json:
    work = Workpiece(order.object)
    kind, found = search(work, order.where or Where(trait="selected"))
    return {"element": kind} | work.describe(kind, found, "where") | {"mesh": work.counts()}


def mesh_select(order: MeshSelect) -> Json:
    work = Workpiece(order.object)
    kind, found = pick_any(work, order.where)
    before = set() if order.action == "set" else {item for item in every(work.bm, kind) if item.select}
    chosen = [
        item for item in (before - set(found) if order.action == "subtract" else before | set(found)) if not item.hide
    ]
    if not chosen and order.action != "subtract":
        raise BridgeError(f"Those {kind} are hidden, and cannot be selected.")
    for item in (*work.bm.faces, *work.bm.edges, *work.bm.verts):
        item.select = False
    work.bm.select_history.clear()
    for item in chosen:
        item.select = True
    work.bm.select_mode = {{"vertices": "VERT", "edges": "EDGE", "faces": "FACE"}[kind]}
    work.bm.select_flush_mode()
    result = {"element": kind} | work.describe(kind, chosen, "where")
    work.save()
    if chosen:  # In another select mode, Edit Mode would widen or drop it.
        bpy.context.tool_settings.mesh_select_mode = [kind == each for each in ("vertices", "edges", "faces")]
    return result


def mesh_mark(order: MeshMark) -> Json:
    marks = (order.seam, order.sharp, order.crease, order.bevel_weight)
    if not (marks_edges := any(mark is not None for mark in marks)) and not order.group:
        raise BridgeError("Give at least one of seam, sharp, crease, bevel_weight and group.")
    work = Workpiece(order.object)
    # A new layer would invalidate the elements that were picked before it.
    floats, values = work.bm.edges.layers.float, {"crease_edge": order.crease, "bevel_weight_edge": order.bevel_weight}
    for name, value in values.items():
        if value is not None and name not in floats:
            floats.new(name)
    weights = work.bm.verts.layers.deform.verify() if order.group else None
    edges = pick(work, order.where, "edges") if marks_edges else []
    for edge in edges:
        edge.seam = edge.seam if order.seam is None else order.seam
        edge.smooth = edge.smooth if order.sharp is None else not order.sharp
        for name, value in values.items():
            if value is not None:
                edge[floats[name]] = value
    if not order.group:
        return work.save("edges", edges)
    vertices = converted(edges, "edges", "vertices") or pick(work, order.where, "vertices")
    groups = to_change(work.item).vertex_groups
    group = groups.get(order.group) or groups.new(name=order.group)
    for vertex in vertices:
        vertex[weights][group.index] = order.weight
        if not order.weight:
            del vertex[weights][group.index]
    return work.save("vertices", vertices) | {"group": group.name}


def mesh_shade(order: MeshShade) -> Json:
    items = objects_named(order.objects, "MESH")
    meshes = [to_change(mesh) for mesh in dict.fromkeys(item.data for item in items)]
    for mesh in meshes:
        if order.shading == "flat":
            mesh.shade_flat()
        else:
            mesh.shade_smooth()
            mesh.set_sharp_from_angle(angle=math.radians(order.angle if order.shading == "auto" else 180))
        if normals := mesh.attributes.get("custom_normal"):  # An import's own normals would hide the change.
            mesh.attributes.remove(normals)
        mesh.update()
    return {"objects": [item.name for item in items]}
