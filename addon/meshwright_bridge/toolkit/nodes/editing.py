"""Changing and reading the nodes of a material, a group, a light or the world."""

from typing import Any

import bpy

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.nodes import Node, NodeEdit, NodeGroupCreate, NodeInspect, Stop
from ...exchange.shaders import upstream
from ..common.lookup import named, object_named, to_change
from ..common.rna import apply_settings, read_property, read_settings
from ..common.values import linear_colour
from .graph import add_node, feed, in_use, input_of, key_of, output_of, shown_colour
from .groups import expose, from_interface, interface_of, new_group
from .layout import arrange, keeping_tidy
from .limits import refuse_huge

_MOST_LISTED = 200


def node_edit(order: NodeEdit) -> Json:
    if not (order.nodes or order.remove or order.inputs or order.outputs or order.arrange):
        raise BridgeError("Give `nodes`, `remove`, `inputs`, `outputs` or `arrange`.")
    if order.kind == "world" and not order.tree and bpy.context.scene.world is None:
        to_change(bpy.context.scene).world = bpy.data.worlds.new("World")
    tree = tree_to_change(_owner(order))
    with keeping_tidy(tree):
        for name in order.remove:
            tree.nodes.remove(named(tree.nodes, name, "node"))
        result = _build(tree, order)
    if order.arrange:
        arrange(tree)
    return result


def node_group_create(order: NodeGroupCreate) -> Json:
    group = new_group(order.name, order.kind)
    group.use_fake_user = True  # Or it would be lost on saving, until something uses it.
    if order.kind == "geometry":
        group.links.new(group.nodes[0].outputs[0], group.nodes[1].inputs[0])
    result = _build(group, order)
    arrange(group)
    return {"group": group.name} | result


def node_inspect(order: NodeInspect) -> Json:
    owner = _owner(order)
    if (tree := owner if order.kind == "group" else owner.node_tree) is None:
        return {"nodes": {}}
    if order.node:
        return _describe(named(tree.nodes, order.node, "node"), whole=True)
    result: Json = {"nodes": {node.name: _describe(node) for node in tree.nodes[:_MOST_LISTED]}}
    if len(tree.nodes) > _MOST_LISTED:
        result["other_nodes"] = tree.nodes.keys()[_MOST_LISTED:]
    if order.kind == "group":
        for side in ("input", "output"):
            result[f"{side}s"] = [
                {
                    "name": each.name,
                    "type": each.socket_type.removeprefix("NodeSocket").lower(),
                    "default": from_interface(each, getattr(each, "default_value", None)),
                }
                for each in interface_of(tree, side.upper())
            ]
    return result


def tree_to_change(owner: Any) -> Any:
    if isinstance(to_change(owner), bpy.types.NodeTree):
        return owner
    if owner.node_tree is None or (bpy.app.version < (5, 0) and not owner.use_nodes):
        owner.use_nodes = True
    return owner.node_tree


def _owner(order: NodeEdit | NodeInspect) -> Any:
    if order.kind == "light":
        return object_named(order.tree, "LIGHT").data
    if order.kind == "world" and not order.tree and bpy.context.scene.world:
        return bpy.context.scene.world
    owners = {"material": bpy.data.materials, "group": bpy.data.node_groups, "world": bpy.data.worlds}
    return named(owners[order.kind], order.tree, order.kind)


def _build(tree: Any, order: NodeEdit | NodeGroupCreate) -> Json:
    if (order.inputs or order.outputs) and tree.is_embedded_data:
        raise BridgeError("Only a node group has `inputs` and `outputs` of its own.")
    for side, sockets in (("INPUT", order.inputs), ("OUTPUT", order.outputs)):
        for socket in sockets:
            expose(tree, socket, side)
    nodes = [_set_up(tree, wanted) for wanted in order.nodes]
    for node, wanted in zip(nodes, order.nodes, strict=True):
        for key, value in (wanted.inputs or {}).items():
            for each in value if _is_list_of_links(value) else [value]:
                feed(input_of(node, key), _source(tree, each[1:]) if _is_link(each) else each)
        if wanted.inputs and node in upstream(list(node.inputs)):
            raise BridgeError(f"{node.name} cannot feed itself, and these links make a loop.")
        if tree.type == "GEOMETRY":
            refuse_huge(node, {each.identifier: getattr(each, "default_value", None) for each in interface_of(tree)})
    if broken := next((link for link in tree.links if not link.is_valid and link.to_node in nodes), None):
        raise BridgeError(f"{broken.from_node.name} cannot feed {broken.to_node.name}.{broken.to_socket.name}.")
    loose = [node.name for node in nodes if in_use(node.outputs) and not any(each.is_linked for each in node.outputs)]
    return {"nodes": tree.nodes.keys()[-_MOST_LISTED:]} | ({"feeding_nothing": loose} if loose else {})


def _set_up(tree: Any, wanted: Node) -> Any:
    if not wanted.type:
        node = named(tree.nodes, wanted.name, "node")
    elif wanted.name in tree.nodes:
        raise BridgeError(f"There is already a node {wanted.name!r}. Leave `type` out to change it.")
    else:
        node = add_node(tree, wanted.type)
        node.name = node.label = wanted.name
        if hasattr(node, "pair_with_output"):  # Half a zone does nothing.
            end = tree.nodes.new(node.bl_idname.replace("Input", "Output"))
            end.name = f"{wanted.name} Output"
            node.pair_with_output(end)
    apply_settings(node, wanted.settings)
    if wanted.value is not None:
        if node.type not in ("VALUE", "RGB"):
            raise BridgeError(f"{node.name!r} is not a Value or RGB node. Use `inputs` or `settings`.")
        feed(node.outputs[0], wanted.value)
    if wanted.ramp:
        _set_ramp(node, wanted.ramp)
    return node


def _set_ramp(node: Any, stops: tuple[Stop, ...]) -> None:
    if not hasattr(node, "color_ramp"):
        raise BridgeError(f"{node.name!r} has no ramp. A ValToRGB node has.")
    elements = node.color_ramp.elements
    while len(elements) > 1:
        elements.remove(elements[-1])
    elements[0].position, elements[0].color = stops[0].at, linear_colour(stops[0].colour)
    for stop in stops[1:]:
        elements.new(stop.at).color = linear_colour(stop.colour)


def _is_link(value: object) -> bool:
    return isinstance(value, str) and value.startswith("@")


def _is_list_of_links(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(map(_is_link, value))


def _source(tree: Any, path: str) -> Any:
    name, _, output = (path, "", "0") if path in tree.nodes or "." not in path else path.rpartition(".")
    return output_of(named(tree.nodes, name, "node"), output)


def _describe(node: Any, *, whole: bool = False) -> Json:
    """In the form that `node_edit` takes."""
    common, inputs = bpy.types.Node.bl_rna.properties, in_use(node.inputs)
    settings = read_settings(node)
    parts = {
        "type": node.bl_idname,
        "settings": {
            name: value for name, value in settings.items() if name not in common or (name == "mute" and value)
        },
        "inputs": {key_of(each, inputs): value for each in inputs if (value := _feeding(each)) is not None or whole},
        "outputs": [key_of(each, in_use(node.outputs)) for each in in_use(node.outputs)] if whole else None,
        "value": _value(node.outputs[0]) if node.type in ("VALUE", "RGB") else None,
        "ramp": [
            {"at": round(each.position, 4), "colour": shown_colour(each.color)}
            for each in (node.color_ramp.elements if hasattr(node, "color_ramp") else ())
        ],
    }
    return {name: part for name, part in parts.items() if part not in (None, [], {})}


def _feeding(socket: Any) -> Any:
    if not socket.is_linked:
        return None if socket.hide_value else _value(socket)
    links = [
        f"@{each.from_node.name}.{key_of(each.from_socket, in_use(each.from_node.outputs))}" for each in socket.links
    ]
    return links[0] if len(links) == 1 else links


def _value(socket: Any) -> Any:
    return read_property(socket, "default_value") if hasattr(socket, "default_value") else None
