"""A picture or a turntable video of the stage, in studio light with its baked colours."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..api.errors import BridgeError
from ..api.operations import Viewpoint
from ..api.presets import Preset
from ..picture import cameras, graphics, rendered
from ..picture.bounds import Bounds, visible_bounds
from ..safety import pixels
from . import shaders
from .facts import worn_materials
from .stage import add_object

_BACKDROP = (0.16, 0.18, 0.21)
_FPS = 24


def shoot(path: Path, preset: Preset, advanced: Callable[[float], None]) -> None:
    scene, settings, is_video = bpy.context.scene, bpy.context.scene.render, preset.frames > 1
    subject, whole = visible_bounds()
    view = cameras.resolve(
        Viewpoint(), _swept(subject) if is_video else subject, whole, preset.pixels[0] / preset.pixels[1]
    )
    rendered.place_camera(scene, view, preset.pixels)
    _light(scene, view, is_video=is_video)
    for material in worn_materials():
        _show_colour(material)
    if hasattr(settings.image_settings, "media_type"):
        settings.image_settings.media_type = "VIDEO" if is_video else "IMAGE"
    settings.image_settings.file_format = "FFMPEG" if is_video else "PNG"
    settings.film_transparent, settings.use_file_extension, settings.dither_intensity = not is_video, False, 0
    draft = path.with_stem("shot")  # Blender would put the frame's number in place of a # in the name.
    settings.filepath = str(draft)
    if is_video:
        _turn(scene, subject, preset.frames)
        settings.ffmpeg.format, settings.ffmpeg.codec, settings.ffmpeg.constant_rate_factor = "MPEG4", "H264", "HIGH"
        bpy.app.handlers.render_post.append(lambda *_: advanced(scene.frame_current / preset.frames))
    bpy.ops.render.render(animation=is_video, write_still=not is_video)
    draft.rename(path)


def check(path: Path, preset: Preset) -> None:
    if preset.frames > 1:
        clip = bpy.data.movieclips.load(str(path))
        is_whole = (clip.frame_duration, tuple(clip.size)) == (preset.frames, preset.pixels)
    else:
        image = bpy.data.images.load(str(path))
        is_whole = tuple(image.size) == preset.pixels and bool(pixels.read(image)[..., 3].any())
    if not is_whole:
        raise BridgeError("The picture came out blank or cut short, so nothing was exported.")


def _light(scene: Any, view: cameras.View, *, is_video: bool) -> None:
    scene.view_settings.view_transform = "Standard"
    if graphics.available() is graphics.Graphics.NONE:
        rendered.add_light(scene, view)
        scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 8, False
        return
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "FXAA" if is_video else "5"
    scene.world = bpy.data.worlds.new("Studio")
    scene.world.color, scene.view_settings.exposure = _BACKDROP, 0.7
    scene.display.shading.color_type, scene.display.shading.show_cavity = "TEXTURE", not is_video
    scene.display.shading.cavity_type = "SCREEN"


def _show_colour(material: Any) -> None:
    """Studio light shows the active image, or else the viewport's colour."""
    inputs, nodes = shaders.principled(material).inputs, material.node_tree.nodes
    alpha, glass = inputs[shaders.ALPHA].default_value, inputs[shaders.GLASS].default_value
    glow = np.array(inputs[shaders.EMISSION].default_value[:3]) * inputs["Emission Strength"].default_value
    material.diffuse_color = (
        *(glow + inputs[shaders.COLOUR].default_value[:3]).clip(0, 1),
        min(alpha, 1 - 0.7 * glass),
    )
    material.roughness, material.metallic = inputs["Roughness"].default_value, inputs["Metallic"].default_value
    shown = shaders.feeding(inputs[shaders.COLOUR]) or shaders.feeding(inputs[shaders.EMISSION])
    for node in [each for each in nodes if each.type.startswith("TEX_") and each != shown]:
        nodes.remove(node)
    nodes.active = shown


def _swept(subject: Bounds) -> Bounds:
    """The room that it takes as it turns."""
    radius = np.linalg.norm((subject.points - subject.centre)[:, :2], axis=1).max()
    angles = np.linspace(0, math.tau, 24, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles), angles * 0]) * radius
    ends = [(*subject.centre[:2], height) for height in (subject.low[2], subject.high[2])]
    return replace(subject, points=np.concatenate([ring + end for end in ends]))


def _turn(scene: Any, subject: Bounds, frames: int) -> None:
    pivot = add_object("Pivot")
    pivot.location = subject.centre
    pivot.driver_add("rotation_euler", 2).driver.expression = f"-frame * {math.tau / frames}"
    for item in (each for each in scene.objects if each.type in ("CAMERA", "LIGHT")):
        item.parent = pivot
        item.location -= pivot.location
    scene.frame_start, scene.frame_end, scene.render.fps, scene.render.fps_base = 0, frames - 1, _FPS, 1
