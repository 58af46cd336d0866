"""A full render of the preview's view: the order, and the worker that carries it out."""

import re
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from ..api import Json
from ..api.errors import BridgeError
from ..api.window_operations import Render
from ..link.call import Outcome, Reply
from ..picture import cameras, graphics
from ..picture.rendered import add_light, place_camera
from ..safety import caches, user_mode
from . import worker
from .pictures import subject_of
from .services import Job

_PICTURE = "render.png"
_SAMPLES = re.compile(r"(?:Sample|Rendering) (\d+) ?/ ?(\d+)")
_TILES = re.compile(r"Rendered (\d+)/(\d+) Tiles")


def render(operation: Render, job: Job) -> Outcome:
    bounds = subject_of(operation.viewpoint, job), job.services.painter.bounds()[1]
    view = cameras.resolve(operation.viewpoint, *bounds, operation.width / operation.height)
    cycles = bpy.context.preferences.addons.get("cycles")
    order = {
        "size": [operation.width, operation.height],
        "pose": list(map(list, view.pose)),
        "projection": list(map(list, view.projection)),
        "own_camera": view.aspect is not None,
        "device": cycles.preferences.compute_device_type if cycles else "NONE",
    }
    return worker.hand_over(job, "render", order, _finish)


def work(order: Json, folder: Path) -> Json:
    scene, settings = bpy.context.scene, bpy.context.scene.render
    view = cameras.View(Matrix(order["pose"]), Matrix(order["projection"]))
    user_mode.leave()
    caches.work_on_copies(folder)
    if not order["own_camera"]:
        place_camera(scene, view, order["size"])
    if unlit := _is_unlit(scene):
        add_light(scene, view)
    if graphics.available() is graphics.Graphics.NONE:
        settings.engine = "CYCLES"
    if order["device"] != "NONE":  # The worker starts without the user's preferences.
        preferences = bpy.context.preferences.addons["cycles"].preferences
        preferences.compute_device_type = order["device"]
        preferences.refresh_devices()
    for tree in (*bpy.data.node_groups, getattr(scene, "node_tree", None)):
        for node in tree.nodes if tree else ():
            node.mute |= node.type == "OUTPUT_FILE"  # It would write over the user's own renders.
    settings.use_sequencer = settings.use_multiview = settings.use_render_cache = False
    if hasattr(settings.image_settings, "media_type"):
        settings.image_settings.media_type = "IMAGE"
    settings.image_settings.file_format, settings.image_settings.color_depth = "PNG", "8"
    settings.filepath, settings.use_file_extension = str(folder / _PICTURE), False
    bpy.app.handlers.render_stats.append(lambda status, *_: worker.note_progress(folder, fraction_done(status)))
    try:
        bpy.ops.render.render(write_still=True)
    except RuntimeError as error:
        raise BridgeError(f"Blender could not render the scene. {str(error).strip()}") from None
    return {"light_added": unlit}


def fraction_done(status: str) -> float:
    """From Blender's status line, which is all that it tells of a render."""
    samples, tiles = (pattern.search(status) for pattern in (_SAMPLES, _TILES))
    within = int(samples[1]) / max(int(samples[2]), 1) if samples else 0
    return min((int(tiles[1]) + within % 1) / int(tiles[2]), 1) if tiles else within


def _finish(outcome: Json, folder: Path) -> Reply:
    return Reply(outcome, (folder / _PICTURE).read_bytes())


def _is_unlit(scene: Any) -> bool:
    """No lamp, and no world but Blender's dark grey one: the render would be nearly black."""
    nodes = scene.world.node_tree.nodes if scene.world and scene.world.node_tree else ()
    bright_world = len(nodes) > 2 or any(
        node.type == "BACKGROUND" and max(node.inputs[0].default_value[:3]) * node.inputs[1].default_value > 0.1
        for node in nodes
    )
    return not bright_world and not any(item.type == "LIGHT" and not item.hide_render for item in scene.objects)
