"""Poses that are not keyed yet. Blender puts the keyed ones in their place when it loads a file or undoes."""

from collections.abc import Container
from operator import attrgetter
from typing import Any

import bpy
import numpy as np

from ..blender_context import evaluate

Poses = dict[str, Any]
"""By object name: a row for the object, then one for each of its bones."""

_CHANNELS = {"location": 3, "rotation_euler": 3, "rotation_quaternion": 4, "rotation_axis_angle": 4, "scale": 3}


def read() -> Poses:
    animated = filter(attrgetter("animation_data"), bpy.data.objects) if bpy.data.actions else ()
    return {item.name: _rows(item) for item in animated if not item.library}


def write(poses: Poses, *, but: Container[tuple[Any, str]] = ()) -> None:
    """`but` has the objects or bones, each with a channel, that are to follow their keys."""
    evaluate()  # Or the animation would be applied after us.
    for name, rows in poses.items():
        item = bpy.data.objects.get((name, None))
        if item is None or np.shape(rows) != (now := _rows(item)).shape:
            continue
        for index in np.flatnonzero((now != rows).any(axis=1)):
            part, values = item.pose.bones[int(index) - 1] if index else item, iter(rows[index])
            for channel, size in _CHANNELS.items():
                value = [next(values) for _ in range(size)]
                if (part, channel) not in but:
                    setattr(part, channel, value)
    evaluate()


def _rows(item: Any) -> Any:
    bones = item.pose.bones if item.pose else ()
    columns = []
    for channel, size in _CHANNELS.items():
        values = np.empty((1 + len(bones)) * size, np.float32)
        values[:size] = getattr(item, channel)
        if bones:
            bones.foreach_get(channel, values[size:])
        columns.append(values.reshape(-1, size))
    return np.hstack(columns)
