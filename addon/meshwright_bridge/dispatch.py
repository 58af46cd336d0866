"""The queue between the socket thread and Blender's main thread."""

import threading
import time
from collections import deque
from collections.abc import Callable

import bpy

from .api.errors import BridgeError, Code
from .api.operations import Effect
from .blender_context import in_viewport
from .link.call import Call, NeedsApproval, Outcome, as_bridge_error
from .watcher import Watcher

MAX_WAIT_FOR_USER_S = 20
_TICK_BUDGET_S, _LINGER_S = 0.05, 0.008
_HANDS_ON_S, _MAX_WAIT_FOR_HANDS_S = 0.2, 2
# Add-ons keep modal operators running all day, so only Blender's own tools count.
_TOOL_FAMILIES = {
    *("ARMATURE", "CURVE", "GIZMOGROUP", "GRAPH", "GREASE_PENCIL", "MESH", "NODE", "OBJECT"),
    *("PAINT", "POSE", "SCULPT", "SCULPT_CURVES", "TRANSFORM", "UV"),
}


class Dispatcher:
    def __init__(
        self, perform: Callable[[Call], Outcome], watcher: Watcher, after_edit: Callable[[Call], None]
    ) -> None:
        self._perform, self._watcher, self._after_edit = perform, watcher, after_edit
        self._queue: deque[Call] = deque()
        self._waiting: list[Call] = []
        self._arrived = threading.Event()

    def submit(self, call: Call) -> None:
        """Safe from any thread."""
        self._queue.append(call)
        self._arrived.set()

    def wait_for_work(self, seconds: float) -> None:
        self._arrived.clear()
        if not self._queue:
            self._arrived.wait(seconds)

    def run_ready(self) -> None:
        self._queue.extendleft(reversed(self._waiting))
        self._waiting.clear()
        until = time.monotonic() + _TICK_BUDGET_S
        while self._queue and time.monotonic() < until:
            call = self._queue.popleft()
            if call.stop.reason:
                call.finish(call, call.stop.reason)
            elif call.effect is Effect.READ or not (obstacle := self._obstacle(call)):
                self._run(call)
                if call.effect.edits:
                    self.wait_for_work(_LINGER_S)  # A burst of edits then costs one redraw, not one each.
            elif time.monotonic() - call.queued > MAX_WAIT_FOR_USER_S:
                call.finish(call, BridgeError(f"Nothing was done, because {obstacle}. Try again after.", Code.BUSY))
            else:
                self._waiting.append(call)

    def _obstacle(self, call: Call) -> str | None:
        if bpy.app.background:
            return None
        if call.effect.edits and (bpy.app.is_job_running("RENDER") or bpy.app.is_job_running("OBJECT_BAKE")):
            return "Blender is rendering"
        for window in bpy.context.window_manager.windows:
            for operator in window.modal_operators:
                if operator.bl_idname.partition("_OT_")[0] in _TOOL_FAMILIES:
                    return f"the user is in the middle of {operator.name!r} in Blender"
        # Dragging a slider is no operator, and shows only as a stream of changes.
        now = time.monotonic()
        hands_on = now - self._watcher.last_hand_edit < _HANDS_ON_S and now - call.queued < _MAX_WAIT_FOR_HANDS_S
        if call.effect.edits and (hands_on or any(earlier.effect.edits for earlier in self._waiting)):
            return "the user is editing in Blender"
        return None

    def _run(self, call: Call) -> None:
        call.begin(call)
        call.extras.clear()
        try:
            with call.hush.held(), self._watcher.own_work(), in_viewport():
                outcome = self._perform(call)
        except NeedsApproval as blocked:
            call.ask(call, blocked.need)
        except Exception as error:
            call.finish(call, as_bridge_error(error))
        else:
            try:
                if call.effect.edits:
                    self._after_edit(call)
            finally:
                call.finish(call, outcome)
