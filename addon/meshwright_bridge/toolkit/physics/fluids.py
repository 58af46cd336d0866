"""Liquid, smoke and fire."""

import secrets
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.physics import FluidAdd
from ...blender_context import evaluate
from ...picture.bounds import bounds_of
from ..common.lookup import modifier_of, object_named, to_change
from ..common.making import add_object, new_material
from ..common.rna import apply_settings
from ..common.values import refuse_past, writable
from .bodies import meshes_named

MAX_CELLS = 256**3


def physics_fluid_add(order: FluidAdd) -> Json:
    require_fluids()
    emitters, colliders, is_liquid = meshes_named(order.emitters), meshes_named(order.colliders), order.kind == "LIQUID"
    if not emitters:
        raise BridgeError("Name at least one emitter.")
    box = to_change(object_named(order.domain, "MESH")) if order.domain else _box_around(emitters, is_liquid=is_liquid)
    room = bounds_of([box], with_children=False)
    for item in emitters:
        own = bounds_of([item], with_children=False)
        if (own.high < room.low).any() or (own.low > room.high).any():
            raise BridgeError(f"{item.name!r} is outside the domain, so it would give off nothing.")
        flow = _fluid(item, "FLOW").flow_settings
        flow.flow_type = "BOTH" if order.kind == "FIRE" else order.kind
        flow.flow_behavior = (
            "INFLOW" if (not is_liquid if order.continuous is None else order.continuous) else "GEOMETRY"
        )
        flow.use_plane_init = not all(item.dimensions)
        item.hide_render, item.display_type = True, "WIRE"
    for item in colliders:
        if getattr(modifier_of(item, "FLUID"), "fluid_type", "") != "EFFECTOR":
            _fluid(item, "EFFECTOR").effector_settings.use_plane_init = not all(item.dimensions)
    domain, scene = _fluid(box, "DOMAIN").domain_settings, bpy.context.scene
    domain.cache_directory = str(writable(f"caches/fluid-{secrets.token_hex(4)}"))
    domain.domain_type, domain.resolution_max = "LIQUID" if is_liquid else "GAS", order.resolution
    domain.cache_type, domain.cache_frame_start, domain.cache_frame_end = "REPLAY", scene.frame_start, scene.frame_end
    if is_liquid:
        domain.use_mesh, domain.use_viscosity, domain.viscosity_value = True, order.viscosity > 0, order.viscosity
    try:
        apply_settings(domain, order.settings)
        check_size(domain)
    except BridgeError:
        box.modifiers.remove(modifier_of(box, "FLUID"))  # The rollback would first simulate a frame of it.
        raise
    if not box.data.materials:
        to_change(box.data).materials.append(_material(order.kind))
    return {"domain": box.name, "cache": domain.cache_directory}


def require_fluids() -> None:
    # The `bpy` wheel claims to have it, but its solver fails at the first step.
    if not (bpy.app.build_options.fluid and bpy.app.binary_path):
        raise BridgeError("This Blender has no working Mantaflow, for fluids. The one from blender.org has it.")


def check_size(domain: Any) -> None:
    finer = max(domain.noise_scale * domain.use_noise, domain.mesh_scale * domain.use_mesh, 1)
    refuse_past(MAX_CELLS, (domain.resolution_max * finer) ** 3, "fluid cells")


def _fluid(item: Any, role: str) -> Any:
    if modifier_of(item, "FLUID"):
        raise BridgeError(f"{item.name!r} has a part in a fluid already. `physics_remove` takes it off.")
    modifier = item.modifiers.new("Fluid", "FLUID")
    modifier.fluid_type = role
    return modifier


def _box_around(emitters: list[Any], *, is_liquid: bool) -> Any:
    """With room for a gas to rise, or for a liquid to fall to the floor."""
    bounds = bounds_of(emitters, with_children=False)
    side = (bounds.high - bounds.low).max()
    low, high = (
        bounds.low - side * np.array([1, 1, 0.25]),
        bounds.high + side * np.array([1, 1, 0.5 if is_liquid else 3]),
    )
    if is_liquid:
        low[2] = 0 if bounds.low[2] >= 0 else bounds.low[2] - side
    mesh, shape = bpy.data.meshes.new("Fluid Domain"), bmesh.new()
    bmesh.ops.create_cube(shape, size=1, matrix=Matrix.Diagonal((*(high - low), 1)))
    shape.to_mesh(mesh)
    shape.free()
    mesh.shade_smooth()
    box = add_object(mesh.name, mesh)
    box.location = (low + high) / 2
    evaluate()
    return box


def _material(kind: str) -> Any:
    material, shader = new_material(kind.title())
    if kind == "LIQUID":
        material.diffuse_color = (0.3, 0.55, 0.9, 1)
        for name, value in {
            "Base Color": (0.8, 0.92, 1, 1),
            "Transmission Weight": 1,
            "Roughness": 0,
            "IOR": 1.33,
        }.items():
            shader.inputs[name].default_value = value
        return material
    tree = material.node_tree
    output, volume = shader.outputs[0].links[0].to_node, tree.nodes.new("ShaderNodeVolumePrincipled")
    volume.location = shader.location
    tree.nodes.remove(shader)
    volume.inputs["Density"].default_value, volume.inputs["Blackbody Intensity"].default_value = 5, kind == "FIRE"
    tree.links.new(volume.outputs[0], output.inputs["Volume"])
    return material
