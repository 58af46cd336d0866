"""Some faces of many meshes as one object, to unwrap and bake in one go. Each bake has a large cost for each object."""

import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bmesh
import bpy
import numpy as np

from ..bulk import read
from ..evidence.solids import positions
from . import probes, uvs
from .facts import face_slots
from .members import Member
from .stage import add_object, transform

OLD_UVS, NEW_UVS = "meshwright_old", "meshwright_new"

_CORNER = "meshwright_corner"
_UV_SLACK, _LEAST_COVER, _MOST_STRETCH = 1e-3, 0.1, 16


class Canvas:
    def __init__(self, members: list[Member], material: Any = None) -> None:
        """Of the faces with this material, or of all. No two members may share a mesh."""
        self._meshes = [member.mesh for member in members]
        self._starts = np.cumsum([0, *(len(mesh.loops) for mesh in self._meshes)])
        joined, self.mesh = bmesh.new(), bpy.data.meshes.new("Canvas")
        # Blender's own Join takes time with the square of their number, and so does removing a copy of each.
        for member, start in zip(members, self._starts, strict=False):
            _fill(self.mesh, member, start, material)
            joined.from_mesh(self.mesh)
        bmesh.ops.delete(joined, geom=[face for face in joined.faces if not face.select], context="FACES")
        joined.to_mesh(self.mesh)
        joined.free()
        self.item = bpy.context.view_layer.objects.active = add_object("Canvas", self.mesh)
        self.item.select_set(True)
        self.mesh.uv_layers[OLD_UVS].active_render = True
        self.mesh.uv_layers.active = self.mesh.uv_layers[NEW_UVS]

    def close(self) -> None:
        bpy.data.objects.remove(self.item)

    def can_keep_uvs(self, *, may_overlap: bool) -> bool:
        """Whether a texture on them would be whole, and about as sharp everywhere."""
        points = self._uvs()
        flat = uvs.areas(self.mesh, points)
        if not (points.min() >= -_UV_SLACK and points.max() <= 1 + _UV_SLACK):
            return False
        if may_overlap:
            return bool(flat.any())
        real = read(self.mesh.loop_triangles, "area", np.float32)
        starved = real[flat * real.sum() * _MOST_STRETCH < real * flat.sum()].sum()
        if not _LEAST_COVER < flat.sum() <= 1 + _UV_SLACK or starved > real.sum() * 0.02:
            return False
        bpy.context.scene.tool_settings.use_uv_select_sync = True
        with self._editing():
            bpy.ops.mesh.select_all(action="DESELECT")
            bpy.ops.uv.select_overlap()
        return not read(self.mesh.polygons, "select", np.bool_).any()

    def unwrap(self, pixels: int) -> None:
        """The meshes get the new UVs too, for these faces."""
        with self._editing():
            bpy.ops.mesh.select_all(action="SELECT")
            bpy.ops.uv.smart_project(angle_limit=math.radians(66), margin_method="ADD", island_margin=2 / pixels)
        for share in self.handed_back(self._uvs()):
            uvs.write(*share)

    def handed_back(self, values: Any) -> Iterator[tuple[Any, Any, Any]]:
        """Each mesh, its corners that are on the canvas, and their share of these values."""
        corners = read(self.mesh.attributes[_CORNER].data, "value", np.int32)
        order = np.argsort(corners)
        shares = np.split(order, np.searchsorted(corners[order], self._starts[1:-1]))
        for mesh, start, share in zip(self._meshes, self._starts, shares, strict=False):
            yield mesh, corners[share] - start, values[share]

    def _uvs(self) -> Any:
        return uvs.of(self.mesh.uv_layers[NEW_UVS])

    @contextmanager
    def _editing(self) -> Iterator[None]:
        bpy.context.scene.tool_settings.mesh_select_mode = False, False, True
        bpy.ops.object.mode_set(mode="EDIT")
        yield
        bpy.ops.object.mode_set(mode="OBJECT")


def _fill(mesh: Any, member: Member, first_corner: int, material: Any) -> None:
    """With the member's mesh where it stands in the scene, and the wanted faces selected."""
    copy, source = bmesh.new(), member.mesh
    copy.from_mesh(source)
    copy.to_mesh(mesh)
    copy.free()
    if colours := source.color_attributes:  # Each mesh has its own name for them.
        main = colours.get(colours.default_color_name) or colours[0]
        values = read(main.data, "color", np.float32, 4)
        values = values[read(source.loops, "vertex_index", np.int32)] if main.domain == "POINT" else values
        mesh.attributes.new(probes.COLOURS, "FLOAT_COLOR", "CORNER").data.foreach_set("color", values.ravel())
    points = positions(mesh)
    random = zlib.crc32(member.name.encode()) / 2**32
    stored = {
        probes.OBJECT: points,
        probes.GENERATED: (points - source.texspace_location) / np.array(source.texspace_size) / 2 + 0.5,
        probes.OBJECT_INFO["Location"]: member.world.translation,
        probes.OBJECT_INFO["Color"]: member.source.color[:3],
        probes.OBJECT_INFO["Random"]: (random,) * 3,
        **dict(zip(probes.TO_WORLD, member.world.to_3x3(), strict=True)),
    }
    facing = read(source.corner_normals, "vector", np.float32, 3)
    mesh.attributes.new(probes.FACING, "FLOAT_VECTOR", "CORNER").data.foreach_set("vector", facing.ravel())
    for name, values in stored.items():
        values = np.broadcast_to(np.asarray(values, np.float32), points.shape)
        mesh.attributes.new(name, "FLOAT_VECTOR", "POINT").data.foreach_set("vector", values.flatten())
    numbers = np.arange(first_corner, first_corner + len(mesh.loops), dtype=np.int32)
    mesh.attributes.new(_CORNER, "INT", "CORNER").data.foreach_set("value", numbers)
    old = uvs.of(source.uv_layers[0]) if source.uv_layers else np.zeros((numbers.size, 2), np.float32)
    for name in (OLD_UVS, NEW_UVS):
        mesh.attributes.new(name, "FLOAT2", "CORNER").data.foreach_set("vector", old.ravel())
    for name in (".hide_vert", ".hide_edge", ".hide_poly", ".select_vert", ".select_edge"):
        if name in mesh.attributes:
            mesh.attributes.remove(mesh.attributes[name])
    wanted = np.array([material in (None, each) for each in source.materials] or [True])
    mesh.polygons.foreach_set("select", wanted[face_slots(source)])
    transform(mesh, member.world)
