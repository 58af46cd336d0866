"""A picture of a material on a simple shape."""

import math
from typing import Any

import bmesh
import bpy
from mathutils import Euler, Vector

from ...api import Json
from ...api.errors import BridgeError
from ...api.files import unused_path
from ...api.toolkit.materials import MaterialPreview
from ..common.lookup import named
from ..common.making import new_world
from ..common.values import in_units, writable
from ..nodes.graph import feed
from ..nodes.sketch import Sketch
from .scratch import passing_scene, put_in

_WIDTH_M, _SAMPLES = 0.5, 16
_VIEW, _SUN = Euler((1.1, 0, 0.55)), Euler((0.85, 0, -0.35))
_DISTANCES = {"sphere": 3.2, "cube": 4.8, "cylinder": 4.2, "plane": 4}


def material_preview(order: MaterialPreview) -> Json:
    material = named(bpy.data.materials, order.material, "material")
    if order.path and not order.path.lower().endswith(".png"):
        raise BridgeError("`path` must end in .png.")
    path = writable(order.path or f"{bpy.path.clean_name(material.name)}.png", replace=order.replace or not order.path)
    path = path if order.path or order.replace else unused_path(path)
    width = order.width or in_units(_WIDTH_M)
    with passing_scene() as scene:
        put_in(scene, _shape(order.shape, width)).data.materials.append(material)
        scene.camera = camera = put_in(scene, bpy.data.cameras.new("Meshwright"))
        camera.data.lens, camera.data.clip_start, camera.data.clip_end = 100, width / 10, width * 10
        camera.rotation_euler, camera.location = (
            _VIEW,
            _VIEW.to_matrix() @ Vector((0, 0, width * _DISTANCES[order.shape])),
        )
        _light(scene)
        scene.cycles.samples, scene.render.filepath = _SAMPLES, str(path)
        scene.render.resolution_x = scene.render.resolution_y = order.size
        scene.view_settings.view_transform = "Khronos PBR Neutral"
        bpy.ops.render.render(write_still=True, scene=scene.name)
    return {"filepath": str(path)}


def _shape(kind: str, width: float) -> Any:
    shape, mesh, radius = bmesh.new(), bpy.data.meshes.new("Meshwright"), width / 2
    shape.loops.layers.uv.new("UVMap")
    if kind == "sphere":
        bmesh.ops.create_uvsphere(shape, u_segments=64, v_segments=32, radius=radius, calc_uvs=True)
    elif kind == "cylinder":
        bmesh.ops.create_cone(
            shape, cap_ends=True, segments=64, radius1=radius, radius2=radius, depth=width, calc_uvs=True
        )
    elif kind == "cube":
        bmesh.ops.create_cube(shape, size=width, calc_uvs=True)
    else:
        bmesh.ops.create_grid(shape, x_segments=1, y_segments=1, size=radius, calc_uvs=True)
    shape.to_mesh(mesh)
    shape.free()
    mesh.shade_smooth()
    mesh.set_sharp_from_angle(angle=math.radians(30))
    return mesh


def _light(scene: Any) -> None:
    """A sky with a horizon and some clouds, since metal and glass show only what is around them."""
    sun = put_in(scene, bpy.data.lights.new("Meshwright", "SUN"))
    sun.rotation_euler, sun.data.energy, sun.data.angle = _SUN, 2.2, 0.3
    scene.world, background = new_world("Meshwright")
    scene.world.cycles.sampling_method = "NONE"
    graph = Sketch(scene.world.node_tree)
    direction = graph("TexCoord")
    clouds = graph("TexNoise", direction, Scale=1.1, Detail=0).step(0.25, 0.75).mix(0.35, 0.95)
    height = direction.parts()[2]
    feed(background.inputs[0], height.step(-0.05, 0.05).mix(height.step(-1, 0).mix(0.3, 0.12), clouds).socket)
