"""New objects, materials and armatures."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import bpy

from ...blender_context import overriding
from .acting import acting_on
from .values import linear_colour


class Bone(NamedTuple):
    name: str
    head: Sequence[float]
    tail: Sequence[float]
    parent: str = ""
    roll: float = 0
    deforms: bool = True


def add_object(name: str, data: Any, collection: Any = None) -> Any:
    """By default in the user's active collection, unless that is hidden or from another file."""
    active = bpy.context.view_layer.active_layer_collection
    is_usable = active.is_visible and active.collection.is_editable and not active.collection.override_library
    item = bpy.data.objects.new(name, data)
    (collection or (active.collection if is_usable else bpy.context.scene.collection)).objects.link(item)
    return item


def new_material(name: str) -> tuple[Any, Any]:
    """Gives it with its Principled BSDF."""
    material = bpy.data.materials.new(name)
    if material.node_tree is None:  # Before Blender 5.0.
        material.use_nodes = True
    return material, next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")


def plain_material(name: str, colour: str, roughness: float = 0.6, metallic: float = 0) -> Any:
    """The one of that name, if there is one, so that the user's changes to it last."""
    if (material := bpy.data.materials.get(name)) is None:
        material, shader = new_material(name)
        material.diffuse_color = shader.inputs["Base Color"].default_value = linear_colour(colour)
        shader.inputs["Roughness"].default_value, shader.inputs["Metallic"].default_value = roughness, metallic
    return material


@contextmanager
def editing_bones(rig: Any) -> Iterator[Any]:
    """With X-Axis Mirror on, placing a bone would move its twin."""
    with overriding(rig.data, use_mirror_x=False), acting_on([rig], "EDIT"):
        yield rig.data.edit_bones


def add_bones(rig: Any, bones: Iterable[Bone]) -> None:
    """Parents come before their children."""
    with editing_bones(rig) as made:
        for each in bones:
            bone = made.new(each.name)
            bone.head, bone.tail, bone.roll, bone.use_deform = each.head, each.tail, each.roll, each.deforms
            bone.parent = made[each.parent] if each.parent else None


def new_world(name: str) -> tuple[Any, Any]:
    """Gives it with its Background node."""
    world = bpy.data.worlds.new(name)
    if world.node_tree is None:  # Before Blender 5.0.
        world.use_nodes = True
    return world, next(node for node in world.node_tree.nodes if node.type == "BACKGROUND")
