"""The scrolling list of turns."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget

from meshwright.core.text import tr
from meshwright.session.session import Session
from meshwright.store.chats import Checklist, Entry, Notice, Step, Text, Turn
from meshwright.ui.chat.checklist import ChecklistView
from meshwright.ui.chat.entries import EntryView, NoticeView, SavedView, StepView, TextView
from meshwright.ui.chat.lazy_list import LazyList
from meshwright.ui.chat.markup import sections
from meshwright.ui.chat.turn_views import RequestView, SetAsideCard, Starters, TurnActions, TurnFooter


class Part(NamedTuple):
    kind: Literal["starters", "request", "entry", "footer", "set aside"]
    turn: int = 0
    entry: int = 0
    section: int = 0


class Transcript(LazyList[Part]):
    def __init__(self, session: Session, actions: TurnActions) -> None:
        super().__init__(self._view_of)
        self.setObjectName("transcript")
        self.setAccessibleName(tr("Chat"))
        self._session, self._actions = session, actions
        self._turns: list[Turn] = []
        self._settled: list[Part] = []
        """The parts of every turn but the last."""
        self._unfolded: set[int] = set()
        session.turn_started.connect(lambda _turn: self._show_chat())
        session.entry_changed.connect(self._entry_changed)
        session.activity_changed.connect(self._activity_changed)
        session.timeline.chat_replaced.connect(self._replace)
        self._show_chat()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:  # Colours are written into the text.
            self.rebuild_views()
        super().changeEvent(event)

    def _replace(self) -> None:
        self._unfolded.clear()
        self.rebuild_views()
        self._show_chat()

    def _show_chat(self) -> None:
        self._turns = list(self._session.timeline.chat.turns)
        self._settled = [part for place in range(len(self._turns) - 1) for part in self._parts_of(place)]
        self._list_parts()
        self.go_to_end()

    def _list_parts(self) -> None:
        last = list(self._parts_of(len(self._turns) - 1)) if self._turns else [Part("starters")]
        set_aside = self._session.timeline.chat.detours and self._session.run is None
        if (parts := self._settled + last + ([Part("set aside")] if set_aside else [])) != self.keys:
            self.show_keys(parts)

    def _parts_of(self, place: int) -> Iterator[Part]:
        turn, run = self._turns[place], self._session.run
        yield Part("request", place)
        for number, entry in enumerate(turn.entries):
            for section in range(len(sections(entry.text)) if isinstance(entry, Text) else 1):
                yield Part("entry", place, number, section)
        if not (run and run.turn is turn):
            yield Part("footer", place)

    def _entry_changed(self, entry: Entry) -> None:
        self._list_parts()
        for part, view in self.views.items():
            if part.kind == "entry" and self._turns[part.turn].entries[part.entry] is entry:
                assert isinstance(view, EntryView)
                view.refresh()

    def _activity_changed(self) -> None:
        self._list_parts()
        for part, view in self.views.items():
            if part.kind != "entry":
                assert isinstance(view, EntryView)
                view.refresh()

    def _view_of(self, part: Part) -> QWidget:
        match part.kind:
            case "starters":
                return Starters(self._session, self._actions.suggest)
            case "set aside":
                return SetAsideCard(self._session)
            case "request":
                return RequestView(self._turns[part.turn], self._session)
            case "footer":
                return TurnFooter(self._turns[part.turn], self._session, self._actions)
        match entry := self._turns[part.turn].entries[part.entry]:
            case Text():
                return TextView(entry, part.section, self._session.tasks)
            case Step():
                view = StepView(entry, self._unfolded, self._session.tasks)
                view.fold_button.clicked.connect(self._hold_still)
                return view
            case Checklist():
                return ChecklistView(entry)
            case Notice():
                return NoticeView(entry)
        return SavedView(entry)

    def _hold_still(self) -> None:
        """A card opens downwards from where it was clicked, even at the end of the chat."""
        self.following = False
