"""Objects and collections."""

from .collections import (
    collection_create,
    collection_delete,
    collection_instance,
    collection_list,
    collection_move,
    collection_set,
)
from .copies import object_delete, object_duplicate, object_join
from .properties import empty_create, object_get, object_parent, object_rename, object_select, object_set
from .transforms import object_apply_transforms, object_resize, object_set_origin, object_transform

__all__ = [
    "collection_create",
    "collection_delete",
    "collection_instance",
    "collection_list",
    "collection_move",
    "collection_set",
    "empty_create",
    "object_apply_transforms",
    "object_delete",
    "object_duplicate",
    "object_get",
    "object_join",
    "object_parent",
    "object_rename",
    "object_resize",
    "object_select",
    "object_set",
    "object_set_origin",
    "object_transform",
]
