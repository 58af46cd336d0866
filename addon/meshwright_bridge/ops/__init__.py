"""The operations, one module a family, and the one path that every call takes to them."""

from collections.abc import Callable
from typing import Any

from ..api import bench_operations, file_operations, official_operations, operations, window_operations
from ..api.errors import BridgeError
from ..api.operations import Effect
from ..api.permissions import Need, Permission
from ..link.call import Call, Outcome, Reply, Unfinished
from ..picture.survey import Survey
from ..safety.transaction import Edit, NotJustReading
from . import (
    docs,
    export,
    file_summaries,
    import_file,
    inspector,
    observer,
    outline,
    pictures,
    proof,
    render,
    scene,
    screen,
    script,
    shape,
    time_travel,
    toolkit,
    view,
)
from .services import Job, Services

_HANDLERS: dict[type, Callable[[Any, Job], Any]] = {
    operations.Ping: lambda _operation, job: Reply({"revision": job.services.watcher.revision}),
    operations.ExecuteCode: script.execute,
    operations.ExecuteStrictly: script.execute,
    operations.GetObjectsSummary: scene.summarise,
    operations.GetObjectDetail: scene.describe,
    operations.GetSelection: scene.selection,
    operations.JumpToObject: view.jump,
    operations.Look: pictures.look,
    operations.Overview: observer.overview,
    operations.Observe: observer.observe,
    operations.DrawPreview: pictures.preview,
    operations.Undo: time_travel.undo,
    operations.Redo: time_travel.redo,
    operations.SaveCheckpoint: time_travel.save_checkpoint,
    operations.RestoreCheckpoint: time_travel.restore_checkpoint,
    operations.LoadScene: time_travel.load_scene,
    operations.OpenFile: time_travel.open_file,
    official_operations.GetDatablocks: file_summaries.datablocks,
    official_operations.GetMissingFiles: file_summaries.missing_files,
    official_operations.GetLibraries: file_summaries.libraries,
    official_operations.GetPathInfo: file_summaries.path_info,
    official_operations.GetUsageGuess: file_summaries.usage_guess,
    official_operations.ScreenshotWindow: screen.shoot,
    official_operations.ScreenshotArea: screen.shoot,
    official_operations.DescribeWindow: screen.describe,
    official_operations.JumpToTab: screen.jump_to_tab,
    official_operations.JumpToEditor: screen.jump_to_editor,
    official_operations.JumpToData: view.jump_to_data,
    official_operations.RenderToPath: render.render_to_path,
    official_operations.RenderThumbnail: render.render_to_path,
    official_operations.GetApiDocs: docs.read,
    official_operations.SearchApi: docs.search,
    official_operations.SearchManual: docs.search,
    file_operations.Export: export.export,
    file_operations.SaveCopy: export.save_copy,
    file_operations.ListMissingPresets: export.list_missing,
    file_operations.ImportFile: import_file.append,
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
_PREPARERS: dict[type, Callable[[Any, Job], Outcome]] = {file_operations.ImportFile: import_file.read}
"""The slow first half of an edit, which runs before its transaction."""


def perform(services: Services, call: Call) -> Outcome:
    handle: Callable[[Any, Job], Any] = _HANDLERS.get(type(call.operation), toolkit.perform)

    def work(edit: Edit | None = None) -> Any:
        job = Job(call, services, edit)
        return call.sequel.then(job) if call.sequel else handle(call.operation, job)

    if call.effect.edits and call.terms.document not in ("", services.watcher.document):
        raise BridgeError("The user has opened another file in Blender, so this edit was not run.")
    if call.effect.edits and call.terms.ask_before_edits:
        call.require(Need(Permission.EDIT, call.operation.label()))
    if not call.prepared and (prepare := _PREPARERS.get(type(call.operation))):
        return prepare(call.operation, Job(call, services, None))
    if call.effect in (Effect.EDIT, Effect.RUN_CODE):
        before = Survey() if call.terms.evidence else None
        reply = services.transactions.run(call, work)
        if isinstance(reply, Unfinished):
            return reply
        if call.terms.evidence and (changes := services.transactions.last_changes):
            picture = getattr(call.operation, "picture", bool(call.prepared))
            return proof.with_evidence(reply, changes, Job(call, services, None), picture=picture, before=before)
        return reply
    try:
        outcome: Outcome = work()
    except NotJustReading:
        call.effect = Effect.RUN_CODE
        return perform(services, call)
    return outcome
