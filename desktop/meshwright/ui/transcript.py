"""The scrolling list of turns, each with its ways back."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea

from meshwright.session.session import Session
from meshwright.session.timeline import OtherSceneOpen
from meshwright.store.chats import Entry, Turn
from meshwright.ui.entries import EntryView, view_of
from meshwright.ui.widgets import button, clear, column, confirm, label, panel, row, tooltip

_STARTERS = (
    "A wooden dining chair",
    "A 60 mm wall bracket that I can 3D print",
    "Explain what is in this file",
)
_SHOWN_CHARACTERS = 4000


class TurnView(QFrame):
    def __init__(self, turn: Turn, restore: Callable[[Turn, bool], object]) -> None:
        super().__init__()
        self._views: dict[int, EntryView] = {}
        self._turn = turn
        self._entries = column()
        self.undo_button = button("Undo this turn", lambda: restore(turn, False), "quiet")
        self.undo_button.setToolTip(tooltip("Go back to just before this message, in the scene and in the chat."))
        self.restore_button = button("Restore to here", lambda: restore(turn, True), "quiet")
        self.restore_button.setToolTip(tooltip("Go back to the end of this turn, in the scene and in the chat."))
        self._ways_back = panel(row(None, self.undo_button, self.restore_button, spacing=0))
        request = turn.prompt if len(turn.prompt) <= _SHOWN_CHARACTERS else f"{turn.prompt[:_SHOWN_CHARACTERS]}…"
        self.setLayout(column(label(request, "bubble"), self._entries, self._ways_back))
        for entry in turn.entries:
            self.show_entry(entry)

    def show_entry(self, entry: Entry) -> None:
        if view := self._views.get(id(entry)):
            view.refresh()
        else:
            self._views[id(entry)] = view_of(entry)
            self._entries.addWidget(self._views[id(entry)])

    def show_activity(self, occupied: bool) -> None:
        self._ways_back.setVisible(bool(self._turn.ending))
        self._ways_back.setEnabled(not occupied)


class Transcript(QScrollArea):
    def __init__(self, session: Session, suggest: Callable[[str], None]) -> None:
        super().__init__()
        self.setObjectName("transcript")
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.turns: list[TurnView] = []
        self._session, self._suggest, self._following = session, suggest, True
        self._list = column(spacing=10)
        self._welcome = panel(
            column(
                label("What shall we make?", "heading"),
                label("Describe a model, or ask about the open file. Every step can be undone.", "muted"),
                *(button(text, partial(suggest, text), "starter") for text in _STARTERS),
                margin=(0, 16),
            )
        )
        self.take_back_button = button("Take it back", lambda: session.tasks.spawn(session.take_back_restore()))
        self._restored = panel(
            row(label("A restore set another version aside.", "muted"), self.take_back_button, margin=(10, 7)), "card"
        )
        self.setWidget(panel(column(self._welcome, self._list, self._restored, None, margin=(14, 14))))
        bar = self.verticalScrollBar()
        bar.rangeChanged.connect(self._grew)
        bar.valueChanged.connect(self._scrolled)
        session.turn_started.connect(self._turn_started)
        session.entry_changed.connect(lambda entry: self.turns[-1].show_entry(entry))
        session.activity_changed.connect(self._show_activity)
        session.timeline.chat_replaced.connect(self._rebuild)
        self._rebuild()

    def _rebuild(self) -> None:
        clear(self._list)
        self.turns, self._following = [], True
        for turn in self._session.timeline.chat.turns:
            self._add(turn)
        self._show_activity()

    def _turn_started(self, turn: Turn) -> None:
        self._following = True
        self._add(turn)

    def _add(self, turn: Turn) -> None:
        self.turns.append(TurnView(turn, self._restore))
        self._list.addWidget(self.turns[-1])

    def _restore(self, turn: Turn, to_its_end: bool, over_any_scene: bool = False) -> None:
        async def restore() -> None:
            try:
                await self._session.restore(turn, to_its_end=to_its_end, over_any_scene=over_any_scene)
            except OtherSceneOpen as doubt:
                confirm(self, str(doubt), "Replace", lambda: self._restore(turn, to_its_end, over_any_scene=True))
            else:
                if not to_its_end:
                    self._suggest(turn.prompt)

        self._session.tasks.spawn(restore())

    def _show_activity(self) -> None:
        self._welcome.setVisible(not self.turns)
        self._restored.setVisible(bool(self._session.timeline.chat.detours) and self._session.run is None)
        self._restored.setEnabled(not self._session.occupied)
        for view in self.turns:
            view.show_activity(self._session.occupied)

    def _grew(self, _low: int, high: int) -> None:
        if self._following:
            self.verticalScrollBar().setValue(high)

    def _scrolled(self, position: int) -> None:
        self._following = position >= self.verticalScrollBar().maximum() - 8
