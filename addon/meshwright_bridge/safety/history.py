"""Blender's undo stack, with two things that its API lacks: dropping a step, and knowing which step we are on."""

import secrets
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

import bpy

from ..api.errors import BridgeError
from ..blender_context import evaluate, overriding_preferences
from ..watcher import Happening, Watcher

_BEFORE = "Before Meshwright"
_MARKER = "meshwright_undo_step"
_MOST_STEPS, _FEWEST_STEPS = 256, 32
_NAME_BYTES = 63
_NOT_OURS = (
    "The latest change is not a Meshwright edit, so nothing was undone. "
    "The user can press Ctrl+Z in Blender, or restore an earlier turn of the chat."
)


class History:
    def __init__(self, watcher: Watcher) -> None:
        self.last_label = ""
        self._step: str | None = None  # The marker of the step that the scene stands at, if it is one of ours.
        self._recorded = False  # Whether the scene is known to equal some step.
        self._harmless = 0  # How many steps that only select or change mode may lie on top of ours.
        self._dropper = _grouped_operator("drop_step", _BEFORE)
        self._selector = _grouped_operator("select_step", "Meshwright: Select")
        watcher.listeners.append(self._happened)

    def close(self) -> None:
        bpy.utils.unregister_class(self._dropper)
        bpy.utils.unregister_class(self._selector)

    def begin(self) -> "Attempt":
        """Records the present state, in case it is in no step yet. The scene must be in Object Mode."""
        edit = bpy.context.preferences.edit
        user_records = not bpy.app.background and edit.use_global_undo and edit.undo_steps > 1
        attempt = Attempt(self, needs_own_step=not (self._recorded or user_records))
        self._push(_BEFORE, attempt.marker, _MOST_STEPS)
        return attempt

    def add_step(self, label: str, marker: str = "") -> str:
        """It takes the place of the last step, if that has this marker. One with no colon is the user's own."""
        name = f"Meshwright: {label}".encode()[:_NAME_BYTES].decode(errors="ignore")
        marker = marker or f"{secrets.token_hex(4)}:{label}"
        if marker == self._step and not self._harmless:
            self._drop(name)
        self._push(name, marker, max(bpy.context.preferences.edit.undo_steps, _FEWEST_STEPS))
        self._step, self._recorded, self._harmless, self.last_label = marker, True, 0, label
        return marker

    def add_selection_step(self) -> None:
        """As a click in Blender does, or undoing the next edit would undo the selection too. A run of them is one."""
        if not bpy.app.background:
            bpy.ops.meshwright.select_step("EXEC_DEFAULT", True)
            self.note_harmless_step()

    def note_harmless_step(self) -> None:
        self._harmless += 1

    @property
    def step(self) -> str | None:
        """The marker of the edit that the scene stands at, if it is one of ours."""
        return self._step if self._step and ":" in self._step else None

    def undo(self, gesture: str = "") -> str:
        """Takes back our newest step, or else the user's own gesture, and gives its marker."""
        step, harmless = gesture.encode().hex() or self.step, self._harmless
        if step is None or step != self._step:
            raise BridgeError(_NOT_OURS)
        # Some hand edits, such as of a text, reach no handler. Stepping back and forth shows what is really on top.
        if not self._move(bpy.ops.ed.undo):
            raise BridgeError("Blender's undo history goes back no further. The user can restore an earlier turn.")
        self._move(bpy.ops.ed.redo)
        if self._step != step:
            self._return_to(step, harmless)
        self._move(bpy.ops.ed.undo)
        return step

    def redo(self) -> str:
        if not (self._recorded and self._move(bpy.ops.ed.redo)):
            raise BridgeError("There is nothing to redo.")
        return self._step or ""

    def mark_modified(self) -> None:
        """Dropping a step that is not there does nothing else."""
        self._drop("")

    def _happened(self, happening: Happening) -> None:
        if happening == "selection":
            self._harmless += 1
        else:
            self._step = _take_marker() if happening == "undo" else None
            self._recorded, self._harmless = happening == "undo", 0

    def _push(self, name: str, marker: str, limit: int) -> None:
        # The marker is in the step alone, never in the scene: it reappears exactly when that step is restored.
        scene = next(scene for scene in bpy.data.scenes if not scene.library)
        scene[_MARKER] = marker
        try:
            with _undo_forced(limit):
                bpy.ops.ed.undo_push(message=name)
        finally:
            del scene[_MARKER]

    def _move(self, operator: Any) -> bool:
        with _undo_forced(_MOST_STEPS):
            if not operator.poll():
                return False
            operator()
        evaluate()
        return True

    def _return_to(self, marker: str, most_steps: int = _MOST_STEPS) -> None:
        taken = 0
        while taken < most_steps and self._move(bpy.ops.ed.undo):
            taken += 1
            if self._step == marker:
                return
        for _ in range(taken):
            self._move(bpy.ops.ed.redo)
        raise BridgeError(_NOT_OURS)

    def _drop(self, name: str) -> None:
        """Removes the current step and all after it, if it has this name. The scene stays as it is.

        A grouped operator replaces a step of its own name, and with zero steps allowed nothing takes its place.
        """
        passing = None if name == _BEFORE else _grouped_operator("drop_other_step", name)
        try:
            with _undo_forced(0):
                (bpy.ops.meshwright.drop_other_step if passing else bpy.ops.meshwright.drop_step)("EXEC_DEFAULT", True)
        finally:
            if passing:
                bpy.utils.unregister_class(passing)


class Attempt:
    """An edit under way. It ends in exactly one of these three ways."""

    def __init__(self, history: History, *, needs_own_step: bool) -> None:
        self.marker = secrets.token_hex(4)
        self._history, self._needs_own_step = history, needs_own_step
        self._before = history._step, history._recorded, history._harmless

    def commit(self, label: str, foreign_steps: Iterable[str], marker: str) -> str:
        self._drop_steps(foreign_steps, keep_before=self._needs_own_step)
        return self._history.add_step(label, marker)

    def discard(self, foreign_steps: Iterable[str]) -> None:
        self._drop_steps(foreign_steps, keep_before=False)

    def roll_back(self) -> None:
        self._history._push("Failed edit", "", _MOST_STEPS)
        self._history._return_to(self.marker)
        self.discard(())  # The failed step goes with it, so Redo cannot revive it.

    def _drop_steps(self, foreign_steps: Iterable[str], *, keep_before: bool) -> None:
        for name in foreign_steps:
            self._history._drop(name)
        if not keep_before:
            self._history._drop(_BEFORE)
        self._history._step, self._history._recorded, self._history._harmless = self._before


def label_of(marker: str) -> str:
    return marker.partition(":")[2]


def _undo_forced(steps: int) -> AbstractContextManager[None]:
    return overriding_preferences("edit", use_global_undo=True, undo_steps=steps, undo_memory_limit=0)


def _take_marker() -> str | None:
    markers = [scene.pop(_MARKER) for scene in bpy.data.scenes if _MARKER in scene]
    return markers[0] if markers else None


def _grouped_operator(name: str, group: str) -> type:
    members = {
        "bl_idname": f"meshwright.{name}",
        "bl_label": group or name,
        "bl_undo_group": group,
        "bl_options": {"UNDO_GROUPED", "INTERNAL"},
        "execute": lambda self, context: {"FINISHED"},
    }
    operator = type(f"MESHWRIGHT_OT_{name}", (bpy.types.Operator,), members)
    bpy.utils.register_class(operator)
    return operator
