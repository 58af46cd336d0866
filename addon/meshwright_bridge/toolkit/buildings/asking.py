"""The operations that only look at a plan."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit import buildings as api
from ..common.values import writable
from ..floorplan import checks, editing
from ..floorplan.checks import Issue
from ..floorplan.describing import facts_of
from ..floorplan.drawing import drawing_of
from ..floorplan.nodes import Node, to_json
from .reading import Reading
from .writing import signature_of

_MOST_ISSUES = 100


def find_nodes(order: api.FindNodes) -> Json:
    plan = Reading().plan
    nodes = plan.within(plan.find(order.within, Node)) if order.within else list(plan)
    found = [
        node for node in nodes if order.type in (None, node.TYPE) and (order.name or "").lower() in node.name.lower()
    ]
    return {"count": len(found), "nodes": [to_json(node) for node in found[: order.limit]], "version": plan.version()}


def describe_node(order: api.DescribeNode) -> Json:
    scene = Reading()
    node = scene.plan.find(order.id, Node)
    issues = [each.message for each in (*checks.errors(scene.plan), *_warnings(scene)) if node.id in each.nodes]
    is_edited = node.id in scene.found and scene.found[node.id].is_edited
    state = {"edited_by_hand": is_edited, "issues": issues, "version": scene.plan.version()}
    return to_json(node) | facts_of(scene.plan, node) | state


def export_json(order: api.ExportJson) -> Json:
    document = editing.export(_with_a_plan().plan)
    if not order.path:
        return document
    (file := writable(order.path)).write_text(json.dumps(document, indent=1), encoding="utf-8")
    return {"path": str(file), "count": len(document["nodes"]), "version": document["version"]}


def validate_scene(_order: api.ValidateScene) -> Json:
    scene = _with_a_plan()
    errors, warnings = list(checks.errors(scene.plan)), list(_warnings(scene))
    return {
        "valid": not (errors or warnings),
        "errors": _listed(errors),
        "warnings": _listed(warnings),
        "counts": dict(Counter(node.TYPE for node in scene.plan)),
        "version": scene.plan.version(),
    }


def check_collisions(order: api.CheckCollisions) -> Json:
    plan = _with_a_plan().plan
    holder = plan.find(order.within, Node) if order.within else None
    ids = {node.id for node in ([holder, *plan.within(holder)] if holder else plan)}
    found = [each for each in checks.collisions(plan) if each.nodes[0] in ids or (holder and holder.id in each.nodes)]
    return {"count": len(found), "collisions": _listed(found)}


def _with_a_plan() -> Reading:
    if not ((scene := Reading()).plan.nodes or scene.notes):
        raise BridgeError("The scene has no floor plan. `create_room` starts one.")
    return scene


def _warnings(scene: Reading) -> Iterator[Issue]:
    yield from scene.notes
    yield from checks.warnings(scene.plan)
    for identity, found in scene.found.items():
        drawing = drawing_of(scene.plan, node := scene.plan.nodes[identity])
        if drawing and signature_of(drawing, found.record.unit) != found.record.drawing:
            remedy = "It was edited by hand, so only a `rebuild` change" if found.is_edited else "The next edit"
            yield Issue("out_of_date", (identity,), f"The mesh of {node} is behind the plan. {remedy} renews it.")


def _listed(issues: list[Issue]) -> list[Json]:
    return [asdict(each) for each in issues[:_MOST_ISSUES]]
