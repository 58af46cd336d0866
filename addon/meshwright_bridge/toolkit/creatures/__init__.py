"""Skinned bodies, their rigs and their gaits."""

from .bodies import body_build
from .fitting import rig_humanoid, rig_preset
from .keying import anim_loop, anim_quadruped
from .weights import rig_auto_weights

__all__ = ["anim_loop", "anim_quadruped", "body_build", "rig_auto_weights", "rig_humanoid", "rig_preset"]
