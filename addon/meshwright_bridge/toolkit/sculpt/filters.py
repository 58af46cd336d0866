"""Reshaping a surface, all over or under a brush."""

from itertools import pairwise
from typing import Any

import numpy as np
from mathutils import noise

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.sculpt import SculptFilter
from ...picture.survey import Points
from ..common.lookup import object_named, to_change
from ..common.meshes import distances_to_segment
from ..common.values import in_metres, refuse_past
from ..mesh.moving import FALLOFFS
from ..mesh.workpiece import sharers
from .clay import Clay, normalised, towards_neighbours
from .levels import top_level
from .regions import vertices_at

_MAX_WORK = 100_000_000


def sculpt_filter(order: SculptFilter) -> Json:
    item = object_named(order.object, "MESH")
    to_change(item.data)
    with top_level(item, vertices_at(item, order.where)) as (mesh, chosen):
        clay = Clay(item, mesh)
        refuse_past(_MAX_WORK, len(clay.points) * max(order.passes, len(order.stroke)), "vertex passes")
        weights = chosen * (1 - clay.mask()) * order.strength
        if order.stroke:
            weights *= _brushed(clay, np.array(order.stroke), order.radius or clay.size / 10, item.data)
        if not weights.any():
            raise BridgeError("No vertex is within reach: it is masked, too coarse there, or too far from the stroke.")
        shifts = _shifts(clay, order, weights[:, None])
        if (lengths := np.linalg.norm(shifts, axis=1)).max() < clay.size * 1e-7:
            raise BridgeError(f"The {order.filter} filter changes nothing there.")
        clay.move(shifts)
    return {"vertices_moved": int(np.count_nonzero(lengths)), "farthest": in_metres(lengths.max())} | sharers(item)


def _brushed(clay: Clay, stroke: Points, radius: float, symmetry: Any) -> Points:
    strokes = [np.vstack([stroke[0], stroke])]  # So that one point is a segment too.
    for axis, name in enumerate("xyz"):
        if getattr(symmetry, f"use_mirror_{name}"):
            strokes += [clay.mirrored(each, axis) for each in strokes]
    gaps = np.full(len(clay.points), radius, float)
    for start, end in (segment for each in strokes for segment in pairwise(each)):
        gaps = np.minimum(gaps, distances_to_segment(clay.points, start, end))
    return np.asarray(FALLOFFS["smooth"](1 - gaps / radius))


def _shifts(clay: Clay, order: SculptFilter, weights: Points) -> Any:
    distance = clay.size / 50 if order.distance is None else order.distance
    offsets = clay.points - (clay.points * weights).sum(axis=0) / weights.sum()
    match order.filter:
        case "inflate":
            return clay.normals * distance * weights
        case "noise":
            places = (clay.points / (order.noise_size or clay.size / 10)).tolist()
            heights = np.array([noise.fractal(place, 1, 2, 3) for place in places])[:, None]
            return clay.normals * distance * weights * heights / (np.abs(heights).max() or 1)
        case "sphere":
            radius = np.average(np.linalg.norm(offsets, axis=1), weights=weights[:, 0])
            return (normalised(offsets) * radius - offsets) * weights
        case "flatten":
            normal = np.linalg.eigh(offsets.T @ (offsets * weights))[1][:, 0]
            return -np.outer(offsets @ normal, normal) * weights
    shifts = smoothing(clay, order.passes, weights, keeps_shape=order.filter == "relax")
    across = clay.normals * (shifts * clay.normals).sum(axis=1, keepdims=True)
    return -across if order.filter == "sharpen" else shifts


def smoothing(clay: Clay, passes: int, weights: Any = 1, *, keeps_shape: bool = False) -> Points:
    """An open rim stays where it is."""
    points = clay.points.copy()
    for _ in range(passes):
        step = towards_neighbours(points, clay.edges) * weights / 2
        if keeps_shape:
            step -= clay.normals * (step * clay.normals).sum(axis=1, keepdims=True)
        step[clay.rim] = 0
        points += step
    return points - clay.points
