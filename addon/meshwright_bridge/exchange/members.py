"""The objects to export as plain meshes, bones and empties: modifiers applied, curves filled, instances made real."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, takewhile
from typing import Any

import bpy
from mathutils import Matrix

from ..blender_context import evaluate, overriding
from ..evidence.solids import positions
from .report import Report, tell
from .scope import surfaces

_NO_FACES = {"CURVES", "GREASEPENCIL", "POINTCLOUD", "VOLUME"}


@dataclass(eq=False)
class Member:
    source: Any
    """The scene's object. For an instance, the one that instances it."""
    name: str
    world: Matrix
    mesh: Any = None
    parent: "Member | None" = None
    is_instance: bool = False
    skeleton: "Member | None" = None
    to_data: Matrix = field(default_factory=Matrix)
    """What its mesh or bones are transformed by, so that the object itself needs no scale."""
    copy: Any = None
    """Its object on the stage."""

    @property
    def has_bones(self) -> bool:
        return self.source.type == "ARMATURE" and not self.is_instance


def with_skeletons(objects: set[Any]) -> set[Any]:
    """Rigs are often hidden, and seldom selected."""
    return objects | set(filter(None, map(_skeleton_of, objects)))


def gather(objects: set[Any], report: Report, *, rigged: bool) -> list[Member]:
    """Parents come before their children. Unless `rigged`, bones and shape keys are applied as they stand."""
    depth = _depths(objects)
    members = {
        item: Member(item, item.name, item.matrix_world.copy())
        for item in sorted(objects, key=lambda item: (depth[item], item.name))
        if rigged or item.type != "ARMATURE"
    }
    with ExitStack() as at_rest:
        for item, member in members.items():
            member.parent = next((members[each] for each in _ancestors(item) if each in members), None)
            member.skeleton = members.get(_skeleton_of(item))
            for modifier in item.modifiers if member.skeleton else ():
                if modifier.type == "ARMATURE":
                    at_rest.enter_context(overriding(modifier, show_viewport=False))
        instances = _fill(members)
        keyed = [
            each for each in members.values() if rigged and each.mesh and getattr(each.source.data, "shape_keys", 0)
        ]
        lost = [each.name for each in keyed if not _keep_shape_keys(each)]
    evaluate()
    tell(report.lost, "Shape keys are applied as they stand, since they cannot be kept for", lost)
    faceless = {item for item in members if item.type in _NO_FACES} - {each.source for each in instances}
    tell(report.lost, "Hair, points, strokes and volumes are left out", (item.name for item in faceless))
    everything = [*members.values(), *instances]
    parents = {each.parent for each in everything}
    return [each for each in everything if each.mesh or each in parents or each.source.type in ("EMPTY", "ARMATURE")]


def _fill(members: dict[Any, Member]) -> list[Member]:
    """Gives each member its mesh, and returns the instances."""
    meshes: dict[object, Any] = {}
    editable = cache(lambda material: material if _is_ours(material) else material.copy())
    instances: dict[Any, list[Member]] = defaultdict(list)
    for instance, owner in surfaces(set(members)):
        item, member = instance.object, members[owner]
        materials = tuple(slot.material and editable(slot.material.original) for slot in item.material_slots)
        is_plain = not instance.is_instance and not owner.modifiers and not owner.data.shape_keys
        key = (owner.data if is_plain else item.data.as_pointer(), materials)
        if (
            is_plain
            and _is_ours(owner.data)
            and list(materials) == list(owner.data.materials)
            and owner.data.users == 1
        ):
            meshes[key] = owner.data
        elif key not in meshes:
            meshes[key] = _frozen(item, materials, with_weights=bool(member.skeleton) and not instance.is_instance)
        is_own = item.original == owner and owner.type != "MESH" and instance.matrix_world == member.world
        if not instance.is_instance or (is_own and not member.mesh):
            member.mesh = meshes[key]
        else:
            name = f"{item.original.name}.{len(instances[owner]) + 1:03}"
            instances[owner].append(Member(owner, name, instance.matrix_world.copy(), meshes[key], member, True))
    return [each for group in instances.values() for each in group]


def _is_ours(data: Any) -> bool:
    return not data.library and not data.override_library


def _frozen(item: Any, materials: tuple[Any, ...], *, with_weights: bool) -> Any:
    graph = bpy.context.evaluated_depsgraph_get() if with_weights else None
    mesh = bpy.data.meshes.new_from_object(item, preserve_all_data_layers=with_weights, depsgraph=graph)
    mesh.animation_data_clear()
    for place, material in enumerate(materials[: len(mesh.materials)]):
        mesh.materials[place] = material  # The object may have its own in place of the mesh's.
    if item.original.type == "MESH" and item.original.data.polygons:
        # Procedural textures are laid out over the mesh as it is before its modifiers.
        space = item.original.data.texspace_location.copy(), item.original.data.texspace_size.copy()
        mesh.use_auto_texspace = False
        mesh.texspace_location, mesh.texspace_size = space
    return mesh


def _keep_shape_keys(member: Member) -> bool:
    """Each is pinned in turn and run through the modifiers, which works if none changes the count of vertices."""
    item, keys = member.source, member.source.data.shape_keys
    if item.type != "MESH" or not keys.use_relative:
        return False
    shapes = {}
    with overriding(item, show_only_shape_key=True):
        for place, block in enumerate(keys.key_blocks):
            item.active_shape_key_index = place
            item.data.update()
            mesh = item.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
            shapes[block.name] = positions(mesh).ravel()
    if {len(each) for each in shapes.values()} != {len(member.mesh.vertices) * 3}:
        return False
    basis = shapes[keys.key_blocks[0].name]
    member.mesh.attributes["position"].data.foreach_set("vector", basis)
    member.mesh.update()
    holder = bpy.data.objects.new("Holder", member.mesh)
    for block in keys.key_blocks:
        copy = holder.shape_key_add(name=block.name, from_mix=False)
        copy.points.foreach_set("co", basis + shapes[block.name] - shapes[block.relative_key.name])
        copy.slider_min, copy.slider_max, copy.value = block.slider_min, block.slider_max, block.value
    bpy.data.objects.remove(holder)
    return True


def _skeleton_of(item: Any) -> Any:
    used = (each.object for each in item.modifiers if each.type == "ARMATURE" and each.show_viewport)
    return next(filter(None, used), None) if item.type == "MESH" else None


def _ancestors(item: Any) -> Iterator[Any]:
    while item := item.parent:
        yield item


def _depths(objects: set[Any]) -> dict[Any, int]:
    depths: dict[Any, int] = {None: -1}
    for item in objects:
        for each in reversed(list(takewhile(lambda each: each not in depths, chain([item], _ancestors(item))))):
            depths[each] = depths[each.parent] + 1
    return depths
