"""Armatures, poses and constraints."""

from .armatures import armature_create
from .checking import rig_validate
from .constraints import constraint_add, constraint_change, constraint_remove
from .mechanisms import constraint_preset
from .posing import bone_pose, pose_apply, pose_save
from .shapes import bone_shape_assign

__all__ = [
    "armature_create",
    "bone_pose",
    "bone_shape_assign",
    "constraint_add",
    "constraint_change",
    "constraint_preset",
    "constraint_remove",
    "pose_apply",
    "pose_save",
    "rig_validate",
]
