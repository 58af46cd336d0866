"""An edit is all or nothing: one undo step if it succeeds, and no trace if it does not."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from ..api import checkpoints
from ..api.errors import BridgeError
from ..blender_context import evaluate, in_viewport
from ..link.call import Abort, Call, Reply
from ..picture import colours
from ..watcher import Watcher
from . import poses, snapshot, user_mode
from .changes import Changes, ChangeTracker
from .history import History, label_of
from .pixels import PixelKeeper

_PIXEL_STEPS_KEPT = 3
_ROLLED_BACK = "The scene was rolled back to how it was before this call."


class NeedsRescue(Abort):
    """Undo cannot take back loading or renaming the file, so the edit must start over with a checkpoint behind it."""


class _Rescue(NamedTuple):
    folder: Path
    earlier: "tuple[str, _Rescue] | None"
    """The label and the way back of the step before, if that loaded a file too."""


class NotJustReading(Abort):
    """A script that seemed only to read is about to write. It must start over inside a transaction."""


class Edit:
    """What running code tells the transaction about itself."""

    def __init__(self, rescue: Path | None, mode: user_mode.Mode | None) -> None:
        self.tracker, self.pixels = ChangeTracker(), PixelKeeper()
        self.rescue = rescue
        self.mode = mode
        """The mode that the user was in, and is taken back to."""
        self.foreign_steps: list[str] = []
        self._poses = poses.read()
        self._editors = [(area, area.ui_type) for area in _areas()]

    def put_back(self) -> None:
        """What undo leaves out."""
        self.pixels.put_back()
        poses.write(self._poses)
        areas = _areas()
        for area, kind in self._editors:
            if area in areas and area.ui_type != kind:
                area.ui_type = kind

    def note_write(self, data: Any) -> None:
        if isinstance(data, bpy.types.Image):
            self.pixels.keep(data)
        self.tracker.note_write(data)


def _areas() -> list[Any]:
    return [area for window in bpy.context.window_manager.windows for area in window.screen.areas]


class Transactions:
    def __init__(self, watcher: Watcher, history: History, catch_up: Callable[[], None]) -> None:
        self._watcher, self._history, self._catch_up = watcher, history, catch_up
        self.last_changes = Changes()
        self._script_mode: user_mode.Mode | None = None
        # What Blender's undo cannot bring back, by the marker of the step.
        self._rescues: dict[str, _Rescue] = {}
        self._pixels: dict[str, PixelKeeper] = {}

    def run(self, call: Call, work: Callable[[Edit], Reply]) -> Reply:
        try:
            return self._attempt(call, work, rescue=None)
        except NeedsRescue:
            rescue = checkpoints.checkpoints_folder() / checkpoints.new_name()
            snapshot.save(rescue, self._watcher.document)
            return self._attempt(call, work, rescue)

    def undo(self, gesture: str = "") -> str:
        if not gesture and (step := self._history.step) in self._rescues:
            folder, earlier = self._rescues[step]
            self.restore(folder, keep_name=False)
            if earlier:
                with in_viewport():
                    self._rescues = {self._history.add_step(earlier[0]): earlier[1]}
            return label_of(step)
        return self._travel(lambda: self._history.undo(gesture))

    def redo(self) -> str:
        return self._travel(self._history.redo)

    def restore(self, folder: Path, *, keep_name: bool = True) -> None:
        self._watcher.document = snapshot.restore(folder, self._watcher.document if keep_name else "").document
        self.keep_modified()

    def keep_modified(self) -> None:
        """Blender clears its modified flag a moment after a load, and would then quit without asking."""
        if not bpy.app.background:
            bpy.app.timers.register(self._history.mark_modified, first_interval=0.1)

    def _travel(self, move: Callable[[], str]) -> str:
        present = {step: keeper.present() for step, keeper in self._pixels.items()}
        mode = user_mode.leave()
        try:
            step = move()
        except BridgeError:
            for keeper in present.values():
                keeper.put_back()  # Stepping back and forth frees an image that the edit had made.
            raise
        finally:
            if not user_mode.current():
                self._enter(mode)
        if step in present:
            self._pixels[step].put_back()
            self._pixels[step] = present[step]
        return label_of(step)

    def _attempt(self, call: Call, work: Callable[[Edit], Reply], rescue: Path | None) -> Reply:
        mode = user_mode.leave()
        document, path = self._watcher.document, bpy.data.filepath
        before = self._history.step
        attempt = self._history.begin()
        gesture = call.terms.gesture
        if mode and mode == self._script_mode and not gesture:
            user_mode.enter(mode)  # The last script ended there, so this one may count on it.
        edit = Edit(rescue, mode)
        with ExitStack() as context:
            try:
                with self._watcher.reporting_to(edit.tracker.note_updates):
                    try:
                        reply = work(edit)
                    finally:
                        context.enter_context(in_viewport())  # The old context is gone if a file was loaded.
                        edit.pixels.finish()
                        loaded = self._watcher.document != document
                        rescue = rescue if loaded or bpy.data.filepath != path else None
                    final_mode = user_mode.leave()
                    evaluate()
                self.last_changes = changes = edit.tracker.finish()
                colours.show_in_viewport(changes.present("materials"))
                self._catch_up()
                call.stop.check()
            except BaseException as failure:
                if rescue:
                    self.restore(rescue, keep_name=False)
                else:
                    user_mode.leave()
                    attempt.roll_back()
                    edit.put_back()
                    self._enter(mode)
                if isinstance(failure, BridgeError):
                    raise BridgeError(f"{failure}\n{_ROLLED_BACK}", failure.code) from None
                raise
            if changes or rescue:
                label = call.operation.label()
                foreign = reversed(edit.foreign_steps)
                marker = gesture.encode().hex() or (call.step if call.step == before else "")
                call.step = self._history.add_step(label) if loaded else attempt.commit(label, foreign, marker)
                self._keep_ways_back(call.step, before, edit.pixels, rescue)
                self._watcher.note_change(tree=True)
                call.extras["changes"] = call.extras.get("changes") or changes.report()  # A script's, over its polls'.
            else:
                attempt.discard(reversed(edit.foreign_steps))
            if loaded:
                call.extras["note"] = f"Another file was loaded. `undo` brings back the old scene, kept in {rescue}."
            if gesture:
                self._enter(mode)
            else:
                self._enter(final_mode or (None if loaded or mode == self._script_mode else edit.mode))
                self._script_mode = final_mode
        return reply

    def _keep_ways_back(self, step: str, before: str | None, pixels: PixelKeeper, rescue: Path | None) -> None:
        if rescue:
            earlier = (label_of(before), self._rescues[before]) if before in self._rescues else None
            self._rescues = {step: _Rescue(rescue, earlier)}
        if pixels.kept and not (step == before and step in self._pixels):
            self._pixels = dict([*self._pixels.items(), (step, pixels)][-_PIXEL_STEPS_KEPT:])

    def _enter(self, mode: user_mode.Mode | None) -> None:
        if mode and user_mode.enter(mode) and mode.name == "SCULPT":
            self._history.note_harmless_step()
