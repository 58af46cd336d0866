"""Views that frame a box of any size. They are matrices, not objects, so the scene is not touched."""

import math
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

from ..api.errors import BridgeError
from ..api.operations import FLAT_VIEWS, TAN_HALF_VIEW, Viewpoint
from ..blender_context import main_region, main_viewport
from .bounds import Bounds
from .survey import Points

HALF_SENSOR_MM = 36
"""Of the viewport's lens."""

_MARGIN = 1.18
_THREE_QUARTER = (Viewpoint.azimuth, Viewpoint.elevation)


@dataclass(frozen=True)
class View:
    pose: Matrix
    projection: Matrix
    fixed: Viewpoint | None = None
    """The nearest viewpoint that depends on nothing in the scene, from which the user can move on."""
    aspect: float | None = None
    """Set if the picture must have this shape."""

    @property
    def is_perspective(self) -> bool:
        return bool(self.projection[3][3] == 0)

    @property
    def to_picture(self) -> Matrix:
        return self.projection @ self.pose.inverted()


def named(angle: str, subject: Bounds, whole: Bounds) -> View:
    """A square view."""
    if angle == "camera":
        return _through_scene_camera(subject, square=True)
    if angle not in FLAT_VIEWS:
        return resolve(Viewpoint(), subject, whole, 1)
    rotation = _rotation(FLAT_VIEWS[angle])
    points = _along(rotation, subject)
    # What is in front of the subject is cut away, so that a wall does not hide it.
    distance = float(points[:, 2].max()) + subject.radius * 0.05
    projection = _flat(_half_height(points, subject, 1), 1, _reach(Vector(subject.centre), whole) * 2 + distance)
    return View(_pose(rotation, Vector(subject.centre), distance), projection)


def resolve(viewpoint: Viewpoint, subject: Bounds, whole: Bounds, aspect: float) -> View:
    if viewpoint.follow == "camera":
        return _through_scene_camera(subject)
    if viewpoint.follow == "blender":
        return _as_the_user_sees(subject, whole, aspect)
    rotation = _rotation((viewpoint.azimuth, viewpoint.elevation))
    if len(viewpoint.target) == 3 and viewpoint.distance:
        target, distance = Vector(viewpoint.target), viewpoint.distance
    elif viewpoint.flat:
        target = Vector(subject.centre)
        distance = _half_height(_along(rotation, subject), subject, aspect) / TAN_HALF_VIEW
    else:
        target, distance = _framing(subject, aspect)
    fixed = Viewpoint(viewpoint.azimuth, viewpoint.elevation, viewpoint.flat, target[:], distance)
    return _aimed(fixed, rotation, distance, whole, aspect)


def users_view() -> object:
    """Differs whenever the user has moved their view."""
    if (area := main_viewport()[1]) is None:
        return None
    space, view = area.spaces.active, area.spaces.active.region_3d
    return view.view_location[:], view.view_rotation[:], view.view_distance, view.view_perspective, space.lens


def _framing(subject: Bounds, aspect: float) -> tuple[Vector, float]:
    """That of the three-quarter view, so that it holds still while the direction changes."""
    rotation = _rotation(_THREE_QUARTER)
    points, slopes = _along(rotation, subject), np.array([aspect, 1]) * TAN_HALF_VIEW / _MARGIN
    # On each axis, the picture's two edges are planes that just touch the subject. The camera is where they meet.
    reach = points[:, 2:] * slopes
    most, least = (points[:, :2] + reach).max(axis=0), (points[:, :2] - reach).min(axis=0)
    target = Vector(subject.centre) + rotation @ Vector((*(most + least) / 2, 0))
    return target, max(float(((most - least) / 2 / slopes).max()), subject.radius * 1.2)


def _aimed(fixed: Viewpoint, rotation: Matrix, distance: float, whole: Bounds, aspect: float) -> View:
    """Shows as much at the target as `fixed` does, from any distance."""
    target, half_height = Vector(fixed.target), fixed.distance * TAN_HALF_VIEW
    reach = _reach(target, whole)
    if fixed.flat:
        return View(_pose(rotation, target, reach * 1.01), _flat(half_height, aspect, reach * 2.1), fixed)
    near = distance / 100
    far, scale = min(distance * 4 + reach, near * 1e5), distance / half_height
    depth = (0, 0, (far + near) / (near - far), 2 * far * near / (near - far))
    projection = Matrix(((scale / aspect, 0, 0, 0), (0, scale, 0, 0), depth, (0, 0, -1, 0)))
    return View(_pose(rotation, target, distance), projection, fixed)


def _as_the_user_sees(subject: Bounds, whole: Bounds, aspect: float) -> View:
    area = main_viewport()[1]
    if area is None or bpy.app.background:
        raise BridgeError("Blender has no 3D viewport to follow.")
    space, region = area.spaces.active, main_region(area)
    view = space.region_3d
    if view.view_perspective == "CAMERA":
        return _through_scene_camera(subject)
    rotation, distance = view.view_rotation.to_matrix(), max(view.view_distance, space.clip_start)
    per_pixel = distance * HALF_SENSOR_MM / space.lens / max(region.width, region.height, 1)
    half_height = per_pixel * max(region.height, region.width / aspect, 1)
    fixed = _nearest(rotation, view.view_location, half_height / TAN_HALF_VIEW, view.view_perspective == "ORTHO")
    return _aimed(fixed, rotation, distance, whole, aspect)


def _through_scene_camera(subject: Bounds, *, square: bool = False) -> View:
    camera, render = bpy.context.scene.camera, bpy.context.scene.render
    if camera is None or camera.type != "CAMERA":
        raise BridgeError("The scene has no camera. Every other view works without one.")
    shape = {"x": render.resolution_x, "y": render.resolution_y}
    shape |= {"scale_x": render.pixel_aspect_x, "scale_y": render.pixel_aspect_y}
    graph = bpy.context.evaluated_depsgraph_get()
    camera = camera.evaluated_get(graph)
    projection, pose = camera.calc_matrix_camera(graph, **({} if square else shape)), camera.matrix_world.normalized()
    depth = max(-(pose.inverted() @ Vector(subject.centre)).z, subject.radius)
    flat = camera.data.type == "ORTHO"
    half_height = (1 if flat else depth) / projection[1][1]
    fixed = _nearest(pose.to_3x3(), pose @ Vector((0, 0, -depth)), half_height / TAN_HALF_VIEW, flat)
    return View(pose, projection, fixed, projection[1][1] / projection[0][0])


def _nearest(rotation: Matrix, target: Vector, distance: float, flat: bool) -> Viewpoint:
    right, back = rotation.col[0], rotation.col[2]
    elevation = math.degrees(math.asin(min(max(back.z, -1), 1)))
    return Viewpoint(math.degrees(math.atan2(right.y, right.x)), elevation, flat, target[:], distance)


def _flat(half_height: float, aspect: float, far: float) -> Matrix:
    scale = 1 / half_height
    return Matrix(((scale / aspect, 0, 0, 0), (0, scale, 0, 0), (0, 0, -2 / far, -1), (0, 0, 0, 1)))


def _half_height(points: Points, subject: Bounds, aspect: float) -> float:
    return max(float((np.abs(points[:, :2]) / (aspect, 1)).max()), subject.radius * 0.01) * _MARGIN


def _rotation(direction: tuple[float, float]) -> Matrix:
    return looking_from(*direction).to_matrix()


def _along(rotation: Matrix, subject: Bounds) -> Points:
    """The subject's points along a camera's axes."""
    points: Points = (subject.points - subject.centre) @ np.array(rotation)
    return points


def _pose(rotation: Matrix, target: Vector, distance: float) -> Matrix:
    return Matrix.Translation(target + rotation @ Vector((0, 0, distance))) @ rotation.to_4x4()


def _reach(target: Vector, whole: Bounds) -> float:
    return float((Vector(whole.centre) - target).length) + whole.radius


def looking_from(azimuth: float, elevation: float) -> Euler:
    """The rotation of a camera that stands there, in degrees, and looks at the middle."""
    return Euler((math.radians(90 - elevation), 0, math.radians(azimuth)))
