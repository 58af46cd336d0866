"""Starts Qt and asyncio together, and takes them down in the order that they need."""

import asyncio
import logging
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import qasync
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from meshwright.core.errors import UserError
from meshwright.core.events import in_daemon_thread, on_quit_signals
from meshwright.core.logs import start_logging
from meshwright.core.text import tr
from meshwright.session.addon_updates import AddonUpdates
from meshwright.session.connection import Wanted
from meshwright.session.models import load_sdk
from meshwright.session.session import Session
from meshwright.store.settings import readable_settings
from meshwright.store.window_state import WindowState
from meshwright.ui.chat.markup import warm_up
from meshwright.ui.collector import collecting_here
from meshwright.ui.language import apply_language
from meshwright.ui.main_window import MainWindow
from meshwright.ui.theme import apply_theme, icon

# Each call from Qt into Python waits this long for a busy thread, and one redraw makes hundreds.
_SWITCH_S = 0.0002
_LAST_MODEL_S = 20
_PLACED_S = 0.2  # A dialog is centred on its window, which the system must place first.


def open_window(engine: bool, instance: str | None, file: Path | None) -> int:
    start_logging("app")
    sys.excepthook = lambda _kind, error, _trace: logging.getLogger(__name__).error(
        "Unexpected failure", exc_info=error
    )
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Meshwright")
    app.setDesktopFileName("meshwright")  # How a Linux desktop pairs the window with its menu entry.
    app.setWindowIcon(icon("app"))
    app.setQuitOnLastWindowClosed(False)
    with collecting_here(), asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(app)) as runner:
        runner.run(_until_closed(Wanted(engine, instance, file)))
    return 0


@asynccontextmanager
async def running_window(wanted: Wanted) -> AsyncIterator[MainWindow]:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sys.setswitchinterval(_SWITCH_S)
    apply_language(app, readable_settings().language)
    session = Session()

    def follow_theme() -> None:
        apply_theme(app, session.settings.theme)

    follow_theme()
    session.settings_changed.connect(follow_theme)
    session.connection.in_window = True
    session.let_chats_follow_the_scene()
    session.recovery.look_for_unfinished_work()
    try:
        session.use_other_servers()
    except UserError as error:
        session.report(
            tr("BLENDER_MCP_COMMAND cannot be used, so Meshwright's own server is. {cause}").format(cause=error)
        )
    window = MainWindow(session, WindowState.load())
    window.show()
    app.styleHints().colorSchemeChanged.connect(follow_theme)
    _look_after_the_addon(window)
    session.tasks.spawn(session.connection.open(wanted))
    session.tasks.spawn(in_daemon_thread(warm_up))
    # The SDK loads while the user types their first message.
    window.chat.composer.box.textChanged.connect(
        lambda: session.tasks.spawn(load_sdk(session.settings)), Qt.ConnectionType.SingleShotConnection
    )
    try:
        yield window
    finally:
        app.styleHints().colorSchemeChanged.disconnect(follow_theme)
        if not window.closing.is_set():
            window.quit()
        await asyncio.to_thread(window.state.save)
        await session.close(work_is_saved=window.work_is_saved)
        window.deleteLater()


def _look_after_the_addon(window: MainWindow) -> None:
    session, updates = window.session, AddonUpdates(window.session)
    session.connection.addon_differs.connect(
        lambda mismatch: window.banner.offer_fix(
            mismatch, tr("Update the add-on"), lambda: session.tasks.spawn(updates.update_now())
        )
    )
    if window.state.welcomed:  # The first run does this in its own dialog.
        session.tasks.spawn(updates.follow_the_app())


async def _until_closed(wanted: Wanted) -> None:
    async with running_window(wanted) as window:
        on_quit_signals(window.quit)
        if not window.state.welcomed:
            await asyncio.sleep(_PLACED_S)
            window.open_welcome()
        await window.closing.wait()
        if window.session.late_model:
            await asyncio.wait([window.session.late_model], timeout=_LAST_MODEL_S)
