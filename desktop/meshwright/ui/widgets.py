"""Small builders. Qt takes text for HTML whenever it looks like it, so every label here says which it is."""

import asyncio
from collections.abc import Callable, Coroutine
from html import escape
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QDropEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from meshwright.core.events import Tasks
from meshwright.ui.theme import icon

Part = QWidget | QLayout | None
"""None is a stretch."""
W = TypeVar("W", bound=QWidget)
L = TypeVar("L", bound=QBoxLayout)


def named(widget: W, name: str) -> W:
    """For screen readers."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", style: str = "", *, wrap: bool = True) -> QLabel:
    widget = QLabel()
    widget.setObjectName(style)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    if wrap:
        widget.setWordWrap(True)
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        widget.setMinimumWidth(40)  # Or one long word would widen the whole pane.
    return widget


def text_box(text: str, hint: str, lines: int = 0) -> QPlainTextEdit:
    box = QPlainTextEdit(placeholderText=hint, tabChangesFocus=True)
    box.setObjectName("field")
    box.setPlainText(text)
    if lines:
        box.setFixedHeight(box.fontMetrics().lineSpacing() * lines + 20)
    return box


def tooltip(text: str) -> str:
    return f"<p style='white-space:pre-wrap'>{escape(text)}</p>"


def button(text: str, action: Callable[[], object], style: str = "") -> QPushButton:
    widget = QPushButton(text.replace("&", "&&"))
    widget.setObjectName(style)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.setAutoDefault(False)
    widget.clicked.connect(lambda: action())
    return widget


def icon_button(picture: str, name: str, action: Callable[[], object]) -> QToolButton:
    widget = named(QToolButton(), name)
    widget.setIcon(icon(picture))
    widget.setToolTip(name)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.clicked.connect(lambda: action())
    return widget


def action(
    owner: QWidget, text: str, run: Callable[[], object], keys: str = "", picture: str = "", *, local: bool = False
) -> QAction:
    """A `local` one's keys work only while its owner has the focus."""
    made = QAction(text, owner, shortcut=QKeySequence(keys), iconVisibleInMenu=False)
    made.triggered.connect(lambda: run())
    if picture:
        made.setIcon(icon(picture))
    if keys:
        made.setToolTip(f"{text} ({made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
    if local:
        made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        owner.addAction(made)
    return made


def tool_button(shown: QAction) -> QToolButton:
    widget = named(QToolButton(), shown.text())
    widget.setDefaultAction(shown)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    return widget


def restyle(widget: QWidget, style: str) -> None:
    if widget.objectName() != style:
        widget.setObjectName(style)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def spawn_for(widget: QWidget, tasks: Tasks, work: Callable[[], Coroutine[Any, Any, object]]) -> "asyncio.Task[object]":
    """Work that ends with the widget, which it would otherwise touch after Qt has deleted it."""
    task = tasks.spawn(work())
    ending = widget.destroyed.connect(lambda: task.cancel())
    task.add_done_callback(lambda _: ending and QObject.disconnect(ending))
    return task


def row(*parts: Part, margin: tuple[int, int] = (0, 0), spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: tuple[int, int] = (0, 0), spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def panel(layout: QLayout, style: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(style)
    frame.setLayout(layout)
    return frame


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def confirm(parent: QWidget, question: str, verb: str, action: Callable[[], object]) -> None:
    ask(parent, question, {verb: action})


def ask(parent: QWidget, question: str, answers: dict[str, Callable[[], object]]) -> None:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Meshwright", "", QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for verb, chosen in answers.items():
        box.addButton(verb, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda _=False, run=chosen: run())
    box.open()  # Not `exec`, which would wedge the event loop.


def choose_files(
    parent: QWidget, title: str, kinds: str, chosen: Callable[[list[Path]], object], *, several: bool = False
) -> None:
    dialog = _file_dialog(parent, title, kinds, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile)
    dialog.open()


def choose_folder(parent: QWidget, title: str, start: Path, chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, "", lambda folders: chosen(folders[0]))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.setDirectory(str(start))
    dialog.open()


def choose_new_file(parent: QWidget, title: str, suggested: Path, chosen: Callable[[list[Path]], object]) -> None:
    dialog = _file_dialog(parent, title, f"*{suggested.suffix}", chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggested.suffix)
    dialog.selectFile(str(suggested))
    dialog.open()


def _file_dialog(parent: QWidget, title: str, kinds: str, chosen: Callable[[list[Path]], object]) -> QFileDialog:
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.filesSelected.connect(lambda files: chosen(list(map(Path, files))))
    return dialog


def take_as_copy(event: QDropEvent, wanted: bool) -> None:
    """If it were taken as a move, the program that it comes from might delete the file."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(wanted)


def open_page(address: str) -> None:
    QDesktopServices.openUrl(QUrl(address))


def show_folder(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))


class OneLine(QLabel):
    """Plain text that is cut short with an ellipsis, and never widens its window."""

    def __init__(self, text: str = "", style: str = "") -> None:
        super().__init__()
        self.setObjectName(style)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setText(text)

    def paintEvent(self, _event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.setPen(self.palette().windowText().color())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, shown)


def _filled(layout: L, parts: tuple[Part, ...], margin: tuple[int, int], spacing: int) -> L:
    layout.setContentsMargins(*margin, *margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part, 1 if isinstance(part, OneLine) and isinstance(layout, QHBoxLayout) else 0)
    return layout
