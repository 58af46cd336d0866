"""Keys for angles in degrees, on what Blender turns by a quaternion, or by an axis and an angle."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from mathutils import Euler, Quaternion, Vector

from ...api.errors import BridgeError
from ...api.toolkit.animation import MAX_KEYS
from ..common.values import refuse_past
from .channels import Channel

Key = tuple[float, Any]

_WIDEST_STEP, _STEP_BETWEEN = 120, 30


def stored_keys(channel: Channel, keys: list[Key], *, jumps: bool) -> list[Key]:
    """Each is the nearest way to write its turn after the one before, so that nothing spins the long way round."""
    part, frame = channel.owner, keys[0][0]
    if keys[0][1] is None:
        turns = [(at, part.matrix_basis.to_quaternion()) for at, _ in keys]
    else:
        angles = [(at, _degrees(channel, value)) for at, value in keys]
        turns = [(at, Euler(np.radians(each)).to_quaternion()) for at, each in (angles if jumps else _filled(angles))]
    before = list(getattr(part, channel.stored().name))
    for curve in channel.curves():
        before[curve.array_index] = curve.evaluate(frame)
    return list((_quaternions if part.rotation_mode == "QUATERNION" else _axis_angles)(turns, before))


def _degrees(channel: Channel, value: Any) -> Any:
    if channel.index >= 0:
        now = channel.owner.matrix_basis.to_euler()
        value = [value if index == channel.index else math.degrees(now[index]) for index in range(3)]
    if not (isinstance(value, list | tuple) and len(value) == 3 and all(type(each) in (int, float) for each in value)):
        raise BridgeError(f"A rotation is degrees about X, Y and Z, not {value!r:.80}.")
    return np.array(value, float)


def _filled(keys: list[Key]) -> Iterator[Key]:
    """Two such keys cannot tell a whole turn from none, so a wide one gets keys in between."""
    spans = [np.abs(last - first).max() for (_, first), (_, last) in pairwise(keys)]
    refuse_past(MAX_KEYS, 4 * sum(spans) / _STEP_BETWEEN, "keys")
    yield keys[0]
    for ((start, first), (end, last)), span in zip(pairwise(keys), spans, strict=True):
        count = math.ceil(span / _STEP_BETWEEN) if span > _WIDEST_STEP else 1
        for step in range(1, count + 1):
            yield start + (end - start) * step / count, first + (last - first) * step / count


def _quaternions(turns: list[Key], before: list[float]) -> Iterator[Key]:
    last = Quaternion(before)
    for frame, turn in turns:
        last = -turn if turn.dot(last) < 0 else turn
        yield frame, list(last)


def _axis_angles(turns: list[Key], before: list[float]) -> Iterator[Key]:
    angle, axis = before[0], Vector(before[1:])
    axes = [Vector(turn[1:]) for _, turn in turns]
    if not angle:  # No turn has no axis, so it borrows the next one's.
        axis = next((each.normalized() for each in axes if each.length > 1e-5), axis)
    for (frame, turn), own in zip(turns, axes, strict=True):
        if own.length > 1e-5:
            axis = own.normalized() * math.copysign(1, own.dot(axis))
        angle += math.remainder(2 * math.atan2(own.dot(axis), turn.w) - angle, math.tau)
        yield frame, [angle, *axis]
