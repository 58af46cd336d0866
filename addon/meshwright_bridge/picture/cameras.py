"""Views that frame a box of any size. They are matrices, not objects, so the scene is not touched."""

import math
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

from ..api.errors import BridgeError
from ..api.operations import DrawPreview
from .bounds import Bounds, Points

_TAN_HALF_VIEW = math.tan(math.radians(15))
_MARGIN = 1.18
_THREE_QUARTER = (DrawPreview.azimuth, DrawPreview.elevation)
_FLAT_VIEWS = {
    "front": (0, 0),
    "right": (90, 0),
    "back": (180, 0),
    "left": (-90, 0),
    "top": (0, 90),
    "bottom": (0, -90),
}


@dataclass(frozen=True)
class View:
    pose: Matrix
    projection: Matrix

    @property
    def is_perspective(self) -> bool:
        return bool(self.projection[3][3] == 0)


def named(angle: str, subject: Bounds, whole: Bounds) -> View:
    """A square view."""
    if angle == "camera":
        return _through_scene_camera()
    if angle not in _FLAT_VIEWS:
        return orbiting(_THREE_QUARTER, subject, whole, 1, 1)
    rotation, points = _seen_from(_FLAT_VIEWS[angle], subject)
    half = max(float(np.abs(points[:, :2]).max()), subject.radius * 0.01) * _MARGIN
    # What is in front of the subject is cut away, so that a wall does not hide it.
    distance, far = float(points[:, 2].max()) + subject.radius * 0.05, _reach(subject, whole) * 2
    projection = Matrix(((1 / half, 0, 0, 0), (0, 1 / half, 0, 0), (0, 0, -2 / far, -1), (0, 0, 0, 1)))
    return View(_pose(rotation, Vector(subject.centre), distance), projection)


def orbiting(direction: tuple[float, float], subject: Bounds, whole: Bounds, aspect: float, zoom: float) -> View:
    """The framing is that of the three-quarter view, so that it holds still while the direction changes."""
    rotation, points = _seen_from(_THREE_QUARTER, subject)
    slopes = np.array([aspect, 1]) * _TAN_HALF_VIEW / _MARGIN
    # On each axis, the picture's two edges are planes that just touch the subject. The camera is where they meet.
    reach = points[:, 2:] * slopes
    most, least = (points[:, :2] + reach).max(axis=0), (points[:, :2] - reach).min(axis=0)
    target = Vector(subject.centre) + rotation @ Vector((*(most + least) / 2, 0))
    distance = max(float(((most - least) / 2 / slopes).max()), subject.radius * 1.2) / zoom
    near = distance / 50
    far = min(distance * 4 + _reach(subject, whole), near * 1e5)
    scale, depth = 1 / _TAN_HALF_VIEW, near - far
    projection = Matrix(
        (
            (scale / aspect, 0, 0, 0),
            (0, scale, 0, 0),
            (0, 0, (far + near) / depth, 2 * far * near / depth),
            (0, 0, -1, 0),
        )
    )
    return View(_pose(_rotation(direction), target, distance), projection)


def _through_scene_camera() -> View:
    camera = bpy.context.scene.camera
    if camera is None or camera.type != "CAMERA":
        raise BridgeError("The scene has no camera. Every other angle works without one.")
    return View(camera.matrix_world.normalized(), camera.calc_matrix_camera(bpy.context.evaluated_depsgraph_get()))


def _rotation(direction: tuple[float, float]) -> Matrix:
    azimuth, elevation = direction
    return Euler((math.radians(90 - elevation), 0, math.radians(azimuth))).to_matrix()


def _seen_from(direction: tuple[float, float], subject: Bounds) -> tuple[Matrix, Points]:
    """The camera's rotation, and the subject's points along its axes."""
    rotation = _rotation(direction)
    return rotation, (subject.points - subject.centre) @ np.array(rotation)


def _pose(rotation: Matrix, target: Vector, distance: float) -> Matrix:
    return Matrix.Translation(target + rotation @ Vector((0, 0, distance))) @ rotation.to_4x4()


def _reach(subject: Bounds, whole: Bounds) -> float:
    return float(np.linalg.norm(whole.centre - subject.centre)) + whole.radius + subject.radius
