"""The chat: the transcript, any question that waits and the next message, or else the list of chats."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragMoveEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QStackedWidget

from meshwright.core.errors import Doubt
from meshwright.core.text import tr
from meshwright.session.outline import Outline
from meshwright.session.session import Session
from meshwright.store.chats import Turn
from meshwright.ui.chat.approval_card import ApprovalCard
from meshwright.ui.chat.chat_list import ChatList
from meshwright.ui.chat.composer import Composer
from meshwright.ui.chat.transcript import Transcript
from meshwright.ui.chat.turn_views import TurnActions
from meshwright.ui.chat.visitors_card import VisitorsCard
from meshwright.ui.widgets import OneLine, action, column, confirm, panel, row, take_as_copy, tool_button


class ChatPane(QStackedWidget):
    wanted = Signal()
    """It must be brought to the front, if it is behind a tab."""

    def __init__(self, session: Session, outline: Outline, ask_for_key: Callable[[], None]) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setMinimumSize(380, 240)
        self._session = session
        self.composer = composer = Composer(session, outline, ask_for_key)
        undo, restore = partial(self._restore, to_its_end=False), partial(self._restore, to_its_end=True)
        self.transcript = Transcript(
            session, TurnActions(composer.suggest, composer.edit, composer.retry, undo, restore)
        )
        self.visitors = VisitorsCard(session)
        self.approval, self.chats = ApprovalCard(session), ChatList(session, self.show_chat)
        layout = column(column(self.visitors, self.approval, composer, margin=(12, 10)), spacing=0)
        layout.insertWidget(0, self.transcript, 1)
        self.addWidget(panel(layout))
        self.addWidget(self.chats)
        self.new_action = action(self, tr("New chat"), self._new_chat, "Ctrl+N", "plus")
        self.list_action = action(self, tr("Chats"), self._toggle_list, "Ctrl+K", "history")
        self.title = OneLine(style="title")
        buttons = map(tool_button, (self.list_action, self.new_action))
        self.header = panel(row(self.title, *buttons, margin=(14, 4), spacing=2), "bar")
        for signal in (session.activity_changed, session.timeline.chat_replaced, session.shelf.changed):
            signal.connect(self._refresh)
        session.approvals.changed.connect(self._show_question)
        self._refresh()

    def show_chat(self) -> None:
        self.wanted.emit()
        self.setCurrentIndex(0)
        self.composer.box.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """With the keys that the widget in focus had no use for."""
        is_listing = self.currentWidget() is self.chats
        if event.key() == Qt.Key.Key_Escape:
            self.show_chat() if is_listing else self.composer.cancel_editing()
        elif event.key() == Qt.Key.Key_Down and is_listing:
            self.chats.list.setFocus()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragMoveEvent) -> None:
        take_as_copy(event, event.mimeData().hasUrls() or event.mimeData().hasImage())

    dragMoveEvent = dragEnterEvent

    def dropEvent(self, event: QDropEvent) -> None:
        take_as_copy(event, self.composer.take(event.mimeData()))
        self.show_chat()

    def _new_chat(self) -> None:
        self._session.tasks.spawn(self._session.new_chat())
        self.show_chat()

    def _toggle_list(self) -> None:
        if self.currentWidget() is self.chats:
            self.show_chat()
        else:
            self.wanted.emit()
            self.setCurrentWidget(self.chats)
            self.chats.search.setFocus()

    def _show_question(self) -> None:
        if self._session.approvals.questions:
            self.wanted.emit()
            self.setCurrentIndex(0)

    def _restore(self, turn: Turn, *, to_its_end: bool, sure: bool = False) -> None:
        async def restore() -> None:
            try:
                await self._session.restore(turn, to_its_end=to_its_end, sure=sure)
            except Doubt as doubt:
                confirm(self, str(doubt), doubt.verb, lambda: self._restore(turn, to_its_end=to_its_end, sure=True))
            else:
                if not to_its_end:
                    self.composer.suggest(turn.prompt, turn.pictures)

        self._session.tasks.spawn(restore())

    def _refresh(self) -> None:
        self.title.setText(self._session.timeline.chat.heading.title or tr("New chat"))
        self.new_action.setEnabled(not self._session.occupied)
