"""Scenes, and saving the file."""

from collections import Counter
from pathlib import Path
from typing import Any

import bpy

from ..api import Json
from ..api.errors import BridgeError
from ..api.toolkit.scenes import Save, SceneClear, SceneInfo, SceneNew, SceneSet
from ..blender_context import frame_rate, metres_per_unit
from ..safety.file_rules import anchored
from .common.lookup import named, objects_named, to_change
from .common.rna import apply_settings
from .common.values import writable
from .measuring.shapes import Families
from .objects.properties import rename
from .objects.removal import HOLDERS, Uses, is_leftover_kind, is_protected, remove


def scene_info(_order: SceneInfo) -> Json:
    scene = bpy.context.scene
    render, units = scene.render, scene.unit_settings
    return {
        "blender_version": bpy.app.version_string,
        "has_window": not bpy.app.background,
        "file": bpy.data.filepath or None,
        "scene": scene.name,
        "scenes": bpy.data.scenes.keys(),
        "mode": bpy.context.mode,
        "objects": dict(Counter(item.type for item in scene.objects)),
        "units": {"system": units.system, "shown_as": units.length_unit, "metres_per_unit": metres_per_unit()},
        "frames": {"start": scene.frame_start, "end": scene.frame_end, "current": scene.frame_current},
        "fps": round(frame_rate(scene), 3),
        "renderer": render.engine,
        "resolution": [render.resolution_x, render.resolution_y],
        "camera": scene.camera and scene.camera.name,
        "world": scene.world and scene.world.name,
    }


def scene_new(order: SceneNew) -> Json:
    window, old = bpy.context.window, bpy.context.scene
    layer = window.view_layer
    bpy.ops.scene.new(type={"empty": "EMPTY", "linked": "LINK_COPY", "copied": "FULL_COPY"}[order.contents])
    scene = window.scene
    rename(scene, order.name, bpy.data.scenes)
    if not order.switch:
        window.scene, window.view_layer = old, layer
    return {"scene": scene.name, "current": window.scene.name}


def scene_set(order: SceneSet) -> Json:
    if not (order.scene or order.settings):
        raise BridgeError("Give a `scene` to switch to, or `settings`.")
    if order.scene:
        bpy.context.window.scene = named(bpy.data.scenes, order.scene, "scene")
    if order.settings:
        apply_settings(to_change(bpy.context.scene), order.settings)
    return scene_info(SceneInfo())


def scene_clear(order: SceneClear) -> Json:
    scene, uses = to_change(bpy.context.scene), Uses()
    staying = uses.reach(Families().of(objects_named(order.keep)) if order.keep else [], ["OBJECT"])
    others = [data for data in uses.everything if data != scene and (data.id_type == "SCENE" or is_protected(data))]
    shared = uses.reach([data for data in others if data.id_type == "SCENE"], HOLDERS)
    before = len(scene.objects)
    _empty(scene.collection, staying, shared | set(others))
    needed = uses.reach([*others, *staying], HOLDERS) | set(scene.collection.children_recursive)
    needed |= uses.reach(scene.collection.all_objects, HOLDERS)
    if world := scene.rigidbody_world:  # Without these, the bodies that stay would never move again.
        needed |= {
            each for each in (world.collection, world.constraints) if each and staying.intersection(each.objects)
        }
    clearable = {data for data in uses.everything if is_leftover_kind(data) or data.id_type in HOLDERS}
    doomed = clearable - needed - uses.reach(uses.everything - clearable)
    kinds = Counter(data.id_type.lower() for data in doomed)
    remove(doomed)
    if scene.camera and scene.camera.name not in scene.objects:
        scene.camera = None
    return {"objects_cleared": before - len(scene.objects), "objects_left": len(scene.objects), "deleted": dict(kinds)}


def _empty(collection: Any, staying: set[Any], untouchable: set[Any]) -> None:
    """A collection that is needed elsewhere leaves this scene whole."""
    for item in set(collection.objects) - staying:
        collection.objects.unlink(item)
    for child in list(collection.children):
        if staying.isdisjoint(child.all_objects):
            collection.children.unlink(child)
        elif child not in untouchable and child.is_editable:
            _empty(child, staying, untouchable)


def save(order: Save) -> Json:
    own = bpy.data.filepath
    if not order.path and (order.copy or not own):
        raise BridgeError("Give a `path`." if own else "The file has never been saved. Give a `path`.")
    path = order.path or own
    path += "" if path.lower().endswith(".blend") else ".blend"
    is_own = bool(own) and Path(bpy.path.abspath(anchored(Path(path).expanduser()))).resolve() == Path(own).resolve()
    file = writable(path, replace=order.replace or is_own)
    options = {} if order.compress is None else {"compress": order.compress}
    try:
        if is_own:
            bpy.ops.wm.save_mainfile(**options)
        else:
            bpy.ops.wm.save_as_mainfile(filepath=str(file), copy=order.copy, **options)
    except RuntimeError as error:
        raise BridgeError(f"{file} could not be written. {str(error).strip()}") from None
    unsaved = [image.name for image in bpy.data.images if image.is_dirty and image.source != "VIEWER"]
    result = {"saved": str(file), "bytes": file.stat().st_size, "open_file": bpy.data.filepath or None}
    return result | ({"images_with_unsaved_paint": unsaved} if unsaved else {})
