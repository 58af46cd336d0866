"""Render settings, and rendering an animation."""

import tempfile
from pathlib import Path
from typing import Any

import bpy

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.staging import MAX_RENDERED_FRAMES, RenderAnimation, RenderSettings
from ...blender_context import overriding
from ...evidence.animation import coming_back
from ...exchange import features
from ...link.call import Outcome
from ...ops import render
from ...ops.destination import Destination
from ...ops.services import Job
from ...picture import film, graphics
from ...picture.rendered import is_unlit
from ...safety.guard import current
from ..animation.timeline import frame_range
from ..common.lookup import choice, to_change
from ..common.rna import apply_settings
from ..common.values import refuse_past, writable


def render_settings(order: RenderSettings) -> Json:
    scene = to_change(bpy.context.scene)
    settings = scene.render
    if order.engine:
        settings.engine = _engine(order.engine)
    settings.resolution_x, settings.resolution_y = (
        order.width or settings.resolution_x,
        order.height or settings.resolution_y,
    )
    if order.percentage or order.width or order.height:
        settings.resolution_percentage = order.percentage or 100
    if order.transparent is not None:
        settings.film_transparent = order.transparent
    sampler, samples = _sampler(scene)
    if order.samples:
        if sampler is None:
            raise BridgeError(f"Only Cycles and EEVEE take `samples`, and the engine is {settings.engine}.")
        setattr(sampler, samples, order.samples)
    apply_settings(scene, order.settings)
    return {
        "engine": settings.engine,
        "size": [settings.resolution_x, settings.resolution_y],
        "percentage": settings.resolution_percentage,
        "samples": getattr(sampler, samples, None),
        "transparent": settings.film_transparent,
    }


def _engine(wanted: str) -> str:
    eevee = "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"
    engines = {"EEVEE": eevee, "WORKBENCH": "BLENDER_WORKBENCH"}
    added = (each.bl_idname for each in bpy.types.RenderEngine.__subclasses__() if hasattr(each, "bl_idname"))
    engines |= {name: name for name in added}
    return engines[choice(wanted.upper().removeprefix("BLENDER_").removesuffix("_NEXT"), engines, "render engine")]


def _sampler(scene: Any) -> tuple[Any, str]:
    if scene.render.engine == "CYCLES":
        return scene.cycles, "samples"
    return scene.eevee if "EEVEE" in scene.render.engine else None, "taa_render_samples"


def render_animation_in_worker(order: RenderAnimation, job: Job) -> Outcome:
    return render.render_frames(*_plan(order, job.call.workspace), job, replace=order.replace)


def render_animation(order: RenderAnimation) -> Json:
    (files, frames), scene = _plan(order, Path.cwd()), bpy.context.scene
    files = [writable(str(file), replace=order.replace) for file in files]
    guard = current.guard
    assert guard
    with overriding(current, guard=None):  # Finding out starts a Blender of our own, which is not the script's doing.
        engine = "CYCLES" if graphics.available() is graphics.Graphics.NONE else scene.render.engine
    with tempfile.TemporaryDirectory() as folder, coming_back(), overriding(scene.render, engine=engine):
        film.shoot(Path(folder), frames, files[0].suffix, lambda _fraction: guard.recheck())
        for number, file in enumerate(files):
            Destination(file, (file,) if order.replace else ()).deliver(film.draft(Path(folder), number))
    return film.summary(
        files, frames, "The scene has no light, so the render may be dark." if is_unlit(scene) else None
    )


def _plan(order: RenderAnimation, workspace: Path) -> tuple[list[Path], range]:
    path, frames = render.file_named(order.path, workspace), frame_range(order.start, order.end)
    refuse_past(MAX_RENDERED_FRAMES, len(frames), "frames")
    if bpy.context.scene.camera is None:
        raise BridgeError("The scene has no camera. Add one with `camera_add`.")
    if path.suffix.lower() == film.VIDEO:
        features.require("mp4")
        return [path], frames
    if path.suffix.lower() not in film.FORMATS:
        raise BridgeError(
            f"An animation is written as {film.VIDEO}, {', '.join(film.FORMATS)}, and {path.name} is not."
        )
    return [path.with_stem(f"{path.stem}_{frame:04}") for frame in frames], frames
