"""Deleting things together with the data that only they used, so that their names are free again."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import bpy

from ...api.errors import BridgeError
from ..measuring.shapes import Families
from .moving import set_parent

_LEFTOVERS = {
    *("ACTION", "ARMATURE", "CAMERA", "CURVE", "CURVES", "FONT", "GREASEPENCIL_V3", "IMAGE", "KEY", "LATTICE", "LIGHT"),
    *("LIGHT_PROBE", "MATERIAL", "MESH", "META", "NODETREE", "PARTICLE", "POINTCLOUD", "SPEAKER", "TEXTURE", "VOLUME"),
}
HOLDERS = {"OBJECT", "COLLECTION"}


class Uses:
    """What each data-block in the file refers to."""

    def __init__(self) -> None:
        users = bpy.data.user_map()
        self.everything = set(users)
        self._uses: dict[Any, set[Any]] = defaultdict(set)
        for data, its_users in users.items():
            for user in its_users:
                self._uses[user].add(data)

    def reach(self, starts: Iterable[Any], through: Iterable[str] = ()) -> set[Any]:
        """These and all that they need. It passes through objects or collections only if those kinds are named."""
        found, kinds = set(starts), _LEFTOVERS.union(through)
        queue = list(found)
        for data in queue:
            new = {each for each in self._uses[data] if each.id_type in kinds} - found
            found |= new
            queue += new
        return found


def is_leftover_kind(data: Any) -> bool:
    return data.id_type in _LEFTOVERS


def is_protected(data: Any) -> bool:
    """Undo would not bring back a picture's unsaved paint."""
    is_live_picture = data.id_type == "IMAGE" and (data.is_dirty or data.source == "VIEWER")
    return bool(data.use_fake_user or data.asset_data or is_live_picture)


def collections_in(scene: Any) -> list[Any]:
    return [scene.collection, *scene.collection.children_recursive]


def only_in_other_scenes() -> set[Any]:
    """Collections."""
    return {each for scene in bpy.data.scenes for each in collections_in(scene)} - set(
        collections_in(bpy.context.scene)
    )


def require_own(collection: Any) -> Any:
    """What is taken out of any other is back when the file is next opened."""
    if collection.library or collection.override_library:
        raise BridgeError(f"What {collection.name!r} holds is set by another file, and can be changed only there.")
    return collection


def remove(doomed: Iterable[Any]) -> None:
    bpy.data.batch_remove([data for data in doomed if data.id_type != "KEY"])  # Shape keys go with their mesh.


def delete(things: Iterable[Any]) -> list[str]:
    """Objects or collections. Gives the children that were left, which stay where they are."""
    doomed, children = set(things), Families().children
    left = [child for item in doomed for child in children[item] if child not in doomed]
    for child in left:
        heir = child.parent
        while heir in doomed:
            heir = heir.parent
        set_parent(child, heir)
    uses = Uses()
    theirs = uses.reach(doomed)
    needed = uses.reach(data for data in uses.everything - doomed if data not in theirs or is_protected(data))
    remove(theirs - needed)
    return [child.name for child in left]
