"""Small builders. Qt takes text for HTML whenever it looks like it, so every label here says which it is."""

from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QFontDatabase, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

Part = QWidget | QLayout | None
"""None is a stretch."""
L = TypeVar("L", bound=QBoxLayout)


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


def rich_label(html: str = "") -> QLabel:
    widget = label()
    widget.setTextFormat(Qt.TextFormat.RichText)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
    widget.setText(html)
    return widget


def tooltip(text: str) -> str:
    return f"<p style='white-space:pre-wrap'>{escape(text)}</p>"


def button(text: str, action: Callable[[], object], style: str = "") -> QPushButton:
    widget = QPushButton(text.replace("&", "&&"))
    widget.setObjectName(style)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.setAutoDefault(False)
    widget.clicked.connect(lambda: action())
    return widget


def code_box(text: str, most_lines: int = 14) -> QPlainTextEdit:
    box = QPlainTextEdit()
    box.setObjectName("code")
    box.setReadOnly(True)
    box.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    box.setPlainText(text)
    lines = sum(len(line) // 45 + 1 for line in text[:2000].splitlines())
    box.setFixedHeight(min(lines, most_lines) * box.fontMetrics().lineSpacing() + 14)
    return box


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
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Meshwright", question, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.addButton(verb, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: action())
    box.open()  # Not `exec`, which would wedge the event loop.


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
