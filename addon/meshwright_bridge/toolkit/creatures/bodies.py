"""Building a body, and skinning it from the parts that it was made of."""

from typing import Any

import bpy
import numpy as np

from ...api import Json
from ...api.toolkit.creatures import BodyBuild
from ..common.making import Bone, add_object, plain_material
from ..common.values import in_metres, in_units
from .anatomy import Array, Species, species_named
from .coat import Coat
from .skeletons import CHAINS, add_rig, bones_through, on_the_right
from .surface import skin_of
from .weights import attach, bind, distances_to, strongest

_MOVED_BY = {
    **{chain: names[1:] for chain, names in CHAINS.items()},
    "head": ("Head",),
    "front": CHAINS["front"][1:-1],
    "front_foot": ("FrontFoot.L",),
    "hind": CHAINS["hind"][:-1],
    "hind_foot": ("HindFoot.L",),
    "leg": CHAINS["leg"][:3],
    "foot": CHAINS["leg"][3:],
}
_GLOSSY = ("eye", "pupil", "nose")


def body_build(order: BodyBuild) -> Json:
    species, kind = species_named(order.preset), order.preset.title()
    height = order.height or in_units(species.metres)
    coat = Coat(species, *skin_of(species))
    body = add_object(order.name or kind, _mesh(order.name or kind, coat, height))
    for name, colour in species.colours.items():
        body.data.materials.append(plain_material(f"{kind} {name}", colour, 0.35 if name in _GLOSSY else 0.85))
    rig = add_rig(f"{body.name} Rig", bones_through({chain: at * height for chain, at in species.joints.items()}))
    rig.show_in_front = False
    if order.bind:
        bones = [bone for bone in bones_through(species.joints) if bone.deforms]
        bind(body, rig, [bone.name for bone in bones], *strongest(_weights(species, coat.points, bones)))
    else:
        attach(body, rig)
    rig.location = order.location
    return {"mesh": body.name, "rig": rig.name, "height": in_metres(height), "triangles": len(coat.triangles)}


def _mesh(name: str, coat: Coat, height: float) -> Any:
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(coat.points))
    mesh.loops.add(coat.triangles.size)
    mesh.polygons.add(len(coat.triangles))
    mesh.vertices.foreach_set("co", (coat.points * height).astype(np.float32).ravel())
    mesh.loops.foreach_set("vertex_index", coat.triangles.astype(np.int32).ravel())
    mesh.polygons.foreach_set("loop_start", np.arange(0, coat.triangles.size, 3, dtype=np.int32))
    mesh.polygons.foreach_set("material_index", coat.colours)
    mesh.update(calc_edges=True)
    return mesh


def _weights(species: Species, points: Array, bones: list[Bone]) -> Array:
    """A vertex belongs to the parts whose skin it is near, and within each to the nearest bones."""
    points, names = points.astype(np.float32), [bone.name for bone in bones]
    gaps = np.array(
        [np.min([blob.distance(*points.T) for blob in part if not blob.carves], 0) for part in species.parts.values()]
    )
    shares = np.maximum(1 - (gaps - gaps.min(axis=0)) / (3 * species.cell), 0) ** 2
    weights = np.zeros((len(points), len(bones)), np.float32)
    for part, share in zip(species.parts, shares, strict=True):
        near = np.flatnonzero(share)
        on_the_left = np.clip(0.5 + points[near, 0] / (2 * species.cell), 0, 1)
        mirrored = np.column_stack([np.abs(points[near, 0]), points[near, 1:]])
        own = [bones[names.index(name)] for name in _MOVED_BY[part]]
        reach = np.array([distances_to(mirrored, bone.head, bone.tail) for bone in own])
        pulls = (reach.min(axis=0) / reach) ** 8
        for bone, pull in zip(own, pulls / pulls.sum(axis=0) * share[near], strict=True):
            weights[near, names.index(bone.name)] += pull * on_the_left
            weights[near, names.index(on_the_right(bone.name))] += pull * (1 - on_the_left)
    return weights
