"""Strips under the header: the latest problem or piece of news, and the offer to recover lost work."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from meshwright.session.connection import NOT_CONNECTED
from meshwright.session.session import Session
from meshwright.ui.theme import colours
from meshwright.ui.widgets import button, label, row

_NEWS_MS = 10_000


class MessageBanner(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._connection, self.message = session.connection, label()
        self._expiry = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._expiry.timeout.connect(self.hide)
        layout = row(button("Dismiss", self.hide, "quiet"), margin=(14, 6))
        layout.insertWidget(0, self.message, 1)
        self.setLayout(layout)
        self.hide()
        session.problem.connect(self._show_problem)
        session.news.connect(self._show_news)
        session.connection.changed.connect(self._connection_changed)
        if session.problems:
            self._show_problem("\n".join(session.problems))

    def _connection_changed(self) -> None:
        if self._connection.instance and self.message.text() == NOT_CONNECTED:
            self.hide()

    def _show_problem(self, text: str) -> None:
        self._expiry.stop()
        self._show(text, is_problem=True)

    def _show_news(self, text: str) -> None:
        self._expiry.start()
        self._show(text, is_problem=False)

    def _show(self, text: str, *, is_problem: bool) -> None:
        self.message.setStyleSheet(f"color: {colours().error if is_problem else colours().text}")
        self.message.setText(text[:1000])
        self.show()


class RecoveryBanner(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._session, self.message = session, label()
        self.recover_button = button("Recover", lambda: session.tasks.spawn(session.recover()), "primary")
        layout = row(button("No thanks", session.recovery.decline, "quiet"), self.recover_button, margin=(14, 6))
        layout.insertWidget(0, self.message, 1)
        self.setLayout(layout)
        session.recovery.offer_changed.connect(self._refresh)
        session.activity_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        offer = self._session.recovery.offer
        self.setVisible(offer is not None)
        self.setEnabled(not self._session.occupied)
        if offer:
            about = f" on “{offer.title}”" if offer.title else ""
            self.message.setText(f"Your work{about} was not saved. Its scene and chat can be brought back.")
