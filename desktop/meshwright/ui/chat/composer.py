"""The next message: its text, its pictures, the selection that goes with it, and the Send button."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QFrame

from meshwright.core.errors import Doubt, UserError
from meshwright.core.text import tr
from meshwright.core.tools import Picture
from meshwright.session.outline import Outline
from meshwright.session.session import NoKey, Session
from meshwright.store.chats import Turn
from meshwright.ui.chat.attachments import Attachments
from meshwright.ui.chat.message_box import MessageBox
from meshwright.ui.chat.turn_views import describe_selection, describe_tokens, itemise_tokens
from meshwright.ui.widgets import (
    OneLine,
    action,
    button,
    column,
    confirm,
    icon_button,
    panel,
    row,
    tool_button,
    tooltip,
)
from meshwright_bridge.api import Json


@dataclass(frozen=True)
class Draft:
    text: str = ""
    pictures: list[Picture] = field(default_factory=list)


class Composer(QFrame):
    def __init__(self, session: Session, outline: Outline, ask_for_key: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("composer")
        self._session, self._outline, self._ask_for_key = session, outline, ask_for_key
        self._editing: tuple[Turn, Draft] | None = None
        """The turn whose message is in the box, and what was there before."""
        self._left_out: set[int] = set()
        self._once_taken: Callable[[], None] | None = None
        self.attachments, self.box = Attachments(session.tasks), MessageBox(outline.names, self.take)
        self.send_button = button(tr("Send"), self._submit, "primary")
        self.stop_button = button(tr("Stop"), session.stop)
        self.selection, self.activity = OneLine(style="muted"), OneLine(style="muted")
        self._selection_row = panel(
            row(self.selection, icon_button("close", tr("Leave the selection out"), self._leave_out))
        )
        cancel = button(tr("Cancel"), self.cancel_editing, "quiet")
        self._editing_row = panel(row(OneLine(tr("Editing an earlier message"), "busy"), cancel))
        attach = icon_button("picture", tr("Attach reference images"), self.attachments.choose)
        self.verify_action = action(
            self, tr("Verify"), lambda: session.tasks.spawn(self._toggle_verify()), "Ctrl+Shift+Y"
        )
        self.verify_action.setCheckable(True)
        self.verify_action.setToolTip(
            tooltip(tr("Plan first, check the result, and mend what fails. It takes more tokens."))
        )
        verify = tool_button(self.verify_action)
        verify.setObjectName("switch")
        buttons = row(attach, verify, self.activity, self.stop_button, self.send_button, spacing=6)
        parts = (self._editing_row, self._selection_row, self.attachments, self.box, buttons)
        self.setLayout(column(*parts, margin=(10, 8), spacing=2))
        self.box.submitted.connect(self._submit)
        for change in (self.box.textChanged, self.attachments.changed):
            change.connect(self._refresh)
        for signal in (session.activity_changed, session.settings_changed, session.approvals.changed, outline.changed):
            signal.connect(self._refresh)
        session.turn_started.connect(self._turn_started)
        session.timeline.chat_switched.connect(self._stop_replacing)
        self._refresh()

    def take(self, data: QMimeData) -> bool:
        """Pictures are attached. Other files are named in the message, which lets the agent read them."""
        taken, others = self.attachments.take(data)
        self.box.insertPlainText("".join(f'"{file}" ' for file in others))
        return taken

    def suggest(self, text: str, pictures: list[Picture] | None = None) -> None:
        """Never over something that the user has typed."""
        if not self.box.toPlainText().strip():
            self._show(Draft(text, self.attachments.pictures or pictures or []))
        self.box.setFocus()

    def edit(self, turn: Turn) -> None:
        self._editing = turn, self._editing[1] if self._editing else self._draft()
        self._show(Draft(turn.prompt, turn.pictures))
        self.box.setFocus()

    def cancel_editing(self) -> None:
        if self._editing:
            self._end_editing()

    def unsent_text(self) -> str:
        """All that the user has typed, with what an edit has put aside."""
        text = self.box.toPlainText()
        if self._editing is None:
            return text
        turn, before = self._editing
        return "\n\n".join(filter(None, [before.text, text if text != turn.prompt else ""]))

    def ask(self, request: str, context: Json) -> None:
        """At once, leaving what the user has typed in the box."""
        self._send(Draft(request), context, None, lambda: None)

    def retry(self, turn: Turn) -> None:
        self._send(Draft(turn.prompt, turn.pictures), turn.context, turn, lambda: None)

    async def _toggle_verify(self) -> None:
        settings = self._session.settings
        await self._session.change_settings(settings.model_copy(update={"verify": not settings.verify}))

    def _draft(self) -> Draft:
        return Draft(self.box.toPlainText(), self.attachments.pictures)

    def _show(self, draft: Draft) -> None:
        self.box.show_text(draft.text)
        self.attachments.show_pictures(draft.pictures)

    def _end_editing(self) -> None:
        before, self._editing = self._editing[1] if self._editing else Draft(), None
        self._show(before)

    def _stop_replacing(self) -> None:
        if self._editing:
            kept, self._editing = Draft(self.unsent_text(), self._editing[1].pictures), None
            self._show(kept)

    def _leave_out(self) -> None:
        self._left_out = set(self._outline.selected)
        self._refresh()

    def _context(self, text: str) -> Json:
        """An edited message keeps the selection that it was first sent with."""
        if self._editing:
            first = {key: value for key, value in self._editing[0].context.items() if key != "mentioned"}
            return first | self._outline.context_of(text, with_selection=False)
        return self._outline.context_of(text, with_selection=self._outline.selected.keys() != self._left_out)

    def _submit(self) -> None:
        def clear() -> None:
            typed_since = self.box.toPlainText().removeprefix(draft.text)
            self._end_editing()
            self.box.insertPlainText(typed_since)

        if self.send_button.isEnabled():
            draft = self._draft()
            self._send(draft, self._context(draft.text), self._editing[0] if self._editing else None, clear)

    def _send(self, draft: Draft, context: Json, replacing: Turn | None, once_taken: Callable[[], None]) -> None:
        """The box keeps the message until the chat has it."""

        async def send(*, sure: bool) -> None:
            self._once_taken = self._once_taken or once_taken
            try:
                await self._session.send(draft.text, draft.pictures, context, replacing=replacing, sure=sure)
            except Doubt as doubt:
                confirm(self, str(doubt), doubt.verb, lambda: self._session.tasks.spawn(send(sure=True)))
            except UserError as error:
                if not isinstance(error, NoKey):
                    raise
                self._ask_for_key()
            finally:
                self._once_taken = None

        self._session.tasks.spawn(send(sure=False))

    def _turn_started(self, _turn: Turn) -> None:
        if self._once_taken:
            self._once_taken()

    def _refresh(self) -> None:
        session, run, context = self._session, self._session.run, self._context("")
        can_stop = run is not None and not run.saving
        has_content = bool(self.attachments.pictures or self.box.toPlainText().strip())
        self.stop_button.setVisible(can_stop)
        self.send_button.setVisible(not can_stop)
        self.send_button.setEnabled(has_content and not session.occupied and not self.attachments.loading)
        self.verify_action.setChecked(session.verify)
        self._editing_row.setVisible(self._editing is not None)
        self._selection_row.setVisible("selected" in context and not self._editing)
        self.selection.setText(describe_selection(context) if "selected" in context else "")
        if session.approvals.questions:
            doing = tr("Waiting for your answer")
        elif session.occupied or self.attachments.loading:
            doing = tr("Saving…") if run and run.saving else tr("Working…")
        else:
            doing = session.settings.model
        usage = session.timeline.chat.heading.usage
        self.activity.setText(" · ".join(filter(None, [doing, describe_tokens(usage)])))
        self.activity.setToolTip(tooltip(tr("The whole chat:") + "\n" + itemise_tokens(usage)))
