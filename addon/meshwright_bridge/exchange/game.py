"""Lighter levels of detail and collision meshes, named as the target engine expects."""

import re
from collections import defaultdict
from typing import Any

import bmesh
import bpy
import numpy as np

from ..api.presets import Preset
from ..blender_context import evaluated_copy
from ..evidence.solids import Surface, triangle_count
from .members import Member
from .report import Report, tell
from .scope import is_collider
from .stage import add_object

MAX_COLLIDER_TRIANGLES, MAX_HULLS = 2000, 32

_MOST_HULL_POINTS = 64


def add_extras(members: list[Member], preset: Preset, report: Report, *, lods: int, collision: bool) -> list[Any]:
    """Returns the new meshes' objects."""
    if lods and not preset.lod_name:
        report.notes.append("No levels of detail were added: only the Unity and Unreal presets have them.")
    if collision and not preset.collision_name:
        report.notes.append("No collision meshes were added: only the Godot, Unity and Unreal presets have them.")
    models = [each for each in members if each.mesh and not is_collider(each.name)]
    lods, solid = lods if preset.lod_name else 0, [each for each in models if collision and not each.skeleton]
    levels = [_lighter({each.mesh: 0.5**level for each in models}) for level in range(1, lods + 1)]
    shapes = _colliders({each.mesh: each.copy for each in solid}, preset) if preset.collision_name else {}
    children = defaultdict(list)
    for member in members:
        children[member.parent].append(member)
    extras, own = [], [each for each in members if is_collider(each.name)]
    for member in models:
        if lods:
            extras += _add_levels(member, children[member], [level[member.mesh] for level in levels], preset)
        is_grouped = lods and preset.lod_group
        name = preset.lod_name.format(name=member.name, level=0) if is_grouped else member.name
        its_own = [each.copy for each in own if _is_for(each.name, member.name)]
        for collider in its_own if is_grouped else ():
            collider.name = collider.name.replace(member.name, name, 1)
        for number, shape in enumerate(() if member.skeleton or its_own else shapes.get(member.mesh, ())):
            collider = add_object(preset.collision_name.format(name=name, number=number), shape)
            extras.append(collider)
            if is_grouped:  # Every child of the group would be taken for a level.
                _stand_beside(collider, member.copy)
            else:
                collider.parent = member.copy
    if lods:
        report.notes.append(f"Added {lods} lighter levels of detail, each with half the triangles of the last.")
    if shapes:
        kind = "convex hulls" if preset.convex_collision else "its surface, for bodies that do not move"
        report.notes.append(f"Added collision meshes: {kind}.")
        tell(
            report.notes,
            "These bend with their bones, so they have none",
            (each.name for each in models if each.skeleton),
        )
    return extras


def _is_for(collider: str, model: str) -> bool:
    return bool(re.fullmatch(rf"U.._{re.escape(model)}(_\d+)?|{re.escape(model)}[-_][A-Za-z]+", collider))


def _add_levels(member: Member, children: list[Member], lighter: list[Any], preset: Preset) -> list[Any]:
    """The object becomes the parent of its levels, and keeps its place and its animation."""
    model, holder = member.copy, add_object("Levels")
    _stand_beside(holder, model)
    for child in children:
        child.copy.parent = holder
    model.parent_type, model.parent = "OBJECT", holder
    model.matrix_basis.identity()
    member.copy, model.name = holder, preset.lod_name.format(name=member.name, level=0)
    holder.name, model.data.name = member.name, model.name
    if preset.lod_group:
        holder["fbx_type"] = "LodGroup"
    copies = [model.copy() for _ in lighter]
    for level, (copy, mesh) in enumerate(zip(copies, lighter, strict=True), 1):
        copy.data, copy.name = mesh, preset.lod_name.format(name=member.name, level=level)
        mesh.name = copy.name
        bpy.context.scene.collection.objects.link(copy)
    return copies


def _stand_beside(item: Any, other: Any) -> None:
    item.parent, item.parent_type, item.parent_bone = other.parent, other.parent_type, other.parent_bone
    item.rotation_mode, item.matrix_basis = other.rotation_mode, other.matrix_basis


def _lighter(ratios: dict[Any, float]) -> dict[Any, Any]:
    """A copy of each mesh with this share of its triangles."""
    holders = {mesh: add_object("Lighter", mesh.copy()) for mesh in ratios}
    for mesh, holder in holders.items():
        holder.shape_key_clear()
        holder.modifiers.new("Weld", "WELD").merge_threshold = 1e-7  # Or it would tear along its seams.
        triangles = triangle_count(mesh)
        holder.modifiers.new("Decimate", "DECIMATE").ratio = min(max(ratios[mesh], 12 / triangles), 1)
    graph = bpy.context.evaluated_depsgraph_get()
    made = {mesh: evaluated_copy(holder, graph) for mesh, holder in holders.items()}
    bpy.data.batch_remove(holders.values())
    return made


def _colliders(users: dict[Any, Any], preset: Preset) -> dict[Any, list[Any]]:
    if preset.convex_collision:
        return {mesh: _hulls(Surface(item, mesh)) for mesh, item in users.items()}
    shapes = _lighter({mesh: MAX_COLLIDER_TRIANGLES / len(mesh.loop_triangles) for mesh in users})
    for shape in shapes.values():
        shape.materials.clear()
    return {mesh: [shape] for mesh, shape in shapes.items()}


def _hulls(surface: Surface) -> list[Any]:
    """One for each loose part, so that a table is not a block."""
    used = np.unique(surface.triangles)
    parts = surface.islands[used] if surface.part_count <= MAX_HULLS else np.zeros(len(used))
    return [_hull(surface.local[used[parts == part]]) for part in np.unique(parts)]


def _hull(points: Any) -> Any:
    directions = np.random.default_rng(0).normal(size=(_MOST_HULL_POINTS - 6, 3))
    if len(points) > _MOST_HULL_POINTS:
        even = (points - points.mean(axis=0)) / np.ptp(points, axis=0).clip(1e-9)
        points = points[np.unique([(even @ each).argmax() for each in (*directions, *np.eye(3), *-np.eye(3))])]
    _, spreads, axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    if spreads[-1] < 1e-3 * spreads[0]:  # A flat part has no hull.
        points = np.concatenate([points, points - axes[-1] * spreads[0] * 0.005])
    shape, mesh = bmesh.new(), bpy.data.meshes.new("Hull")
    bmesh.ops.convex_hull(shape, input=[shape.verts.new(point) for point in points.tolist()])
    bmesh.ops.delete(shape, geom=[vertex for vertex in shape.verts if not vertex.link_faces])
    shape.to_mesh(mesh)
    shape.free()
    return mesh
