"""A widget for each kind of thing that the agent adds to a turn."""

import asyncio
import json
from functools import partial
from pathlib import Path

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame

from meshwright.core.events import Tasks
from meshwright.core.measures import describe_size
from meshwright.core.side_loop import computed_aside
from meshwright.core.text import tr
from meshwright.store.chats import Notice, Saved, Step, Text
from meshwright.ui.chat.markup import render_markdown, sections
from meshwright.ui.chat.text_views import CodeBox, Prose
from meshwright.ui.images import Thumbnail
from meshwright.ui.theme import icon
from meshwright.ui.widgets import (
    OneLine,
    button,
    clear,
    column,
    icon_button,
    label,
    panel,
    restyle,
    row,
    show_folder,
    spawn_for,
)
from meshwright_bridge.api import Json

_PICTURE_SIDE = 220
_NAMES_SHOWN = 4
_MARKS = {"running": ("●", "busy"), "done": ("✓", "good"), "failed": ("✕", "error"), "stopped": ("■", "muted")}


class EntryView(QFrame):
    def refresh(self) -> None:
        """What it shows has changed."""


class TextView(EntryView):
    """Drawn at once to know its height. Colouring code, and what streams in later, is done on another thread."""

    def __init__(self, entry: Text, section: int, tasks: Tasks) -> None:
        super().__init__()
        self._entry, self._section, self._tasks = entry, section, tasks
        self._drawing: asyncio.Task[object] | None = None
        self.prose = Prose(tr("Reply"))
        self.setLayout(column(self.prose, margin=(2, 2)))
        self.prose.show_html(render_markdown(text := self._text(), coloured=False))
        self._shown = "" if "```" in text else text
        self.refresh()

    def refresh(self) -> None:
        if self._text() != self._shown and (self._drawing is None or self._drawing.done()):
            self._drawing = spawn_for(self, self._tasks, self._draw)

    def _text(self) -> str:
        return "".join(sections(self._entry.text)[self._section : self._section + 1])

    async def _draw(self) -> None:
        while (text := self._text()) != self._shown:
            self.prose.show_html(await computed_aside(partial(render_markdown, text)))
            self._shown = text


class StepView(EntryView):
    def __init__(self, step: Step, unfolded: set[int], tasks: Tasks) -> None:
        super().__init__()
        self.setObjectName("card")
        self._step, self._unfolded, self._tasks = step, unfolded, tasks
        self._mark, self._time, self._summary = label(wrap=False), label(style="muted", wrap=False), label()
        self._warnings = label(style="busy")
        self._picture, self._details = column(), column(spacing=4)
        self.fold_button = icon_button("right", tr("Details"), self._toggle)
        self._mark.setFixedWidth(14)
        self._header = panel(row(self._mark, OneLine(step.title, "title"), self._time, self.fold_button, spacing=6))
        self.setLayout(
            column(self._header, self._summary, self._warnings, self._details, self._picture, margin=(10, 6), spacing=4)
        )
        self.refresh()

    def refresh(self) -> None:
        step, is_open = self._step, id(self._step) in self._unfolded
        mark, style = _MARKS[step.state]
        states = {"running": tr("Running"), "done": tr("Done"), "failed": tr("Failed"), "stopped": tr("Stopped")}
        self._mark.setText(mark)
        self._mark.setAccessibleName(states[step.state])
        restyle(self._mark, style)
        self._time.setText(f"{step.seconds:.1f} s" if step.seconds >= 0.1 else f"{step.seconds * 1000:.0f} ms")
        self._time.setHidden(not step.seconds)
        changes = describe_changes(step.changes, None if is_open else _NAMES_SHOWN)
        if size := step.report.get("size_m"):
            triangles = tr("Triangles: {count:,}").format(count=step.report.get("triangles", 0))
            changes += f"\n{describe_size(size)} · {triangles}"
        self._warnings.setText("\n".join(step.report.get("warnings", ())))
        self._warnings.setHidden(not self._warnings.text())
        self._summary.setText(step.output[:400] if step.state == "failed" else changes)
        self._summary.setHidden(not self._summary.text())
        restyle(self._summary, "error" if step.state == "failed" else "muted")
        if step.picture and self._picture.isEmpty():
            for picture in (step.picture, *step.more_pictures):
                self._picture.addWidget(Thumbnail(picture, _PICTURE_SIDE, self._tasks))
        self.fold_button.setIcon(icon("down" if is_open else "right"))
        clear(self._details)
        if is_open and step.arguments:
            code = str(step.arguments.get("code") or json.dumps(step.arguments, ensure_ascii=False))
            self._details.addWidget(CodeBox(code, tr("Script")).coloured(self._tasks))
        if is_open and step.output:
            self._details.addWidget(label(tr("Blender's answer"), "muted"))
            self._details.addWidget(CodeBox(step.output, tr("Blender's answer"), most_lines=6))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._header.geometry().contains(event.position().toPoint()):
            self.fold_button.click()

    def _toggle(self) -> None:
        self._unfolded ^= {id(self._step)}
        self.refresh()


class NoticeView(EntryView):
    def __init__(self, notice: Notice) -> None:
        super().__init__()
        self.setLayout(column(label(notice.text, "error" if notice.is_error else "muted"), margin=(2, 2)))


class SavedView(EntryView):
    def __init__(self, saved: Saved) -> None:
        super().__init__()
        self._saved = saved
        self._names, self._notes = OneLine(style="muted"), label(style="muted")
        self._files = panel(row(self._names, button(tr("Open folder"), self._show_folder, "quiet")))
        self.setLayout(column(self._files, self._notes, margin=(2, 0), spacing=2))
        self.refresh()

    def refresh(self) -> None:
        self._names.setText(tr("Saved {name}").format(name=", ".join(Path(file).name for file in self._saved.files)))
        self._notes.setText(" ".join(self._saved.notes))
        self._files.setHidden(not self._saved.files)
        self._notes.setHidden(not self._saved.notes)

    def _show_folder(self) -> None:
        show_folder(Path(self._saved.files[0]).parent)


def describe_changes(changes: Json, most: int | None) -> str:
    """Names the objects and materials. Other data is named only when the edit has none of those."""
    verbs = {"added": tr("Added {names}"), "changed": tr("Changed {names}"), "removed": tr("Removed {names}")}
    lines, main = [], ("objects", "materials")
    has_main = any(kind in changes.get(verb, ()) for verb in verbs for kind in main)
    for verb, sentence in verbs.items():
        groups, unlisted = changes.get(verb, {}), changes.get("unlisted", {}).get(verb, {})
        kinds = [kind for kind in main if kind in groups] if has_main else list(groups)
        names = [name for kind in kinds for name in groups[kind]]
        listed = ", ".join(names[:most])
        if more := len(names) - len(names[:most]) + sum(unlisted.get(kind, 0) for kind in kinds):
            listed = tr("{names} and {count} more").format(names=listed, count=more)
        lines += [sentence.format(names=listed)] if names else []
    return "\n".join(lines)
