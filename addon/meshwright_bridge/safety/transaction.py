"""An edit is all or nothing: one undo step if it succeeds, and no trace if it does not."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy

from ..api import checkpoints
from ..api.errors import BridgeError
from ..api.files import home
from ..blender_context import evaluate, in_viewport
from ..link.call import Abort, Call, Reply
from ..picture import colours
from ..watcher import Watcher
from . import snapshot, user_mode
from .changes import ChangeTracker
from .history import History
from .pixels import PixelKeeper

_RESCUES_KEPT = 5
_ROLLED_BACK = "The scene was rolled back to how it was before this call."


class NeedsRescue(Abort):
    """Undo cannot take back loading or renaming the file, so the edit must start over with a checkpoint behind it."""


class NotJustReading(Abort):
    """A script that seemed only to read is about to write. It must start over inside a transaction."""


class Edit:
    """What running code tells the transaction about itself."""

    def __init__(self, rescue: Path | None) -> None:
        self.tracker, self.pixels = ChangeTracker(), PixelKeeper()
        self.rescue = rescue
        self.foreign_steps: list[str] = []

    def note_write(self, data: Any) -> None:
        if isinstance(data, bpy.types.Image):
            self.pixels.keep()
        self.tracker.note_write(data)


class Transactions:
    def __init__(self, watcher: Watcher, history: History, catch_up: Callable[[], None]) -> None:
        self._watcher, self._history, self._catch_up = watcher, history, catch_up
        self._script_mode: user_mode.Mode | None = None

    def run(self, call: Call, work: Callable[[Edit], Reply]) -> Reply:
        try:
            return self._attempt(call, work, rescue=None)
        except NeedsRescue:
            rescue = home() / "rescued" / checkpoints.new_name()
            snapshot.save(rescue, self._watcher.document)
            checkpoints.keep_newest(rescue.parent, _RESCUES_KEPT)
            return self._attempt(call, work, rescue)

    def restore(self, folder: Path, *, keep_name: bool = True) -> None:
        self._watcher.document = snapshot.restore(folder, self._watcher.document if keep_name else "").document
        if not bpy.app.background:
            # Blender clears its modified flag a moment after a load, and would then quit without asking.
            bpy.app.timers.register(self._history.mark_modified, first_interval=0.1)

    def _attempt(self, call: Call, work: Callable[[Edit], Reply], rescue: Path | None) -> Reply:
        mode = user_mode.leave()
        document, path = self._watcher.document, bpy.data.filepath
        attempt = self._history.begin()
        if mode and mode == self._script_mode:
            user_mode.enter(mode)  # The last script ended there, so this one may count on it.
        edit = Edit(rescue)
        self._watcher.on_own_update = edit.tracker.note_updates
        with ExitStack() as context:
            try:
                try:
                    reply = work(edit)
                finally:
                    context.enter_context(in_viewport())  # The old context is gone if a file was loaded.
                    if loaded := self._watcher.document != document:
                        self._watcher.note_change(tree=True)
                final_mode = user_mode.leave()
                evaluate()
                changes = edit.tracker.finish()
                colours.show_in_viewport(changes.present("materials"))
                self._catch_up()
                call.stop.check()
            except BaseException as failure:
                self._watcher.on_own_update = None
                if rescue and (loaded or bpy.data.filepath != path):
                    self.restore(rescue, keep_name=False)
                else:
                    user_mode.leave()
                    attempt.roll_back()
                    edit.pixels.put_back()
                    self.enter(mode)
                if isinstance(failure, BridgeError):
                    raise BridgeError(f"{failure}\n{_ROLLED_BACK}", failure.code) from None
                raise
            self._watcher.on_own_update = None
            if loaded:
                self._history.add_step(call.operation.label(), rescue)
                call.extras["note"] = f"Another file was loaded. `undo` brings back the old scene, kept in {rescue}."
            elif changes:
                attempt.commit(call.operation.label(), reversed(edit.foreign_steps))
                self._watcher.note_change(tree=True)
            else:
                attempt.discard(reversed(edit.foreign_steps))
            if changes:
                call.extras["changes"] = changes.report()
            self.enter(final_mode or (None if loaded or mode == self._script_mode else mode))
            self._script_mode = final_mode
        return reply

    def enter(self, mode: user_mode.Mode | None) -> None:
        if mode and user_mode.enter(mode) and mode.pushes_steps:
            self._history.note_foreign_steps()
