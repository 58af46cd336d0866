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
from .pace import Pace
from .watcher import Watcher

MAX_WAIT_FOR_USER_S = 20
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
        self._arrived, self._pace = threading.Event(), Pace()

    def submit(self, call: Call) -> None:
        """Safe from any thread."""
        self._queue.append(call)
        self._arrived.set()

    def wait_for_work(self, seconds: float) -> None:
        self._arrived.clear()
        if not self._queue:
            self._arrived.wait(seconds)

    def run_ready(self, *, connected: bool) -> None:
        self._queue.extendleft(reversed(self._waiting))
        self._waiting.clear()
        with self._pace.turn():
            if connected and self._pace.doze_s:
                self.wait_for_work(self._pace.doze_s)
            self._run_until(time.monotonic() + self._pace.turn_s)

    @property
    def _hands_on(self) -> bool:
        """Dragging a slider is no operator, and shows only as a stream of changes."""
        return time.monotonic() - self._watcher.last_hand_edit < _HANDS_ON_S

    def _run_until(self, until: float) -> None:
        in_burst = False
        while self._queue and time.monotonic() < until:
            call = self._queue.popleft()
            if call.stop.reason:
                call.finish(call, call.stop.reason)
            elif call.effect is Effect.READ or not (obstacle := self._obstacle(call)):
                self._run(call)
                in_burst |= call.effect.edits or call.terms.burst
                if in_burst and not (self._hands_on or bpy.app.background):
                    self.wait_for_work(self._pace.linger_s)
            elif call.sequel:  # It may be waiting for that very render.
                call.finish(call, call.sequel)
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
        hands_on = self._hands_on and time.monotonic() - call.queued < _MAX_WAIT_FOR_HANDS_S
        if call.effect.edits and (hands_on or any(earlier.effect.edits for earlier in self._waiting)):
            return "the user is editing in Blender"
        return None

    def _run(self, call: Call) -> None:
        call.begin(call)
        call.extras = dict(call.earlier_extras)
        started = time.perf_counter()
        try:
            with call.hush.held(), self._watcher.own_work(), in_viewport():
                outcome = self._perform(call)
            if call.operation.EFFECT is Effect.READ:
                call.extras["seconds"] = time.perf_counter() - started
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
