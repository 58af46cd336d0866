"""Baked maps as images, files, a material or a colour attribute."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.baking import BakeMaps, BakeVertexColours
from ...blender_context import overriding
from ...exchange.textures import image_of
from ..common.lookup import named, object_named, objects_named, to_change
from ..common.making import new_material
from ..common.values import in_metres, refuse_past, writable
from ..materials.scratch import passing_scene
from ..materials.shading import CHANNELS, plug
from ..materials.slots import wear_all_over
from ..nodes.graph import feed, input_of, shown_colour
from ..nodes.layout import arrange
from ..nodes.sketch import Sketch
from .oven import Oven, StandIn, samples_for, stand_in
from .paints import ID_MAPS
from .unwrapping import fit_uv_map

_MOST_SAMPLES = 1_000_000_000
_LOSING_CORNERS = ("BUILD", "DECIMATE", "MASK", "REMESH", "SCREW", "SKIN")
_SEEN = ("colour", "emission", "lighting", *ID_MAPS)
_BLANKS = {"normal": (0.5, 0.5, 1), "height": (0.5, 0.5, 0.5)} | dict.fromkeys(ID_MAPS, (0, 0, 0))


def bake_maps(order: BakeMaps) -> Json:
    item, maps = _mesh_named(order.object), list(dict.fromkeys(order.maps))
    sources = objects_named(order.sources, "MESH", "CURVE", "SURFACE", "FONT") if order.sources else []
    sources = [each for each in sources if each != item]
    _check(order, has_sources=bool(sources))
    stem = bpy.path.clean_name(item.name)
    files = {
        name: writable(f"{order.folder}/{stem}_{name}.png", replace=order.replace) for name in maps if order.folder
    }
    if order.uv_map:
        uv_map, is_new = named(item.data.uv_layers, order.uv_map, "UV map").name, False
    else:
        uv_map, is_new = fit_uv_map(item, min(max(order.margin / 4, 1) / order.size, 0.01))
    result: Json = {"uv_map": uv_map, "uv_map_is_new": is_new}
    with passing_scene() as scene:
        target, *high = _levels(scene, item) if order.multires else [stand_in(scene, each) for each in (item, *sources)]
        layers = target.item.data.uv_layers
        if uv_map not in layers:
            raise BridgeError(f"The modifiers of {item.name!r} lose its UV map. Apply them first.")
        layers.active = layers[uv_map]
        oven = Oven(scene, target, high, order.samples, surroundings=order.surroundings)
        reach = (order.reach or oven.measure_reach()) if high else 0
        baked = {name: _bake(oven, name, order, reach, result) for name in maps}
    for name, legend in oven.legends.items():
        result[name] = {label: shown_colour(colour) for label, colour in legend.items()}
    images: Json = {name: _keep(f"{item.name}_{name}", name, baked.pop(name), files.get(name)) for name in maps}
    result["images"] = {name: image.name for name, image in images.items()}
    if files:
        result["files"] = [str(path) for path in files.values()]
    if order.use:
        result["material"] = _dress(item, images, uv_map, result.get("emission_strength", 1)).name
    return result


def bake_vertex_colours(order: BakeVertexColours) -> Json:
    item = _mesh_named(order.object)
    mesh = to_change(item.data)
    refuse_past(_MOST_SAMPLES, len(mesh.loops) * samples_for(order.map, order.samples), "samples")
    with passing_scene() as scene:
        copy = item.copy()  # With its modifiers, through which Blender finds the mesh's own corners.
        copy.data, copy.hide_render, copy.hide_viewport = mesh.copy(), False, False
        copy.is_holdout, copy.is_shadow_catcher, copy.visible_camera = False, False, True
        for modifier in [each for each in copy.modifiers if each.type in _LOSING_CORNERS]:
            copy.modifiers.remove(modifier)
        scene.collection.objects.link(copy)
        target = StandIn(item, copy, [slot.material for slot in item.material_slots] or [None])
        values = Oven(scene, target, [], order.samples, surroundings=order.surroundings).corners(order.map)
    layer = mesh.color_attributes.new(order.name, "FLOAT_COLOR", "CORNER")
    values[:, 3] = 1
    layer.data.foreach_set("color", values.ravel())
    mesh.color_attributes.active_color = layer
    if not mesh.color_attributes.default_color_name:
        mesh.color_attributes.default_color_name = layer.name
    mesh.update()
    return {"attribute": layer.name, "average": shown_colour(values.mean(axis=0).tolist())}


def _mesh_named(name: str) -> Any:
    item = object_named(name, "MESH")
    if not item.data.polygons:
        raise BridgeError(f"{name!r} has no faces of its own to bake. Apply its modifiers first, if they make some.")
    return item


def _check(order: BakeMaps, *, has_sources: bool) -> None:
    if not order.maps:
        raise BridgeError("Name at least one of `maps`.")
    if order.sources and (order.multires or not has_sources):
        raise BridgeError("`sources` are other objects than the one to bake onto, and do not go with `multires`.")
    if ("height" in order.maps or order.reach) and not (has_sources or order.multires):
        raise BridgeError("`height` and `reach` need `sources` or `multires`.")
    if order.use and not CHANNELS.keys() & set(order.maps):
        raise BridgeError(f"`use` needs one of these maps: {', '.join(CHANNELS)}.")
    refuse_past(_MOST_SAMPLES, order.size**2 * sum(samples_for(name, order.samples) for name in order.maps), "samples")


def _levels(scene: Any, item: Any) -> list[StandIn]:
    """The base mesh, and the top level."""
    modifier = next((each for each in item.modifiers if each.type == "MULTIRES" and each.total_levels), None)
    if modifier is None:
        raise BridgeError(f"{item.name!r} has no Multires modifier with levels.")
    both = []
    for level in (0, modifier.total_levels):
        with overriding(modifier, levels=level, show_viewport=True):
            both.append(stand_in(scene, item))
    return both


def _bake(oven: Oven, name: str, order: BakeMaps, reach: float, facts: Json) -> Any:
    """RGB from 0 to 1. `facts` is told what 1 stands for."""
    baked = oven.image("position" if name == "height" else name, order.size, order.margin, reach)
    values, covered = baked[..., :3], baked[..., 3] > 0
    if name == "height":
        base, facing = (oven.image(each, order.size, order.margin)[..., :3] for each in ("position", "facing"))
        heights = ((values - base) * (facing * 2 - 1)).sum(axis=2, keepdims=True).clip(-reach, reach)
        most = max(float(np.abs(heights[covered]).max()), reach * 1e-3)
        values, facts["height_of_white_m"] = np.repeat(heights / most / 2 + 0.5, 3, axis=2), in_metres(most)
    elif name == "emission" and (strength := float(values.max())) > 1:
        values, facts["emission_strength"] = values / strength, round(strength, 3)
    values[~covered] = _BLANKS.get(name) or values[covered].mean(axis=0, dtype=float)
    return values


def _keep(title: str, name: str, values: Any, file: Path | None) -> Any:
    image = image_of(title, values, is_data=name not in _SEEN)
    image.pack()
    image.use_fake_user = True  # Or it would be lost on saving.
    if file:
        file.write_bytes(image.packed_file.data)
    return image


def _dress(item: Any, images: dict[str, Any], uv_map: str, glow: float) -> Any:
    material, shader = new_material(f"{item.name} Baked")
    graph = Sketch(material.node_tree)
    place = [] if item.data.uv_layers[uv_map].active_render else [graph("UVMap", uv_map=uv_map)]
    for name in (each for each in images if each in CHANNELS):
        plug(shader, name, graph("TexImage", *place, image=images[name].name), uv_map)
    if "emission" in images:
        feed(input_of(shader, "Emission Strength"), glow)
    arrange(graph.tree)
    for old in (slot.material for slot in item.material_slots if slot.material and slot.material.is_editable):
        old.use_fake_user, material.diffuse_color = True, old.diffuse_color
    wear_all_over([item], material)
    return material
