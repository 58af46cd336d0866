"""Where each node stands in its parent's frame, and what its mesh is made from."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from .catalogue import draw_item, elevation_of, size_of
from .checks import misfits
from .nodes import Door, Item, Level, Node, Opening, Outlined, Placed, Roof, Slab, Stair, Wall, Window
from .plan import Plan
from .plane import Line, Polygon, bearing, turn, xy
from .shapes import fabric, joinery
from .shapes.solid import Solid, Vertex
from .space import wells
from .walls import ends_of


class Pose(NamedTuple):
    point: complex = 0
    z: float = 0
    direction: complex = 1


class Drawing(NamedTuple):
    """The same arguments give the same mesh, which then need not be made again."""

    draw: Callable[..., None]
    arguments: tuple[object, ...]

    def solid(self) -> Solid:
        self.draw(solid := Solid(), *self.arguments)
        return solid


def pose_of(plan: Plan, node: Node) -> Pose:
    match node:
        case Level():
            return Pose(z=node.elevation)
        case Wall():
            return Pose(node.line.middle, 0, node.line.direction)
        case Outlined():
            z = plan.find(node.parent, Level).height if isinstance(node, Roof) else 0
            return Pose(node.corners[0], z, Line(*node.corners[:2]).direction)
        case Opening() if wall := plan.wall_of(node):
            return Pose((node.position - 0.5) * wall.line.length, node.sill)
        case Placed():
            return Pose(node.point, elevation_of(node) if isinstance(node, Item) else 0, turn(node.rotation))
    return Pose()


def drawing_of(plan: Plan, node: Node) -> Drawing | None:
    match node:
        case Wall():
            return _wall(plan, node)
        case Slab():
            holes = [_local(node, hole) for _, hole in wells(plan, node.parent)]
            return Drawing(fabric.slab, (_local(node, node.corners), holes, node.thickness, f"{node.floor} floor"))
        case Roof():
            outside = max((wall.thickness for wall in plan.all(Wall, node.parent)), default=0) / 2
            shape = (_local(node, node.corners), outside, node.style, node.pitch, node.overhang)
            return Drawing(fabric.roof, (*shape, node.colour or ("slate" if node.style == "flat" else "roof tiles")))
        case Stair():
            return Drawing(fabric.stair, (node.width, plan.height_of(node), node.going, node.railing))
        case Door() if wall := plan.wall_of(node):
            size = (node.width, node.height, wall.thickness)
            return Drawing(joinery.door, (*size, node.hinge, node.swing, node.colour or "oak"))
        case Window() if wall := plan.wall_of(node):
            return Drawing(joinery.window, (node.width, node.height, wall.thickness))
        case Item():
            return Drawing(draw_item, (node.kind, size_of(node), node.colour))
    return None


def _wall(plan: Plan, wall: Wall) -> Drawing:
    walls, length, height = plan.all(Wall, wall.parent), wall.line.length, plan.height_of(wall)
    unfit, holes = {issue.nodes[0] for issue in misfits(plan, wall, walls)}, []
    for each in plan.all(Opening, wall.id):
        if each.id not in unfit:
            left, right = (round(each.position * length + side * each.width / 2, 4) for side in (-1, 1))
            holes.append((left, right, round(each.sill, 4), min(round(each.sill + each.height, 4), height)))
    shape = (round(length, 5), wall.thickness, height, ends_of(wall, walls), holes)
    return Drawing(fabric.wall, (*shape, wall.colour or "plaster"))


def _local(node: Outlined, points: Polygon) -> list[complex]:
    return [complex(*xy(Line(*node.corners[:2]).local(point))) for point in points]


def carried(plan: Plan, node: Node, move: Callable[[Vertex], Vertex]) -> Node:
    """The node once its object has been moved, turned or scaled within its parent, as far as its fields can say so."""
    pose = pose_of(plan, node)

    def flat(point: complex) -> complex:
        return complex(*move((point.real, point.imag, pose.z))[:2])

    origin = move((pose.point.real, pose.point.imag, pose.z))
    reach = partial(_reach, move, pose, origin)
    wide, deep, tall = reach(pose.direction, 0), reach(pose.direction * 1j, 0), reach(0, 1)
    point = flat(pose.point)
    placing = {"position": xy(point), "rotation": bearing((flat(pose.point + pose.direction * 1j) - point) / 1j)}
    changes: dict[str, object] = {}
    if isinstance(node, Wall | Stair) and tall != 1:
        changes["height"] = plan.height_of(node) * tall
    match node:
        case Level():
            changes["elevation"] = origin[2]
        case Wall():
            changes |= {"start": xy(flat(node.line.start)), "end": xy(flat(node.line.end))}
            changes["thickness"] = node.thickness * deep
        case Outlined():
            changes["polygon"] = tuple(xy(flat(corner)) for corner in node.corners)
        case Opening() if wall := plan.wall_of(node):
            changes |= {"position": point.real / wall.line.length + 0.5, "sill": max(origin[2], 0)}
            changes |= {"width": node.width * wide, "height": node.height * tall}
        case Stair():
            changes |= placing | {"width": node.width * wide, "going": node.going * deep}
        case Item():
            size = tuple(length * factor for length, factor in zip(size_of(node), (wide, deep, tall), strict=True))
            changes |= placing | {"elevation": origin[2], "size": size}
        case Placed():
            changes |= placing
    return replace(node, **changes)  # type: ignore[arg-type]


def _reach(move: Callable[[Vertex], Vertex], pose: Pose, origin: Vertex, across: complex, up: float) -> float:
    point = pose.point + across
    return round(math.dist(move((point.real, point.imag, pose.z + up)), origin), 4)
