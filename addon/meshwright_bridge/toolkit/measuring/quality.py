"""A mesh's counts and faults."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.base import MAX_FACES
from ...api.toolkit.measuring import MeasureQuality
from ...bulk import read
from ...evidence.solids import Part, Surface, triangle_count
from ...evidence.topology import examine
from ...exchange.facts import face_slots
from ..common.lookup import object_named
from ..common.values import refuse_past
from .shapes import SHAPED, area_vectors, evaluated, world_of
from .sizes import bounds_in_metres, shown_mesh

_UV_PROBES = 2000


def measure_quality(order: MeasureQuality) -> Json:
    item = object_named(order.object, *SHAPED)
    world = world_of(item)
    with shown_mesh(item) as mesh:
        if not len(mesh.polygons):
            raise BridgeError(f"{item.name!r} has no faces of its own to check.")
        refuse_past(MAX_FACES, triangle_count(mesh), "triangles")
        surface = Surface(SimpleNamespace(name=item.name, type=item.type, matrix_world=world), mesh)
        shape, topology = surface.whole(), examine(surface)
        sides = read(mesh.polygons, "loop_total", np.int32)
        faces = read(mesh.loop_triangles, "polygon_index", np.int32)
        areas = np.bincount(faces, np.linalg.norm(area_vectors(shape), axis=1))
        materials = [slot.material for slot in evaluated(item).material_slots] or [None]
        bare = np.array([each is None for each in materials])[face_slots(mesh).clip(max=len(materials) - 1)]
        origin = np.array(world.translation)
        faults = {
            "open_edges": topology.open_edges,
            "non_manifold_edges": topology.crowded_edges,
            "edges_between_flipped_faces": topology.clashing_edges,
            "inside_out_parts": topology.inverted_parts,
            "zero_area_faces": int((areas <= (1e-7 * shape.size) ** 2).sum()),
            "loose_vertices": len(mesh.vertices) - len(np.unique(read(mesh.loops, "vertex_index", np.int32))),
            "doubled_vertices": len(surface.local) - len(np.unique(surface.local, axis=0)),
            "faces_without_material": int(bare.sum()),
            "unapplied_scale": any(abs(each - 1) > 1e-4 for each in item.scale) and list(item.scale),
            "origin_far_from_shape": bool(np.linalg.norm(origin - origin.clip(shape.low, shape.high)) > shape.size),
        } | _uv_faults(mesh, faces)
        return {
            "vertices": len(mesh.vertices),
            "edges": len(mesh.edges),
            "faces": len(sides),
            "triangles": len(faces),
            "faces_by_sides": {"3": (sides == 3).sum(), "4": (sides == 4).sum(), "more": (sides > 4).sum()},
            "loose_parts": surface.part_count,
            "watertight": topology.watertight,
            "size_m": bounds_in_metres(shape)["size_m"],
            "uv_maps": mesh.uv_layers.keys(),
            "materials": [each.name for each in materials if each],
            "faults": {name: found for name, found in faults.items() if found},
        }


def _uv_faults(mesh: Any, faces: Any) -> Json:
    if (layer := mesh.uv_layers.active) is None:
        return {"no_uv_map": True}
    points = np.pad(read(layer.uv, "vector", np.float32, 2).astype(float), ((0, 0), (0, 1)))
    triangles = read(mesh.loop_triangles, "loops", np.int32, 3)
    has_area = np.abs(area_vectors(Part("", points, triangles))[:, 2]) > 1e-14
    flat = Part("", points, triangles[has_area])
    probes = points[flat.triangles[:: len(flat.triangles) // _UV_PROBES + 1]].mean(axis=1).tolist()
    covered = sum(len(flat.tree.find_nearest_range(probe, 1e-7)) > 1 for probe in probes)
    return {
        "faces_without_uvs": len(mesh.polygons) - len(np.unique(faces[has_area])),
        "share_of_uvs_overlapping": round(covered / max(len(probes), 1), 3),
    }
