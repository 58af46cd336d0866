"""Rendering the scene's frames to files of our choosing, and leaving its output settings as they were."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import bpy

from ..api import Json
from ..api.errors import BridgeError
from ..blender_context import overriding
from ..evidence.animation import has_simulation

FORMATS = {
    ".png": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".webp": "WEBP",
    ".tif": "TIFF",
    ".tiff": "TIFF",
    ".exr": "OPEN_EXR",
}
VIDEO = ".mp4"


def draft(folder: Path, number: int) -> Path:
    """Where `shoot` leaves each of its files. Each is alone in its folder, as a delivery takes all that is there."""
    return folder / "out" / str(number) / "render"


def summary(files: list[Path], frames: range, message: str | None) -> Json:
    return {"filepath": str(files[0]), "files": len(files), "frames": [frames[0], frames[-1]], "message": message}


def shoot(folder: Path, frames: range, suffix: str, advanced: Callable[[float], None]) -> None:
    """One frame at a time, so that it can be stopped between them. It leaves the scene on the last."""
    scene, is_video = bpy.context.scene, suffix.lower() == VIDEO
    stills = [folder / f"{frame}.png" if is_video else draft(folder, number) for number, frame in enumerate(frames)]
    for frame in range(scene.frame_start, frames[0]) if has_simulation() else ():
        scene.frame_set(frame)
        advanced(0)
    with writing("PNG" if is_video else FORMATS[suffix.lower()]):
        for done, (frame, still) in enumerate(zip(frames, stills, strict=True), 1):
            scene.frame_set(frame)
            render_still(still)
            advanced(done / len(frames))
    if is_video:
        _encode(stills, draft(folder, 0), scene.render)


@contextmanager
def writing(file_format: str, *, own_depth: bool = False) -> Iterator[None]:
    scene = bpy.context.scene
    image = scene.render.image_settings
    with ExitStack() as stack:
        # Each of these resets those before it, and they are put back from last to first.
        for name in ("color_depth", "color_mode", "file_format", "media_type"):
            if hasattr(image, name):
                stack.callback(setattr, image, name, getattr(image, name))
        _set_format(image, "IMAGE", file_format)
        if file_format == "PNG" and not own_depth:
            image.color_depth = "8"
        for tree in (*bpy.data.node_groups, getattr(scene, "node_tree", None)):
            for node in (each for each in (tree.nodes if tree else ()) if each.type == "OUTPUT_FILE"):
                stack.enter_context(overriding(node, mute=True))  # It would write over the user's own renders.
        unwanted = ("use_sequencer", "use_multiview", "use_render_cache", "use_file_extension")
        stack.enter_context(overriding(scene.render, **dict.fromkeys(unwanted, False)))
        yield


def render_still(path: Path) -> None:
    try:
        with overriding(bpy.context.scene.render, filepath=str(path)):
            bpy.ops.render.render(write_still=True)
    except RuntimeError as error:
        raise BridgeError(f"Blender could not render the scene. {str(error).strip()}") from None


def _encode(stills: list[Path], path: Path, source: Any) -> None:
    scene = bpy.data.scenes.new("Meshwright")
    try:
        strip = scene.sequence_editor_create().strips.new_image("Frames", str(stills[0]), 1, 1)
        for still in stills[1:]:
            strip.elements.append(still.name)
        settings, share = scene.render, source.resolution_percentage
        # H.264 takes only even sizes.
        sides = (max(side * share // 200 * 2, 4) for side in (source.resolution_x, source.resolution_y))
        settings.resolution_x, settings.resolution_y, settings.resolution_percentage = *sides, 100
        settings.fps, settings.fps_base, scene.frame_end = source.fps, source.fps_base, len(stills)
        scene.view_settings.view_transform, settings.dither_intensity = "Standard", 0
        _set_format(settings.image_settings, "VIDEO", "FFMPEG")
        settings.ffmpeg.format, settings.ffmpeg.codec, settings.ffmpeg.constant_rate_factor = "MPEG4", "H264", "HIGH"
        settings.filepath, settings.use_file_extension = str(path), False
        bpy.ops.render.render(animation=True, scene=scene.name)
    finally:
        bpy.data.scenes.remove(scene)


def _set_format(image: Any, media_type: str, file_format: str) -> None:
    if hasattr(image, "media_type"):  # Since Blender 5.0.
        image.media_type = media_type
    image.file_format = file_format
