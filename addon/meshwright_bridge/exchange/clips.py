"""Which animations an export holds. What plays together is one clip, and each stored action is another."""

import math
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import bpy

from ..api.errors import BridgeError
from .report import Report, tell

MAX_FRAMES = 20_000

_UNNAMED_TRACK = re.compile(r"NlaTrack|\[Action Stash\]")
_BONE = re.compile(r'pose\.bones\["((?:[^"\\]|\\.)*)"\]')


@dataclass(frozen=True)
class Clip:
    name: str
    frames: range
    actions: dict[Any, tuple[Any, Any]]
    """The action and slot of each owner that has one."""
    is_live: bool = False
    """It is what Blender plays, just as the user left it."""


def find(objects: set[Any], report: Report) -> list[Clip]:
    """The live one is first."""
    owners = sorted({owner for item in movers(objects) for owner in _owners(item)}, key=lambda owner: owner.name)
    for data in filter(None, (owner.animation_data for owner in owners)):
        data.use_tweak_mode = False
    live = _live(owners)
    played = {action for action, _ in live.actions.values()} if live else set()
    stored = [
        clip for clip in _stored(owners, report) if not played.issuperset(pair[0] for pair in clip.actions.values())
    ]
    clips = [live, *stored] if live else stored
    if too_long := next((clip for clip in clips if len(clip.frames) > MAX_FRAMES), None):
        raise BridgeError(f"An animation may last {MAX_FRAMES:,} frames, and {too_long.name!r} is longer.")
    return clips


def movers(objects: set[Any]) -> set[Any]:
    """These objects, and all that can move them."""
    found, seen = list(objects), set(objects)
    for item in found:
        new = set(_leaders(item)) - seen
        seen |= new
        found += new
    return seen


def may_move(item: Any) -> bool:
    """By itself, rather than with its parent."""
    bones = item.pose.bones if item.pose else ()
    is_animated = any(owner.animation_data for owner in _owners(item))
    return bool(is_animated or item.constraints or item.rigid_body or any(bone.constraints for bone in bones))


def go_where_all_have_a_size(clips: list[Clip], objects: set[Any]) -> None:
    """What grows from nothing cannot be measured or baked on its first frame."""
    frames = clips[0].frames if clips and clips[0].is_live else range(0)
    for frame in frames[:: -max(len(frames) // 4, 1)]:
        if not all(item.matrix_world.determinant() for item in objects):
            bpy.context.scene.frame_set(frame)


def activate(name: str) -> None:
    """In a file that was just read, where importers name each slot after its owner."""
    for owner in (*bpy.data.objects, *bpy.data.shape_keys):
        if data := owner.animation_data:
            data.use_nla = False
            slot = data.action_slot and data.action_slot.identifier
            if own := bpy.data.actions.get(f"{owner.name}|{name}"):
                data.action = own
                data.action_slot = own.slots[0]
            elif (action := bpy.data.actions.get(name)) and data.action != action:
                data.action = action
                data.action_slot = action.slots.get(slot or "") or action.slots.get(f"OB{owner.name}")


def curves_of(action: Any, slot: Any) -> list[Any]:
    bags = (strip.channelbag(slot) for layer in action.layers for strip in layer.strips) if action and slot else ()
    return [curve for bag in bags if bag for curve in bag.fcurves]


def _live(owners: list[Any]) -> Clip | None:
    scene = bpy.context.scene
    animated = [(owner, owner.animation_data) for owner in owners if owner.animation_data]
    actions = {owner: (data.action, data.action_slot) for owner, data in animated if active_curves(owner)}
    spans = [action.frame_range[:] for action, _ in actions.values()]
    tracks = {
        owner: [each for each in data.nla_tracks if data.use_nla and not each.mute and each.strips]
        for owner, data in animated
    }
    is_a_store = any(len(own) > 1 for own in tracks.values())  # Of actions that are not meant to play at once.
    for owner, own in tracks.items():
        strips = [strip for track in own for strip in track.strips]
        if len(strips) > len(own) or not is_a_store:
            spans += [(strip.frame_start, strip.frame_end) for strip in strips]
        if len(strips) == 1 and not is_a_store and strips[0].action:
            actions.setdefault(owner, (strips[0].action, strips[0].action_slot))
    curves = [curve for owner in actions for curve in active_curves(owner)]
    never_ends = any(
        curve.extrapolation == "LINEAR" or any(each.type != "CYCLES" for each in curve.modifiers) for curve in curves
    )
    driven = any("frame" in curve.driver.expression for _, data in animated for curve in data.drivers)
    cached = any(each.type == "TRANSFORM_CACHE" for owner in owners for each in getattr(owner, "constraints", ()))
    if never_ends or driven or cached or any(getattr(owner, "rigid_body", None) for owner in owners):
        spans.append((scene.frame_start, scene.frame_end))
    frames = _frames(spans) if spans else range(0)
    return Clip(_live_name(actions), frames, actions, is_live=True) if len(frames) > 1 else None


def _live_name(actions: dict[Any, tuple[Any, Any]]) -> str:
    of_rigs = {action.name for owner, (action, _) in actions.items() if getattr(owner, "pose", None)}
    names = sorted(of_rigs or {action.name for action, _ in actions.values()})
    if len(names) == 1:
        return str(names[0])
    shared_words = re.match(r".*(?=[_ .-])", os.path.commonprefix(names))  # noqa: RUF071
    return shared_words[0] if shared_words and shared_words[0] else "Animation"


def _stored(owners: list[Any], report: Report) -> list[Clip]:
    """Tracks of one name play together, as in glTF. An action that nothing keeps, or for another rig, is a stray."""
    groups: dict[str, dict[Any, tuple[Any, Any]]] = {}
    for owner in owners:
        for track in owner.animation_data.nla_tracks if owner.animation_data else ():
            for strip in (each for each in track.strips if curves_of(each.action, each.action_slot)):
                is_named = len(track.strips) == 1 and not _UNNAMED_TRACK.match(track.name)
                name = track.name if is_named else strip.action.name
                groups.setdefault(name, {})[owner] = (strip.action, strip.action_slot)
    in_tracks = {action for group in groups.values() for action, _ in group.values()}
    unkept = []
    for action in (each for each in bpy.data.actions if each not in in_tracks and not each.asset_data):
        for owner in owners if action.use_fake_user or not action.users else ():
            if slot := next((slot for slot in action.slots if _fits(owner, action, slot)), None):
                if action.use_fake_user:
                    groups.setdefault(action.name, {})[owner] = (action, slot)
                else:
                    unkept.append(action.name)
    tell(report.notes, "These actions have no user, not even a fake one, and are left out", unkept)
    return [
        Clip(name, _frames([action.frame_range[:] for action, _ in group.values()]), group)
        for name, group in sorted(groups.items())
    ]


def _fits(owner: Any, action: Any, slot: Any) -> bool:
    """It was made for this owner, or for a rig with the same bones."""
    if slot.target_id_type == owner.id_type and slot.name_display == owner.name:
        return bool(curves_of(action, slot))
    curves = curves_of(action, slot) if getattr(owner, "pose", None) else []
    bones = {bpy.utils.unescape_identifier(found[1]) for curve in curves if (found := _BONE.match(curve.data_path))}
    return sum(bone in owner.pose.bones for bone in bones) > len(bones) / 2


def _frames(spans: list[tuple[float, float]]) -> range:
    return range(math.floor(min(start for start, _ in spans)), math.ceil(max(end for _, end in spans)) + 1)


def _owners(item: Any) -> list[Any]:
    """What holds this object's animation. A curve's own moves those that follow it."""
    keys = getattr(item.data, "shape_keys", None)
    return [item, *([keys] if keys else []), *([item.data] if item.type == "CURVE" else [])]


def _leaders(item: Any) -> Iterator[Any]:
    parts = [item, *(item.pose.bones if item.pose else ())]
    links = [link for part in parts for each in part.constraints for link in (each, *getattr(each, "targets", ()))]
    found = [item.parent, *(getattr(link, name, None) for link in links for name in ("target", "pole_target"))]
    drivers = [
        curve.driver for owner in _owners(item) if owner.animation_data for curve in owner.animation_data.drivers
    ]
    found += [target.id for driver in drivers for variable in driver.variables for target in variable.targets]
    return (each for each in found if isinstance(each, bpy.types.Object))


def active_curves(owner: Any) -> list[Any]:
    data = owner.animation_data
    return curves_of(data.action, data.action_slot) if data else []
