"""Pictures of the scene. They travel as bytes: a sandboxed Blender shares no temp folder with the app."""

import bpy

from ..api.errors import BridgeError
from ..api.operations import DrawPreview, Look
from ..link.call import Reply
from ..picture import cameras
from ..picture.bounds import Bounds, bounds_of
from ..picture.floor import floor_lines
from .scene import find_object
from .services import Job


def look(operation: Look, job: Job) -> Reply:
    angles = list(dict.fromkeys(operation.angles))
    if not angles:
        raise BridgeError("Name at least one angle.")
    painter, size = job.services.painter, operation.size
    subject, whole = painter.bounds()
    bounds = bounds_of(list(map(find_object, operation.objects))) if operation.objects else subject
    views = [cameras.named(angle, bounds, whole) for angle in angles]
    pixels = b"".join(painter.paint(view, size, size) for view in views)
    return Reply(
        {"angles": angles, "size": size, "floors": [floor_lines(view, bounds) for view in views]} | _measures(bounds),
        pixels,
    )


def preview(operation: DrawPreview, job: Job) -> Reply:
    painter, width, height = job.services.painter, operation.width, operation.height
    objects = [bpy.data.objects[name] for name in operation.objects if name in bpy.data.objects]
    subject, whole = painter.bounds()
    bounds = bounds_of(objects) if objects else subject
    direction = (operation.azimuth, operation.elevation)
    view = cameras.orbiting(direction, bounds, whole, width / height, operation.zoom)
    pixels = painter.paint(view, width, height, show_selection=operation.show_selection)
    return Reply({"floor": floor_lines(view, bounds)} | _measures(bounds), pixels)


def _measures(bounds: Bounds) -> dict[str, object]:
    metres = bpy.context.scene.unit_settings.scale_length
    if bounds.empty:
        return {"empty": True}
    return {
        "empty": False,
        "measured_from": "vertices" if bounds.exact else "bounding boxes, which can overstate",
        "size_m": [float(f"{value * metres:.4g}") for value in bounds.high - bounds.low],
        "lowest_z_m": round(float(bounds.low[2]) * metres, 6),
    }
