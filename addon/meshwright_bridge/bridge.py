"""One bridge: wires the socket, the main-thread queue and the scene's watcher together."""

import os
import secrets
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import bpy

from .api import Json
from .api.checkpoints import engine_folder, keep_newest, new_name
from .api.errors import BridgeError
from .api.instances import Instance, Kind
from .api.processes import ADDON_VERSION
from .dispatch import Dispatcher
from .link import hush
from .link.call import Call, print_failure
from .link.listener import Listener
from .link.router import Router, describe
from .ops import perform
from .ops.services import Services
from .safety.history import History
from .watcher import Watcher


class Bridge:
    def __init__(
        self,
        kind: Kind,
        instance_id: str | None = None,
        document: str | None = None,
        on_status: Callable[[], None] = lambda: None,
    ) -> None:
        instance_id = instance_id or secrets.token_hex(4)
        token = secrets.token_urlsafe(32)
        self._on_status = on_status
        self._watcher = Watcher(document)
        self._history = History(self._watcher)
        self._router = Router(lambda call: self._dispatcher.submit(call), lambda: self.instance)
        self._listener = Listener(token, self._router)
        self._services = Services(self._watcher, self._history, self._listener.catch_up)
        self._dispatcher = Dispatcher(partial(perform, self._services), self._watcher, self._after_edit)
        if not hush.NEEDED:  # There, waking the socket thread in another add-on's operator could crash Blender.
            self._watcher.on_foreign_change = self._publish_change
        self._saved_revision = 0
        self.status = (False, "")
        self.instance = Instance(
            id=instance_id,
            kind=kind,
            pid=os.getpid(),
            port=self._listener.port,
            token=token,
            blender_version=bpy.app.version_string,
            file=bpy.data.filepath,
            document=self._watcher.document,
            started=time.time(),
            addon_version=ADDON_VERSION,
        )
        self._listener.start()
        self.instance.announce()

    def tick(self) -> None:
        try:
            self._watcher.settle()
            self._dispatcher.run_ready(connected=self._router.connected)
            self._publish()
        except Exception as error:
            print_failure(error)  # Blender drops a timer that raises, and the link would die with it.

    def wait_for_work(self, seconds: float) -> None:
        self._dispatcher.wait_for_work(seconds)

    def answer_anyone(self, port: int | None) -> None:
        self._listener.answer_anyone(port)

    def withdraw(self) -> None:
        """Safe from any thread."""
        self.instance.path.unlink(missing_ok=True)
        self._listener.close()

    def close(self) -> None:
        self.withdraw()
        self._history.close()
        self._watcher.close()

    def _after_edit(self, call: Call) -> None:
        if self.instance.kind == "engine" and self._watcher.revision != self._saved_revision:
            self._save_engine(call)
        self._publish()

    def _save_engine(self, call: Call) -> None:
        """Its scene exists nowhere else, so an edit is on disk before it is answered."""
        folder = engine_folder(self.instance.id)
        try:
            with call.hush.held(), self._watcher.own_work():
                self._services.save_checkpoint(folder / new_name())
        except BridgeError as error:
            call.extras["note"] = f"This edit would not survive a crash. {error}"
        else:
            self._saved_revision = self._watcher.revision
            keep_newest(folder, 1)

    def _publish(self) -> None:
        if (bpy.data.filepath, self._watcher.document) != (self.instance.file, self.instance.document):
            by_hand = self._watcher.document != self.instance.document and self._watcher.loaded_by_hand
            self.instance = replace(self.instance, file=bpy.data.filepath, document=self._watcher.document)
            self._broadcast({"event": "instance", "opened_by_hand": by_hand} | describe(self.instance))
            self.instance.announce()
        self._publish_change()
        if self._watcher.polled_has_changed():
            self._broadcast({"event": "view_moved"})
        if (status := (self._router.connected, self._history.last_label)) != self.status:
            self.status = status
            self._on_status()

    def _publish_change(self) -> None:
        if change := self._watcher.take_change():
            self._broadcast({"event": "changed"} | change)

    def _broadcast(self, event: Json) -> None:
        self._listener.soon(partial(self._router.broadcast, event))
