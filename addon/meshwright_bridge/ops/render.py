"""A full render, of the preview's view or to a file: the order, and the worker that carries it out."""

import re
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from ..api import Json
from ..api.errors import BridgeError
from ..api.official_operations import RenderThumbnail, RenderToPath
from ..api.operations import Viewpoint
from ..api.permissions import Need, Permission
from ..api.window_operations import Render
from ..link.call import Outcome, Reply
from ..picture import cameras, graphics
from ..picture.rendered import add_light, place_camera
from ..safety import caches, user_mode
from ..safety.file_rules import FileRules
from . import worker
from .destination import Destination
from .pictures import subject_of
from .services import Job

_FORMATS = {
    ".png": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".webp": "WEBP",
    ".tif": "TIFF",
    ".tiff": "TIFF",
    ".exr": "OPEN_EXR",
}
_PICTURE = Path("out", "render")
_THUMBNAIL_SIDE, _THUMBNAIL_SAMPLES = 320, 8
_SAMPLES = re.compile(r"(?:Sample|Rendering) (\d+) ?/ ?(\d+)")
_TILES = re.compile(r"Rendered (\d+)/(\d+) Tiles")

_rendered: set[Path] = set()
"""Files that a later render may replace unasked."""


def render(operation: Render, job: Job) -> Outcome:
    def finish(outcome: Json, folder: Path) -> Reply:
        return Reply(outcome, (folder / _PICTURE).read_bytes())

    return worker.hand_over(job, "render", _order(operation, job), finish)


def render_to_path(operation: RenderToPath, job: Job) -> Outcome:
    place, scene = _destination(operation.output_path, job), bpy.context.scene
    size = scene.render.resolution_x, scene.render.resolution_y
    draft = isinstance(operation, RenderThumbnail)
    scale = _THUMBNAIL_SIDE / max(size) if draft else scene.render.resolution_percentage / 100
    width, height = (max(int(side * scale), 4) for side in size)
    lent = [] if scene.camera else ["camera"]
    order = _order(Render(width, height, Viewpoint(follow="nothing" if lent else "camera")), job)

    def finish(outcome: Json, folder: Path) -> Reply:
        place.deliver(folder / _PICTURE)
        _rendered.add(place.path)
        lacking = " and no ".join(lent + ["light"] * outcome["light_added"])
        message = f"The scene has no {lacking}, so the render was lent one." if lacking else None
        return Reply({"status": "ok", "filepath": str(place.path), "message": message})

    return worker.hand_over(
        job, "render", order | {"draft": draft, "as_set": True, "format": _FORMATS[place.path.suffix.lower()]}, finish
    )


def _destination(wanted: str, job: Job) -> Destination:
    if wanted.startswith("//"):
        wanted = bpy.path.abspath(wanted) if bpy.data.filepath else wanted[2:]
    path = (job.call.workspace / Path(wanted).expanduser()).resolve()
    if path.is_dir() or not wanted or wanted.endswith(("/", "\\")):
        raise BridgeError(f"{path} is a folder. Name a file in it.")
    path = path if path.suffix else path.with_suffix(".png")
    if path.suffix.lower() not in _FORMATS:
        raise BridgeError(f"A render is written as {', '.join(_FORMATS)}, and {path.name} is none of those.")
    place = Destination(path, (path,) if path.exists() else ())
    place.check()
    job.call.require(FileRules(job.call.workspace).need(Permission.WRITE, str(path)))
    if place.replaced and path not in _rendered:
        job.call.require(Need(Permission.DELETE, str(path)))
    return place


def _order(operation: Render, job: Job) -> Json:
    bounds = subject_of(operation.viewpoint, job), job.services.painter.bounds()[1]
    view = cameras.resolve(operation.viewpoint, *bounds, operation.width / operation.height)
    cycles = bpy.context.preferences.addons.get("cycles")
    return {
        "format": "PNG",
        "draft": False,
        "as_set": False,
        "size": [operation.width, operation.height],
        "pose": list(map(list, view.pose)),
        "projection": list(map(list, view.projection)),
        "own_camera": view.aspect is not None,
        "device": cycles.preferences.compute_device_type if cycles else "NONE",
    }


def work(order: Json, folder: Path) -> Json:
    scene, settings = bpy.context.scene, bpy.context.scene.render
    view = cameras.View(Matrix(order["pose"]), Matrix(order["projection"]))
    user_mode.leave()
    caches.work_on_copies(folder)
    if not order["own_camera"]:
        place_camera(scene, view, order["size"])
    if order["draft"]:
        _make_quick(scene, order["size"])
    if unlit := _is_unlit(scene) and not (order["as_set"] and _has_other_light()):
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
    settings.image_settings.file_format = order["format"]
    if not order["as_set"]:
        settings.image_settings.color_depth = "8"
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


def _make_quick(scene: Any, size: list[int]) -> None:
    settings = scene.render
    settings.resolution_x, settings.resolution_y, settings.resolution_percentage = *size, 100
    settings.use_simplify, settings.simplify_subdivision_render = True, 1
    scene.cycles.samples = scene.eevee.taa_render_samples = _THUMBNAIL_SAMPLES


def _has_other_light() -> bool:
    """A lamp in an instanced collection, or a material that glows."""

    def glows(node: Any) -> bool:
        if node.type != "BSDF_PRINCIPLED":
            return bool(node.type == "EMISSION")
        strength = node.inputs["Emission Strength"]
        return bool(strength.is_linked or strength.default_value > 0)

    graph = bpy.context.evaluated_depsgraph_get()
    trees = [data.node_tree for data in graph.ids if isinstance(data, bpy.types.Material) and data.node_tree]
    lamps = (each.is_instance and each.object.type == "LIGHT" for each in graph.object_instances)
    return any(glows(node) for tree in trees for node in tree.nodes) or bool(bpy.data.lights and any(lamps))


def _is_unlit(scene: Any) -> bool:
    """No lamp, and no world but Blender's dark grey one: the render would be nearly black."""
    nodes = scene.world.node_tree.nodes if scene.world and scene.world.node_tree else ()
    bright_world = len(nodes) > 2 or any(
        node.type == "BACKGROUND" and max(node.inputs[0].default_value[:3]) * node.inputs[1].default_value > 0.1
        for node in nodes
    )
    return not bright_world and not any(item.type == "LIGHT" and not item.hide_render for item in scene.objects)
