"""Blender's exporters, each set to write the whole stage as it is."""

import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from ..api.presets import Preset


def _glb(path: Path, preset: Preset) -> None:
    _number_gltf_parts_quickly()
    bpy.ops.export_scene.gltf(
        filepath=str(path),
        export_format="GLB",
        use_active_scene=True,
        export_yup=preset.up == "Y",
        export_extras=True,
        export_animations=bool(bpy.data.actions),
        export_anim_single_armature=False,
        export_anim_slide_to_zero=True,
        export_optimize_animation_keep_anim_object=True,
        export_rest_position_armature=bool(bpy.data.actions),  # A figure that never moves keeps its pose.
        export_current_frame=True,
        export_all_vertex_colors=False,  # Viewers multiply them in, whether or not the material does.
    )


def _number_gltf_parts_quickly() -> None:
    """The exporter searches its lists for each part that it adds, which takes minutes for 100,000."""
    method = "_GlTF2Exporter__append_unique_and_get_index"
    try:
        exporter = importlib.import_module("io_scene_gltf2.blender.exp.exporter").GlTF2Exporter
        search = getattr(exporter, method)
    except (ImportError, AttributeError):  # It is private, and a later Blender may do without it.
        return
    places: dict[tuple[int, int], int] = {}

    def number(parts: list[Any], part: Any) -> Any:
        if type(part).__name__ not in ("Node", "Mesh", "Accessor", "BufferView"):  # These equal only themselves.
            return search(parts, part)
        if (key := (id(parts), id(part))) not in places:
            places[key] = len(parts)
            parts.append(part)
        return places[key]

    setattr(exporter, method, staticmethod(number))


def _fbx(path: Path, preset: Preset) -> None:
    several = len(bpy.data.actions) > 1
    if several:
        _play_tracks_together()
    elif bpy.data.actions:
        bpy.context.scene.name = bpy.data.actions[0].name  # A single take is named after the scene.
    bpy.ops.export_scene.fbx(
        filepath=str(path),
        apply_scale_options="FBX_SCALE_ALL",
        use_space_transform=False,
        axis_up=preset.up,
        axis_forward="-Z" if preset.up == "Y" else "Y",
        use_mesh_modifiers=False,
        mesh_smooth_type="FACE",
        use_custom_props=True,
        add_leaf_bones=False,
        bake_anim=bool(bpy.data.actions),
        bake_anim_use_nla_strips=several,
        bake_anim_use_all_actions=False,
        bake_anim_simplify_factor=0.1,
        path_mode="COPY",
        embed_textures=True,
    )


def _play_tracks_together() -> None:
    """The exporter makes a take of each strip that it can see, and silences the others. It is shown one owner's."""
    owners = [item for item in bpy.context.scene.objects if item.animation_data]
    if not owners:  # Shape keys alone, whose strips it does not list.
        owners = [bpy.context.scene.objects[0]]
        keyed = (item.data.shape_keys for item in bpy.context.scene.objects if getattr(item.data, "shape_keys", None))
        for track in next(keys for keys in keyed if keys.animation_data).animation_data.nla_tracks:
            (strip,) = track.strips
            mark = (
                owners[0].animation_data_create().nla_tracks.new().strips.new("", int(strip.frame_start), strip.action)
            )
            mark.name, mark.frame_end = strip.name, strip.frame_end
    hidden = [track for item in owners[1:] for track in item.animation_data.nla_tracks]
    for track in hidden:
        track.mute = True

    def once_it_has_looked(*_: object) -> None:
        while hidden:
            hidden.pop().mute = False

    bpy.app.handlers.frame_change_pre.append(once_it_has_looked)


def _obj(path: Path, preset: Preset) -> None:
    forward = "NEGATIVE_Z" if preset.up == "Y" else "Y"
    bpy.ops.wm.obj_export(
        filepath=str(path), up_axis=preset.up, forward_axis=forward, path_mode="ABSOLUTE", export_pbr_extensions=True
    )
    if (materials := path.with_suffix(".mtl")).exists():  # Blender's own relative paths start at the .blend.
        materials.write_bytes(materials.read_bytes().replace(f"{path.parent.as_posix()}/".encode(), b""))


def _usdz(path: Path, preset: Preset) -> None:
    bpy.ops.wm.usd_export(
        filepath=str(path),
        export_animation=bool(bpy.data.actions),
        convert_orientation=preset.up == "Y",
        convert_world_material=False,
        allow_unicode=True,
        triangulate_meshes=True,
    )


def _stl(path: Path, _preset: Preset) -> None:
    bpy.ops.wm.stl_export(filepath=str(path))


def _ply(path: Path, _preset: Preset) -> None:
    bpy.ops.wm.ply_export(filepath=str(path), export_attributes=False, export_uv=False, export_normals=True)


WRITERS: dict[str, Callable[[Path, Preset], None]] = {
    "glb": _glb,
    "fbx": _fbx,
    "obj": _obj,
    "usdz": _usdz,
    "stl": _stl,
    "ply": _ply,
}
