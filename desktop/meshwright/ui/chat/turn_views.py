"""What stands around the agent's entries: the user's message, a turn's buttons, and the start of an empty chat."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QGridLayout

from meshwright.core.text import tr
from meshwright.core.tools import Usage
from meshwright.session.session import Session
from meshwright.store.chats import Text, Turn
from meshwright.ui.chat.entries import EntryView
from meshwright.ui.chat.text_views import Prose
from meshwright.ui.images import Thumbnail
from meshwright.ui.widgets import OneLine, button, column, icon_button, label, row, tooltip
from meshwright_bridge.api import Json

_SHOWN_CHARACTERS = 4000
_THUMBNAIL, _THUMBNAILS_A_ROW = 72, 4


@dataclass(frozen=True)
class TurnActions:
    suggest: Callable[[str], None]
    edit: Callable[[Turn], None]
    retry: Callable[[Turn], None]
    undo: Callable[[Turn], None]
    restore: Callable[[Turn], None]


class RequestView(EntryView):
    def __init__(self, turn: Turn, session: Session) -> None:
        super().__init__()
        self.setObjectName("bubble")
        layout = column(margin=(12, 9), spacing=5)
        if turn.recorded:
            note = tr("Recorded example. The replies are replayed, and each step really runs in a Blender of its own.")
            layout.addWidget(label(note, "busy"))
        if turn.pictures:
            grid = QGridLayout()
            for place, picture in enumerate(turn.pictures):
                grid.addWidget(Thumbnail(picture.base64, _THUMBNAIL, session.tasks), *divmod(place, _THUMBNAILS_A_ROW))
            layout.addLayout(row(grid, None))
        if turn.prompt:
            prose = Prose(tr("Your message"))
            prose.show_text(turn.prompt[:_SHOWN_CHARACTERS] + "…" * (len(turn.prompt) > _SHOWN_CHARACTERS))
            layout.addWidget(prose)
        if "selected" in turn.context:
            layout.addWidget(OneLine(describe_selection(turn.context), "muted"))
        self.setLayout(layout)


class TurnFooter(EntryView):
    def __init__(self, turn: Turn, session: Session, actions: TurnActions) -> None:
        super().__init__()
        self._turn, self._session = turn, session
        tokens = OneLine(describe_tokens(turn.usage), "faint")
        tokens.setToolTip(tooltip(itemise_tokens(turn.usage)))
        self._undo = button(tr("Undo this turn"), partial(actions.undo, turn), "quiet")
        self._undo.setToolTip(tooltip(tr("Go back to just before this message, in the scene and in the chat.")))
        self._restore = button(tr("Restore to here"), partial(actions.restore, turn), "quiet")
        self._restore.setToolTip(tooltip(tr("Go back to the end of this turn, in the scene and in the chat.")))
        self._edit = icon_button("edit", tr("Edit and resend"), partial(actions.edit, turn))
        self._retry = icon_button("retry", tr("Retry"), partial(actions.retry, turn))
        copy = icon_button("copy", tr("Copy the reply"), self._copy)
        self.setLayout(row(copy, self._edit, self._retry, tokens, self._undo, self._restore, spacing=2))
        self.setContentsMargins(0, 0, 0, 8)
        self.refresh()

    def refresh(self) -> None:
        for each in (self._undo, self._restore, self._edit, self._retry):
            each.setEnabled(not self._session.occupied)

    def _copy(self) -> None:
        texts = [entry.text for entry in self._turn.entries if isinstance(entry, Text)]
        QGuiApplication.clipboard().setText("\n\n".join(texts))


class Starters(EntryView):
    def __init__(self, session: Session, suggest: Callable[[str], None]) -> None:
        super().__init__()
        starters = {
            tr("A wooden dining chair"): "",
            tr("A 60 mm wall bracket to 3D print"): "",
            tr("Explain this file"): tr(
                "Explain this file: what is in it, how it is organised, and how its modifiers, rigs and materials "
                "work. Change nothing."
            ),
            tr("Find what is slow"): tr(
                "Find what makes this file slow: the heaviest meshes, modifiers and textures. Rank them, say what "
                "would help, and change nothing yet."
            ),
            tr("Tidy the names"): tr(
                "Tidy the names of the objects, meshes and materials, so that each says what it is. Keep the names "
                "that I chose, and change nothing else."
            ),
        }
        self._session = session
        self._example = button(tr("Watch an example"), lambda: session.tasks.spawn(session.watch_example()), "quiet")
        self._example.setToolTip(tooltip(tr("A recording. It needs no key, and leaves your scene alone.")))
        self.setLayout(
            column(
                label(tr("What shall we make?"), "heading"),
                label(tr("Describe a model, or ask about the open file. Every step can be undone."), "muted"),
                *(button(title, partial(suggest, text or title), "starter") for title, text in starters.items()),
                row(self._example, None),
                margin=(2, 6),
                spacing=7,
            )
        )
        self.refresh()

    def refresh(self) -> None:
        self._example.setEnabled(not self._session.occupied)


class SetAsideCard(EntryView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("card")
        self._session = session
        take_back = button(tr("Take it back"), lambda: session.tasks.spawn(session.take_back_restore()))
        detours = session.timeline.chat.detours
        text = tr("The version of {time} was set aside.").format(
            time=time.strftime("%H:%M", time.localtime(detours[-1].left))
        )
        if len(detours) > 1:
            text += " " + tr("Pressing on goes round all {count}.").format(count=len(detours))
        layout = row(take_back, margin=(10, 7))
        layout.insertWidget(0, label(text, "muted"), 1)
        self.setLayout(layout)
        self.refresh()

    def refresh(self) -> None:
        self.setEnabled(not self._session.occupied)


def describe_selection(context: Json) -> str:
    names, more = context["selected"][0], context["selected_count"] - 1
    listed = tr("{names} and {count} more").format(names=names, count=more) if more else names
    return tr("Selected: {names}").format(names=listed)


def describe_tokens(usage: Usage) -> str:
    total = usage.input_tokens + usage.output_tokens
    count = f"{total / 1e6:.1f}M" if total >= 999_500 else f"{total / 1e3:.3g}k" if total >= 1000 else total
    cost = " · " + tr("cost {cost:.3g}").format(cost=usage.cost) if usage.cost else ""
    return tr("{count} tokens").format(count=count) + cost if total else ""


def itemise_tokens(usage: Usage) -> str:
    text = tr("{sent:,} tokens in, of which {cached:,} came from the cache\n{received:,} tokens out")
    return text.format(sent=usage.input_tokens, cached=usage.cached_tokens, received=usage.output_tokens)
