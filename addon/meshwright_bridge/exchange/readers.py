"""Blender's importers, which serve imports and the check of each export."""

from pathlib import Path

import bpy

from ..api.errors import BridgeError

STL_HEADER, STL_TRIANGLE = 84, 50
"""In bytes."""


def read_alone(path: Path, fps: tuple[int, float]) -> None:
    """Into an empty scene, whose unit is the metre unless the format records none."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True, load_ui=False)
    render, file = bpy.context.scene.render, str(path)
    render.fps, render.fps_base = fps
    try:
        match path.suffix.lower():
            case ".glb" | ".gltf":
                state = bpy.ops.import_scene.gltf(filepath=file, disable_bone_shape=True)
            case ".fbx" if bpy.app.version < (5, 0):  # There, the new one drops the motion of whole objects.
                state = bpy.ops.import_scene.fbx(filepath=file, anim_offset=0)
            case ".fbx":
                state = bpy.ops.wm.fbx_import(filepath=file, anim_offset=0)
            case ".obj":
                state = bpy.ops.wm.obj_import(filepath=file)
            case ".stl":
                state = bpy.ops.wm.stl_import(filepath=file)
            case ".ply":
                state = bpy.ops.wm.ply_import(filepath=file)
            case ".blend":
                state = bpy.ops.wm.open_mainfile(filepath=file, load_ui=False, use_scripts=False)
            case _:
                state = bpy.ops.wm.usd_import(filepath=file, create_world_material=False, validate_meshes=True)
    except RuntimeError as error:
        raise unreadable(path, _gist(str(error))) from None
    if "FINISHED" not in state:
        raise unreadable(path, "Blender's importer gave up on it.")


def unreadable(path: Path, cause: str) -> BridgeError:
    return BridgeError(f"{path.name} is damaged, or is not the kind of file that its name says. {cause}")


def _gist(complaint: str) -> str:
    """Importers written in Python answer with a whole traceback."""
    lines = [line for line in complaint.splitlines() if line.strip() and not line.startswith("Location:")]
    return f"Blender says: {lines[-1].removeprefix('Error: ').strip()[:300]}" if lines else ""
