"""Fitting a skeleton to a mesh."""

import math
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.creatures import RigHumanoid, RigPreset
from ...blender_context import evaluate
from ...bulk import read
from ...evidence.solids import positions, surface_of, triangle_areas
from ...picture.survey import transformed
from ..common.acting import acting_on, without_modifiers
from ..common.lookup import object_named
from ..common.making import Bone
from ..common.values import in_metres, in_units
from .anatomy import Array, read_table, rows, species_named
from .landmarks import human_joints, quadruped_joints
from .skeletons import add_rig, bones_through, unreal_name

_SAMPLES = 120_000


def rig_humanoid(order: RigHumanoid) -> Json:
    if order.mesh is None:
        human = species_named("human")
        height, place = order.height or in_units(human.metres), Matrix()
        bones = bones_through({chain: joints * height for chain, joints in human.joints.items()})
    else:
        points = _scattered(object_named(order.mesh, "MESH"))
        tall = float(np.ptp(points[:, 2]))
        if not 0.5 * tall <= (height := order.height or tall) <= 1.1 * tall:
            raise BridgeError(f"{order.mesh!r} is {in_metres(tall):.3g} m tall. Give a height near that, or none.")
        place = _stance(points, height)
        points = transformed(points, place.inverted()) / height
        left, right = (human_joints(points[points[:, 2] <= 1] * (side, 1, 1)) for side in (1, -1))
        bones = bones_through(
            {chain: joints * height for chain, joints in left.items()},
            {chain: joints * (-height, height, height) for chain, joints in right.items()},
        )
    if order.naming == "unreal":
        bones = [bone._replace(name=unreal_name(bone.name), parent=unreal_name(bone.parent)) for bone in bones]
    return _made(order.name or f"{order.mesh or 'Humanoid'} Rig", bones, place) | {"height": in_metres(height)}


def rig_preset(order: RigPreset) -> Json:
    item = object_named(order.mesh, "MESH")
    turn = Matrix.Rotation(item.matrix_world.to_euler().z, 4, "Z")
    points = transformed(_scattered(item), turn.inverted())
    low, high = points.min(axis=0), points.max(axis=0)
    base = np.array([*(low + high)[:2] / 2, low[2]])
    if order.preset == "quadruped":
        bones = bones_through(quadruped_joints(points - base))
    else:
        with acting_on([item]):
            parts = surface.parts() if (surface := surface_of(item)) else []
        boxes = [transformed(part.points, turn.inverted()) - base for part in parts]
        wheels = [(box.min(axis=0) + box.max(axis=0)) / 2 for box in boxes if _is_round(np.ptp(box, axis=0))]
        bones = _machine(order.preset, np.maximum(high - low, (high - low).max() / 100), wheels)
    return _made(order.name or f"{item.name} Rig", bones, turn @ Matrix.Translation(base))


def _is_round(size: Array) -> bool:
    return bool(abs(size[1] - size[2]) < 0.06 * size[2])


def _machine(preset: str, size: Array, wheels: list[Array]) -> list[Bone]:
    """A wheel wobbles unless its bone goes through its middle, so that bone moves there, with what carries it alone."""
    table = read_table("machines")[preset]
    ends = {name: rows(text) * size for name, (_, text) in table.items()}
    for name in (each for each in table if "Wheel" in each and wheels):
        shift = min((wheel - ends[name].mean(axis=0) for wheel in wheels), key=np.linalg.norm)
        while name and (np.abs(shift) < 0.3 * size).all():
            ends[name] += shift
            name = table[name][0] if table[name][0].endswith((".L", ".R")) else ""
    return [Bone(name, ends[name][0].tolist(), ends[name][1].tolist(), parent) for name, (parent, _) in table.items()]


def _made(name: str, bones: list[Bone], place: Any) -> Json:
    rig = add_rig(name, bones)
    rig.matrix_world = place
    return {"rig": rig.name, "bones": [bone.name for bone in rig.data.bones]}


def _scattered(item: Any) -> Array:
    """Points spread evenly over its unposed surface, in world space, however few its vertices are."""
    with acting_on([item]), without_modifiers(each for each in item.modifiers if each.type == "ARMATURE"):
        evaluate()
        mesh = item.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        triangles = read(mesh.loop_triangles, "vertices", np.int32, 3)
        corners = transformed(positions(mesh), item.matrix_world)[triangles.T]
    areas = triangle_areas(corners)
    if not areas.sum():
        raise BridgeError(f"{item.name!r} has no faces to fit a rig to.")
    random = np.random.default_rng(0)
    chosen, shares = random.choice(len(areas), _SAMPLES, p=areas / areas.sum()), random.dirichlet((1, 1, 1), _SAMPLES)
    return np.asarray(np.einsum("ijk,ji->jk", corners.take(chosen, axis=1), shares))


def _stance(points: Array, height: float) -> Any:
    """Where a figure stands and how it is turned: it is widest along its arms, and its feet stick out ahead."""
    floor = points[:, 2].min()
    level, plan = points[:, 2] - floor, points[:, :2]
    shins, feet = plan[(level > 0.12 * height) & (level < 0.2 * height)], plan[level < 0.04 * height]
    if not len(shins) or not len(feet):
        raise BridgeError("The mesh has no legs to stand on. It must be an upright figure, with Z up.")
    x, y = np.linalg.eigh(np.cov(plan.T))[1][:, 1]
    angle = math.atan(y / x) if x else math.pi / 2
    if abs(angle - (square := round(angle / (math.pi / 2)) * math.pi / 2)) < 0.05:
        angle = square
    if (feet.mean(axis=0) - shins.mean(axis=0)) @ (math.sin(angle), -math.cos(angle)) < -0.005 * height:
        angle += math.pi
    turn = Matrix.Rotation(angle, 4, "Z")
    legs = transformed(points[(level > 0.12 * height) & (level < 0.3 * height)], turn.inverted())
    return turn @ Matrix.Translation((*(legs.min(axis=0) + legs.max(axis=0))[:2] / 2, floor))
