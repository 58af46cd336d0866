"""The operations, one module a family, and the one path that every call takes to them."""

from collections.abc import Callable
from typing import Any

from ..api import bench_operations, operations, window_operations
from ..api.errors import BridgeError
from ..api.operations import Effect
from ..api.permissions import Need, Permission
from ..link.call import Call, NeedsApproval, Outcome, Reply
from ..safety.transaction import Edit, NotJustReading
from . import export, inspector, observer, outline, pictures, proof, render, scene, script, shape, time_travel, view
from .services import Job, Services

_HANDLERS: dict[type, Callable[[Any, Job], Any]] = {
    operations.Ping: lambda _operation, _job: Reply({}),
    operations.ExecuteCode: script.execute,
    operations.ExecuteStrictly: script.execute,
    operations.GetObjectsSummary: scene.summarise,
    operations.GetObjectDetail: scene.describe,
    operations.JumpToObject: view.jump,
    operations.Look: pictures.look,
    operations.Overview: observer.overview,
    operations.Observe: observer.observe,
    operations.DrawPreview: pictures.preview,
    operations.Export: export.export,
    operations.Undo: time_travel.undo,
    operations.Redo: time_travel.redo,
    operations.SaveCheckpoint: time_travel.save_checkpoint,
    operations.RestoreCheckpoint: time_travel.restore_checkpoint,
    window_operations.ReadOutline: outline.read,
    window_operations.Select: outline.select,
    window_operations.Rename: outline.rename,
    window_operations.SetVisible: outline.set_visible,
    window_operations.Inspect: inspector.inspect,
    window_operations.SetModifierInput: inspector.set_input,
    window_operations.Pick: pictures.pick,
    window_operations.SetFrame: pictures.set_frame,
    bench_operations.MeasureShape: shape.measure,
    window_operations.Render: render.render,
}


def perform(services: Services, call: Call) -> Outcome:
    handle = _HANDLERS[type(call.operation)]

    def work(edit: Edit | None = None) -> Any:
        return handle(call.operation, Job(call, services, edit))

    if call.effect.edits and call.terms.document not in ("", services.watcher.document):
        raise BridgeError("The user has opened another file in Blender, so this edit was not run.")
    if call.effect.edits and call.terms.ask_before_edits:
        need = Need(Permission.EDIT, call.operation.label())
        if not call.may(need):
            raise NeedsApproval(need)
    if call.effect in (Effect.EDIT, Effect.RUN_CODE):
        heights = proof.present_heights() if call.terms.evidence else None
        reply = services.transactions.run(call, work)
        if call.terms.evidence and (changes := services.transactions.last_changes):
            picture = getattr(call.operation, "picture", False)
            return proof.with_evidence(reply, changes, Job(call, services, None), picture=picture, heights=heights)
        return reply
    try:
        outcome: Outcome = work()
    except NotJustReading:
        call.effect = Effect.RUN_CODE
        return perform(services, call)
    return outcome
