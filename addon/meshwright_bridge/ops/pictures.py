"""Pictures of the scene. They travel as bytes: a sandboxed Blender shares no temp folder with the app."""

from dataclasses import asdict
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..api import Json
from ..api.errors import BridgeError, Code
from ..api.operations import DrawPreview, Look, Viewpoint
from ..api.window_operations import Pick, SetFrame
from ..blender_context import frame_rate, metres_per_unit
from ..link.call import Reply
from ..picture import cameras
from ..picture.bounds import Bounds, bounds_of
from ..picture.floor import floor_lines
from ..picture.painter import Style
from .scene import find_object
from .services import Job

_MAX_SEEN_THROUGH = 32


def look(operation: Look, job: Job) -> Reply:
    angles = list(dict.fromkeys(operation.angles))
    if not angles:
        raise BridgeError("Name at least one angle.")
    subject, whole = job.services.painter.bounds()
    bounds = bounds_of(list(map(find_object, operation.objects))) if operation.objects else subject
    job.call.extras["sheet"], pixels = sheet_of(
        {angle: cameras.named(angle, bounds, whole) for angle in angles}, bounds, operation.size, job
    )
    return Reply({"angles": angles} | _measures(bounds), pixels)


def sheet_of(views: dict[str, cameras.View], subject: Bounds, side: int, job: Job) -> tuple[Json, bytes]:
    """Square pictures one after another, and what the app needs to set them out under their labels."""
    pixels = b"".join(job.services.painter.paint(view, side, side) for view in views.values())
    floors = [floor_lines(view, subject) for view in views.values()]
    return {"size": side, "labels": list(views), "floors": floors}, pixels


def preview(operation: DrawPreview, job: Job) -> Reply:
    painter, watcher, width, height = job.services.painter, job.services.watcher, operation.width, operation.height
    if operation.viewpoint.follow == "blender":
        watcher.expect_change_of(cameras.users_view)
    bounds = subject_of(operation.viewpoint, job)
    view = cameras.resolve(operation.viewpoint, bounds, painter.bounds()[1], width / height)
    if view.aspect:
        width, height = max(min(width, round(height * view.aspect)), 4), max(min(height, round(width / view.aspect)), 4)
    pixels = painter.paint(view, width, height, Style(operation.show_selection, operation.wires, operation.smooth))
    assert view.fixed
    frame = {
        "width": width,
        "height": height,
        "floor": floor_lines(view, bounds),
        "viewpoint": asdict(view.fixed),
        "unproject": np.linalg.inv(np.array(view.to_picture)).ravel().tolist(),
        "revision": watcher.revision,
        "animation": _animation(),
    }
    return Reply(frame | _measures(bounds), pixels)


def subject_of(viewpoint: Viewpoint, job: Job) -> Bounds:
    objects = [bpy.data.objects[name] for name in viewpoint.objects if name in bpy.data.objects]
    return bounds_of(objects) if objects else job.services.painter.bounds()[0]


def pick(operation: Pick, _job: Job) -> Reply:
    if len(operation.unproject) != 16:
        raise BridgeError("`unproject` must hold 16 numbers.", Code.BAD_REQUEST)
    x, y = operation.x * 2 - 1, 1 - operation.y * 2
    ends = np.array([(x, y, -1, 1), (x, y, 0.9, 1)]) @ np.reshape(operation.unproject, (4, 4)).T
    start, ahead = map(Vector, ends[:, :3] / ends[:, 3:])
    direction, graph = (ahead - start).normalized(), bpy.context.evaluated_depsgraph_get()
    for _ in range(_MAX_SEEN_THROUGH):
        hit, place, _, _, item, matrix = bpy.context.scene.ray_cast(graph, start, direction)
        if not hit:
            break
        if (item := _instancer(item.original, matrix, graph)).display_type not in ("WIRE", "BOUNDS"):
            return Reply({"id": item.session_uid, "name": item.name})
        start = place + direction * (place.length + (place - start).length) * 1e-5
    return Reply({"id": None, "name": None})


def set_frame(operation: SetFrame, _job: Job) -> Reply:
    if bpy.app.is_job_running("RENDER"):
        raise BridgeError("Blender is rendering. Wait for it to finish.", Code.BUSY)
    bpy.context.scene.frame_set(operation.frame)
    return Reply({})


def _instancer(item: Any, matrix: Matrix, graph: Any) -> Any:
    """A ray that meets an instance names what is instanced, and not what the user sees in the tree."""
    if item.visible_get() and item.matrix_world == matrix:
        return item
    for instance in graph.object_instances:
        if instance.is_instance and instance.matrix_world == matrix:
            return instance.parent.original
    return item


def _animation() -> Json:
    scene = bpy.context.scene
    prefix = "frame_preview" if scene.use_preview_range else "frame"
    return {
        "start": getattr(scene, f"{prefix}_start"),
        "end": getattr(scene, f"{prefix}_end"),
        "frame": scene.frame_current,
        "fps": frame_rate(scene),
        "likely": bool(bpy.data.actions or bpy.data.particles or bpy.data.cache_files or scene.rigidbody_world),
    }


def _measures(bounds: Bounds) -> Json:
    if bounds.empty:
        return {"empty": True}
    return {
        "empty": False,
        "measured_from": "vertices" if bounds.exact else "bounding boxes, which can overstate",
        "size_m": bounds.size_m,
        "lowest_z_m": round(float(bounds.low[2]) * metres_per_unit(), 6),
    }
