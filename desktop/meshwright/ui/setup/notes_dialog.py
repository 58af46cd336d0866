"""The notes on the open file, which every chat about it is given."""

import asyncio

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.session.session import Session
from meshwright.store.notes import load_notes, save_notes
from meshwright.ui.setup.dialog import Dialog
from meshwright.ui.widgets import button, column, label, named, row, spawn_for
from meshwright_bridge.api.instances import Instance


class NotesDialog(Dialog):
    def __init__(self, session: Session, instance: Instance, parent: QWidget) -> None:
        super().__init__(parent, tr("Notes on this file"))
        self._instance, self._problem = instance, label(style="error")
        self.box = named(QPlainTextEdit(tabChangesFocus=True), tr("Notes on this file"))
        self.box.setPlaceholderText(tr("For example: low-poly style, for Godot, under 2,000 triangles a prop."))
        self.box.setMinimumHeight(180)
        self.box.setEnabled(False)
        self._save_button = button(tr("Save"), lambda: spawn_for(self, session.tasks, self._save), "primary")
        about = label(
            tr("Every chat about {file} is given these. The agent can add to them.").format(file=instance.file_name),
            "muted",
        )
        self.setLayout(
            column(
                about,
                self.box,
                self._problem,
                row(None, button(tr("Cancel"), self.reject), self._save_button),
                margin=(18, 16),
            )
        )
        self._save_button.setEnabled(False)
        spawn_for(self, session.tasks, self._load)

    async def _load(self) -> None:
        self.box.setPlainText(await asyncio.to_thread(load_notes, self._instance))
        self.box.setEnabled(True)
        self._save_button.setEnabled(True)
        self.box.setFocus()

    async def _save(self) -> None:
        try:
            await asyncio.to_thread(save_notes, self._instance, self.box.toPlainText())
        except UserError as error:
            self._problem.setText(str(error))
        else:
            self.accept()
