"""From a path such as `data.lens` or `location.z` to the property, and to the curves that animate it."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...api.errors import BridgeError
from ...exchange.clips import active_curves
from ..common.lookup import named, unknown
from ..common.rna import read_property, set_property
from ..rigging.parts import bones_named, is_bone, rotation_property

_STEP = re.compile(r'\.?(\w+)|\[("(?:[^"\\\x00-\x1f]|\\["\\])*"|0|[1-9]\d{0,8})\]')
_COMPONENTS = {"x": 0, "y": 1, "z": 2, "r": 0, "g": 1, "b": 2, "a": 3}


@dataclass(frozen=True)
class Channel:
    owner: Any
    name: str
    index: int = -1
    """Of one component, or -1 for all."""
    is_custom: bool = False

    @property
    def path(self) -> str:
        """From its owner."""
        return f'["{bpy.utils.escape_identifier(self.name)}"]' if self.is_custom else self.name

    @property
    def is_turn(self) -> bool:
        """`rotation`, where Blender keeps it in another form than three angles."""
        return self.name == "rotation" and not self.is_custom and hasattr(self.owner, "rotation_quaternion")

    def stored(self) -> "Channel":
        return Channel(self.owner, rotation_property(self.owner)) if self.is_turn else self

    def curves(self) -> list[Any]:
        stored, data = self.stored(), self.owner.id_data
        if self.is_custom:
            path = ("" if self.owner == data else self.owner.path_from_id()) + self.path
        else:
            path = self.owner.path_from_id(stored.name)
        return [
            each for each in active_curves(data) if each.data_path == path and stored.index in (-1, each.array_index)
        ]

    def set(self, value: Any) -> None:
        if self.is_custom:
            return self._set_custom(value)
        if self.index >= 0:
            value = [value if at == self.index else now for at, now in enumerate(read_property(self.owner, self.name))]
        set_property(self.owner, self.name, value)
        if type(value) in (int, float) and not np.allclose(
            held := read_property(self.owner, self.name), value, atol=1e-5
        ):
            raise BridgeError(f"`{self.name}` cannot be {value}: Blender holds it to {held}.")
        return None

    def _set_custom(self, value: Any) -> None:
        holder, key = (self.owner, self.name) if self.index < 0 else (self.owner[self.name], self.index)
        now, given = np.array(holder[key]), np.array(value, object)
        if now.shape != given.shape or not all(isinstance(each, int | float) for each in given.flat):
            raise BridgeError(f"`{self.path}` takes {now.size} number(s), not {value!r:.80}.")
        holder[key] = given.astype(now.dtype).tolist()


def channels(item: Any, path: str, bones: tuple[str, ...], shape_key: str | None) -> list[Channel]:
    if shape_key is not None:
        if bones:
            raise BridgeError("Give `bones` or a `shape_key`, not both.")
        keys = getattr(item.data, "shape_keys", None)
        block = named(keys.key_blocks if keys else {}, shape_key, "shape key")
        return [_follow(block, "value" if path == "transform" else path)]
    paths = ("location", "rotation", "scale") if path == "transform" else (path,)
    return [_follow(owner, each) for owner in (bones_named(item, bones) if bones else [item]) for each in paths]


def _follow(owner: Any, path: str) -> Channel:
    path = path.replace("'", '"') if '"' not in path else path
    if not path or _STEP.sub("", path):
        raise BridgeError(f'{path!r:.200} is not a path such as `location.z` or `modifiers["Bevel"].width`.')
    steps = [(word or json.loads(key), bool(key)) for word, key in _STEP.findall(path)]
    while steps:
        step, is_key = steps.pop(0)
        if isinstance(owner, bpy.types.bpy_prop_collection):
            owner = _item(owner, step)
        elif is_key:
            return _custom(owner, str(step), steps)
        elif step == "rotation" and (is_bone(owner) or isinstance(owner, bpy.types.Object)):
            name = "rotation_euler" if rotation_property(owner) == "rotation_euler" else step
            return Channel(owner, name, _component(steps, 3))
        elif (rna := owner.bl_rna.properties.get(step)) is None:
            raise unknown(f"{owner.bl_rna.name} property", step, _animatable(owner))
        elif rna.type not in ("POINTER", "COLLECTION"):
            return _plain(owner, rna, steps)
        elif (owner := getattr(owner, step)) is None:
            raise BridgeError(f"`{path}` leads nowhere: there is no `{step}`.")
    if hasattr(owner, "default_value"):
        return _follow(owner, "default_value")
    raise BridgeError(f"`{path}` is not a value that can be animated. Go on to one of its properties.")


def _item(collection: Any, step: str | int) -> Any:
    if isinstance(step, str):
        return named(collection, step, "item")
    with suppress(IndexError):
        return collection[step]
    raise unknown("item", step, collection.keys())


def _plain(owner: Any, rna: Any, rest: list[tuple[Any, bool]]) -> Channel:
    name = rna.identifier
    if not rna.is_animatable or rna.is_readonly:
        raise BridgeError(f"Blender cannot animate `{name}`. It can: {', '.join(_animatable(owner))}.")
    is_rotation = name in ("rotation_euler", "rotation_quaternion", "rotation_axis_angle")
    if is_rotation and hasattr(owner, "matrix_basis") and name != rotation_property(owner):
        raise BridgeError(f"{owner.name!r} turns in {owner.rotation_mode} mode, and ignores `{name}`. Use `rotation`.")
    index = _component(rest, getattr(rna, "array_length", 0))
    is_after_w = rna.subtype in ("QUATERNION", "AXISANGLE") and rest and isinstance(rest[0][0], str)
    return Channel(owner, name, index + bool(is_after_w))


def _custom(owner: Any, name: str, rest: list[tuple[Any, bool]]) -> Channel:
    try:
        numbers = {key: np.array(value) for key, value in owner.items() if not hasattr(value, "keys")}
    except TypeError:
        numbers = {}
    value = named({key: each for key, each in numbers.items() if each.dtype.kind in "bif"}, name, "custom number")
    return Channel(owner, name, _component(rest, value.size * value.ndim), is_custom=True)


def _component(rest: list[tuple[Any, bool]], length: int) -> int:
    if not rest:
        return -1
    step = rest[0][0]
    index = step if isinstance(step, int) else _COMPONENTS.get(step.lower(), length)
    if len(rest) > 1 or index >= length:
        raise BridgeError(f"That property has no part {step!r}. It has {length or 'no'} components.")
    return index


def _animatable(owner: Any) -> list[str]:
    return [name for name, rna in owner.bl_rna.properties.items() if rna.is_animatable and not rna.is_readonly]
