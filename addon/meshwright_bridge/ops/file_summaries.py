"""Facts about the whole file, in the result shapes of Blender's official MCP server."""

import itertools
import os
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from ..api import Json
from ..blender_context import data_collections
from ..link.call import Reply
from .services import Job

Sign = tuple[object, int]
"""Whether it is there, and how much it proves, from 0 to 100."""


def datablocks(_operation: object, _job: Job) -> Reply:
    kinds = sorted(each.identifier for each in bpy.data.bl_rna.properties if each.type == "COLLECTION")
    context = bpy.context
    return _ok(
        datablock_counts={kind: count for kind in kinds if (count := len(getattr(bpy.data, kind)))},
        render_engine=context.scene.render.engine,
        scene_name=context.scene.name,
        workspaces=bpy.data.workspaces.keys(),
        active_workspace=context.workspace and context.workspace.name,
    )


def missing_files(_operation: object, _job: Job) -> Reply:
    used = list(_files_in_use())
    missing = [
        {"id_type": type(data).__name__, "id_name": data.name, "path": path}
        for data, path in used
        if not os.path.exists(path)  # noqa: PTH110  (Path.exists raises for a name that is too long.)
    ]
    return _ok(missing_files=missing, total_checked=len(used))


def libraries(_operation: object, _job: Job) -> Reply:
    kinds = data_collections() if bpy.data.libraries else ()
    counts = Counter(data.library for kind in kinds for data in getattr(bpy.data, kind))

    def entry(library: Any) -> Json:
        return {"filepath": library.filepath, "name": library.name, "linked_datablocks_count": counts[library]}

    return _ok(
        direct_libraries=[entry(each) for each in bpy.data.libraries if not each.parent],
        indirect_libraries=[
            entry(each) | {"parent_library": each.parent.name} for each in bpy.data.libraries if each.parent
        ],
        total_library_count=len(bpy.data.libraries),
    )


def path_info(_operation: object, _job: Job) -> Reply:
    path = bpy.data.filepath
    on_disk = _age_and_size(Path(path)) if Path(path).is_file() else {}
    backups = itertools.takewhile(Path.is_file, (Path(f"{path}{number}") for number in itertools.count(1)))
    return _ok(
        filepath=path,
        is_saved=bool(path),
        is_dirty=bpy.data.is_dirty,
        age_seconds=on_disk.get("age_seconds"),
        file_size_bytes=on_disk.get("size_bytes"),
        backups=[{"path": str(each)} | _age_and_size(each) for each in backups] if on_disk else None,
    )


def usage_guess(_operation: object, _job: Job) -> Reply:
    """The score weighs the signs that are there. The certainty is that of the best of them, or else their mean."""
    guesses = {}
    for use, signs in _signs().items():
        seen, total = [weight for there, weight in signs if there], sum(weight for _, weight in signs)
        guesses[use] = {"score": round(100 * sum(seen) / total), "certainty": max(seen, default=total // len(signs))}
    return _ok(usage_guesses=guesses)


def _signs() -> dict[str, list[Sign]]:
    data, scene = bpy.data, bpy.context.scene
    modifiers = {modifier.type for item in data.objects for modifier in item.modifiers}
    compositor = getattr(scene, "compositing_node_group", None) or getattr(scene, "node_tree", None)
    shader_nodes = {node.type for each in data.materials if each.node_tree for node in each.node_tree.nodes}
    seams = any("uv_seam" in mesh.attributes or len(mesh.uv_layers) > 1 for mesh in data.meshes)
    editors = [each.sequence_editor for each in data.scenes if each.sequence_editor]
    return {
        "Animation": [(data.actions, 95), (data.armatures, 70), (data.shape_keys, 40)],
        "Rendering": [
            (scene.render.engine == "CYCLES", 70),
            (len(data.lights) > 1 or len(data.cameras) > 1, 60),
            (Path(scene.render.filepath).name not in ("", "tmp"), 80),
        ],
        "Scripting": [(any(text.name.endswith(".py") for text in data.texts), 90), (data.texts, 50)],
        "Video Editing": [(any(editor.strips for editor in editors), 95)],
        "Modeling": [
            (len(data.meshes) > 1 or any(len(mesh.vertices) > 8 for mesh in data.meshes), 80),
            (modifiers - {"NODES", "ARMATURE"}, 70),
            (data.curves or data.metaballs, 50),
        ],
        "Grease Pencil": [(any(item.type == "GREASEPENCIL" for item in data.objects), 95)],
        "Geometry Nodes": [("NODES" in modifiers, 90)],
        "Compositing": [(compositor and len(compositor.nodes) > 2, 90)],
        "UV Unwrapping": [(seams, 90), ("TEX_IMAGE" in shader_nodes, 50)],
        "Motion Tracking": [(any(clip.tracking.tracks for clip in data.movieclips), 95), (data.movieclips, 60)],
        "Audio": [(data.sounds, 80), (data.speakers, 90)],
    }


def _files_in_use() -> Iterator[tuple[Any, str]]:
    found: list[tuple[Any, str]] = []
    if hasattr(bpy.data, "file_path_foreach"):
        flags = {"SKIP_PACKED", "SKIP_WEAK_REFERENCES", "RESOLVE_TOKEN"}
        bpy.data.file_path_foreach(lambda data, path, *_: found.append((data, path)), flags=flags)
    else:  # Before Blender 5.0.
        unpacked = (each for each in bpy.data.file_path_map().items() if not getattr(each[0], "packed_file", None))
        found = [(data, path) for data, paths in unpacked for path in paths if "<" not in path]
    return ((data, os.path.normpath(bpy.path.abspath(path, library=data.library))) for data, path in found if path)


def _age_and_size(file: Path) -> Json:
    facts = file.stat()
    return {"age_seconds": round(time.time() - facts.st_mtime, 1), "size_bytes": facts.st_size}


def _ok(**fields: object) -> Reply:
    return Reply({"status": "ok"} | fields)
