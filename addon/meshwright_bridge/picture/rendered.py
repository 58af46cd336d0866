"""Pictures that are rendered and not drawn: a camera and a light for a view, and a render of a passing scene."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy
from mathutils import Euler

from ..safety import pixels
from . import graphics
from .cameras import View

_SENSOR_MM = 36
_OVER_THE_SHOULDER = Euler((-0.5, -0.35, 0)).to_matrix().to_4x4()


def render_view(view: View, width: int, height: int) -> pixels.Pixels:
    """For a windowless Blender that cannot draw off screen. Premultiplied RGBA, bottom row first."""
    with ExitStack() as stack:

        def passing(collection: Any, data: Any) -> Any:
            stack.callback(collection.remove, data)
            return data

        lens = passing(bpy.data.cameras, bpy.data.cameras.new("Meshwright"))
        _match_projection(lens, view)
        camera = passing(bpy.data.objects, bpy.data.objects.new("Meshwright", lens))
        camera.matrix_world = view.pose
        scene = passing(bpy.data.scenes, bpy.data.scenes.new("Meshwright"))
        shown = [item for item in bpy.context.view_layer.objects if item.visible_get() and item.type != "LIGHT"]
        for item in (camera, *shown):
            scene.collection.objects.link(item)
        scene.camera, scene.frame_current = camera, bpy.context.scene.frame_current
        scene.view_settings.view_transform = "Standard"
        scene.display.render_aa, scene.display.shading.color_type = "FXAA", "TEXTURE"
        render = scene.render
        render.engine, render.film_transparent = "BLENDER_WORKBENCH", True
        if graphics.available() is graphics.Graphics.NONE:
            sun = passing(bpy.data.lights, bpy.data.lights.new("Meshwright", "SUN"))
            lamp = passing(bpy.data.objects, bpy.data.objects.new("Meshwright", sun))
            sun.energy, sun.use_shadow, lamp.matrix_world = 3, False, view.pose @ _OVER_THE_SHOULDER
            scene.collection.objects.link(lamp)
            render.engine, scene.cycles.use_denoising = "CYCLES", False
            scene.cycles.samples, scene.cycles.max_bounces = 4, 0
        render.resolution_x, render.resolution_y, render.resolution_percentage = width, height, 100
        render.image_settings.compression = 0
        render.filepath = str(Path(bpy.app.tempdir) / "meshwright-view.png")
        bpy.ops.render.render(write_still=True, scene=scene.name)
        straight = pixels.read(passing(bpy.data.images, bpy.data.images.load(render.filepath)))
    straight[..., :3] = straight[..., :3] * (straight[..., 3:] / 255)
    return straight


def place_camera(scene: Any, view: View, size: Sequence[int]) -> None:
    lens = bpy.data.cameras.new("Preview")
    _match_projection(lens, view)
    scene.camera = bpy.data.objects.new("Preview", lens)
    scene.camera.matrix_world = view.pose
    scene.collection.objects.link(scene.camera)
    scene.timeline_markers.clear()  # One may switch cameras.
    settings = scene.render
    settings.resolution_x, settings.resolution_y, settings.resolution_percentage = *size, 100
    settings.pixel_aspect_x = settings.pixel_aspect_y = 1
    settings.use_border = False


def add_light(scene: Any, view: View) -> None:
    sun = bpy.data.objects.new("Preview", bpy.data.lights.new("Preview", "SUN"))
    sun.data.energy, sun.data.angle, sun.matrix_world = 3, 0.3, view.pose @ _OVER_THE_SHOULDER
    scene.collection.objects.link(sun)
    scene.world = bpy.data.worlds.new("Preview")
    if scene.world.node_tree is None:
        scene.world.use_nodes = True
    background = next(node for node in scene.world.node_tree.nodes if node.type == "BACKGROUND")
    background.inputs[0].default_value = (0.35, 0.37, 0.42, 1)


def is_unlit(scene: Any) -> bool:
    """No lamp, and no world but Blender's dark grey one: the render would be nearly black."""
    nodes = scene.world.node_tree.nodes if scene.world and scene.world.node_tree else ()
    bright_world = len(nodes) > 2 or any(
        node.type == "BACKGROUND" and max(node.inputs[0].default_value[:3]) * node.inputs[1].default_value > 0.1
        for node in nodes
    )
    return not bright_world and not any(item.type == "LIGHT" and not item.hide_render for item in scene.objects)


def _match_projection(lens: Any, view: View) -> None:
    matrix = view.projection
    a, b = matrix[2][2], matrix[2][3]
    lens.sensor_fit, lens.sensor_width = "HORIZONTAL", _SENSOR_MM
    if view.is_perspective:
        lens.lens = matrix[0][0] * _SENSOR_MM / 2
        lens.clip_start, lens.clip_end = b / (a - 1), b / (a + 1)
    else:
        lens.type, lens.ortho_scale = "ORTHO", 2 / matrix[0][0]
        lens.clip_start, lens.clip_end = (b + 1) / a, (b - 1) / a
