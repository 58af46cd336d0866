"""Geometry Nodes as an object's modifier: its inputs, and what it makes."""

from typing import Any

import bpy

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.base import MAX_FACES
from ...api.toolkit.nodes import GeonodeInspect, GeonodeRealize, GeonodeSet
from ...blender_context import evaluated_copy
from ...evidence import census
from ...evidence.solids import geometry_of
from ...ops.inspector import read_input, write_input
from ..common.acting import acting_on, without_modifiers
from ..common.lookup import choice, named, object_named, to_change
from ..common.values import refuse_past
from .graph import key_of, socket_named
from .groups import for_interface, from_interface, interface_of, new_group
from .layout import arrange
from .limits import refuse_huge
from .sketch import Flow, Sketch


def geonode_set(order: GeonodeSet) -> Json:
    item = to_change(object_named(order.object))
    group = named(bpy.data.node_groups, order.group, "node group") if order.group else None
    fitting = {each.name: each for each in _modifiers(item) if group in (None, each.node_group)}
    if order.modifier:
        modifier = named(fitting, order.modifier, "Geometry Nodes modifier")
    elif len(fitting) > 1:
        raise BridgeError(f"Say which `modifier`: {', '.join(fitting)}.")
    elif fitting:
        (modifier,) = fitting.values()
    elif group:
        modifier = _attach(item, group)
    else:
        raise BridgeError(f"{item.name!r} has no Geometry Nodes. Name a `group` to add.")
    set_inputs(modifier, order.inputs or {})
    with acting_on([item]):
        return _report(item, modifier)


def set_inputs(modifier: Any, values: Json) -> None:
    sockets = _inputs(modifier)
    chosen = {socket_named(sockets, key, "input"): value for key, value in values.items()}
    given = {socket.identifier: _checked(modifier, socket, value) for socket, value in chosen.items()}
    present = {each.identifier: read_input(modifier, each.identifier) for each in sockets}
    if any(isinstance(each, int | float) for each in given.values()):
        _refuse_growth(modifier.node_group, present, present | given)
    for identifier, value in given.items():
        write_input(modifier, identifier, value)
    modifier.id_data.update_tag()


def _refuse_growth(group: Any, present: Json, wanted: Json) -> None:
    for node in group.nodes:
        try:
            refuse_huge(node, present)
        except BridgeError:
            continue  # The user has made it that large, and may.
        refuse_huge(node, wanted)


def geonode_inspect(order: GeonodeInspect) -> Json:
    item = object_named(order.object)
    is_evaluated = item.evaluated_get(bpy.context.evaluated_depsgraph_get()).is_evaluated
    counts = count_of(item)._asdict() if is_evaluated else {"note": "It is switched off, so nothing can be counted."}
    return {"modifiers": [_describe(each) for each in _modifiers(item)]} | counts


def geonode_realize(order: GeonodeRealize) -> Json:
    item = to_change(object_named(order.object, "MESH"))
    if not (shown := [each for each in _modifiers(item) if each.show_viewport]):
        raise BridgeError(f"{item.name!r} has no Geometry Nodes that are switched on.")
    if item.data.shape_keys:
        raise BridgeError(f"{item.name!r} has shape keys, which this would lose.")
    end = item.modifiers.find(shown[-1].name) + 1
    applied = [each for each in item.modifiers[:end] if each.show_viewport]
    with acting_on([item]), without_modifiers(item.modifiers[end:]):
        refuse_past(MAX_FACES, count_of(item).triangles, "triangles")
        graph = Sketch(new_group("Realize", "geometry"))
        graph.give("Geometry", graph("RealizeInstances", graph.given("Geometry")))
        last = _attach(item, graph.tree)
        scene = bpy.context.evaluated_depsgraph_get()
        mesh = evaluated_copy(item, scene)
        geometry = geometry_of(item.evaluated_get(scene))
        left_out = [kind for kind in ("curves", "pointcloud", "volume", "grease_pencil") if getattr(geometry, kind)]
        item.modifiers.remove(last)
        bpy.data.node_groups.remove(graph.tree)
    if not mesh.vertices:
        raise BridgeError(f"The nodes of {item.name!r} make no mesh.")
    names, old = [each.name for each in applied], item.data
    for each in applied:
        item.modifiers.remove(each)
    item.data, name = mesh, old.name
    if not old.users:
        bpy.data.meshes.remove(old)
    mesh.name = name
    return {"applied": names, "faces": len(mesh.polygons)} | ({"left_out": left_out} if left_out else {})


def finish(item: Any, graph: Sketch, geometry: Flow) -> Json:
    """Puts a preset's group on the object. Its inputs start at their defaults."""
    graph.give("Geometry", geometry)
    arrange(graph.tree)
    with acting_on([item]):
        result = _report(item, _attach(item, graph.tree))
    if not (result["triangles"] or result["instances"]):
        raise BridgeError(
            " ".join(["With these objects and settings, that makes nothing.", *result.get("warnings", ())])
        )
    return result


def count_of(item: Any) -> census.Census:
    return census.count(item.evaluated_get(bpy.context.evaluated_depsgraph_get()))


def _attach(item: Any, group: Any) -> Any:
    outputs = interface_of(group, "OUTPUT")
    if group.type != "GEOMETRY" or not outputs or outputs[0].socket_type != "NodeSocketGeometry":
        raise BridgeError(f"{group.name!r} is not a Geometry Nodes group whose first output is geometry.")
    if (modifier := item.modifiers.new(group.name, "NODES")) is None:
        raise BridgeError(f"An object of type {item.type} cannot have Geometry Nodes.")
    modifier.node_group = group
    return modifier


def _modifiers(item: Any) -> list[Any]:
    return [each for each in item.modifiers if each.type == "NODES" and each.node_group]


def _inputs(modifier: Any) -> list[Any]:
    return [each for each in interface_of(modifier.node_group) if hasattr(each, "default_value")]


def _checked(modifier: Any, socket: Any, value: Any) -> Any:
    rna, present = socket.bl_rna.properties["default_value"], read_input(modifier, socket.identifier)
    if rna.subtype == "FILE_PATH" or (present is None and rna.type != "POINTER"):
        raise BridgeError(f"`{socket.name}` is fed by an attribute or names a file, and cannot be set here.")
    if menu := _menu(modifier, socket):
        return menu[choice(value, menu, f"`{socket.name}`")]
    given = for_interface(socket, value)
    if given == modifier.id_data:
        raise BridgeError(f"`{socket.name}` cannot be the object itself.")
    return given


def _menu(modifier: Any, socket: Any) -> Json:
    """What to store for each choice. Before Blender 5.2 it is a number."""
    if socket.socket_type != "NodeSocketMenu":
        return {}
    if hasattr(modifier, "properties"):
        items = getattr(modifier.properties.inputs, socket.identifier).bl_rna.properties["value"].enum_items
        return {each.name.replace(" ", "_"): each.identifier for each in items}
    items = modifier.id_properties_ui(socket.identifier).as_dict()["items"]
    return {name.replace(" ", "_"): number for _, name, _, _, number in items}


def _report(item: Any, modifier: Any) -> Json:
    counts = count_of(item)._asdict()  # First, as it brings the warnings up to date.
    return {"object": item.name} | _describe(modifier) | counts


def inputs_of(modifier: Any) -> Json:
    sockets = _inputs(modifier)
    return {key_of(each, sockets): _value(modifier, each) for each in sockets}


def _describe(modifier: Any) -> Json:
    inputs, warnings = inputs_of(modifier), [each.message for each in modifier.node_warnings]
    described = {"modifier": modifier.name, "group": modifier.node_group.name, "inputs": inputs}
    return described | ({"warnings": warnings} if warnings else {})


def _value(modifier: Any, socket: Any) -> Any:
    value = read_input(modifier, socket.identifier)
    if menu := _menu(modifier, socket):
        return next((name for name, stored in menu.items() if stored == value), None)
    return from_interface(socket, value)
