"""The present frame, the frame range and playback."""

import math

import bpy

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.animation import AnimationPlay, TimelineSet
from ...blender_context import frame_rate
from ...link.call import Reply
from ..common.lookup import to_change


def timeline_set(order: TimelineSet) -> Json:
    scene = to_change(bpy.context.scene)
    if order == TimelineSet():
        raise BridgeError("Give a `frame`, `start`, `end` or `fps`.")
    frames = frame_range(order.start, order.end)
    scene.frame_start, scene.frame_end = frames[0], frames[-1]
    if order.fps:
        scene.render.fps = math.ceil(order.fps)
        scene.render.fps_base = scene.render.fps / order.fps
    if order.frame is not None:
        scene.frame_set(order.frame)
    return timeline()


def frame_range(start: int | None, end: int | None) -> range:
    """What is not given is the scene's."""
    scene = bpy.context.scene
    first, last = scene.frame_start if start is None else start, scene.frame_end if end is None else end
    if last < first:
        raise BridgeError(f"The last frame, {last}, would come before the first, {first}.")
    return range(first, last + 1)


def timeline() -> Json:
    scene = bpy.context.scene
    fps = round(frame_rate(scene), 3)
    return {"frame": scene.frame_current, "start": scene.frame_start, "end": scene.frame_end, "fps": fps}


def animation_play(order: AnimationPlay) -> Json:
    if bpy.app.background:
        raise BridgeError(
            "This Blender has no window to play in. Use `timeline_set` and `look`, or `render_animation`."
        )
    if bpy.context.screen.is_animation_playing:
        bpy.ops.screen.animation_cancel(restore_frame=False)
    if order.play:
        bpy.ops.screen.animation_play(reverse=order.reverse)
    return {"playing": bpy.context.screen.is_animation_playing} | timeline()


def animation_play_in_worker(order: AnimationPlay, _job: object) -> Reply:
    """It needs no worker, but this path makes no undo step, which `undo` would take back in place of an edit."""
    return Reply(animation_play(order))
