"""Taking what a worker has imported into the user's file."""

from pathlib import Path
from typing import Any

import bpy

MOST_APPENDED = 300

_COPIED = ("meshes", "materials", "images", "node_groups", "cameras", "lights", "armatures", "actions", "objects")


def take(path: Path, name: str, *, by_copying: bool) -> Any:
    """Gives its collection, which is in no scene yet."""
    before = set(bpy.data.libraries)
    with bpy.data.libraries.load(str(path), link=by_copying) as (source, taken):
        taken.collections, taken.actions = [name], source.actions
    libraries = [each for each in set(bpy.data.libraries) - before if Path(each.filepath) == path]
    wanted = [*taken.collections, *taken.actions]
    if by_copying:
        wanted = list(map(_copies_from(*libraries).get, wanted))
    bpy.data.batch_remove(libraries)
    for action in wanted[1:]:
        action.use_fake_user |= not action.users
    return wanted[0]


def is_for_copying(collection: Any) -> bool:
    """Appending searches the whole file for each thing that it brings. Many plain ones are linked and copied."""
    if len(collection.all_objects) <= MOST_APPENDED:
        return False
    users = bpy.data.user_map()
    copied = {each for kind in (*_COPIED, "collections") for each in getattr(bpy.data, kind)}
    return not any(data not in copied and not copied.isdisjoint(users[data]) for data in users)


def _copies_from(library: Any) -> dict[Any, Any]:
    copies = {each: each.copy() for kind in _COPIED for each in _linked(kind, library)}
    # The pointers that there are many of are set here. Blender searches the whole file for each of the others.
    for item in map(copies.__getitem__, _linked("objects", library)):
        if item.data:
            item.data = copies[item.data]
        if item.parent:
            _swap_parent(item, copies[item.parent])
    copies |= {each: bpy.data.collections.new(each.name) for each in _linked("collections", library)}
    for old in _linked("collections", library):
        _fill(copies[old], old, copies)
    for old, users in bpy.data.user_map(subset=copies).items():
        if any(user.library is None for user in users):
            old.user_remap(copies[old])
    return copies


def _linked(kind: str, library: Any) -> list[Any]:
    return [each for each in getattr(bpy.data, kind) if each.library == library]


def _swap_parent(item: Any, parent: Any) -> None:
    kind, bone, inverse = item.parent_type, item.parent_bone, item.matrix_parent_inverse.copy()
    item.parent = parent  # Which resets those three.
    if kind != "OBJECT":
        item.parent_type, item.parent_bone = kind, bone
    item.matrix_parent_inverse = inverse


def _fill(collection: Any, old: Any, copies: dict[Any, Any]) -> None:
    for name in ("hide_viewport", "hide_render", "hide_select", "instance_offset", "color_tag"):
        setattr(collection, name, getattr(old, name))
    for name, value in old.items():
        collection[name] = value
    for item in old.objects:
        collection.objects.link(copies[item])
    for child in old.children:
        collection.children.link(copies[child])
