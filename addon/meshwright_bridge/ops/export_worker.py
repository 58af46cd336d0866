"""The worker's side of an export. Its scene is a copy, so it may change what it likes."""

import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import bpy

from ..api import Json
from ..api.errors import BridgeError
from ..blender_context import evaluate, metres_per_unit
from ..picture import colours
from ..picture.bounds import has_instances
from ..safety import pixels, user_mode


def _write_blend(path: Path) -> list[str]:
    bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=True, relative_remap=False)
    return []


def _write_glb(path: Path) -> list[str]:
    notes = _flatten_procedural_colours()
    root = _scaled_root(metres_per_unit()) if metres_per_unit() != 1 else None  # glTF is always in metres.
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
    return notes + _lost_shape_keys()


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
    return notes + _lost_shape_keys()


def _write_obj(path: Path) -> list[str]:
    notes = _flatten_procedural_colours()
    embedded = [
        image for image in bpy.data.images if image.users and (image.packed_file or image.source == "GENERATED")
    ]
    for number, image in enumerate(embedded, 1):  # An .mtl can only point to files.
        file = str(path.with_name(f"{path.stem}-texture-{number}.png"))
        image.file_format = "PNG"
        image.save(filepath=file)
        image.user_remap(bpy.data.images.load(file))
    bpy.ops.wm.obj_export(
        filepath=str(path), global_scale=metres_per_unit(), export_selected_objects=True, path_mode="ABSOLUTE"
    )
    if embedded and (materials := path.with_suffix(".mtl")).exists():
        materials.write_bytes(materials.read_bytes().replace(f"{path.parent.as_posix()}/".encode(), b""))
    return notes


def _write_stl(path: Path) -> list[str]:
    # Slicers read millimetres.
    bpy.ops.wm.stl_export(filepath=str(path), global_scale=1000 * metres_per_unit(), export_selected_objects=True)
    return []


# The .blend is first, because the others change materials.
EXPORTERS: dict[str, Callable[[Path], list[str]]] = {
    ".blend": _write_blend,
    ".glb": _write_glb,
    ".fbx": _write_fbx,
    ".obj": _write_obj,
    ".stl": _write_stl,
}


def work(order: Json, _folder: Path) -> Json:
    _prepare()
    written, notes, errors = [], _unbaked_simulations(), []
    for path in sorted(map(Path, order["paths"]), key=lambda path: list(EXPORTERS).index(path.suffix.lower())):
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
    return {"written": written, "notes": list(dict.fromkeys(notes)), "errors": errors}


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
    for item in filter(_is_helper, bpy.context.view_layer.objects):
        item.hide_set(True)
    evaluate()
    bpy.ops.object.select_all(action="SELECT")
    evaluate()


def _is_helper(item: Any) -> bool:
    """Such as a boolean's cutter, which would fill its own hole."""
    if item.display_type not in ("WIRE", "BOUNDS") or item.type != "MESH":
        return False
    return item.hide_render or item in _cutters()


@cache
def _cutters() -> set[Any]:
    booleans = [each for item in bpy.data.objects for each in item.modifiers if each.type == "BOOLEAN"]
    return {each.object for each in booleans} | {
        item for each in booleans if each.collection for item in each.collection.all_objects
    }


def _lost_shape_keys() -> list[str]:
    return [
        f"The shape keys of {item.name!r} were left out, because its modifiers had to be applied."
        for item in bpy.context.selected_objects
        if item.type == "MESH" and item.data.shape_keys and any(each.type != "ARMATURE" for each in item.modifiers)
    ]


def _unbaked_simulations() -> list[str]:
    scene = bpy.context.scene
    caches = [getattr(owner, "point_cache", None) for item in scene.objects for owner in item.modifiers]
    caches.append(scene.rigidbody_world and scene.rigidbody_world.point_cache)
    if any(each and not each.is_baked and scene.frame_current > each.frame_start for each in caches):
        return ["A simulation is not baked, so it was exported as it starts. Bake it to export this frame."]
    return []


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
