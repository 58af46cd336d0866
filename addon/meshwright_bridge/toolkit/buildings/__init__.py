"""Buildings and their furniture: the Blender side of `floorplan`."""

from .asking import check_collisions, describe_node, export_json, find_nodes, validate_scene
from .building import (
    add_door,
    add_window,
    apply_patch,
    create_level,
    create_roof,
    create_room,
    create_stair,
    create_wall,
    cut_opening,
    furnish_room,
    place_item,
)

__all__ = [
    "add_door", "add_window", "apply_patch", "check_collisions", "create_level", "create_roof", "create_room",
    "create_stair", "create_wall", "cut_opening", "describe_node", "export_json", "find_nodes", "furnish_room",
    "place_item", "validate_scene",
]  # fmt: skip
