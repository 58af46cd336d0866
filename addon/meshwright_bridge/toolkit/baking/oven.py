"""Cycles bakes stand-ins in a passing scene, so the user's objects, materials and settings are never touched."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from ...api import Json
from ...api.errors import BridgeError
from ...blender_context import evaluate, evaluated_copy
from ...bulk import read
from ...evidence.solids import positions
from ...exchange.baking import bake_into, bake_into_corners, clear_image
from ...picture.survey import transformed
from ...safety import pixels
from ..common.acting import acting_on
from ..common.making import new_world
from ..materials.scratch import put_in
from .paints import ID_MAPS, SHAPE_MAPS, mark_ids, paint_for

_PASSES: dict[str, Json] = {
    "normal": {"type": "NORMAL", "normal_space": "TANGENT"},
    "object_normal": {"type": "NORMAL", "normal_space": "OBJECT"},
    "position": {"type": "POSITION"},
    "ao": {"type": "AO"},
    "lighting": {"type": "COMBINED"},
}
_SMOOTHING_SAMPLES, _MOST_MEASURED = 4, 2000


@dataclass
class StandIn:
    original: Any
    item: Any
    worn: list[Any]

    def points(self) -> Any:
        return transformed(positions(self.item.data), self.item.matrix_world)


def stand_in(scene: Any, original: Any) -> StandIn:
    """As the viewport shows it, with its modifiers applied."""
    with acting_on([original]):
        evaluate()
        graph = bpy.context.evaluated_depsgraph_get()
        evaluated, mesh = original.evaluated_get(graph), evaluated_copy(original, graph)
        worn = [slot.material and slot.material.original for slot in evaluated.material_slots]
        item = put_in(scene, mesh)
        item.matrix_world, item.color = evaluated.matrix_world, original.color
    if not mesh.polygons:
        raise BridgeError(f"{original.name!r} has no faces of its own to bake.")
    return StandIn(original, item, worn or [None])


def samples_for(name: str, samples: int) -> int:
    if name in ("ao", "lighting", *SHAPE_MAPS):
        return samples
    return 1 if name in (*ID_MAPS, "height", "position", "facing") else min(samples, _SMOOTHING_SAMPLES)


class Oven:
    def __init__(
        self, scene: Any, target: StandIn, sources: list[StandIn], samples: int, *, surroundings: bool
    ) -> None:
        self._scene, self._target, self._sources, self._samples = scene, target, sources, samples
        self._surroundings, self._size = surroundings, float(np.linalg.norm(np.ptp(target.points(), axis=0)))
        scene.world, _ = new_world("Meshwright")
        self._plain_world = scene.world
        scene.world.light_settings.distance = self._size / 2
        self.legends: dict[str, dict[str, Any]] = {}

    def measure_reach(self) -> float:
        """How far the sources' surface is from the target's, leaving out stray parts."""
        mesh = self._target.item.data
        triangles = read(mesh.loop_triangles, "vertices", np.int32, 3)
        tree = BVHTree.FromPolygons(self._target.points().tolist(), triangles.tolist())
        points = np.concatenate([each.points() for each in self._sources])
        gaps = np.array([tree.find_nearest(point)[3] for point in points[:: len(points) // _MOST_MEASURED + 1]])
        if not (near := gaps[gaps < self._size / 3]).size:
            raise BridgeError("The sources are not where the object is. Move them together, or give `reach`.")
        return float(near.max() * 1.2 + self._size * 0.01)

    def image(self, name: str, size: int, margin: int, reach: float = 0) -> Any:
        """Linear RGBA, clear where nothing was baked. With a reach, it is of the sources."""
        image = clear_image(size)
        self._dress(name)
        for slot in self._target.item.material_slots:
            bake_into(slot.material.node_tree.nodes, image)
        # The rays' lengths are in the target's own space.
        local = reach / self._target.item.matrix_world.median_scale
        rays = {"cage_extrusion": local, "max_ray_distance": 2 * reach, "use_selected_to_active": True} if reach else {}
        self._bake(name, margin=margin, margin_type="EXTEND", use_clear=False, **rays)
        values = np.nan_to_num(pixels.read(image))
        bpy.data.images.remove(image)
        if not values[..., 3].any():
            raise BridgeError("Nothing was baked: the UV map covers no pixel, or the sources are beyond `reach`.")
        return values

    def corners(self, name: str) -> Any:
        colours = self._target.item.data.color_attributes
        layer_name = bake_into_corners(colours)
        self._dress(name)
        self._require_corners(layer_name)
        self._bake(name, target="VERTEX_COLORS")
        return np.nan_to_num(read(colours[layer_name].data, "color", np.float32, 4))

    def _require_corners(self, layer: str) -> None:
        """Blender crashes if the modifiers put another mesh in place of the one whose corners it bakes."""
        item, view = self._target.item, self._scene.view_layers[0]
        for modifier in item.modifiers:
            modifier.show_viewport = modifier.show_render
        view.update()
        mesh = item.evaluated_get(view.depsgraph).data
        if layer not in mesh.attributes or not mesh.polygons:
            raise BridgeError(f"The modifiers of {self._target.original.name!r} replace its mesh. Apply them first.")

    def _dress(self, name: str) -> None:
        for each in (self._target, *self._sources):
            mesh = each.item.data
            for _ in range(len(each.worn) - len(mesh.materials)):
                mesh.materials.append(None)
            for slot, material in zip(each.item.material_slots, each.worn, strict=False):
                slot.link = "DATA"
                slot.material = paint_for(name, material, self._size)
        for each in self._sources or [self._target] if name in ID_MAPS else ():
            mark_ids(name, each.item.data, each.original.name, each.worn, self.legends.setdefault(name, {}))

    def _bake(self, name: str, **options: Any) -> None:
        scene, target, users = self._scene, self._target.item, bpy.context.scene
        scene.cycles.samples = samples_for(name, self._samples)
        scene.world = users.world if name == "lighting" else self._plain_world
        others = self._others() if name == "lighting" or (name == "ao" and self._surroundings) else []
        for item in others:
            scene.collection.objects.link(item)
        chosen = [target, *(each.item for each in self._sources if options.get("use_selected_to_active"))]
        layer = scene.view_layers[0]
        layer.update()
        try:
            with bpy.context.temp_override(
                scene=scene, view_layer=layer, active_object=target, object=target, selected_objects=chosen
            ):
                bpy.ops.object.bake(**_PASSES.get(name, {"type": "EMIT"}), **options)
        except RuntimeError as error:
            raise BridgeError(f"Blender could not bake {name}. {str(error).strip()}") from None
        for item in others:
            scene.collection.objects.unlink(item)

    def _others(self) -> list[Any]:
        replaced = {each.original for each in (self._target, *self._sources)}
        return [item for item in bpy.context.visible_objects if item not in replaced]
