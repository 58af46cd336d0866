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
from ..picture import cameras, film, graphics
from ..picture.rendered import add_light, is_unlit, place_camera
from ..safety import caches, user_mode
from ..safety.file_rules import FileRules
from . import worker
from .destination import Destination
from .pictures import subject_of
from .services import Job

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
        job,
        "render",
        order | {"draft": draft, "as_set": True, "format": film.FORMATS[place.path.suffix.lower()]},
        finish,
    )


def render_frames(files: list[Path], frames: range, job: Job, *, replace: bool) -> Outcome:
    """To one video, or to an image for each frame."""
    places = [Destination(file, (file,) if replace and file.exists() else ()) for file in files]
    rules = FileRules(job.call.workspace)
    for place in places:
        place.check()
        job.call.require(rules.need(Permission.WRITE, str(place.path)))
        if place.replaced and place.path not in _rendered:
            job.call.require(Need(Permission.DELETE, str(place.path)))

    def finish(outcome: Json, folder: Path) -> Reply:
        for number, place in enumerate(places):
            place.deliver(film.draft(folder, number))
            _rendered.add(place.path)
        message = "The scene has no light, so the render was lent one." if outcome["light_added"] else None
        return Reply(film.summary(files, frames, message))

    order = _order(Render(16, 16, Viewpoint(follow="camera")), job)
    return worker.hand_over(
        job, "render", order | {"as_set": True, "frames": [frames[0], frames[-1]], "suffix": files[0].suffix}, finish
    )


def file_named(wanted: str, workspace: Path) -> Path:
    if wanted.startswith("//"):
        wanted = bpy.path.abspath(wanted) if bpy.data.filepath else wanted[2:]
    path = (workspace / Path(wanted).expanduser()).resolve()
    if path.is_dir() or not wanted or wanted.endswith(("/", "\\")):
        raise BridgeError(f"{path} is a folder. Name a file in it.")
    return path


def _destination(wanted: str, job: Job) -> Destination:
    path = file_named(wanted, job.call.workspace)
    path = path if path.suffix else path.with_suffix(".png")
    if path.suffix.lower() not in film.FORMATS:
        raise BridgeError(f"A render is written as {', '.join(film.FORMATS)}, and {path.name} is none of those.")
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
    if unlit := is_unlit(scene) and not (order["as_set"] and _has_other_light()):
        add_light(scene, view)
    if graphics.available() is graphics.Graphics.NONE:
        settings.engine = "CYCLES"
    if order["device"] != "NONE":  # The worker starts without the user's preferences.
        preferences = bpy.context.preferences.addons["cycles"].preferences
        preferences.compute_device_type = order["device"]
        preferences.refresh_devices()
    if "frames" in order:
        frames = range(order["frames"][0], order["frames"][1] + 1)
        film.shoot(folder, frames, order["suffix"], lambda fraction: worker.note_progress(folder, fraction))
    else:
        bpy.app.handlers.render_stats.append(lambda status, *_: worker.note_progress(folder, fraction_done(status)))
        with film.writing(order["format"], own_depth=order["as_set"]):
            film.render_still(folder / _PICTURE)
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
