"""One object's facts, and the inputs of its Geometry Nodes."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ..api import Json
from ..api.errors import BridgeError
from ..api.window_operations import Inspect, SetModifierInput
from ..blender_context import metres_per_unit
from ..evidence import census
from ..link.call import Reply
from ..picture import colours
from ..picture.bounds import bounds_of, with_descendants
from .outline import object_with
from .services import Job

_KINDS = {"NodeSocketFloat": "float", "NodeSocketInt": "int", "NodeSocketBool": "bool", "NodeSocketVector": "vector"}


def inspect(operation: Inspect, _job: Job) -> Reply:
    item = object_with(operation.id)
    graph, family = bpy.context.evaluated_depsgraph_get(), list(with_descendants([item]))
    bounds = bounds_of(family, with_children=False)
    return Reply(
        {
            "id": operation.id,
            "name": item.name,
            "type": item.type,
            "children": len(family) - 1,
            "size_m": None if bounds.empty else bounds.size_m,
            "triangles": sum(census.count(member.evaluated_get(graph)).triangles for member in family),
            "materials": [
                {"name": slot.material.name, "colour": colours.apparent(slot.material)}
                for slot in item.material_slots
                if slot.material
            ],
            "modifiers": [
                {"name": each.name, "shown": each.show_viewport, "inputs": list(_inputs(each))}
                for each in item.modifiers
            ],
            "metres_per_unit": metres_per_unit(),
            "linked": bool(item.library),
        }
    )


def set_input(operation: SetModifierInput, job: Job) -> Reply:
    item = object_with(operation.id)
    modifier = item.modifiers.get(operation.modifier)
    found = next((each for each in _inputs(modifier) if each["socket"] == operation.socket), None) if modifier else None
    if found is None or operation.axis >= len(found["values"]):
        raise BridgeError(f"{item.name} no longer has that input.")
    value = min(max(operation.value, found["low"]), found["high"])
    values = found["values"]
    values[operation.axis] = (
        round(value) if found["kind"] == "int" else bool(value) if found["kind"] == "bool" else float(value)
    )
    write_input(modifier, operation.socket, values if found["kind"] == "vector" else values[0])
    item.update_tag()
    assert job.edit
    job.edit.note_write(item)
    return Reply({})


def _inputs(modifier: Any) -> Iterator[Json]:
    group = modifier.node_group if modifier.type == "NODES" else None
    for socket in group.interface.items_tree if group else ():
        if socket.item_type != "SOCKET" or socket.in_out != "INPUT" or socket.hide_in_modifier:
            continue
        kind = _KINDS.get(socket.socket_type)
        if kind and (value := read_input(modifier, socket.identifier)) is not None:
            yield {
                "socket": socket.identifier,
                "name": socket.name,
                "kind": kind,
                "subtype": getattr(socket, "subtype", "NONE"),
                "values": np.nan_to_num(np.array(value, float).ravel()).tolist(),
                "low": float(np.nan_to_num(getattr(socket, "min_value", 0))),
                "high": float(np.nan_to_num(getattr(socket, "max_value", 1))),
            }


# Blender 5.2 moved a modifier's inputs from custom properties to RNA.


def read_input(modifier: Any, identifier: str) -> Any:
    """None if an attribute feeds it."""
    if hasattr(modifier, "properties"):
        entry = getattr(modifier.properties.inputs, identifier, None)
        return getattr(entry, "value", None) if getattr(entry, "type", "VALUE") == "VALUE" else None
    return None if modifier.get(f"{identifier}_use_attribute") else modifier.get(identifier)


def write_input(modifier: Any, identifier: str, value: Any) -> None:
    if hasattr(modifier, "properties"):
        getattr(modifier.properties.inputs, identifier).value = value
    elif isinstance(value, list):
        modifier[identifier][:] = value
    else:
        modifier[identifier] = value
