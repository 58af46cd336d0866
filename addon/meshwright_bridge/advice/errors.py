"""One rule for each way in which a script gets Blender's API wrong."""

import ast
import re
from collections.abc import Iterator
from typing import Any

import bmesh
import bpy

from . import moves
from .near import did_you_mean, listed, near
from .site import Site

_OPERATOR = re.compile(r"bpy\.ops\.(\w+\.\w+)")


def advise(error: BaseException, site: Site) -> str:
    said, node = str(error), site.node
    if match := re.search(r'enum "(.*?)" not found in \((.*?)\)', said):
        return did_you_mean(near(match[1], re.findall(r"'(.*?)'", match[2])))
    if match := re.search(r"Node type (\w+) undefined", said):
        return _node_type(match[1])
    if "could not be found" in said and (match := _OPERATOR.search(said)):
        return _missing_operator(match[1])
    if "poll() failed" in said:
        active = bpy.context.view_layer.objects.active
        subject = f"the active object is {active.name!r} ({active.type})" if active else "no object is active"
        return f"The mode is {bpy.context.mode}, and {subject}. Set the active object and mode that it needs first."
    match node:
        case ast.Call(func=function) if isinstance(error, TypeError):
            return _parameters(function, site)
        case ast.Subscript(value=owner, slice=key):
            return _missing_item(site.value(owner), site.value(key), ast.unparse(owner))
        case ast.Attribute(value=owner, attr=name) if isinstance(error, AttributeError):
            # Before Python 3.12, a failed assignment does not name its object.
            return _missing_attribute(site.value(owner) if error.obj is None else error.obj, name, owner, site)
        case ast.Attribute(value=owner, attr="default_value"):
            return _wrong_value(site.value(owner))
    return ""


def _missing_item(owner: Any, key: Any, written: str) -> str:
    if isinstance(owner, bpy.types.NodesModifier) and hasattr(owner, "properties") and owner.node_group:
        sockets = [each for each in owner.node_group.interface.items_tree if getattr(each, "in_out", "") == "INPUT"]
        known = listed(f"{each.identifier} ({each.name})" for each in sockets)
        return f"Use `{written}.properties.inputs.{key}.value`, and then `update_tag()` on the object. Inputs: {known}."
    if not isinstance(owner, bpy.types.bpy_prop_collection):
        return ""
    if len(owner) and isinstance(owner[0], bpy.types.NodeSocket):
        names = [socket.name for socket in owner if socket.enabled]
        close = (
            [moves.SOCKETS[key]]
            if moves.SOCKETS.get(key) in names
            else near(key, names)
            if isinstance(key, str)
            else []
        )
        return f"{did_you_mean(close)} {_sockets(owner)}".strip()
    if isinstance(key, str):
        return did_you_mean(near(key, owner.keys())) or f"It holds: {listed(owner.keys())}."
    return ""


def _sockets(sockets: Any) -> str:
    shown = (f"[{index}] {each.name!r} ({each.type})" for index, each in enumerate(sockets) if each.enabled)
    return f"As it is now set, {sockets[0].node.bl_idname} has: {listed(shown)}. Pick sockets by name."


def _wrong_value(socket: Any) -> str:
    if not isinstance(socket, bpy.types.NodeSocket):
        return ""
    siblings = socket.node.outputs if socket.is_output else socket.node.inputs
    return f"That socket is {socket.name!r} ({socket.type}). {_sockets(siblings)}"


def _missing_attribute(owner: Any, name: str, written: ast.expr, site: Site) -> str:
    if owner is None and isinstance(written, ast.Call) and isinstance(written.func, ast.Attribute) and written.args:
        return _missing_item(site.value(written.func.value), site.value(written.args[0]), "")
    if owner is bmesh.ops:
        return did_you_mean(near(name, dir(bmesh.ops))) + " A cylinder is `create_cone` with equal radii." * (
            "cyl" in name
        )
    if isinstance(owner, bpy.types.bpy_struct):
        for kind in type(owner).__mro__:
            if move := moves.ATTRIBUTES.get((kind.__name__, name)):
                return move
    if hasattr(type(owner), name) or name in getattr(getattr(owner, "bl_rna", None), "properties", ()):
        return ""  # It exists, and is read-only.
    advice = did_you_mean(near(name, [each for each in dir(owner) if not each.startswith(("_", "bl_"))]))
    if isinstance(owner, bpy.types.Node) and (sockets := near(name.removeprefix("use_"), owner.inputs.keys())):
        return f"Many of a node's settings are inputs: try `.inputs[{sockets[0]!r}].default_value`. {advice}"
    return advice


def _node_type(wanted: str) -> str:
    kinds = [name for name in dir(bpy.types) if re.match(r"(Shader|Geometry|Function|Compositor|)Node[A-Z]", name)]
    if moves.NODES.get(wanted) in kinds:
        return did_you_mean([moves.NODES[wanted]])
    # Many of the nodes that Geometry Nodes uses are named as shader nodes.
    same_ending = [
        kind for kind in kinds if kind.partition("Node")[2] == wanted.partition("Node")[2] and kind != wanted
    ]
    return did_you_mean(same_ending or near(wanted, set(kinds) - {wanted}))


def _missing_operator(wanted: str) -> str:
    every = list(_operators())
    close = [moves.OPERATORS[wanted]] if moves.OPERATORS.get(wanted) in every else near(wanted, every)
    return f"{did_you_mean([f'bpy.ops.{name}' for name in close])} {_keywords(close[0])}" if close else ""


def _operators() -> Iterator[str]:
    for family in dir(bpy.ops):
        yield from (f"{family}.{name}" for name in dir(getattr(bpy.ops, family)))


def _keywords(name: str) -> str:
    family, _, member = name.partition(".")
    properties = getattr(getattr(bpy.ops, family), member).get_rna_type().properties
    names = (each.identifier for each in properties if each.identifier != "rna_type" and not each.is_hidden)
    return f"`{name}` takes: {listed(names)}."


def _parameters(function: ast.expr, site: Site) -> str:
    written = ast.unparse(function)
    if match := _OPERATOR.fullmatch(written):
        return _keywords(match[1])
    owner = site.value(function.value) if isinstance(function, ast.Attribute) else None
    if owner is bmesh.ops or isinstance(owner, bpy.types.bpy_struct | bpy.types.bpy_prop_collection):
        signature = re.search(r"\w+\(.*\)", getattr(site.value(function), "__doc__", None) or "")
        return f"It is `{signature[0][:400]}`." if signature else ""
    return ""
