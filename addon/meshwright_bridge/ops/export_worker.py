"""The worker's side of an export. Its scene is a copy, so it may change what it likes."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from ..api.errors import BridgeError
from ..blender_context import evaluate, in_viewport
from ..picture import colours
from ..picture.bounds import has_instances
from ..safety import pixels, snapshot, user_mode

CHECKPOINT, ORDER, OUTCOME = "scene", "order.json", "outcome.json"


def _write_blend(path: Path) -> list[str]:
    bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=True, relative_remap=False)
    return []


def _write_glb(path: Path) -> list[str]:
    notes = _flatten_procedural_colours()
    root = _scaled_root(_metres_per_unit()) if _metres_per_unit() != 1 else None  # glTF is always in metres.
    bpy.ops.export_scene.gltf(
        filepath=str(path),
        export_format="GLB",
        use_visible=True,
        use_active_scene=True,
        export_apply=True,
        export_gn_mesh=has_instances(),  # Its time grows with the square of the scene.
    )
    if root:
        bpy.data.objects.remove(root)
    return notes


def _write_fbx(path: Path) -> list[str]:
    notes = _flatten_procedural_colours()
    bpy.ops.export_scene.fbx(
        filepath=str(path),
        use_visible=True,
        object_types={"ARMATURE", "EMPTY", "MESH", "OTHER"},
        apply_scale_options="FBX_SCALE_ALL",
        add_leaf_bones=False,
        path_mode="COPY",
        embed_textures=True,
    )
    return notes


def _write_obj(path: Path) -> list[str]:
    notes = _flatten_procedural_colours()
    bpy.ops.wm.obj_export(
        filepath=str(path), global_scale=_metres_per_unit(), export_selected_objects=True, path_mode="ABSOLUTE"
    )
    return notes


def _write_stl(path: Path) -> list[str]:
    # Slicers read millimetres.
    bpy.ops.wm.stl_export(filepath=str(path), global_scale=1000 * _metres_per_unit(), export_selected_objects=True)
    return []


# The .blend is first, because the others change materials.
EXPORTERS: dict[str, Callable[[Path], list[str]]] = {
    ".blend": _write_blend,
    ".glb": _write_glb,
    ".fbx": _write_fbx,
    ".obj": _write_obj,
    ".stl": _write_stl,
}


def work(folder: Path) -> None:
    paths = list(map(Path, json.loads((folder / ORDER).read_bytes())))
    written, notes, errors = [], [], []
    snapshot.restore(folder / CHECKPOINT)
    with in_viewport():
        _prepare()
        for path in sorted(paths, key=lambda path: list(EXPORTERS).index(path.suffix.lower())):
            if path.suffix.lower() != ".blend":
                _select_what_is_visible()
                if not _has_faces():
                    notes.append(f"The scene has no visible surface, so {path.name} was not written.")
                    continue
            try:
                notes += _write_whole(path)
                written.append(str(path))
            except (OSError, RuntimeError, BridgeError) as error:
                errors.append(f"{path.name} could not be written: {str(error).strip()[-500:]}")
    outcome = {"written": written, "notes": list(dict.fromkeys(notes)), "errors": errors}
    (folder / OUTCOME).write_text(json.dumps(outcome), "utf-8")


def _prepare() -> None:
    user_mode.leave()
    for image in pixels.unsaved_images():
        image.pack()
    if bpy.data.filepath:
        bpy.ops.file.make_paths_absolute()  # The copies lie in another folder.
    evaluate()


def _write_whole(path: Path) -> list[str]:
    """Writes aside and then moves in, so that a failure leaves no half of a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".", suffix=".partial") as aside:
        draft = Path(aside) / f"{path.stem}{path.suffix.lower()}"
        notes = EXPORTERS[draft.suffix](draft)
        if not draft.exists():
            raise BridgeError("Blender's exporter wrote nothing.")
        companions = [file for file in Path(aside).iterdir() if file != draft]
        for file in companions:
            if path.with_name(file.name).exists():
                raise BridgeError(f"it would replace {file.name}.")
        for file in companions:
            file.rename(path.with_name(file.name))
        draft.rename(path)
    return notes


def _metres_per_unit() -> float:
    units = bpy.context.scene.unit_settings
    return 1.0 if units.system == "NONE" else float(units.scale_length)


def _scaled_root(scale: float) -> Any:
    scene = bpy.context.scene
    tops = [item for item in scene.objects if item.parent is None]
    root = bpy.data.objects.new("Units", None)
    root.scale = (scale,) * 3
    scene.collection.objects.link(root)
    for item in tops:
        item.parent = root
    evaluate()
    return root


def _select_what_is_visible() -> None:
    """The STL and OBJ exporters include hidden objects, unless they are held to the selection."""
    for collection in bpy.data.collections:
        collection.hide_select = False
    for item in bpy.data.objects:
        item.hide_select = False
    evaluate()
    bpy.ops.object.select_all(action="SELECT")
    evaluate()


def _has_faces() -> bool:
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        item = instance.object  # A curve or text with a surface shows up here as a mesh too.
        if item.type == "MESH" and item.data.polygons and (instance.parent or item).original.visible_get():
            return True
    return False


def _flatten_procedural_colours() -> list[str]:
    """These formats hold no shader nodes, and would turn a procedural colour white."""
    names = [material.name for material in bpy.data.materials if material.users and colours.flatten(material)]
    return [f"The procedural colour of {name!r} became one plain colour." for name in names]
