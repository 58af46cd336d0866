"""Setting and reading any of Blender's properties by name, checked against its own type information."""

import math
from typing import Any

import bpy

from ...api import Json
from ...api.errors import BridgeError
from ...blender_context import data_collections, metres_per_unit
from .lookup import choice, named, unknown
from .values import linear_colour, screen_colour

# These hold code or name files, which only the guard may judge.
_CLOSED_TYPES = ("AnimData", "Driver", "Text", "Library", "ShaderNodeScript", "IDOverrideLibrary", "PointCache")
_CLOSED_NAMES = ("custom_bytecode", "custom_bytecode_hash", "export_manta_script", "is_runtime_data")
_CLOSED_SUBTYPES = ("FILE_PATH", "DIR_PATH", "FILE_NAME")
_LENGTHS_WITH_NO_UNIT = {
    "ortho_scale": ("Camera",),
    "size": ("TextCurve",),
    "strength": ("DisplaceModifier", "VolumeDisplaceModifier"),
    "voxel_size": ("MeshToVolumeModifier", "VolumeToMeshModifier"),
}
_TYPE_NAMES = {"BOOLEAN": "true or false", "INT": "a whole number", "FLOAT": "a number", "STRING": "text"}


def apply_settings(owner: Any, settings: Json | None) -> None:
    """In the order given. A dotted name, or a nested object, reaches a part, as in `settings.quality`."""
    for path, value in (settings or {}).items():
        name, _, rest = path.partition(".")
        rna = _property(owner, name)
        is_part = rna.type == "POINTER" and not _is_data_block(rna.fixed_type) and getattr(owner, name) is not None
        if is_part and (rest or isinstance(value, dict)):
            apply_settings(getattr(owner, name), {rest: value} if rest else value)
        elif rest or rna.is_readonly:
            raise BridgeError(f"`{path}` cannot be set. Settings of {owner.bl_rna.name}: {', '.join(settable(owner))}.")
        else:
            set_property(owner, name, value)


def set_property(owner: Any, name: str, value: Any) -> None:
    rna = owner.bl_rna.properties[name]
    if rna.type == "STRING" and "vertex_group" in name and value and isinstance(owner.id_data, bpy.types.Object):
        named(owner.id_data.vertex_groups, str(value), "vertex group")  # Blender takes any name, and says nothing.
    try:
        setattr(owner, name, for_blender(owner, rna, value))
    except (TypeError, ValueError, RuntimeError, AttributeError, OverflowError) as error:
        raise BridgeError(f"`{name}` cannot be {value!r:.80}: {str(error).rpartition(': ')[2]}") from None
    if rna.type == "POINTER" and value and getattr(owner, name) is None:
        raise BridgeError(f"`{name}` cannot be {value!r:.80}: Blender does not take that one here.")
    if name == "name" and isinstance(owner, bpy.types.ID) and owner.name != value:
        raise BridgeError(f"The name {value!r:.80} is taken, or too long.")


def read_settings(owner: Any, *, changed_only: bool = False) -> Json:
    """In the form that `apply_settings` takes."""
    properties = [owner.bl_rna.properties[name] for name in settable(owner)]
    shown = (each for each in properties if not each.is_readonly and not (changed_only and _is_default(owner, each)))
    return {each.identifier: read_property(owner, each.identifier) for each in shown}


def read_property(owner: Any, name: str) -> Any:
    rna, value = owner.bl_rna.properties[name], getattr(owner, name)
    if rna.type == "POINTER":
        return getattr(value, "name", None)
    if rna.type == "FLOAT":
        return _rounded(value, unit_factor(rna))
    return sorted(value) if isinstance(value, set) else list(value) if getattr(rna, "array_length", 0) else value


def settable(owner: Any) -> list[str]:
    return [
        name
        for name, each in owner.bl_rna.properties.items()
        if each.type != "COLLECTION"
        and each.subtype not in _CLOSED_SUBTYPES
        and not name.startswith("bl_")
        and name not in _CLOSED_NAMES
        and (not each.is_readonly or (each.type == "POINTER" and not _is_data_block(each.fixed_type)))
        and not (each.type == "POINTER" and each.fixed_type.identifier in (*_CLOSED_TYPES, "Struct"))
    ]


def _property(owner: Any, name: str) -> Any:
    if name not in (valid := settable(owner)) or owner.bl_rna.identifier in _CLOSED_TYPES:
        raise unknown(f"{owner.bl_rna.name} setting", name, valid)
    return owner.bl_rna.properties[name]


def for_blender(owner: Any, rna: Any, value: Any) -> Any:
    if rna.type == "POINTER":
        return None if value in (None, "") else _data_block(rna.fixed_type, str(value))
    if rna.type == "ENUM":
        valid = rna.enum_items_static.keys()
        if rna.is_enum_flag:
            return {
                choice(each, valid, f"`{rna.identifier}`") for each in ([value] if isinstance(value, str) else value)
            }
        # Some lists are known only to Blender's setter, whose error names them.
        return next((each for each in valid if each.lower() == str(value).lower().replace(" ", "_")), value)
    if length := getattr(rna, "array_length", 0):
        if rna.subtype in ("COLOR", "COLOR_GAMMA") and isinstance(value, str):
            return (screen_colour if rna.subtype == "COLOR_GAMMA" else linear_colour)(value)[:length]
        values = list(value) if isinstance(value, list | tuple) else [value] * length
        values += [1] if rna.subtype.startswith("COLOR") and len(values) == 3 < length else []
        if len(values) != length:
            raise ValueError(f"it takes {length} values")
        return [_single(owner, rna, each) for each in values]
    return _single(owner, rna, value)


def _single(owner: Any, rna: Any, value: Any) -> Any:
    kinds = {"BOOLEAN": (bool,), "INT": (int,), "FLOAT": (int, float), "STRING": (str,)}[rna.type]
    if type(value) not in kinds:
        raise ValueError(f"it takes {_TYPE_NAMES[rna.type]}")
    if rna.type not in ("INT", "FLOAT"):
        return value
    # Past the end of its slider, a count of levels, copies or segments can hang Blender.
    multiplies = rna.type == "INT" and isinstance(owner, bpy.types.Modifier | bpy.types.Curve)
    factor, most = unit_factor(rna), rna.soft_max if multiplies else rna.hard_max
    if not rna.hard_min - 1e-6 <= value * factor <= most + 1e-6:  # Blender would clamp it, and say nothing.
        raise ValueError(f"it goes from {rna.hard_min / factor:.6g} to {most / factor:.6g}")
    return value * factor if rna.type == "FLOAT" else value


def unit_factor(rna: Any) -> float:
    owners = (getattr(bpy.types, each) for each in _LENGTHS_WITH_NO_UNIT.get(rna.identifier, ()))
    unit = "LENGTH" if any(each.bl_rna.properties[rna.identifier] == rna for each in owners) else rna.unit
    return {"ROTATION": math.pi / 180, "LENGTH": 1 / metres_per_unit()}.get(unit, 1) if rna.type == "FLOAT" else 1


def _rounded(value: Any, factor: float) -> Any:
    return float(f"{value / factor:.6g}") if isinstance(value, float) else [_rounded(each, factor) for each in value]


def _is_default(owner: Any, rna: Any) -> bool:
    value = getattr(owner, rna.identifier)
    if getattr(rna, "array_length", 0):
        return list(value) == list(rna.default_array)
    return bool(
        value == (None if rna.type == "POINTER" else rna.default_flag if isinstance(value, set) else rna.default)
    )


def _is_data_block(struct: Any) -> bool:
    return struct is not None and (struct.identifier == "ID" or _is_data_block(struct.base))


def _data_block(struct: Any, name: str) -> Any:
    properties = bpy.data.bl_rna.properties
    kinds = {properties[each].fixed_type.identifier: each for each in data_collections()}
    noun = struct.name.lower()
    while struct and struct.identifier not in kinds:
        struct = struct.base
    if struct is None:
        raise ValueError("it cannot be given by name")
    return named(getattr(bpy.data, kinds[struct.identifier]), name, noun)
