"""Movement that no export holds: by modifiers, nodes, materials or visibility."""

from collections import defaultdict
from typing import Any

import bpy
import numpy as np

from ..evidence.solids import positions
from ..picture.survey import transformed
from ..safety import poses
from .clips import active_curves
from .report import Report, tell
from .scope import surfaces

_SIMULATIONS = {"CLOTH", "FLUID", "SOFT_BODY"}  # They show no change unless every frame is played.


def run_simulations() -> None:
    """Up to the present frame. What Blender has only cached does not come with the copy."""
    scene = bpy.context.scene
    owners = [each for item in scene.objects for each in (*item.modifiers, *item.particle_systems)]
    caches = [getattr(owner, "point_cache", None) for owner in (*owners, scene.rigidbody_world)]
    unbaked = any(cache and not cache.is_baked for cache in caches) or any(
        getattr(each, "bakes", ()) for each in owners
    )
    if unbaked and (now := scene.frame_current) > scene.frame_start:
        posed = poses.read()
        for frame in range(scene.frame_start, now + 1):
            scene.frame_set(frame)
        poses.write(posed)


def note_what_is_held_still(shown: set[Any], hidden: set[Any], report: Report) -> None:
    """It leaves the scene on another frame."""
    blinking = (
        item for item in shown | hidden if any(each.data_path.startswith("hide_") for each in active_curves(item))
    )
    tell(
        report.lost,
        "Keys that show and hide are left out, so these stay as they are now",
        (each.name for each in blinking),
    )
    what = "Only bones, shape keys and whole objects move in the file. Other movement is held still in"
    tell(report.lost, what, (item.name for item in _deforming(shown)))
    materials = {slot.material for item in shown for slot in item.material_slots if slot.material}
    animated = (each.name for each in materials if each.node_tree and active_curves(each.node_tree))
    tell(report.lost, "Animated materials are held still", animated)


def _deforming(objects: set[Any]) -> set[Any]:
    kinds = {item: {each.type for each in item.modifiers if each.show_viewport} for item in objects}
    found = {item for item in objects if kinds[item] & _SIMULATIONS}
    suspects = {
        item
        for item in objects
        if (kinds[item] or item.is_instancer or item.type == "CURVE")
        and not ("ARMATURE" in kinds[item] or getattr(item.data, "shape_keys", None))
    }
    scene, shapes = bpy.context.scene, []
    for share in (0, 0.03, 0.37, 1) if suspects else ():
        scene.frame_set(round(scene.frame_start + share * (scene.frame_end - scene.frame_start)))
        shapes.append(_fingerprints(suspects))
    return found | {
        item for item in suspects if not all(np.allclose(shapes[0][item], each[item], 1e-3) for each in shapes)
    }


def _fingerprints(objects: set[Any]) -> dict[Any, Any]:
    """Of each one's surface, in its own space."""
    sums: dict[Any, Any] = defaultdict(lambda: np.zeros(3))
    for instance, owner in surfaces(objects):
        points = positions(instance.object.data)
        if instance.is_instance:
            points = transformed(points, owner.matrix_world.inverted_safe() @ instance.matrix_world)
        sums[owner] += np.abs(points).sum(axis=0, dtype=float)
    return sums
