"""What a Blender operator asks for. Operators do their work in C, out of sight of Python's audit hooks."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from ..api.permissions import Permission
from .audit_rules import Wish
from .file_rules import anchored

_CLEAR_INSTEAD = "To start from an empty scene, use `bpy.data.batch_remove(bpy.data.objects)`."
REFUSED = {
    "wm.quit_blender": "A script may not quit Blender. Let it end, and assign to `result` to return data.",
    "wm.window_close": "A script may not close Blender's window.",
    **dict.fromkeys(
        ("wm.read_factory_settings", "wm.read_factory_userpref", "wm.read_userpref"),
        f"That would reset the user's preferences and add-ons. {_CLEAR_INSTEAD}",
    ),
    **dict.fromkeys(
        ("ed.undo", "ed.redo", "ed.undo_history", "ed.undo_redo"),
        "A script may not move through the undo history. Use the `undo` and `redo` tools.",
    ),
}
IGNORED = {"ed.undo_push"}
LOADS_A_FILE = {
    *("wm.open_mainfile", "wm.read_homefile", "wm.recover_auto_save", "wm.recover_last_session", "wm.revert_mainfile"),
}

_TOUCHES_PIXELS = re.compile(r"^(image|paint|outliner|file)\.|bake")
_PUSHES_OWN_STEP = re.compile(r"^(image|paint|sculpt)\.|remesh|multires")
_PREFERENCES = re.compile(r"^(preferences|extensions)\.|^wm\.save_(userpref|homefile)|preset_(add|remove|save)")
_OTHER_PROGRAM = re.compile(r"url_open|path_open|external_(edit|operation)|play_rendered_anim|previews_batch")
_USES_CACHES = re.compile(r"^fluid\.(bake|free)|dpaint\.bake|ocean_bake|nodes_cache_(bake|delete)|geometry_node_bake")
_ONLY_READS = re.compile(r"import|open|load|append|link|replace|recover|read_|find_missing|_add|add_|relocate|run")
_WRITES = re.compile(r"export|save|write")
SAVES_THE_FILE = {"wm.save_as_mainfile", "wm.save_mainfile"}
_PATH_KEYWORDS = ("filepath", "directory", "filename")


def touches_pixels(name: str) -> bool:
    return bool(_TOUCHES_PIXELS.search(name))


def own_step_name(name: str, operator: Any, keywords: dict[str, Any]) -> str | None:
    """Sculpting and painting operators push an undo step even when Python calls them."""
    if name == "object.mode_set" and keywords.get("mode") == "SCULPT":
        operator = bpy.ops.sculpt.sculptmode_toggle
    elif not _PUSHES_OWN_STEP.search(name):
        return None
    return str(operator.get_rna_type().name)


def anchor_paths(name: str, keywords: dict[str, Any]) -> None:
    for keyword in ("filepath", "directory"):
        if keywords.get(keyword):
            keywords[keyword] = anchored(keywords[keyword])
    if name in SAVES_THE_FILE and keywords.get("filepath") and not keywords["filepath"].lower().endswith(".blend"):
        keywords["filepath"] += ".blend"  # As Blender would, after we had judged the other name.
    if name.startswith("render.") and (render := bpy.context.scene.render).filepath != anchored(render.filepath):
        render.filepath = anchored(render.filepath)


def wishes(name: str, keywords: dict[str, Any]) -> Iterator[Wish]:
    if _PREFERENCES.search(name):
        yield Permission.PREFERENCES, f"bpy.ops.{name}"
    elif _OTHER_PROGRAM.search(name):
        yield Permission.PROCESS, f"bpy.ops.{name} {keywords.get('url') or keywords.get('filepath') or ''}".strip()
    elif any(keywords.get(keyword) for keyword in _PATH_KEYWORDS):
        reads = _ONLY_READS.search(name) and not _WRITES.search(name)
        for path in _named_paths(keywords):
            yield Permission.READ if reads else Permission.WRITE, path
    else:
        for path in _implied_outputs(name, keywords):
            yield Permission.DELETE if "free" in name or "delete" in name else Permission.WRITE, bpy.path.abspath(path)


def _named_paths(keywords: dict[str, Any]) -> Iterator[str]:
    directory = Path(bpy.path.abspath(str(keywords.get("directory", ""))))
    names = [str(entry["name"]) for entry in keywords.get("files", ()) if isinstance(entry, dict)]
    if keywords.get("filename"):
        names.append(str(keywords["filename"]))
    paths = [directory / name for name in names] if keywords.get("directory") else []
    if keywords.get("filepath"):
        paths.append(Path(bpy.path.abspath(str(keywords["filepath"]))))
    for path in paths or [directory]:
        # Appending names data inside a file, as in library.blend/Object/Chair.
        yield str(next((parent for parent in path.parents if parent.suffix == ".blend" and parent.is_file()), path))


def _implied_outputs(name: str, keywords: dict[str, Any]) -> Iterator[str]:
    scene = bpy.data.scenes.get(keywords.get("scene", "")) or bpy.context.scene
    match name:
        case "wm.save_mainfile" | "wm.save_as_mainfile":
            yield bpy.data.filepath or "untitled.blend"
        case "render.render" | "render.opengl":
            if keywords.get("write_still") or keywords.get("animation"):
                yield scene.render.filepath
            yield from _compositor_outputs(scene)
        case "image.save" | "image.save_sequence" | "image.save_all_modified":
            yield from (image.filepath for image in bpy.data.images if image.is_dirty and image.filepath)
        case "text.save":
            yield from (text.filepath for text in bpy.data.texts if text.is_dirty and text.filepath)
        case "file.unpack_all" | "file.unpack_item" | "file.unpack_libraries" | "image.unpack" | "sound.unpack":
            yield "//"
        case "object.bake" if keywords.get("save_mode", scene.render.bake.save_mode) == "EXTERNAL":
            yield scene.render.bake.filepath
        case "wm.collection_export_all" | "collection.export_all" | "collection.exporter_export":
            exporters = [each for owner in (scene.collection, *bpy.data.collections) for each in owner.exporters]
            yield from filter(None, (each.export_properties.filepath for each in exporters))
        case _ if _USES_CACHES.search(name):
            yield from filter(None, _cache_folders(scene, name))


def _cache_folders(scene: Any, operator: str) -> Iterator[str]:
    for modifier in (modifier for item in scene.objects for modifier in item.modifiers):
        match modifier.type:
            case "FLUID" if operator.startswith("fluid.") and modifier.domain_settings:
                yield modifier.domain_settings.cache_directory
            case "OCEAN" if "ocean" in operator:
                yield modifier.filepath
            case "DYNAMIC_PAINT" if operator.startswith("dpaint.") and modifier.canvas_settings:
                yield from (surface.image_output_path for surface in modifier.canvas_settings.canvas_surfaces)
            case "NODES" if "node" in operator and modifier.bake_target == "DISK":
                yield modifier.bake_directory


def _compositor_outputs(scene: Any) -> Iterator[str]:
    tree = getattr(scene, "compositing_node_group", None) or getattr(scene, "node_tree", None)
    for node in tree.nodes if tree and scene.render.use_compositing else ():
        if node.type == "OUTPUT_FILE" and not node.mute:
            yield getattr(node, "directory", None) or getattr(node, "base_path", "")
