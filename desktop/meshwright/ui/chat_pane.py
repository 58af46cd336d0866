"""The chat: the transcript, any question that waits, and the box to type in."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from meshwright.agent.loop import Ending
from meshwright.core.errors import UserError
from meshwright.session.session import NoKey, Session
from meshwright.ui.approval_card import ApprovalCard
from meshwright.ui.transcript import Transcript
from meshwright.ui.widgets import OneLine, button, column, panel, row

_FEWEST_LINES, _MOST_LINES = 2, 8


class MessageBox(QPlainTextEdit):
    submitted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setPlaceholderText("Describe what to make or change…")
        self.setAccessibleName("Message")
        self.setTabChangesFocus(True)
        self.textChanged.connect(self._fit)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or self._composing():
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            self.submitted.emit()

    def _composing(self) -> bool:
        return bool(self.textCursor().block().layout().preeditAreaText())

    def _fit(self) -> None:
        lines = min(max(int(self.document().size().height()), _FEWEST_LINES), _MOST_LINES)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 12)


class ChatPane(QFrame):
    def __init__(self, session: Session, ask_for_key: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("chat")
        self.setMinimumWidth(370)
        self._session, self._ask_for_key = session, ask_for_key
        self.box = MessageBox()
        self.transcript, self.approval = Transcript(session, self._suggest), ApprovalCard(session)
        self.send_button = button("Send", self._submit, "primary")
        self.stop_button = button("Stop", session.stop)
        self._activity = OneLine(style="muted")
        composer = column(self.box, row(self._activity, self.stop_button, self.send_button), margin=(10, 8), spacing=2)
        layout = column(column(self.approval, panel(composer, "composer"), margin=(12, 10)), spacing=0)
        layout.insertWidget(0, self.transcript, 1)
        self.setLayout(layout)
        self.box.submitted.connect(self._submit)
        self.box.textChanged.connect(self._show_activity)
        session.activity_changed.connect(self._show_activity)
        session.approvals.changed.connect(self._show_activity)
        self._show_activity()

    def _suggest(self, text: str) -> None:
        """Never over something that the user has typed."""
        if not self.box.toPlainText().strip():
            self.box.setPlainText(text)
            self.box.moveCursor(QTextCursor.MoveOperation.End)
        self.box.setFocus()

    def _submit(self) -> None:
        if self.send_button.isEnabled():
            text = self.box.toPlainText()
            self.box.clear()
            self._session.tasks.spawn(self._send(text))

    async def _send(self, text: str) -> None:
        try:
            turn = (await self._session.send(text)).turn
        except UserError as error:
            self.box.setPlainText(f"{text}\n{self.box.toPlainText()}".strip())
            if not isinstance(error, NoKey):
                raise
            self._ask_for_key()
        else:
            if turn.ending == Ending.FAILED and not turn.messages:
                self._suggest(text)

    def _show_activity(self) -> None:
        session, run = self._session, self._session.run
        can_stop = run is not None and not run.saving
        self.stop_button.setVisible(can_stop)
        self.send_button.setVisible(not can_stop)
        self.send_button.setEnabled(not session.occupied and bool(self.box.toPlainText().strip()))
        if session.approvals.questions:
            self._activity.setText("Waiting for your answer")
        elif session.occupied:
            self._activity.setText("Saving…" if run and run.saving else "Working…")
        else:
            self._activity.setText(session.settings.model)
