"""Starts Qt and asyncio together, and takes them down in the order that they need."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import qasync
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from meshwright.core.events import on_quit_signals
from meshwright.core.logs import start_logging
from meshwright.session.connection import Wanted
from meshwright.session.run import load_claude
from meshwright.session.session import Session
from meshwright.ui.main_window import MainWindow
from meshwright.ui.theme import apply_theme


def open_window(engine: bool, instance: str | None, file: Path | None) -> int:
    start_logging("app")
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Meshwright")
    app.setQuitOnLastWindowClosed(False)
    apply_theme(app)
    app.styleHints().colorSchemeChanged.connect(lambda: apply_theme(app))
    with asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(app)) as runner:
        runner.run(_until_closed(Wanted(engine, instance, file)))
    return 0


@asynccontextmanager
async def running_window(wanted: Wanted) -> AsyncIterator[MainWindow]:
    session = Session()
    session.connection.in_window = True
    session.recovery.look_for_unfinished_work()
    window = MainWindow(session)
    window.show()
    session.tasks.spawn(session.connection.open(wanted))
    # The SDK loads while the user types their first message.
    window.chat.box.textChanged.connect(
        lambda: session.tasks.spawn(load_claude()), Qt.ConnectionType.SingleShotConnection
    )
    try:
        yield window
    finally:
        await session.close()
        window.hide()
        window.deleteLater()


async def _until_closed(wanted: Wanted) -> None:
    async with running_window(wanted) as window:
        on_quit_signals(window.close)
        await window.closing.wait()
