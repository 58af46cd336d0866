"""The box to type in: Enter sends, `@` offers the scene's names, and pictures can be pasted."""

import re
from collections.abc import Callable

from PySide6.QtCore import QMimeData, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QCompleter, QListView, QPlainTextEdit

from meshwright.core.text import tr
from meshwright.ui.widgets import named

_FEWEST_LINES, _MOST_LINES = 2, 8
_MENTION = re.compile(r"(?<![A-Za-z0-9])@([^@\s][^@]*|)$")
_LOOK_BACK = 100
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class MessageBox(QPlainTextEdit):
    submitted = Signal()

    def __init__(self, names: Callable[[], list[str]], take_pictures: Callable[[QMimeData], bool]) -> None:
        super().__init__(
            tabChangesFocus=True, placeholderText=tr("Describe what to make or change. @ names an object.")
        )
        self.setAccessibleName(tr("Message"))
        self._names, self._take_pictures = names, take_pictures
        self._offered = QStringListModel(self)
        self.popup = named(QListView(uniformItemSizes=True), tr("Names in the scene"))
        self.popup.setObjectName("popup")
        self.completer = QCompleter(self._offered, self)
        self.completer.setPopup(self.popup)
        self.completer.setWidget(self)
        self.completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.completer.activated.connect(self._complete)
        self.textChanged.connect(self._offer_names)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def show_text(self, text: str) -> None:
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def mention(self, name: str) -> None:
        before = self._before_cursor().selectedText()
        self.insertPlainText(f"{' ' if before[-1:].strip() else ''}@{name} ")
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.popup.isVisible() and event.key() in (*_ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Escape):
            event.ignore()  # The completer takes it.
        elif event.key() not in _ENTER:
            super().keyPressEvent(event)
        elif self.textCursor().block().layout().preeditAreaText():
            event.accept()  # It belongs to the input method.
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            self.submitted.emit()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasImage() or source.hasUrls() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if not self._take_pictures(source):
            super().insertFromMimeData(source)

    def _before_cursor(self) -> QTextCursor:
        cursor = self.textCursor()
        cursor.clearSelection()
        cursor.setPosition(
            max(cursor.block().position(), cursor.position() - _LOOK_BACK), QTextCursor.MoveMode.KeepAnchor
        )
        return cursor

    def _offer_names(self) -> None:
        typed = _MENTION.search(self._before_cursor().selectedText())
        if typed and not self.popup.isVisible():
            self._offered.setStringList(self._names())
        # After a whole name and a space, Enter must send and not pick a longer one.
        if typed and not (typed[1].endswith(" ") and typed[1][:-1] in self._names()):
            self.completer.setCompletionPrefix(typed[1])
            if self.completer.completionCount():
                place = self.cursorRect()
                place.setWidth(240)
                self.completer.complete(place)
                return self.popup.setCurrentIndex(self.completer.completionModel().index(0, 0))
        return self.popup.hide()

    def _complete(self, name: str) -> None:
        cursor = self._before_cursor()
        cursor.insertText(_MENTION.sub(lambda _: f"@{name} ", cursor.selectedText()))
        self.setTextCursor(cursor)

    def _fit(self) -> None:
        lines = min(max(int(self.document().size().height()), _FEWEST_LINES), _MOST_LINES)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 12)
