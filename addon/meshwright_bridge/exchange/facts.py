"""What a model holds, measured alike in the scene and in the file that was written of it."""

import re
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from ..api.errors import BridgeError, Code
from ..blender_context import metres_per_unit
from ..bulk import read
from ..evidence.solids import positions, triangle_count
from ..picture.colours import Colour
from .report import Report, tell
from .scope import surfaces
from .shaders import colour_of

MAX_SURFACES, MAX_TRIANGLES = 100_000, 50_000_000

_SIZE_SLACK, _TRIANGLE_SLACK = 0.02, 0.005  # Formats limit a vertex's bones, and readers drop faces with no area.


@dataclass
class Facts:
    size_m: list[float] = field(default_factory=lambda: [0.0] * 3)
    triangles: int = 0
    materials: set[str] = field(default_factory=set)
    colours: dict[str, Colour | None] = field(default_factory=dict)
    """By each material's plain name. None stands for an image."""
    bones: int = 0
    shape_keys: set[str] = field(default_factory=set)
    actions: set[str] = field(default_factory=set)


def measure(objects: set[Any], *, limited: bool = True) -> Facts:
    """All but the actions and the colours."""
    facts, low, high = Facts(), np.full(3, np.inf), np.full(3, -np.inf)
    meshes: dict[int, tuple[Any, int, list[int]]] = {}
    for count, (instance, owner) in enumerate(surfaces(objects), 1):
        item, matrix = instance.object, np.array(instance.matrix_world)
        if (key := item.data.as_pointer()) not in meshes:
            meshes[key] = _read(item.data)
        points, triangles, used = meshes[key]
        placed = matrix[:3, :3] @ points + matrix[:3, 3:]
        if not np.isfinite(placed).all():
            raise BridgeError(f"{owner.name!r} has points that are not numbers, so nothing was exported.")
        low, high = np.minimum(low, placed.min(axis=1)), np.maximum(high, placed.max(axis=1))
        facts.triangles += triangles
        slots = item.material_slots
        facts.materials |= {each.name for at in used if slots and (each := slots[min(at, len(slots) - 1)].material)}
        if limited and (count > MAX_SURFACES or facts.triangles > MAX_TRIANGLES):
            raise BridgeError(
                f"An export may hold {MAX_SURFACES:,} objects and instances, and {MAX_TRIANGLES:,} triangles. "
                "Export a selection or a collection at a time."
            )
    if facts.triangles:
        facts.size_m = ((high - low) * metres_per_unit()).tolist()
    facts.bones = sum(len(item.data.bones) for item in objects if item.type == "ARMATURE")
    keyed = (item.data.shape_keys for item in objects if item.type == "MESH" and item.data.shape_keys)
    facts.shape_keys = {block.name for keys in keyed for block in keys.key_blocks[1:]}
    return facts


def worn_materials() -> set[Any]:
    meshes = {item.data for item in bpy.context.scene.objects if item.type == "MESH"}
    used = ((mesh.materials, np.unique(face_slots(mesh)).tolist()) for mesh in meshes if mesh.materials)
    return {materials[at] for materials, places in used for at in places} - {None}


def colours() -> dict[str, Colour | None]:
    return {plain_name(each.name): colour_of(each) for each in sorted(worn_materials(), key=lambda each: each.name)}


def refuse_if_empty(facts: Facts, scope: str) -> None:
    if sorted(facts.size_m)[1] == 0:
        raise BridgeError(f"The {scope} has no visible surface, so nothing was exported.", Code.EMPTY)


def compare(wanted: Facts, found: Facts, report: Report) -> None:
    if not np.allclose(wanted.size_m, found.size_m, rtol=0, atol=_SIZE_SLACK * max(wanted.size_m)):
        report.lost.append(f"The file measures {metres(found.size_m)}, and the scene {metres(wanted.size_m)}.")
    if abs(found.triangles - wanted.triangles) > _TRIANGLE_SLACK * wanted.triangles:
        report.lost.append(f"The file has {found.triangles:,} triangles, and should have {wanted.triangles:,}.")
    if found.bones < wanted.bones:
        report.lost.append(f"The file has {found.bones:,} of the {wanted.bones:,} bones.")
    for kind in ("materials", "shape_keys", "actions"):
        present = set(map(plain_name, getattr(found, kind)))
        missing = [name for name in getattr(wanted, kind) if plain_name(name) not in present]
        tell(report.lost, f"These {kind.replace('_', ' ')} are not in the file", missing)
    for name in filter(lambda name: plain_name(name) in found.colours, sorted(wanted.materials)):
        ours, theirs = wanted.colours.get(plain_name(name)), found.colours[plain_name(name)]
        if (ours is None) != (theirs is None) or not np.allclose(
            np.clip(ours or 0, 0, 1), np.clip(theirs or 0, 0, 1), atol=0.02
        ):
            report.lost.append(f"{name!r} has another colour in the file.")


def plain_name(name: str) -> str:
    """Formats replace the characters that they cannot hold."""
    return re.sub(r"[\W_]", "", name)


def metres(size: list[float]) -> str:
    return " × ".join(f"{side:.4g}" for side in size) + " m"


def _read(mesh: Any) -> tuple[Any, int, list[int]]:
    """The points that faces use, the count of triangles, and the material slots in use."""
    points = positions(mesh)
    in_a_face = np.zeros(len(points), bool)
    in_a_face[read(mesh.attributes[".corner_vert"].data, "value", np.int32)] = True
    return points[in_a_face].T, triangle_count(mesh), np.unique(face_slots(mesh)).tolist()


def face_slots(mesh: Any) -> Any:
    if slots := mesh.attributes.get("material_index"):
        return read(slots.data, "value", np.int32).clip(0, max(len(mesh.materials) - 1, 0))
    return np.zeros(len(mesh.polygons), np.int32)
