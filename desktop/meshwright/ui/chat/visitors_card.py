"""The calls that other programs make in this Blender, one at a time, above the message box."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from meshwright.core.text import tr
from meshwright.session.session import Session
from meshwright.session.visitors import Visitors
from meshwright.store.chats import Step
from meshwright.ui.chat.entries import StepView
from meshwright.ui.widgets import OneLine, button, clear, column, icon_button, row

_GATHER_MS = 100


class VisitorsCard(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._visitors, self._tasks = Visitors(session.connection), session.tasks
        self._held: Step | None = None
        """The one that the user went back to. With none, the newest is shown."""
        self._shown: tuple[Step, StepView] | None = None
        self._heading, self._slot = OneLine(style="muted"), column()
        self._earlier = button(tr("Earlier"), lambda: self._move(-1), "quiet")
        self._later = button(tr("Later"), lambda: self._move(1), "quiet")
        dismiss = icon_button("close", tr("Dismiss"), self._visitors.clear)
        self.setLayout(
            column(row(self._heading, self._earlier, self._later, dismiss, spacing=0), self._slot, spacing=2)
        )
        self.hide()
        self._gathering = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self._gathering.timeout.connect(self._refresh)
        self._visitors.changed.connect(lambda: self._gathering.isActive() or self._gathering.start())

    def _place(self) -> int:
        steps = self._visitors.steps
        return next((place for place, step in enumerate(steps) if step is self._held), len(steps) - 1)

    def _move(self, by: int) -> None:
        steps, place = self._visitors.steps, max(self._place() + by, 0)
        self._held = steps[place] if place < len(steps) - 1 else None
        self._refresh()

    def _refresh(self) -> None:
        steps, place = self._visitors.steps, self._place()
        self.setVisible(bool(steps))
        if not steps:
            return
        self._heading.setText(tr("Other programs: {number} of {count}").format(number=place + 1, count=len(steps)))
        self._earlier.setEnabled(place > 0)
        self._later.setEnabled(place < len(steps) - 1)
        if self._shown and self._shown[0] is steps[place]:
            self._shown[1].refresh()
        else:
            clear(self._slot)
            self._shown = steps[place], StepView(steps[place], set(), self._tasks)
            self._slot.addWidget(self._shown[1])
