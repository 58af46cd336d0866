"""Notices what changes in Blender, and whether the user or the bridge changed it."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

import bpy

from .api import Json
from .blender_context import evaluate

Happening = Literal["hand_edit", "selection", "undo", "load"]


class Watcher:
    def __init__(self, document: str | None) -> None:
        self.document = document or secrets.token_hex(8)
        self.revision = 0
        self.loaded_by_hand = False
        self.last_hand_edit = 0.0
        self.listeners: list[Callable[[Happening], None]] = []
        self.on_foreign_change: Callable[[], None] = lambda: None
        """Called before Blender redraws, so that the app's questions are waiting when it has."""
        self._on_own_update: Callable[[Any], None] | None = None
        self._own = self._unseen = self._settling = self._tree_changed = False
        self._published = self._shown = self._object_count = 0
        self._selection: object = None
        self._polled: tuple[Callable[[], object], object] | None = None
        self._by_hand = False
        self._handlers = {
            name: bpy.app.handlers.persistent(lambda *arguments, method=method: method(*arguments))
            for name, method in {
                "depsgraph_update_post": self._updated,
                "frame_change_post": lambda *_: self.note_change(tree=False),
                "undo_post": lambda *_: self._replaced("undo"),
                "redo_post": lambda *_: self._replaced("undo"),
                "load_post": lambda *_: self._replaced("load"),
            }.items()
        }
        self._attach()

    def close(self) -> None:
        for name, handler in self._handlers.items():
            if handler in (handlers := getattr(bpy.app.handlers, name)):
                handlers.remove(handler)

    def note_change(self, *, tree: bool) -> None:
        if not self._unseen:
            self.revision += 1
            self._tree_changed |= tree

    def take_change(self) -> Json | None:
        """All that happened since the last time, as one event."""
        if self._published == self.revision:
            return None
        change = {"revision": self.revision, "tree": self._tree_changed, "by_hand": self._by_hand}
        self._published, self._tree_changed, self._by_hand = self.revision, False, False
        return change

    def expect_change_of(self, read: Callable[[], object]) -> None:
        """For what no handler reports. It is read on every tick, until it first differs."""
        self._polled = read, read()

    def polled_has_changed(self) -> bool:
        if changed := self._polled is not None and self._polled[0]() != self._polled[1]:
            self._polled = None
        return changed

    def settle(self) -> None:
        """Catches up with what no handler reports."""
        shown = bpy.context.view_layer.as_pointer()
        if shown != self._shown:  # Another scene or view layer.
            self._shown = shown
            self.note_change(tree=True)
        if self._settling:  # An undo or a load is followed by an update of everything, which is no hand edit.
            evaluate()
            self._settling = False

    @contextmanager
    def own_work(self) -> Iterator[None]:
        evaluate()
        self._own, revision = True, self.revision
        try:
            yield
        finally:
            self._attach()  # Scripts like to clear the handler lists.
            evaluate()
            self._own = self._settling = False
            if self.revision != revision:
                self._selection = _selection()
                self._object_count = len(bpy.context.view_layer.depsgraph.objects)

    @contextmanager
    def reporting_to(self, listener: Callable[[Any], None]) -> Iterator[None]:
        """Passes on the dependency graph's updates during our own work."""
        self._on_own_update = listener
        try:
            yield
        finally:
            self._on_own_update = None

    @contextmanager
    def unseen(self) -> Iterator[None]:
        """For passing changes that are put back, and are no news to anyone."""
        evaluate()
        before, self._unseen = self._unseen, True
        try:
            yield
        finally:
            evaluate()
            self._unseen = before

    def _attach(self) -> None:
        for name, handler in self._handlers.items():
            if handler not in (handlers := getattr(bpy.app.handlers, name)):
                handlers.append(handler)

    def _updated(self, _scene: Any, depsgraph: Any) -> None:
        updates = list(depsgraph.updates)
        if not updates or depsgraph.mode != "VIEWPORT":
            return
        if self._own:
            self.note_change(tree=True)
            if self._on_own_update:
                self._on_own_update(updates)
            return
        selection, count = self._selection, self._object_count
        self._selection = _selection()
        selection_moved = self._selection != selection
        self.note_change(tree=selection_moved or not all(map(_leaves_tree_alone, updates)))
        only_scene = all(isinstance(update.id, bpy.types.Scene) for update in updates)
        if only_scene or self._settling:
            self._object_count = len(depsgraph.objects)
        if self._settling:
            return
        if only_scene and selection_moved and self._object_count == count:  # Hiding an object deselects it too.
            self._tell("selection")
        else:
            self.last_hand_edit = time.monotonic()
            self._tell("hand_edit")
        self.on_foreign_change()

    def _replaced(self, happening: Happening) -> None:
        if happening == "load":
            self.document, self.loaded_by_hand = secrets.token_hex(8), not self._own
        self._settling = True
        self.note_change(tree=True)
        self._tell(happening)

    def _tell(self, happening: Happening) -> None:
        self._by_hand |= happening != "selection" and not self._own
        for listener in self.listeners:
            listener(happening)


def _selection() -> object:
    objects = bpy.context.view_layer.objects
    return objects.active and (objects.active.name, objects.active.mode), objects.selected.keys()


def _leaves_tree_alone(update: Any) -> bool:
    """Dragging and sculpting send a stream of these, and the scene tree need not be read again for each."""
    return not isinstance(update.id, bpy.types.Scene | bpy.types.Collection) and bool(
        update.is_updated_transform or update.is_updated_geometry or update.is_updated_shading
    )
