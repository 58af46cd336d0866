"""Copies of the file itself."""

from pathlib import Path
from typing import Any

import bpy

from ..api import Json
from ..safety import pixels, user_mode
from .report import Report, tell


def settle() -> None:
    """Puts what was only live into the data, and frees it from the folder that the file lies in."""
    user_mode.leave()
    for image in pixels.unsaved_images():
        image.pack()
    if bpy.data.filepath:
        bpy.ops.file.make_paths_absolute()


def save(path: Path) -> None:
    """Its links stay absolute, since it will be moved."""
    bpy.context.preferences.filepaths.file_preview_type = "NONE"
    path.parent.mkdir(exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=True, relative_remap=False)


def save_copy(order: Json, folder: Path) -> Json:
    settle()
    save(folder / order["draft"])
    return {}


def keep_only(objects: set[Any]) -> None:
    """What they need, such as a cutter or a rig, stays in the file, though in no scene."""
    scene = bpy.context.scene
    for collection in (scene.collection, *scene.collection.children_recursive):
        is_instanced = collection.users > 1
        for item in [each for each in collection.objects if each not in objects and not is_instanced]:
            collection.objects.unlink(item)
    for collection in reversed([scene.collection, *scene.collection.children_recursive]):
        for child in [each for each in collection.children if objects.isdisjoint(each.all_objects)]:
            collection.children.unlink(child)
    scene.camera = scene.camera if scene.camera in objects else None
    bpy.data.batch_remove([each for each in bpy.data.scenes if each != scene])
    bpy.data.orphans_purge(do_recursive=True)


def make_local() -> None:
    if bpy.data.libraries:
        bpy.ops.object.make_local(type="ALL")


def pack(report: Report) -> None:
    """One by one, since Blender's own command stops at a missing file."""
    missing = []
    for data in (*bpy.data.images, *bpy.data.fonts, *bpy.data.sounds):
        is_outside = getattr(data, "source", "FILE") in ("FILE", "TILED") and data.filepath not in ("", "<builtin>")
        if data.users and is_outside and not data.packed_file:
            try:
                data.pack()
            except RuntimeError:
                missing.append(bpy.path.basename(data.filepath))
    tell(report.lost, "These files are missing", missing)
    outside = {bpy.path.basename(path) for path in bpy.utils.blend_paths() if not path.endswith(".blend")}
    tell(report.lost, "These cannot be packed, and stay where they are", outside - {*missing, "<builtin>", ""})
