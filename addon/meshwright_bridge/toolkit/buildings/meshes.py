"""Turning a drawn solid into a Blender mesh, and telling whether someone has edited it since."""

import hashlib
from typing import Any

import numpy as np

from ...bulk import read
from ..common.meshes import own_mesh
from ..floorplan.shapes.solid import Solid
from .paints import material_for


def fill(item: Any, solid: Solid, old_paints: list[str], unit: float) -> list[str]:
    """Gives the paint of each material slot. A slot keeps whatever material the user has put in it."""
    own_mesh(item)
    if item.data.shape_keys:
        item.shape_key_clear()
    mesh, points = item.data, np.array(solid.points, float).reshape(-1, 3)
    paints = _assign_slots(mesh, list(dict.fromkeys(face.paint for face in solid.faces)), old_paints)
    mesh.clear_geometry()
    mesh.from_pydata((points / unit).tolist(), [], [face.corners for face in solid.faces])
    mesh.polygons.foreach_set("material_index", [paints.index(face.paint) for face in solid.faces])
    mesh.polygons.foreach_set("use_smooth", [face.smooth for face in solid.faces])
    _project_uvs(mesh, points)
    mesh.update()
    return paints


def _assign_slots(mesh: Any, wanted: list[str], old: list[str]) -> list[str]:
    """A new paint takes over the slot of one that has gone, so that no other slot moves."""
    paints = [*old, *[""] * len(mesh.materials)][: len(mesh.materials)]
    for paint in (each for each in wanted if each not in paints):
        free = next((slot for slot, each in enumerate(paints) if each and each not in wanted), None)
        if free is None:
            paints.append(paint)
            mesh.materials.append(material_for(paint))
        else:
            paints[free], mesh.materials[free] = paint, material_for(paint)
    return paints


def _project_uvs(mesh: Any, points: Any) -> None:
    """In metres, flat on each face, with V pointing uphill."""
    normals = np.repeat(read(mesh.polygons, "normal", np.float32, 3), read(mesh.polygons, "loop_total", np.int32), 0)
    across = np.cross((0, 0, 1), normals)
    lengths = np.linalg.norm(across, axis=1, keepdims=True)
    across = np.where(lengths > 1e-3, across / lengths.clip(1e-3), (1, 0, 0))
    corners = points[read(mesh.loops, "vertex_index", np.int32)]
    uvs = np.column_stack([(corners * axis).sum(axis=1) for axis in (across, np.cross(normals, across))])
    mesh.uv_layers.new(name="UVMap").uv.foreach_set("vector", uvs.astype(np.float32).ravel())


def digest(item: Any) -> str:
    """Of all that rebuilding it would lose."""
    mesh = item.data
    painted = sum(not each.name.startswith((".", "sharp_face", "material_index")) for each in mesh.attributes)
    arrays = [
        read(mesh.vertices, "co", np.float32, 3),
        read(mesh.loops, "vertex_index", np.int32),
        read(mesh.polygons, "material_index", np.int32),
        read(mesh.polygons, "use_smooth", np.bool_),
        *(read(layer.uv, "vector", np.float32, 2) for layer in mesh.uv_layers),
        np.array([painted, bool(mesh.shape_keys), len(item.vertex_groups)], np.int32),
    ]
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:16]


def centre(mesh: Any) -> list[float]:
    points = read(mesh.vertices, "co", np.float32, 3)
    return [float(each) for each in points.mean(axis=0, dtype=float)] if len(points) else [0, 0, 0]
