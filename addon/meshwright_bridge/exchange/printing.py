"""Whether a model can be printed. Lengths here are in millimetres."""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ..evidence.contact import touching
from ..evidence.solids import Part, Surface, components
from ..evidence.topology import Topology, examine
from .report import Report, tell

SMALLEST, LARGEST = 2, 1000
MAX_PARTS = 2000

_PROBES, _NOTICEABLE = 3000, 0.01
_FACING = 0.7  # The two sides of a sharp edge are not a wall.
_GAP = 0.05
_FLAWS: dict[str, Callable[[Topology], int]] = {
    "It is not watertight. There are holes in": lambda each: each.open_edges,
    "It is not watertight. More than two faces share an edge in": lambda each: each.crowded_edges,
    "Faces look the wrong way in": lambda each: each.clashing_edges or each.inverted_parts,
}


class PrintCheck:
    """Made with the stage open, where faults have names, and finished with the file open."""

    def __init__(self, thinnest: float, report: Report) -> None:
        surfaces = _surfaces()
        self._notes, self._thinnest = report.notes, thinnest
        self._faults, self._topologies = report.faults, {surface.name: examine(surface) for surface in surfaces}
        longest = float(np.ptp(np.concatenate([each.points for each in surfaces]), axis=0).max())
        if not SMALLEST <= longest <= LARGEST:
            doubt = "too small to print" if longest < SMALLEST else "larger than nearly any printer"
            self._faults.append(f"It is {float(f'{longest:.3g}'):,.10g} mm long, which is {doubt}.")
        if sum(surface.part_count for surface in surfaces) > MAX_PARTS:
            self._faults.append(f"It has over {MAX_PARTS:,} shells, too many to check for walls and loose parts.")
            return
        parts = [part for surface in surfaces for part in surface.parts()]
        closed = [part for part in parts if not self._topologies[part.owner].open_edges]
        if longest >= SMALLEST and (thin := _thin_walls(closed, thinnest)):
            tell(self._faults, f"Walls are thinner than {thinnest:g} mm, down to {min(thin.values()):.2g} mm, in", thin)
        if len(pieces := _pieces(parts)) > 1:
            what = f"It would print as {len(pieces)} loose pieces. Apart from the largest, they are in"
            tell(self._faults, what, (part.owner for piece in pieces[1:] for part in piece))

    def examine_the_file(self) -> None:
        """Objects may close each other's holes, and two sound ones that touch share edges. So both must agree."""
        (whole,) = map(examine, _surfaces())
        if not whole.watertight or whole.clashing_edges or whole.inverted_parts:
            for what, has_it in _FLAWS.items():
                tell(self._faults, what, (name for name, each in self._topologies.items() if has_it(each)))
        if not self._faults:
            self._notes.append(f"It is watertight and in one piece, and no wall was found under {self._thinnest:g} mm.")


def _surfaces() -> list[Surface]:
    return [Surface(item, item.data) for item in bpy.context.scene.objects if item.type == "MESH"]


def _thin_walls(parts: list[Part], thinnest: float) -> dict[str, float]:
    """The thinnest wall of each object that has a noticeable share of them."""
    thin: dict[str, float] = {}
    owners = {part.owner: [each for each in parts if each.owner == part.owner] for part in parts}
    for owner, own in owners.items():
        corners = np.concatenate([part.points[part.triangles] for part in own])
        tree = own[0].tree if len(own) == 1 else _tree(corners)
        places, normals = _scatter(corners, max(_PROBES // len(owners), 100))
        walls = []
        for place, normal in zip(map(Vector, places), map(Vector, normals), strict=True):
            far, far_normal, _, depth = tree.ray_cast(place - normal * 1e-3, -normal, thinnest - 0.01)
            if far is not None and far_normal.dot(normal) < -_FACING:
                backed = (_is_in_a_solid(point, parts) for point in (place + normal * _GAP, far - normal * _GAP))
                walls += [] if any(backed) else [depth + 1e-3]
        if len(walls) > _NOTICEABLE * len(places):
            thin[owner] = min(walls)
    return thin


def _tree(corners: Any) -> BVHTree:
    triangles = np.arange(len(corners) * 3).reshape(-1, 3)
    return BVHTree.FromPolygons(corners.reshape(-1, 3).tolist(), triangles.tolist(), all_triangles=True)


def _scatter(corners: Any, count: int) -> tuple[Any, Any]:
    """Points spread evenly over these triangles, and the normal at each."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas, random = np.linalg.norm(normals, axis=1), np.random.default_rng(0)
    picked = random.choice(len(areas), count, p=areas / areas.sum()) if areas.any() else np.zeros(0, int)
    places = np.einsum("ij,ijk->ik", random.dirichlet((1, 1, 1), len(picked)), corners[picked])
    return places, normals[picked] / areas[picked, None]


def _is_in_a_solid(point: Vector, parts: list[Part]) -> bool:
    """Slicers merge shells that overlap. A cavity's wall faces inwards, and takes away from the shell around it."""
    depth, place, ray = 0, np.array(point), Vector((0.13, 0.29, 0.95))
    for part in (each for each in parts if (each.low <= place).all() and (place <= each.high).all()):
        _, normal, _, _ = part.tree.ray_cast(point, ray)
        if normal is not None and (normal.dot(ray) > 0) == (part.volume > 0):
            depth += 1 if part.volume > 0 else -1
    return depth > 0


def _pieces(parts: list[Part]) -> list[list[Part]]:
    """Groups of shells that touch, the largest first."""
    lows, highs = np.array([part.low for part in parts]), np.array([part.high for part in parts])
    links = [
        (one, other)
        for one, part in enumerate(parts)
        for other in np.flatnonzero(((lows <= part.high + _GAP) & (highs >= part.low - _GAP)).all(axis=1)[:one])
        if touching(part, parts[other], _GAP)
    ]
    groups = components(len(parts), np.array(links, int).reshape(-1, 2))
    pieces = [[parts[at] for at in np.flatnonzero(groups == group)] for group in np.unique(groups)]
    return sorted(pieces, key=lambda piece: -sum(part.size for part in piece))
