"""The latest problem or piece of news, and the offer to recover lost work."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QWidget

from meshwright.core.errors import Doubt
from meshwright.core.text import tr
from meshwright.session.connection import NOT_CONNECTED
from meshwright.session.session import Session
from meshwright.ui.widgets import button, confirm, icon_button, label, restyle, row

_NEWS_MS = 10_000
_WIDEST, _MARGIN, _BELOW_THE_BARS = 560, 12, 104


class MessageBanner(QFrame):
    """It floats over the panes, so that nothing moves under the pointer."""

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("toast")
        self._connection, self.message = session.connection, label()
        self._accepted: Callable[[], object] = self.hide
        self.offer_button = button("", self._accept)
        self._expiry = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._expiry.timeout.connect(self.hide)
        layout = row(self.offer_button, icon_button("close", tr("Dismiss"), self.hide), margin=(14, 6))
        layout.insertWidget(0, self.message, 1)
        self.setLayout(layout)
        self.hide()
        session.problem.connect(self._show_problem)
        session.news.connect(self._show_news)
        session.connection.changed.connect(self._connection_changed)
        if session.problems:
            self._show_problem("\n".join(session.problems))

    def offer(self, text: str, verb: str, accepted: Callable[[], object]) -> None:
        self._show_news(text)
        self._accepted = accepted
        self.offer_button.setText(verb)
        self.offer_button.show()
        self.place()

    def offer_fix(self, problem: str, verb: str, accepted: Callable[[], object]) -> None:
        """It stays until it is answered."""
        self.offer(problem, verb, accepted)
        self._expiry.stop()

    def place(self) -> None:
        room = self.window().width()
        width = min(room - 2 * _MARGIN, _WIDEST)
        self.setGeometry((room - width) // 2, _BELOW_THE_BARS, width, self.heightForWidth(width))
        self.raise_()

    def _accept(self) -> None:
        self.hide()
        self._accepted()

    def _connection_changed(self) -> None:
        if self._connection.instance and self.message.text() == tr(NOT_CONNECTED):
            self.hide()

    def _show_problem(self, text: str) -> None:
        self._expiry.stop()
        self._show(text, is_problem=True)

    def _show_news(self, text: str) -> None:
        self._expiry.start()
        self._show(text, is_problem=False)

    def _show(self, text: str, *, is_problem: bool) -> None:
        restyle(self.message, "error" if is_problem else "")
        self.offer_button.hide()
        self.message.setText(text[:1000])
        self.show()
        self.place()


class RecoveryBanner(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._session, self.message = session, label()
        self.recover_button = button(tr("Recover"), lambda: session.tasks.spawn(self._recover(sure=False)), "primary")
        layout = row(button(tr("No thanks"), session.recovery.decline, "quiet"), self.recover_button, margin=(14, 6))
        layout.insertWidget(0, self.message, 1)
        self.setLayout(layout)
        session.recovery.offer_changed.connect(self._refresh)
        session.activity_changed.connect(self._refresh)
        self._refresh()

    async def _recover(self, *, sure: bool) -> None:
        try:
            await self._session.recover(sure=sure)
        except Doubt as doubt:
            confirm(self, str(doubt), doubt.verb, lambda: self._session.tasks.spawn(self._recover(sure=True)))

    def _refresh(self) -> None:
        offer = self._session.recovery.offer
        self.setVisible(offer is not None)
        self.setEnabled(not self._session.occupied)
        if offer:
            named = tr("Your work on “{title}” was not saved. Its scene and chat can be brought back.")
            unnamed = tr("Your last scene was not saved. It can be brought back.")
            self.message.setText(named.format(title=offer.title) if offer.title else unnamed)
