"""Where objects are, and the surfaces that they show: with modifiers, instances and children, in world space."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from ...api.errors import BridgeError
from ...api.toolkit.base import MAX_FACES
from ...bulk import read
from ...evidence import census
from ...evidence.solids import Indices, Part, geometry_of, positions
from ...exchange.facts import face_slots
from ...picture.survey import Points
from ..common.values import refuse_past

SHAPED = ("MESH", "CURVE", "FONT", "SURFACE", "META")


class Piece(NamedTuple):
    points: Points
    triangles: Indices
    materials: NDArray[Any]
    """The name on each triangle."""


class Families:
    """Who is whose child. Blender reads the whole file each time that it is asked."""

    def __init__(self) -> None:
        self.children: dict[Any, list[Any]] = defaultdict(list)
        for item in bpy.data.objects:
            self.children[item.parent].append(item)

    def of(self, items: Iterable[Any]) -> list[Any]:
        """They and their descendants."""
        family = list(items)
        for member in family:
            family += self.children[member]
        return list(dict.fromkeys(family))

    def shown(self, items: list[Any]) -> list[Any]:
        """Without the cutters, notes and hidden things among their descendants."""
        named, all_hidden = set(items), not any(item.visible_get() for item in items)
        return [
            member
            for member in self.of(items)
            if member in named or (is_solid(member) and (all_hidden or member.visible_get()))
        ]

    def shape(self, item: Any, without: Iterable[Any] = ()) -> Part:
        left_out = set(self.of(without))
        return shape_of([member for member in self.shown([item]) if member not in left_out])


def is_solid(item: Any) -> bool:
    return item.display_type not in ("WIRE", "BOUNDS") and not item.hide_render


def ancestors(item: Any) -> Iterator[Any]:
    while item := item.parent:
        yield item


def evaluated(item: Any) -> Any:
    """The object itself if it is switched off, since Blender then leaves it alone."""
    return item.evaluated_get(bpy.context.view_layer.depsgraph)


def world_of(item: Any) -> Matrix:
    """`matrix_world` is stale on an object that is switched off."""
    return item.matrix_world.copy() if evaluated(item).is_evaluated else parent_space(item) @ item.matrix_basis


def parent_space(item: Any) -> Matrix:
    """What an object's own location, rotation and scale are measured in."""
    if not item.parent:
        return Matrix()
    if item.parent_type.startswith("VERTEX"):
        return item.matrix_world @ item.matrix_basis.inverted_safe()
    space = world_of(item.parent)
    if item.parent_type == "BONE" and (bone := item.parent.pose.bones.get(item.parent_bone)):
        space = space @ bone.matrix @ Matrix.Translation((0, bone.bone.length, 0))
    return space @ item.matrix_parent_inverse


def shape_of(items: list[Any]) -> Part:
    return joined(items[0], pieces_of(items))


def joined(owner: Any, pieces: list[Piece]) -> Part:
    """A light or an empty has no pieces, and is the point that it stands at."""
    if not pieces:
        return Part(owner.name, np.array([world_of(owner).translation]), np.zeros((0, 3), int))
    starts = np.cumsum([0, *(len(each.points) for each in pieces[:-1])])
    triangles = [each.triangles + start for each, start in zip(pieces, starts, strict=True)]
    return Part(owner.name, np.concatenate([each.points for each in pieces]), np.concatenate(triangles))


def pieces_of(items: list[Any]) -> list[Piece]:
    refuse_past(MAX_FACES, sum(census.count(evaluated(item)).triangles for item in items), "triangles")
    return [_placed(piece, np.array([world_of(item)])) for item in items for piece in _of_object(item)]


def require_evaluated(item: Any) -> None:
    if not evaluated(item).is_evaluated and any(each.show_viewport for each in item.modifiers):
        raise BridgeError(f"{item.name!r} is switched off, so Blender does not work out its modifiers. Show it first.")
    if item.mode == "SCULPT" and (
        item.use_dynamic_topology_sculpting
        or any(each.type == "MULTIRES" and each.show_viewport and each.sculpt_levels for each in item.modifiers)
    ):
        raise BridgeError(f"Blender keeps the sculpted detail of {item.name!r} to itself until Sculpt Mode is left.")


def _of_object(item: Any) -> Iterator[Piece]:
    shown = evaluated(item.original)
    if item.instance_type == "COLLECTION" and item.instance_collection:
        yield from _of_collection(item.instance_collection)
    if item.type not in SHAPED:
        return
    require_evaluated(item.original)
    if item.type != "META" or shown.is_evaluated:
        yield from _of_mesh(shown.to_mesh(), [slot.material for slot in shown.material_slots])
        shown.to_mesh_clear()
    if shown.is_evaluated and any(each.type == "NODES" for each in shown.modifiers):
        yield from _of_instances(geometry_of(shown))


def _of_collection(collection: Any) -> Iterator[Piece]:
    back = Matrix.Translation(-collection.instance_offset)
    for member in collection.original.all_objects:
        if is_solid(member) and not member.hide_viewport:
            yield from (_placed(piece, np.array([back @ world_of(member)])) for piece in _of_object(member))


def _of_geometry(geometry: Any) -> Iterator[Piece]:
    if geometry.mesh:
        yield from _of_mesh(geometry.mesh, list(geometry.mesh.materials))
    yield from _of_instances(geometry)


def _of_instances(geometry: Any) -> Iterator[Piece]:
    if (cloud := geometry.instances_pointcloud()) is None or not len(cloud.points):
        return
    uses = read(cloud.attributes[".reference_index"].data, "value", np.int32)
    matrices = read(cloud.attributes["instance_transform"].data, "value", np.float32, 16).reshape(-1, 4, 4)
    for place, source in enumerate(geometry.instance_references()):
        if source is not None and place in uses:
            is_object, is_collection = isinstance(source, bpy.types.Object), isinstance(source, bpy.types.Collection)
            for piece in (_of_object if is_object else _of_collection if is_collection else _of_geometry)(source):
                yield _placed(piece, matrices[uses == place].transpose(0, 2, 1))


def _of_mesh(mesh: Any, materials: list[Any]) -> Iterator[Piece]:
    if mesh and len(mesh.vertices):
        names = np.array([each.name if each else "" for each in materials or [None]], object)
        slots = face_slots(mesh)[read(mesh.loop_triangles, "polygon_index", np.int32)].clip(max=len(names) - 1)
        yield Piece(positions(mesh).astype(float), read(mesh.loop_triangles, "vertices", np.int32, 3), names[slots])


def _placed(piece: Piece, matrices: NDArray[Any]) -> Piece:
    """A copy for each matrix. Mirrored ones still face outwards."""
    turns = matrices[:, :3, :3]
    points = piece.points @ turns.transpose(0, 2, 1) + matrices[:, None, :3, 3]
    triangles = np.where(np.linalg.det(turns)[:, None, None] < 0, piece.triangles[:, ::-1], piece.triangles)
    triangles = triangles + np.arange(len(matrices))[:, None, None] * len(piece.points)
    return Piece(points.reshape(-1, 3), triangles.reshape(-1, 3), np.tile(piece.materials, len(matrices)))


def middle(shape: Part) -> Points:
    return (shape.low + shape.high) / 2


def shifted(shape: Part, by: Points) -> Part:
    return Part(shape.owner, shape.points + by, shape.triangles)


def area_vectors(shape: Part | Piece) -> Points:
    """Each triangle's normal, as long as its area."""
    a, b, c = shape.points[shape.triangles.T]
    return np.asarray(np.cross(b - a, c - a) / 2)


def is_closed(shape: Part | Piece) -> bool:
    """Every edge is walked as often one way as the other, once split vertices are counted as one."""
    same = np.unique(shape.points, axis=0, return_inverse=True)[1].ravel().astype(np.int64)
    starts = same[shape.triangles]
    ends, count = np.roll(starts, 1, axis=1), len(same)
    return np.array_equal(np.sort(starts * count + ends, axis=None), np.sort(ends * count + starts, axis=None))
