"""An export's or an import's progress, and then its file, its figures and whatever was lost."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDrag, QMouseEvent
from PySide6.QtWidgets import QApplication, QFrame, QProgressBar, QPushButton

from meshwright.core.text import tr
from meshwright.session.transfers import Outcome, Transfers
from meshwright.ui.theme import icon
from meshwright.ui.widgets import OneLine, button, column, icon_button, label, named, panel, row, show_folder, tooltip

_STEPS, _MOST_LINES, _CHIP_WIDTH = 100, 5, 150


class FileChip(QPushButton):
    """A click opens its folder. It can be dragged into another program."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("chip")
        self.setIcon(icon("mesh"))
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self._files: list[Path] = []
        self._pressed_at = QPoint()
        self.clicked.connect(lambda: show_folder(self._files[0].parent))

    def show_files(self, files: list[Path]) -> None:
        self._files = files
        self.setVisible(bool(files))
        if files:
            name = self.fontMetrics().elidedText(files[0].name, Qt.TextElideMode.ElideMiddle, _CHIP_WIDTH)
            self.setText(name.replace("&", "&&"))
            self.setToolTip(tooltip(f"{files[0]}\n" + tr("Click to open its folder, or drag it to another program.")))

    def payload(self) -> QMimeData:
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(file) for file in self._files])
        return data

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position().toPoint()
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = (event.position().toPoint() - self._pressed_at).manhattanLength()
        if event.buttons() & Qt.MouseButton.LeftButton and moved >= QApplication.startDragDistance():
            self.setDown(False)
            drag = QDrag(self)
            drag.setMimeData(self.payload())
            drag.setPixmap(self.grab())
            drag.exec(Qt.DropAction.CopyAction)


class TransferReport(QFrame):
    def __init__(self, transfers: Transfers, ask_agent: Callable[[list[str]], object], parent: QFrame) -> None:
        super().__init__(parent)
        self._transfers, self._narrow = transfers, False
        self.chip, self.headline = FileChip(), OneLine(style="muted")
        self.progress = named(QProgressBar(textVisible=False), tr("Export"))
        self.progress.setMaximumWidth(_CHIP_WIDTH)
        self._cancel = button(tr("Cancel"), transfers.cancel, "quiet")
        self.setLayout(row(self.chip, self.headline, self.progress, self._cancel, spacing=6))
        self.setFixedHeight(self._cancel.sizeHint().height())  # Kept free, so that the buttons never move.
        self._warnings, self._notes = label(style="error"), label(style="muted")
        self._fix = button(tr("Ask the agent to fix this"), lambda: ask_agent(self._outcome.faults))
        close = column(icon_button("close", tr("Dismiss"), transfers.dismiss), None)
        lines = row(close, margin=(10, 6))
        lines.insertLayout(0, column(self._warnings, self._notes, row(self._fix, None), spacing=4), 1)
        self.details = panel(lines, "card")
        """Goes above the buttons, where it takes its room from the preview."""
        transfers.changed.connect(self._refresh)
        self._refresh()

    @property
    def _outcome(self) -> Outcome:
        return self._transfers.outcome or Outcome("")

    def set_narrow(self, narrow: bool) -> None:
        """There, the line takes no room until it has something to say."""
        self._narrow = narrow
        self._refresh()

    def _refresh(self) -> None:
        doing, done, outcome = self._transfers.doing, self._transfers.done, self._outcome
        hint = tr("One click exports and checks a file. Drop a model here to import it.")
        headline = doing or (f"✓ {outcome.headline}" if outcome.files and not outcome.warnings else outcome.headline)
        self.headline.setText(headline or hint)
        self.headline.setToolTip(tooltip("\n".join([headline or hint, *outcome.notes, *outcome.warnings])))
        self.chip.show_files(outcome.files)
        self.progress.setRange(0, 0 if done is None and doing else _STEPS)
        self.progress.setValue(round((done or 0) * _STEPS))
        for each in (self.progress, self._cancel):
            each.setVisible(bool(doing))
        for part, lines in ((self._warnings, outcome.warnings), (self._notes, outcome.notes)):
            more = [tr("And {count} more.").format(count=len(lines) - _MOST_LINES)] if lines[_MOST_LINES:] else []
            part.setText("\n".join(lines[:_MOST_LINES] + more))
            part.setVisible(bool(lines))
        self._fix.setVisible(bool(outcome.faults))
        self.details.setVisible(bool(outcome.warnings or outcome.notes) and not outcome.is_read)
        self.setHidden(self._narrow and not headline)
