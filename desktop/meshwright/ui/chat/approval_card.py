"""The question that a script's next move raises. It sits in the chat and blocks nothing."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFrame

from meshwright.core.text import tr, tr_later
from meshwright.session.approvals import Answer, Question
from meshwright.session.session import Session
from meshwright.ui.chat.text_views import CodeBox
from meshwright.ui.widgets import button, clear, column, label, panel, row
from meshwright_bridge.api.permissions import Permission

_READ_FIRST_MS = 700
_WISHES = {
    Permission.EDIT: tr_later("This step wants to change the scene"),
    Permission.READ: tr_later("This step wants to read a file that the scene does not use"),
    Permission.WRITE: tr_later("This step wants to write a file"),
    Permission.DELETE: tr_later("This step wants to delete or move a file"),
    Permission.PROCESS: tr_later("This step wants to start or control another program"),
    Permission.NETWORK: tr_later("This step wants to use the network"),
    Permission.PREFERENCES: tr_later("This step wants to change Blender's preferences"),
    Permission.PERSIST: tr_later("This step wants to leave code running after it ends"),
    Permission.SPEND: tr_later("This step wants to spend money"),
    Permission.TOOL: tr_later("This step wants to use another program's tool, which may change things"),
    Permission.UNGUARDED: tr_later("This step wants to run a script with no safety net"),
}
_REACH = {
    "exact": tr_later("“For this chat” covers this alone."),
    "folder": tr_later("“For this chat” covers all files directly in this folder."),
    "tree": tr_later("“For this chat” covers this, and what is inside it."),
    "any": tr_later("“For this chat” covers every edit."),
}
_WHY_EACH_TIME = tr_later(
    "It runs through the server in BLENDER_MCP_COMMAND, which passes by Meshwright's rollback and guard. "
    "It can touch any file, and if it fails half way, that half stays. So each script asks first."
)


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
        answer, grant = partial(self._session.approvals.answer, question), question.chat_grant
        buttons = [
            button(tr("Deny"), partial(answer, Answer.DENY)),
            *([button(tr("Allow for this chat"), partial(answer, Answer.FOR_CHAT))] if grant else []),
            button(tr("Allow once"), partial(answer, Answer.ONCE), "primary"),
        ]
        for each in buttons[1:]:
            # The next question appears under the pointer, where a double click would allow it unread.
            each.setEnabled(False)
            QTimer.singleShot(_READ_FIRST_MS, each, partial(each.setEnabled, True))
        source = question.client or question.blender
        is_script = question.need.permission not in (Permission.TOOL, Permission.SPEND)
        caption = tr("Script") if is_script else tr("Details")
        script = CodeBox(question.code, caption, most_lines=6) if question.code else None
        layout = column(
            *([label(tr("From {program}").format(program=source), "busy")] if source else []),
            label(tr(_WISHES[question.need.permission]), "title"),
            CodeBox(question.need.target, tr("What it wants"), most_lines=4),
            *([label(caption, "muted"), script.coloured(self._session.tasks)] if script else []),
            label(tr(_REACH[grant.reach] if grant else _WHY_EACH_TIME), "muted"),
            row(None, *buttons, spacing=6),
            margin=(12, 10),
            spacing=6,
        )
        return panel(layout, "attention")
