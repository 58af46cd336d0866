"""Keyframes, actions and the timeline."""

from .actions import action_assign, action_create, action_list
from .keys import keyframe_delete, keyframe_insert, keyframe_list
from .timeline import animation_play, animation_play_in_worker, timeline_set

__all__ = [
    "action_assign",
    "action_create",
    "action_list",
    "animation_play",
    "animation_play_in_worker",
    "keyframe_delete",
    "keyframe_insert",
    "keyframe_list",
    "timeline_set",
]
