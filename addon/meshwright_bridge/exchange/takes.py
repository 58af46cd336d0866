"""Clips played frame by frame, and keyed again on the stage. Constraints, drivers and physics become plain keys."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from .clips import Clip, may_move, movers
from .members import Member
from .stage import Stage

Channel = tuple[Member, str]
"""With the path of a property. Those of shape keys start with `key_blocks`."""

_LINEAR = 1
_STILL = 1e-5


@dataclass
class Take:
    name: str
    length: int
    """In frames, from 0."""
    values: dict[Channel, Any] = field(default_factory=dict)
    """A row for each frame."""


class Player:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        own = [member for member in stage.members if not member.is_instance]
        everything = movers({member.source for member in own})
        self._moving = [member for member in own if _may_move_under_its_parent(member)]
        self._objects = {item: item.matrix_basis.copy() for item in everything}
        keyed = (item.data.shape_keys for item in everything if getattr(item.data, "shape_keys", None))
        self._keys = {keys: [block.value for block in keys.key_blocks] for keys in keyed}
        self._rigs = [item for item in everything if item.pose]

    def go_to(self, clip: Clip, frame: int) -> None:
        self._cue(clip)
        for each in clip.frames[0 if bpy.context.scene.rigidbody_world else frame : frame + 1]:
            bpy.context.scene.frame_set(each)

    def _cue(self, clip: Clip) -> None:
        """The live clip can only be the first, since the others undo what the user left."""
        for rig in self._rigs:
            rig.data.pose_position = "POSE"
        if clip.is_live:
            return
        for owner in (*self._objects, *self._keys):
            if data := owner.animation_data:
                data.action, data.use_nla, data.action_influence, data.action_blend_type = None, False, 1, "REPLACE"
        for item, basis in (pair for pair in self._objects.items() if pair[0].animation_data):
            item.matrix_basis = basis
        for keys, values in self._keys.items():
            keys.key_blocks.foreach_set("value", values)
        for owner, (action, slot) in clip.actions.items():
            for bone in owner.pose.bones if getattr(owner, "pose", None) else ():
                bone.matrix_basis = Matrix()  # Or a bone with no keys would stay as the last clip left it.
            data = owner.animation_data_create()
            data.action = action
            data.action_slot = slot

    def record(self, clip: Clip) -> Take:
        self._cue(clip)
        rows = defaultdict(list)
        for frame in clip.frames:
            bpy.context.scene.frame_set(frame)
            for member in self._moving:
                for path, value in self._read(member).items():
                    rows[member, path].append(value)
        return Take(clip.name, len(clip.frames), {channel: _smooth(channel, each) for channel, each in rows.items()})

    def _read(self, member: Member) -> dict[str, tuple[float, ...]]:
        places = {"": self._stage.local(member)}
        if member.has_bones:
            places |= {f"pose.bones{_subscript(name)}.": place for name, place in self._stage.pose(member).items()}
        values = {
            prefix + name: part[:]
            for prefix, place in places.items()
            for name, part in zip(("location", "rotation_quaternion", "scale"), place.decompose(), strict=True)
        }
        if member.mesh and member.mesh.shape_keys:
            for block in member.source.data.shape_keys.key_blocks[1:]:
                values[f"key_blocks{_subscript(block.name)}.value"] = (0 if block.mute else block.value,)
        return values


def without_stillness(takes: list[Take]) -> list[Take]:
    """A channel that moves in any take stays in all, so that none leaves a pose behind for the next."""
    for channel in list(takes[0].values) if takes else ():
        values = np.concatenate([take.values[channel] for take in takes])
        is_bone = channel[1].startswith("pose.")  # Unkeyed, it would go to its rest pose.
        if np.ptp(values, axis=0).max() <= _STILL * max(np.abs(values).max(), 1) and not is_bone:
            for take in takes:
                del take.values[channel]
    moves = any(np.ptp(values, axis=0).max() > _STILL for take in takes for values in take.values.values())
    return takes if moves or len(takes) > 1 else []


def key(takes: list[Take]) -> None:
    """One take becomes the active action. Several lie one after another, each in a track of its own."""
    scene, start = bpy.context.scene, 0
    for take in takes:
        action = bpy.data.actions.new(take.name)
        for owner, slot in _fill(action, take).items():
            data = owner.animation_data_create()
            data.action = action
            data.action_slot = slot
            if len(takes) > 1:
                track = data.nla_tracks.new()
                strip = track.strips.new(take.name, start, action)
                track.name = strip.name = take.name
                strip.action_slot, strip.extrapolation, data.action = slot, "HOLD_FORWARD", None
                strip.action_frame_end = take.length - 1
        start += take.length + 1
    scene.frame_start, scene.frame_end = 0, takes[0].length - 1
    # Exporters work out each child's place from this frame, which fails under a parent with no size.
    scales = [values for (_, path), values in takes[0].values.items() if path == "scale"]
    scene.frame_set(int(np.all(scales, axis=(0, 2)).argmax()) if scales else 0)


def _fill(action: Any, take: Take) -> dict[Any, Any]:
    """Returns the slot of each owner."""
    strip, slots = action.layers.new("Layer").strips.new(type="KEYFRAME"), {}
    for (member, path), values in take.values.items():
        owner = member.mesh.shape_keys if path.startswith("key_blocks") else member.copy
        if owner not in slots:
            slots[owner] = action.slots.new(owner.id_type, member.name)
        curves = strip.channelbag(slots[owner], ensure=True).fcurves
        for index, column in enumerate(values.T):
            frames = np.arange(take.length) if np.ptp(column) else np.unique([0, take.length - 1])
            points = (curve := curves.new(path, index=index)).keyframe_points
            points.add(len(frames))
            points.foreach_set("co", np.stack([frames, column[frames]], axis=1).astype(np.float32).ravel())
            points.foreach_set("interpolation", [_LINEAR] * len(frames))
            curve.update()
    return slots


def _may_move_under_its_parent(member: Member) -> bool:
    item = member.source
    has_its_parent = item.parent == (member.parent and member.parent.source) and item.parent_type in ("OBJECT", "BONE")
    return member.has_bones or may_move(item) or not has_its_parent or bool(item.parent and item.parent.type == "CURVE")


def _smooth(channel: Channel, rows: list[tuple[float, ...]]) -> Any:
    """A quaternion and its negative are one rotation, but blending from one to the other spins right round."""
    values = np.array(rows)
    if channel[1].endswith("quaternion"):
        values[1:] *= np.cumprod(np.where((values[1:] * values[:-1]).sum(axis=1) < 0, -1, 1))[:, None]
    return values


def _subscript(name: str) -> str:
    return f'["{bpy.utils.escape_identifier(name)}"]'
