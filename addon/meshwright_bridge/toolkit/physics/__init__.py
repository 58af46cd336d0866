"""Physics: rigid bodies, cloth, soft bodies, fluids and forces."""

from .bodies import physics_cloth_add, physics_force_add, physics_remove, physics_rigid_body_add, physics_soft_body_add
from .fluids import physics_fluid_add
from .simulating import physics_simulate

__all__ = [
    "physics_cloth_add",
    "physics_fluid_add",
    "physics_force_add",
    "physics_remove",
    "physics_rigid_body_add",
    "physics_simulate",
    "physics_soft_body_add",
]
