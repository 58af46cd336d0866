"""The menu bar: every command, with its keys."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from meshwright.core.paths import log_file
from meshwright.core.text import tr
from meshwright.session.connection import NOT_CONNECTED
from meshwright.ui.setup.doctor_dialog import DoctorDialog
from meshwright.ui.setup.notes_dialog import NotesDialog
from meshwright.ui.widgets import action, show_folder

if TYPE_CHECKING:
    from meshwright.ui.main_window import MainWindow

Items = list[QAction | QMenu | None]
"""None is a separator."""


def fill_menus(window: "MainWindow") -> None:
    session, chat, preview, docks = window.session, window.chat, window.preview, window.docks
    command = partial(action, window)

    def focus(dock: str, widget: QWidget) -> None:
        docks.reveal(dock)
        widget.activateWindow()
        widget.setFocus()

    def show_workspace() -> None:
        folder = session.settings.workspace_folder()
        show_folder(next(each for each in (folder, *folder.parents) if each.exists()))

    def show_notes() -> None:
        if instance := session.connection.instance:
            NotesDialog(session, instance, window).open()
        else:
            session.report(tr(NOT_CONNECTED))

    quit_action = command(tr("Quit"), window.close, "Ctrl+Q")
    quit_action.setMenuRole(QAction.MenuRole.QuitRole)
    menus: dict[str, Items] = {
        tr("&File"): [
            window.picker.open_action,
            preview.exports.import_action,
            preview.exports.menu,
            command(tr("Show the workspace folder"), show_workspace),
            None,
            window.settings_action,
            quit_action,
        ],
        tr("&Chat"): [
            chat.new_action,
            chat.list_action,
            None,
            command(tr("Write a message"), chat.show_chat, "Ctrl+L"),
            command(tr("Attach reference images"), chat.composer.attachments.choose, "Ctrl+I"),
            window.stop_action,
            None,
            chat.composer.verify_action,
            command(tr("Notes on this file"), show_notes, "Ctrl+Shift+N"),
        ],
        tr("&View"): [*preview.view_actions, None, preview.play_bar.play_action, preview.render_bar.render_action],
        tr("&Window"): [
            window.tools_action,
            window.compact_action,
            None,
            command(tr("Go to the preview"), partial(focus, "preview", preview.canvas), "Ctrl+Shift+P"),
            command(tr("Search the scene"), partial(focus, "tree", window.tree.search), "Ctrl+F"),
            command(tr("Go to the inspector"), partial(focus, "inspector", window.inspector), "Ctrl+Shift+I"),
            None,
            *(dock.toggleViewAction() for name, dock in docks.docks.items() if name != "chat"),
            command(tr("Reset the layout"), docks.reset),
        ],
        tr("&Help"): [
            command(tr("Set up Meshwright"), window.open_welcome),
            command(tr("Watch an example"), lambda: session.tasks.spawn(session.watch_example())),
            command(tr("Check the set-up"), lambda: DoctorDialog(session, window).open(), "F1"),
            command(tr("Open the logs"), lambda: show_folder(log_file("app").parent)),
        ],
    }
    bar = window.menuBar()
    for title, items in menus.items():
        menu = bar.addMenu(title)
        for item in items:
            if item is None:
                menu.addSeparator()
            elif isinstance(item, QMenu):
                menu.addMenu(item)
            else:
                menu.addAction(item)
    bar.insertMenu(bar.actions()[2], window.picker.menu)
