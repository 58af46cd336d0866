"""A verified run's plan and checks, as they are ticked off."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout

from meshwright.core.text import tr
from meshwright.store.chats import Check, Checklist
from meshwright.ui.chat.entries import EntryView
from meshwright.ui.widgets import clear, column, label, named, panel, row, tooltip

_MARKS = {"waiting": ("○", "muted"), "passed": ("✓", "good"), "failed": ("✕", "error"), "unproven": ("?", "error")}


class ChecklistView(EntryView):
    def __init__(self, checklist: Checklist) -> None:
        super().__init__()
        self.setObjectName("card")
        self._checklist, self._title, self._checks = checklist, label(style="title"), column(spacing=4)
        steps = "\n".join(f"{number}. {step}" for number, step in enumerate(checklist.steps, 1))
        self.setLayout(
            column(self._title, *([label(steps, "muted")] if steps else []), self._checks, margin=(10, 8), spacing=5)
        )
        self.refresh()

    def refresh(self) -> None:
        self._title.setText(self._checklist.title)
        clear(self._checks)
        for check in self._checklist.checks:
            self._checks.addWidget(panel(self._line(check)))

    def _line(self, check: Check) -> QHBoxLayout:
        states = {
            "waiting": tr("Not checked yet"),
            "passed": tr("Passed"),
            "failed": tr("Failed"),
            "unproven": tr("Not proven"),
        }
        mark = named(label(*_MARKS[check.state], wrap=False), states[check.state])
        mark.setFixedWidth(14)
        mark.setAlignment(Qt.AlignmentFlag.AlignTop)
        mark.setToolTip(tooltip(tr("Measured by the app") if check.by_code else tr("Judged by a separate reviewer")))
        # A plan shows the marks alone. The evidence stands with the results, further down.
        evidence = [label(check.evidence, "muted")] if check.evidence and not self._checklist.steps else []
        line = row(mark, spacing=6)
        line.addLayout(column(label(check.text), *evidence, spacing=0), 1)
        return line
