"""Scrubbing and playing the scene's animation."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame, QSlider

from meshwright.core.text import tr
from meshwright.session.preview import PreviewFeed
from meshwright.session.session import Session
from meshwright.ui.theme import icon
from meshwright.ui.widgets import action, label, named, row, tool_button


class PlayBar(QFrame):
    def __init__(self, session: Session, feed: PreviewFeed, hold_still: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._feed, self._hold_still = session, feed, hold_still
        self._asked_for = False
        self.play_action = action(self, tr("Play or pause"), self._toggle, "Ctrl+P", "play")
        self.slider = named(QSlider(Qt.Orientation.Horizontal), tr("Frame"))
        self.number = label(style="muted", wrap=False)
        self.setLayout(row(tool_button(self.play_action), self.slider, self.number, margin=(10, 3)))
        self.slider.valueChanged.connect(self._scrubbed)
        feed.changed.connect(self._refresh)
        session.activity_changed.connect(self._refresh)
        self._refresh()

    def _toggle(self) -> None:
        self._asked_for = True  # Drivers and nodes can move things too, which no quick test finds.
        if self._feed.playing:
            self._feed.pause()
        else:
            self._hold_still()
            self._feed.play()

    def _scrubbed(self, frame: int) -> None:
        self._feed.pause()
        self._hold_still()
        self._feed.go_to(frame)

    def _refresh(self) -> None:
        animation = self._feed.frame.animation if self._feed.frame else None
        if self._session.occupied:  # The agent's scripts count on the frame holding still.
            self._feed.pause()
        self.setVisible(animation is not None and (animation.likely or self._asked_for))
        for part in (self.play_action, self.slider):
            part.setEnabled(animation is not None and not self._session.occupied)
        self.play_action.setIcon(icon("pause" if self._feed.playing else "play"))
        if animation:
            self.number.setText(f"{animation.frame} / {animation.end}")
            self.number.setMinimumWidth(self.fontMetrics().horizontalAdvance(f"{animation.end} / {animation.end}") + 4)
            if not self.slider.isSliderDown() and not self._feed.seeking:
                with QSignalBlocker(self.slider):
                    self.slider.setRange(animation.start, animation.end)
                    self.slider.setValue(animation.frame)
