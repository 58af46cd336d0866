"""A scrolling column that has widgets only for what is in sight, so that its length costs nothing."""

import time
from bisect import bisect_right
from collections.abc import Callable, Hashable
from itertools import accumulate, pairwise
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

K = TypeVar("K", bound=Hashable)

_MARGIN, _GAP, _GUESSED_HEIGHT, _BEYOND_SIGHT = 14, 8, 70, 300
_WIDEST = 820
_BUDGET_S, _AT_REST_MS = 0.008, 200


class LazyList(QAbstractScrollArea, Generic[K]):
    def __init__(self, build: Callable[[K], QWidget]) -> None:
        super().__init__()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(24)
        self.keys: list[K] = []
        self.views: dict[K, QWidget] = {}
        self.following = True
        """Whether it stays at its end as it grows."""
        self._build = build
        self._heights: dict[K, int] = {}
        self._arranging = False
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._arrange)
        self._at_rest = QTimer(self, singleShot=True, interval=_AT_REST_MS)
        self._at_rest.timeout.connect(self._chain_focus)

    def show_keys(self, keys: list[K]) -> None:
        self.keys = keys
        self._drop(self.views.keys() - set(keys))
        self._soon.start()

    def rebuild_views(self) -> None:
        self._drop(set(self.views))
        self._soon.start()

    def go_to_end(self) -> None:
        self.following = True
        self._soon.start()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self._soon.start()
        return super().viewportEvent(event)

    def scrollContentsBy(self, _sideways: int, _down: int) -> None:
        if not self._arranging:
            self.following = self.verticalScrollBar().value() >= self.verticalScrollBar().maximum() - _GAP
            self._soon.start()

    def _arrange(self) -> None:
        """Heights out of sight are guesses. One item is held still while those around it are measured."""
        if not self.keys or not self.isVisible():
            return
        bar, sight = self.verticalScrollBar(), self.viewport().height()
        width = min(self.viewport().width() - 2 * _MARGIN, _WIDEST)
        anchor, anchor_y = self._anchor(sight)
        before, deadline, placed = set(self.views), time.monotonic() + _BUDGET_S, [anchor]
        height = self._measure(anchor, width)
        anchor_y -= height if self.following else 0
        for places, covered in (
            (range(anchor + 1, len(self.keys)), anchor_y + height - sight),
            (range(anchor - 1, -1, -1), -anchor_y),
        ):
            for place in places:
                if covered > _BEYOND_SIGHT:
                    break
                if self.keys[place] not in self.views and time.monotonic() > deadline:
                    self._soon.start()
                    covered += self._heights.get(self.keys[place], _GUESSED_HEIGHT)
                else:
                    covered += self._measure(place, width)
                    placed.append(place)
        self._drop(self.views.keys() - {self.keys[place] for place in placed})
        tops, self._arranging = self._tops(), True
        bar.setRange(0, max(tops[-1] - sight, 0))
        bar.setPageStep(sight)
        bar.setValue(bar.maximum() if self.following else tops[anchor] - anchor_y)
        self._arranging = False
        for place in placed:
            view, y = self.views[self.keys[place]], tops[place] - bar.value()
            view.setGeometry((self.viewport().width() - width) // 2, y, width, tops[place + 1] - tops[place] - _GAP)
            view.show()
        if set(self.views) != before:
            self._at_rest.start()

    def _anchor(self, sight: int) -> tuple[int, int]:
        if self.following:
            return len(self.keys) - 1, sight
        tops, scrolled = self._tops(), self.verticalScrollBar().value()
        first, last = (min(max(bisect_right(tops, y) - 1, 0), len(self.keys) - 1) for y in (scrolled, scrolled + sight))
        place = next((place for place in range(first, last + 1) if self.keys[place] in self.views), first)
        return place, tops[place] - scrolled

    def _measure(self, place: int, width: int) -> int:
        key = self.keys[place]
        if (view := self.views.get(key)) is None:
            view = self.views[key] = self._build(key)
            view.setParent(self.viewport())
            view.ensurePolished()
        height = view.heightForWidth(width) if view.hasHeightForWidth() else view.sizeHint().height()
        self._heights[key] = height + _GAP
        return height + _GAP

    def _tops(self) -> list[int]:
        return list(accumulate((self._heights.get(key, _GUESSED_HEIGHT) for key in self.keys), initial=_MARGIN))

    def _drop(self, keys: set[K]) -> None:
        for view in map(self.views.pop, keys):
            if view.isAncestorOf(self.focusWidget()):
                self.setFocus()
            view.hide()
            view.deleteLater()

    def _chain_focus(self) -> None:
        views = sorted(self.views.values(), key=QWidget.y)
        parts = [part for view in views for part in (view, *view.findChildren(QWidget))]
        stops = [part for part in parts if part.focusPolicy() & Qt.FocusPolicy.TabFocus and not part.focusProxy()]
        for first, second in pairwise([self, *stops]):
            QWidget.setTabOrder(first, second)
