"""Objects and collections."""

from typing import Annotated, Literal

from .. import Json
from ..operations import Effect
from ..schema import Between
from .base import MAX_OBJECTS, Extent, ObjectName, ObjectNames, Point, Rotation, Settings, Tool

Factor = Annotated[float, Between(-1e6, 1e6)]
EmptyShape = Literal["PLAIN_AXES", "ARROWS", "SINGLE_ARROW", "CIRCLE", "CUBE", "SPHERE", "CONE"]


class EmptyCreate(Tool, name="empty_create", title="Add an empty"):
    """Add an empty: a point with no shape, to use as a parent, a pivot or a target."""

    name: str = "Empty"
    location: Point = (0, 0, 0)
    shape: EmptyShape = "PLAIN_AXES"
    size: Annotated[Extent | None, "How large it is drawn. 0.25 m if left out."] = None
    children: Annotated[ObjectNames, "Objects to parent to it. They stay where they are."] = ()


class ObjectGet(Tool, name="object_get", effect=Effect.READ, title="Read an object's settings"):
    """Read where an object is in the world, its custom properties, and the settings that `object_set` can change."""

    object: ObjectName
    all_settings: Annotated[bool, "Also those that are at their defaults."] = False


class ObjectSet(Tool, name="object_set", title="Set object properties"):
    """Set any of Blender's properties on objects or on their data, and hide or show them."""

    objects: ObjectNames
    settings: Settings = None
    data_settings: Annotated[
        Settings, "The same for the mesh, curve, text, light or camera, and all that share it."
    ] = None
    custom: Annotated[Json | None, "Custom properties: numbers, text or lists of numbers. A null removes one."] = None
    visible: Annotated[bool | None, "In the viewport and in renders."] = None


class ObjectRename(Tool, name="object_rename", title="Rename an object"):
    """Rename an object, and its data if nothing else uses that. A name that is taken is refused."""

    object: ObjectName
    name: str


class ObjectTransform(Tool, name="object_transform", title="Move, turn or scale"):
    """Move, turn or scale objects in world space, each about its own origin. Children follow.

    To put one thing on or beside another, use `place`.
    """

    objects: ObjectNames
    location: Point | None = None
    rotation: Rotation | None = None
    scale: Annotated[tuple[Factor, Factor, Factor] | None, "Along the object's own axes."] = None
    relative: Annotated[bool, "Move, turn and scale by these amounts, not to them."] = False


class ObjectResize(Tool, name="object_resize", title="Scale to a real size"):
    """Scale an object with its children to a real size along the world's axes. The middle of its base stays put.

    Give one side, and it keeps its proportions.
    """

    object: ObjectName
    x: Extent | None = None
    y: Extent | None = None
    z: Extent | None = None
    stretch: Annotated[bool, "Change only the one side that is given."] = False


class ObjectApplyTransforms(Tool, name="object_apply_transforms", title="Apply transforms"):
    """Bake objects' rotation and scale into their data, so that nothing moves. Shared data is copied first."""

    objects: ObjectNames
    location: bool = False
    rotation: bool = True
    scale: bool = True


class ObjectSetOrigin(Tool, name="object_set_origin", title="Set the origin"):
    """Move objects' origins, and leave their shapes and children where they are. Shared data is copied first."""

    objects: ObjectNames
    to: Annotated[Literal["centre", "bottom", "top", "mass", "cursor"], "`mass` is the centre of its volume."] = (
        "centre"
    )
    point: Annotated[Point | None, "A place in the world, instead."] = None


class ObjectDuplicate(Tool, name="object_duplicate", title="Duplicate an object"):
    """Copy an object with its children, once or in a row. At most 10,000 objects and 5 million new faces."""

    object: ObjectName
    name: str | None = None
    count: Annotated[int, Between(1, MAX_OBJECTS)] = 1
    offset: Annotated[Point, "From each to the next."] = (0, 0, 0)
    linked: Annotated[bool, "Share the mesh, so that an edit to one shows in all."] = False
    children: bool = True


class ObjectDelete(Tool, name="object_delete", title="Delete objects"):
    """Delete objects, with the meshes and materials that only they used."""

    objects: ObjectNames
    children: Annotated[bool, "Delete their children too. Otherwise those stay where they are."] = False


class ObjectJoin(Tool, name="object_join", title="Join objects"):
    """Join meshes, curves and texts into one mesh, which is the first. Modifiers are applied, so it looks the same."""

    objects: ObjectNames
    name: str | None = None


class ObjectParent(Tool, name="object_parent", title="Set or clear a parent"):
    """Make objects follow a parent or one of its bones, or with no parent set them free. They stay where they are."""

    objects: ObjectNames
    parent: ObjectName | None = None
    bone: str | None = None


class ObjectSelect(Tool, name="object_select", title="Select objects", selects=True):
    """Select objects, and make the first one active. With none named, deselect all. Blender ends in Object Mode."""

    objects: ObjectNames = ()
    action: Literal["replace", "add", "remove"] = "replace"


class CollectionCreate(Tool, name="collection_create", title="Add a collection"):
    """Add a collection, and move objects into it with their children."""

    name: str
    parent: Annotated[str | None, "The collection to put it in."] = None
    objects: ObjectNames = ()


class CollectionList(Tool, name="collection_list", effect=Effect.READ, title="List collections"):
    """List the scene's collections as a tree, with their visibility and the first 50 objects of each."""


class CollectionMove(Tool, name="collection_move", title="Move to a collection"):
    """Move objects, with their children, into a collection."""

    objects: ObjectNames
    collection: Annotated[str | None, "The top of the scene if left out."] = None
    link: Annotated[bool, "Leave them in their present collections as well."] = False


class CollectionSet(Tool, name="collection_set", title="Change a collection"):
    """Hide, show, exclude, lock, rename or nest a collection."""

    collection: str
    visible: Annotated[bool | None, "In the viewport."] = None
    rendered: bool | None = None
    selectable: bool | None = None
    excluded: Annotated[bool | None, "Left out of the view layer altogether."] = None
    name: str | None = None
    parent: Annotated[str | None, "The collection to move it into. `Scene Collection` is the top."] = None


class CollectionInstance(Tool, name="collection_instance", title="Instance a collection"):
    """Add a light copy of a whole collection, which follows every change to the original."""

    collection: str
    name: str | None = None
    location: Point = (0, 0, 0)
    rotation: Rotation = (0, 0, 0)
    scale: Annotated[float, Between(1e-6, 1e6)] = 1


class CollectionDelete(Tool, name="collection_delete", title="Delete a collection"):
    """Delete a collection. What it holds moves up a level."""

    collection: str
    contents: Annotated[bool, "Delete what it holds too, but for what is also in another collection."] = False
