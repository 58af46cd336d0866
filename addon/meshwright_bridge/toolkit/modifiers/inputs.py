"""The inputs of a Geometry Nodes modifier."""

from typing import Any

import numpy as np

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.base import MAX_POINTS
from ...ops.inspector import read_input, write_input
from ..common.lookup import choice, unknown
from ..common.rna import for_blender, unit_factor


def set_inputs(modifier: Any, values: Json | None) -> None:
    if values and not getattr(modifier, "node_group", None):
        raise BridgeError("Only a NODES modifier with a `node_group` has `inputs`. Use `settings`.")
    for name, value in (values or {}).items():
        if (socket := _sockets(modifier).get(name)) is None:
            raise unknown("input", name, _sockets(modifier))
        try:
            write_input(modifier, socket.identifier, _checked(modifier, socket, value))
        except (TypeError, ValueError, OverflowError) as error:
            raise BridgeError(f"The input {name!r} cannot be {value!r:.80}: {error}") from None
        if value not in (None, "") and read_input(modifier, socket.identifier) is None:
            raise BridgeError(f"The input {name!r} is fed by an attribute, so a value would have no effect.")
    modifier.id_data.update_tag()


def inputs_of(modifier: Any) -> Json:
    return {name: _shown(modifier, socket) for name, socket in _sockets(modifier).items()}


def _sockets(modifier: Any) -> dict[str, Any]:
    """By name, or by identifier where two have the same name."""
    items = modifier.node_group.interface.items_tree if getattr(modifier, "node_group", None) else ()
    sockets = [each for each in items if getattr(each, "in_out", "") == "INPUT" and hasattr(each, "default_value")]
    names = [each.name for each in sockets]
    return {each.name if names.count(each.name) == 1 else f"{each.name} ({each.identifier})": each for each in sockets}


def _checked(modifier: Any, socket: Any, value: Any) -> Any:
    rna = socket.bl_rna.properties["default_value"]
    if rna.type == "ENUM":
        menu = _menu(modifier, socket)
        return menu[choice(str(value).strip(), menu, f"choice of {socket.name!r}") if value not in menu else value]
    value = for_blender(socket, rna, value)
    if rna.type in ("INT", "FLOAT") and hasattr(socket, "min_value"):
        is_count = rna.type == "INT" and "seed" not in socket.name.lower()
        low, high = socket.min_value, min(socket.max_value, MAX_POINTS) if is_count else socket.max_value
        if not all(low - 1e-6 <= each <= high + 1e-6 for each in (value if isinstance(value, list) else [value])):
            raise ValueError(f"it goes from {low / unit_factor(rna):.7g} to {high / unit_factor(rna):.7g}")
    return float(value) if rna.type == "FLOAT" and not rna.array_length else value


def _menu(modifier: Any, socket: Any) -> Json:
    """What to store for each choice: its name since Blender 5.2, and its number before."""
    if hasattr(modifier, "properties"):
        entry = getattr(modifier.properties.inputs, socket.identifier)
        return {each.name: each.identifier for each in entry.bl_rna.properties["value"].enum_items}
    return {each[1]: each[4] for each in modifier.id_properties_ui(socket.identifier).as_dict().get("items") or ()}


def _shown(modifier: Any, socket: Any) -> Any:
    rna, value = socket.bl_rna.properties["default_value"], read_input(modifier, socket.identifier)
    if value is None or rna.type == "POINTER":
        return value and value.name
    if rna.type == "ENUM":
        return next((name for name, stored in _menu(modifier, socket).items() if stored == value), None)
    return (np.array(value, float) / unit_factor(rna)).round(5).tolist() if rna.type == "FLOAT" else value
