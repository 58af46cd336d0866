"""A new scene of the members alone, in the target's units and axes, so that no object needs a scale or a turn."""

import math
from collections import Counter
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Quaternion

from ..api.presets import Preset
from ..blender_context import evaluate, metres_per_unit
from ..bulk import read
from .members import Member

_NORMALS = "meshwright_normals"


class Stage:
    def __init__(self, members: list[Member], preset: Preset) -> None:
        self.members, self._preset = members, preset
        self._to_target = Matrix.Scale(metres_per_unit() / preset.metres_per_unit, 4)
        if preset.format == "fbx" and preset.up == "Y":  # Its exporter would turn each object, and not its mesh.
            self._to_target = Matrix.Rotation(-math.pi / 2, 4, "X") @ self._to_target
        users, parents = Counter(each.mesh for each in members), {each.parent for each in members}
        for member in members:
            shared = bool(member.mesh) and users[member.mesh] > 1 and member not in parents
            member.to_data = self._to_target @ _scale_to_apply(member, shared=shared)
        self._places = {member: self.local(member, as_gathered=True) for member in members}
        self._poses = {member: self.pose(member) for member in members if member.has_bones}

    def local(self, member: Member, *, as_gathered: bool = False) -> Matrix:
        """Its place under its parent on the stage, from where the scene has it now."""

        def world(each: Member) -> Matrix:
            matrix = each.world if as_gathered else each.source.matrix_world
            return self._to_target @ matrix @ each.to_data.inverted()

        if (parent := member.parent) is None:
            return world(member)
        if bone := _parent_bone(member):
            tail = parent.source.matrix_world @ bone.matrix @ Matrix.Translation((0, bone.bone.length, 0))
            under = self._to_target @ tail @ _bone_scale(parent).inverted()
            return under.inverted_safe() @ world(member)
        return world(parent).inverted_safe() @ world(member)

    def pose(self, member: Member) -> dict[str, Matrix]:
        """Each bone's place with its constraints applied, as if it inherited all from its parent, as in any format."""
        pose, scale = {}, _bone_scale(member)
        for bone in member.source.pose.bones:
            rest, posed = bone.bone.matrix_local, bone.matrix
            if bone.parent:
                rest, posed = (
                    bone.parent.bone.matrix_local.inverted() @ rest,
                    bone.parent.matrix.inverted_safe() @ posed,
                )
            pose[bone.name] = scale @ rest.inverted() @ posed @ scale.inverted()
        return pose

    def open(self) -> None:
        """Turns to an empty scene. The old one's objects stay for now, since shaders may refer to them."""
        old, scene = bpy.context.scene, bpy.data.scenes.new("Stage")
        scene.render.fps, scene.render.fps_base = old.render.fps, old.render.fps_base
        scene.unit_settings.scale_length = self._preset.metres_per_unit
        bpy.context.window.scene = scene

    def build(self, scene_name: str) -> None:
        """After this, the members have no source."""
        data = self._transformed_data()
        bones = {member: bone.name for member in self.members if (bone := _parent_bone(member))}
        extras = {member: _plain_properties(member.source) for member in self.members if not member.is_instance}
        _keep_driven_values()
        bpy.data.batch_remove([each for each in bpy.data.scenes if each != bpy.context.scene])
        bpy.data.batch_remove([*bpy.data.actions, *bpy.data.objects])
        for number, old in enumerate([*bpy.data.meshes, *bpy.data.armatures]):  # Their names are in the way.
            if old.is_editable and not old.override_library:
                old.name = f"~{number:07}"
        bpy.context.scene.name, unnamed = scene_name, set(data.values())
        for member in self.members:
            member.source, member.copy = None, add_object(member.name, data.get(member))
            member.copy.rotation_mode = "QUATERNION"
            for name, value in extras.get(member, {}).items():
                member.copy[name] = value
            if data.get(member) in unnamed:
                unnamed.remove(data[member])
                data[member].name = member.name
        for member in self.members:
            item = member.copy
            if member.parent:
                item.parent = member.parent.copy
            if member in bones:
                item.parent_type, item.parent_bone = "BONE", bones[member]
            if member.skeleton:
                item.modifiers.new("Armature", "ARMATURE").object = member.skeleton.copy
            item.matrix_basis = self._places[member]
        evaluate()
        for member, pose in self._poses.items():
            for bone in member.copy.pose.bones:
                bone.matrix_basis = pose[bone.name]
        evaluate()

    def _transformed_data(self) -> dict[Member, Any]:
        variants: dict[Any, dict[bytes, Any]] = {}
        data, work = {}, []
        for member in self.members:
            if member.mesh:
                made, key = variants.setdefault(member.mesh, {}), np.array(member.to_data, np.float32).tobytes()
                if key not in made:
                    made[key] = member.mesh.copy() if made else member.mesh
                    work.append((made[key], member.to_data))
                member.mesh = data[member] = made[key]
            elif member.has_bones:
                data[member] = bones = member.source.data.copy()
                bones.animation_data_clear()
                bones.transform(member.to_data)
                bones.pose_position = "POSE"
                for bone in bones.bones:
                    bone.use_relative_parent, bone.inherit_scale = False, "FULL"
                    bone.use_local_location = bone.use_inherit_rotation = True
        for mesh, matrix in work:
            transform(mesh, matrix)
        return data


def add_object(name: str, data: Any = None) -> Any:
    item = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(item)
    return item


def transform(mesh: Any, matrix: Matrix) -> None:
    """Its faces still look outwards afterwards, and its own normals follow."""
    keeps_normals = mesh.has_custom_normals and (matrix.is_negative or not _is_even(matrix))
    if keeps_normals:
        normals = read(mesh.corner_normals, "vector", np.float32, 3) @ np.array(matrix.to_3x3().inverted_safe())
        mesh.attributes.new(_NORMALS, "FLOAT_VECTOR", "CORNER").data.foreach_set("vector", normals.ravel())
    mesh.transform(matrix, shape_keys=True)
    if matrix.is_negative:
        mesh.flip_normals()
    if keeps_normals:
        normals = read(mesh.attributes[_NORMALS].data, "vector", np.float32, 3)
        mesh.attributes.remove(mesh.attributes[_NORMALS])
        mesh.normals_split_custom_set(normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-20))
    mesh.update()


def _keep_driven_values() -> None:
    """A driver whose object or scene is gone would write 0."""
    trees = filter(None, (material.node_tree for material in bpy.data.materials))
    for data in (*bpy.data.materials, *trees, *bpy.data.node_groups, *bpy.data.meshes):
        if data.animation_data:
            data.animation_data_clear()


def _scale_to_apply(member: Member, *, shared: bool) -> Matrix:
    """With any shear or mirroring. A shared mesh keeps a plain scale, so that it stays shared."""
    place, turn, scale = member.world.decompose()
    above = member.skeleton or member.parent
    if min(map(abs, scale)) < 1e-9 or (above and above.has_bones and not _is_even(above.world)):
        return Matrix()
    if member.world.is_negative:  # Blender mirrors all three axes, which adds a half turn.
        turn = max((turn @ Quaternion(each) for each in np.eye(4)), key=lambda each: abs(each.w))
    rest = Matrix.LocRotScale(place, turn, None).inverted() @ member.world
    rest.translation = 0, 0, 0
    is_plain = member.world.to_3x3().normalized().is_orthogonal and not member.world.is_negative
    if (shared and is_plain) or (member.has_bones and not _is_even(rest)):
        return Matrix()
    return rest


def _bone_scale(rig: Member) -> Matrix:
    """What its transform does within each bone. A mirrored bone keeps its Y and Z axes."""
    size = rig.to_data.median_scale
    return Matrix.Diagonal((-size if rig.to_data.is_negative else size, size, size, 1))


def _is_even(matrix: Matrix) -> bool:
    scale = [abs(each) for each in matrix.to_scale()]
    return bool(matrix.to_3x3().normalized().is_orthogonal and math.isclose(min(scale), max(scale), rel_tol=1e-4))


def _parent_bone(member: Member) -> Any:
    item, parent = member.source, member.parent
    on_a_bone = not member.is_instance and item.parent_type == "BONE" and parent and parent.source == item.parent
    return item.parent.pose.bones.get(item.parent_bone) if on_a_bone and item.parent.pose else None


def _plain_properties(item: Any) -> dict[str, object]:
    return {
        name: value
        for name, value in item.items()
        if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))
    }
