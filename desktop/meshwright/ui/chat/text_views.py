"""Text that can be selected and copied: prose that is as tall as it needs, and boxes of code."""

from functools import partial
from html import escape

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QFontDatabase, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QSizePolicy, QTextBrowser

from meshwright.core.events import Tasks
from meshwright.core.side_loop import computed_aside
from meshwright.ui.chat.markup import MAX_HIGHLIGHTED, highlight
from meshwright.ui.theme import colours
from meshwright.ui.widgets import spawn_for


class Prose(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setObjectName("prose")
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.anchorClicked.connect(_open_web_link)
        self._heights: dict[int, int] = {}

    def show_text(self, text: str) -> None:
        self.show_html(f"<p style='white-space:pre-wrap'>{escape(text)}</p>")

    def show_html(self, html: str) -> None:
        """What is selected stays so, as the text streams in."""
        anchor, position = self.textCursor().anchor(), self.textCursor().position()
        self.setHtml(html)
        if anchor != position and max(anchor, position) < self.document().characterCount():
            cursor = self.textCursor()
            cursor.setPosition(anchor)
            cursor.setPosition(position, QTextCursor.MoveMode.KeepAnchor)
            self.setTextCursor(cursor)
        self._heights.clear()
        self.updateGeometry()

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            document = self.document().clone()
            document.setDefaultFont(self.font())
            document.setTextWidth(width)
            self._heights[width] = round(document.size().height()) + 1
        return self._heights[width]

    def sizeHint(self) -> QSize:
        return QSize(40, 0)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, 0)


class CodeBox(QPlainTextEdit):
    def __init__(self, text: str, name: str, most_lines: int = 14) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setObjectName("code")
        self.setAccessibleName(name)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setPlainText(text)
        lines = sum(len(line) // 40 + 1 for line in text[:2000].splitlines())
        self.setFixedHeight(min(lines, most_lines) * self.fontMetrics().lineSpacing() + 14)

    def coloured(self, tasks: Tasks) -> "CodeBox":
        if self.document().characterCount() <= MAX_HIGHLIGHTED:
            spawn_for(self, tasks, self._colour)
        return self

    async def _colour(self) -> None:
        html = await computed_aside(partial(highlight, self.toPlainText(), "python", colours()))
        self.document().setHtml(f"<pre style='white-space:pre-wrap'>{html}</pre>")


def _open_web_link(address: QUrl) -> None:
    if address.scheme() in ("http", "https"):
        QDesktopServices.openUrl(address)
