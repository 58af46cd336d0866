"""Finding things by name, with errors that name what there is."""

import fnmatch
from collections.abc import Iterable
from typing import Any

import bpy

from ...advice.near import did_you_mean, listed, near
from ...api.errors import BridgeError
from ...safety.guard import current


def named(collection: Any, name: str, noun: str) -> Any:
    """From anything with `get` and `keys`: a collection of `bpy.data`, modifiers, bones, nodes or a dict."""
    if "\0" not in name and (found := collection.get(name)) is not None:
        return found
    raise unknown(noun, name, collection.keys())


def unknown(noun: str, name: object, valid: Iterable[str]) -> BridgeError:
    valid = list(valid)
    hint = did_you_mean(near(str(name), valid))
    return BridgeError(
        " ".join(filter(None, [f"There is no {noun} {name!r:.200}.", hint, f"There are: {listed(valid)}."]))
    )


def choice(value: object, valid: Iterable[str], noun: str) -> str:
    """One of Blender's identifiers, in any case, and with spaces for underscores."""
    by_plain = {each.lower(): each for each in valid}
    if (found := by_plain.get(str(value).strip().lower().replace(" ", "_"))) is None:
        raise unknown(noun, value, by_plain.values())
    return found


def object_named(name: str, *types: str) -> Any:
    item = named(bpy.data.objects, name, "object")
    if types and item.type not in types:
        raise BridgeError(f"{name!r} is of type {item.type}, and this needs {' or '.join(types)}.")
    return item


def objects_named(names: Iterable[str], *types: str) -> list[Any]:
    """A name that no object has is tried as a pattern, among the scene's objects of those types."""
    found: list[Any] = []
    for name in names:
        if name in bpy.data.objects or not any(mark in name for mark in "*?"):
            found.append(object_named(name, *types))
            continue
        fitting = [item for item in bpy.context.scene.objects if not types or item.type in types]
        if not (matches := [item for item in fitting if fnmatch.fnmatchcase(item.name, name.replace("[", "[[]"))]):
            raise unknown("object matching", name, (item.name for item in fitting))
        found += matches
    if not found:
        raise BridgeError("Name at least one object.")
    return list(dict.fromkeys(found))


def to_change(data: Any) -> Any:
    """Gives the data-block back, once it is known to be this file's own. It will be in the change list."""
    if not data.is_editable:
        raise BridgeError(f"{data.name!r} is linked from another file, and can be changed only there.")
    if current.guard:
        current.guard.edit.note_write(data)
    return data


def modifier_of(item: Any, kind: str) -> Any:
    """Its first of that type, or None."""
    return next((each for each in item.modifiers if each.type == kind), None)
