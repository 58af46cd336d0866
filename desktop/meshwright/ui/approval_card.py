"""The question that a script's next move raises. It sits in the chat and blocks nothing."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFrame

from meshwright.session.approvals import Answer, Question
from meshwright.session.session import Session
from meshwright.ui.widgets import button, clear, code_box, column, label, panel, row

_READ_FIRST_MS = 700
_REACH = {
    "exact": "this alone",
    "folder": "all files directly in this folder",
    "tree": "this, and what is inside it",
    "any": "every edit",
}


class ApprovalCard(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: Question | None = None
        self._slot = column()
        self.setLayout(self._slot)
        self.hide()
        session.approvals.changed.connect(self._show_first)

    def _show_first(self) -> None:
        question = next(iter(self._session.approvals.questions), None)
        if question == self._shown:
            return
        self._shown = question
        clear(self._slot)
        self.setVisible(question is not None)
        if question:
            self._slot.addWidget(self._card(question))
            QApplication.alert(self.window())

    def _card(self, question: Question) -> QFrame:
        answer = partial(self._answer, question)
        buttons = [
            button("Deny", partial(answer, Answer.DENY)),
            button("Allow for this chat", partial(answer, Answer.FOR_CHAT)),
            button("Allow once", partial(answer, Answer.ONCE), "primary"),
        ]
        for each in buttons[1:]:
            # The next question appears under the pointer, where a double click would allow it unread.
            each.setEnabled(False)
            QTimer.singleShot(_READ_FIRST_MS, each, partial(each.setEnabled, True))
        layout = column(
            label(f"This step wants to {question.need.wish}", "title"),
            code_box(question.need.target),
            *([label("Its script", "muted"), code_box(question.code, most_lines=8)] if question.code else []),
            label(f"“For this chat” covers {_REACH[question.chat_grant.reach]}.", "muted"),
            row(None, *buttons, spacing=6),
            margin=(12, 10),
            spacing=6,
        )
        return panel(layout, "attention")

    def _answer(self, question: Question, answer: Answer) -> None:
        self._session.tasks.spawn(self._session.approvals.answer(question, answer))
