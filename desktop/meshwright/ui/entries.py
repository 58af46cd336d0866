"""A widget for each kind of thing that a turn holds."""

import base64
import json
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt
from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QPixmap
from PySide6.QtWidgets import QFrame, QLabel

from meshwright.store.chats import Entry, Notice, Saved, Step, Text
from meshwright.ui.theme import colours
from meshwright.ui.widgets import OneLine, button, code_box, column, label, rich_label, row, show_folder
from meshwright_bridge.api import Json

_REDRAW_MS = 40
_PICTURE_SIDE = 300
_NAMES_SHOWN = 4
_TEXT_STYLE = """<style>
ul, ol { margin-left: -22px } li { margin-bottom: 3px } pre { white-space: pre-wrap } td, th { padding: 2px 8px }
</style>"""


class EntryView(QFrame):
    def refresh(self) -> None:
        """Its entry has changed."""


def view_of(entry: Entry) -> EntryView:
    match entry:
        case Text():
            return TextView(entry)
        case Step():
            return StepView(entry)
        case Notice():
            return NoticeView(entry)
    return SavedView(entry)


class TextView(EntryView):
    def __init__(self, entry: Text) -> None:
        super().__init__()
        self._entry, self._label = entry, rich_label()
        self._label.linkActivated.connect(_open_web_link)
        self._soon = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._soon.timeout.connect(self._draw)
        self.setLayout(column(self._label))
        self._draw()

    def refresh(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _draw(self) -> None:
        self._label.setText(_TEXT_STYLE + _markdown().render(self._entry.text))


class StepView(EntryView):
    def __init__(self, step: Step) -> None:
        super().__init__()
        self.setObjectName("card")
        self._step = step
        self._mark, self._time, self._summary = label(wrap=False), label(style="muted", wrap=False), label()
        self._picture, self._details = QLabel(), QFrame()
        self._fold = button("Details", self._toggle, "quiet")
        self._mark.setFixedWidth(14)
        self._details.hide()
        header = row(self._mark, OneLine(step.title, "title"), self._time, self._fold, spacing=6)
        self.setLayout(column(header, self._summary, self._picture, self._details, margin=(10, 7), spacing=4))
        self.refresh()

    def refresh(self) -> None:
        step, now = self._step, colours()
        mark, colour = {
            "running": ("●", now.accent),
            "done": ("✓", now.good),
            "failed": ("✕", now.error),
            "stopped": ("■", now.muted),
        }[step.state]
        self._mark.setText(mark)
        self._mark.setStyleSheet(f"color: {colour}")
        self._mark.setAccessibleName(step.state)
        self._time.setText(f"{step.seconds:.1f} s" if step.seconds >= 0.05 else "")
        self._summary.setText(step.output[:400] if step.state == "failed" else describe_changes(step.changes))
        self._summary.setStyleSheet(f"color: {now.error if step.state == 'failed' else now.muted}")
        self._summary.setVisible(bool(self._summary.text()))
        self._picture.setVisible(bool(step.picture))
        if step.picture:
            picture, side = QPixmap(), round(_PICTURE_SIDE * self.devicePixelRatio())
            picture.loadFromData(base64.b64decode(step.picture))
            picture = picture.scaled(
                side, side, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            )
            picture.setDevicePixelRatio(self.devicePixelRatio())
            self._picture.setPixmap(picture)
        if (details := self._details.layout()) and step.output and details.count() == 1:
            details.addWidget(code_box(step.output))

    def _toggle(self) -> None:
        if self._details.layout() is None:  # Built when first opened, since most never are.
            arguments = self._step.arguments
            self._details.setLayout(column(code_box(str(arguments.get("code") or json.dumps(arguments)))))
            self.refresh()
        self._details.setVisible(self._details.isHidden())


class NoticeView(EntryView):
    def __init__(self, notice: Notice) -> None:
        super().__init__()
        self.setLayout(column(label(notice.text, "error" if notice.is_error else "muted")))


class SavedView(EntryView):
    def __init__(self, saved: Saved) -> None:
        super().__init__()
        files = list(map(Path, saved.files))
        layout = column(spacing=2)
        if files:
            names = OneLine("Saved " + ", ".join(file.name for file in files), "muted")
            layout.addLayout(row(names, button("Open folder", lambda: show_folder(files[0].parent), "quiet")))
        if saved.notes:
            layout.addWidget(label(" ".join(saved.notes), "muted"))
        self.setLayout(layout)


def describe_changes(changes: Json) -> str:
    """Names the objects and materials. Other data is counted only when there are none of those."""
    lines = []
    for verb in ("added", "changed", "removed"):
        groups, unlisted = changes.get(verb, {}), changes.get("unlisted", {}).get(verb, {})
        kinds = [kind for kind in ("objects", "materials") if kind in groups] or list(groups)
        names = [name for kind in kinds for name in groups[kind]]
        more = len(names[_NAMES_SHOWN:]) + sum(unlisted.get(kind, 0) for kind in kinds)
        if names:
            lines.append(f"{verb.capitalize()} {', '.join(names[:_NAMES_SHOWN])}{f' and {more} more' if more else ''}")
    return "\n".join(lines)


@cache
def _markdown() -> MarkdownIt:
    """With no HTML and no images: a name from the scene may turn up in the model's reply."""
    return MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")


def _open_web_link(address: str) -> None:
    if (url := QUrl(address)).scheme() in ("http", "https"):
        QDesktopServices.openUrl(url)
