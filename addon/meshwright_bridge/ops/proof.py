"""The evidence that goes back with an edit: its report, and its picture."""

from itertools import compress
from typing import Any

import bpy
import numpy as np

from .. import bulk
from ..api import Json
from ..api.operations import Viewpoint
from ..blender_context import in_viewport
from ..evidence import animation
from ..evidence.report import MAX_OBJECTS, Report
from ..link.call import Reply, print_failure
from ..picture import cameras
from ..picture.bounds import Bounds, bounds_of, boxes_of, enclosing
from ..picture.survey import Survey
from ..safety.changes import Changes
from .pictures import sheet_of
from .services import Job

_ANGLES = ["three_quarter", "front", "right", "top"]
_SIDE, _POSES = 384, 6
_DETAIL = 0.2  # A change smaller than this share of the scene gets a close view.


def with_evidence(reply: Reply, changes: Changes, job: Job, *, picture: bool, before: Survey | None = None) -> Reply:
    """The edit is made and kept, whatever goes wrong here."""
    try:
        with in_viewport(), job.services.watcher.unseen():  # The call's own context is gone if it loaded a file.
            actions = [name for name in changes.present("actions") if name in bpy.data.actions]
            moved = animation.moved_by(actions) if actions else []
            changed = bulk.having(bpy.data.objects, changes.object_ids) if changes.object_ids else []
            report = Report(
                sorted(changed, key=lambda item: item.name) + moved,
                actions if moved else [],
                _unmoved(changed[:MAX_OBJECTS], before) if before else (),
            )
            if report.objects:
                job.call.extras["report"] = report.gather()
            if picture and (report.objects or changes.present("materials") or "objects" in changes.removed):
                job.call.extras["sheet"], pixels = _pose_strip(report, job) if report.actions else _views(report, job)
                return Reply(reply.result, pixels)
    except Exception as error:
        print_failure(error)
        job.call.extras["note"] = f"The edit is made, but could not be checked: {error}"
    return reply


def _unmoved(changed: list[Any], before: Survey) -> set[str]:
    """Those whose box has its bottom at the same height as before."""
    places = bulk.places_in(before.ids, bulk.ids_of(changed))
    old = list(compress(changed, places >= 0))
    then, now = (boxes[..., 2].min(axis=1) for boxes in (before.boxes(places[places >= 0]), boxes_of(old)))
    return {item.name for item in compress(old, np.isclose(then, now, rtol=0, atol=1e-5))}


def _views(report: Report, job: Job) -> tuple[Json, bytes]:
    subject, whole = job.services.painter.bounds()
    changed = bounds_of(report.objects, with_children=False) if report.objects else subject
    framed = changed if not changed.empty and changed.radius < subject.radius * _DETAIL else subject
    return sheet_of({angle: cameras.named(angle, framed, whole) for angle in _ANGLES}, framed, _SIDE, job)


def _pose_strip(report: Report, job: Job) -> tuple[Json, bytes]:
    """From one place that sees every pose, so that movement shows as movement."""
    scene, frames = bpy.context.scene, animation.sample_frames(report.actions, _POSES + 1)[:_POSES]
    whole = job.services.painter.bounds()[1]
    extents: list[Bounds] = []
    sheet: Json = {"size": _SIDE, "labels": [], "floors": []}
    pixels = b""
    with animation.coming_back():
        for frame in frames:
            scene.frame_set(frame)
            extents.append(bounds_of(report.objects, with_children=False))
        framed = enclosing(extents)
        view = cameras.resolve(Viewpoint(azimuth=50, elevation=10), framed, enclosing([framed, whole]), 1)
        for frame in frames:
            scene.frame_set(frame)
            pose, drawn = sheet_of({f"frame {frame}": view}, framed, _SIDE, job)
            sheet["labels"] += pose["labels"]
            sheet["floors"] += pose["floors"]
            pixels += drawn
    return sheet, pixels
