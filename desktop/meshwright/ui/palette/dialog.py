"""Search the toolkits, fill in a form and run it. It needs no key, and stays open beside the preview."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QScrollArea, QWidget

from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.core.tools import Tool
from meshwright.session.outline import Outline
from meshwright.session.palette import Outcome, Palette, matching
from meshwright.session.session import Session
from meshwright.ui.chat.entries import describe_changes
from meshwright.ui.palette.form import Form, Names
from meshwright.ui.setup.dialog import Dialog
from meshwright.ui.widgets import button, column, label, named, panel, restyle, row, spawn_for, text_box

_NAMES_SHOWN, _MOST_LINES = 6, 300


class PaletteDialog(Dialog):
    def __init__(self, session: Session, outline: Outline, parent: QWidget) -> None:
        super().__init__(parent, tr("Tools"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)  # Work goes on, and can be undone later.
        self._session, self._outline, self._palette = session, outline, Palette(session)
        self._tools: list[Tool] = []
        self._chosen: Tool | None = None
        self._working: asyncio.Task[object] | None = None
        self.form: Form | None = None
        self.search = named(QLineEdit(placeholderText=tr("What do you want to do?")), tr("Search the tools"))
        self.list = named(QListWidget(), tr("Tools"))
        self.list.setSpacing(2)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._page, self.status = QScrollArea(widgetResizable=True), label()
        self._page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.details = named(text_box("", "", lines=5), tr("Details"))
        self.details.setReadOnly(True)
        self.run_button = button(tr("Run"), self._run, "primary")
        self.run_button.setDefault(True)
        self._stop = button(tr("Stop"), lambda: self._working and self._working.cancel())
        self._undo = button(tr("Undo"), lambda: self._start(self._palette.undo()))
        finder = panel(column(self.search, self.list))
        finder.setFixedWidth(250)
        work = column(self._page, self.status, self.details, row(None, self._undo, self._stop, self.run_button))
        self.setLayout(row(finder, work, margin=(14, 14), spacing=14))
        self.resize(780, 540)
        self.search.textChanged.connect(self._list_tools)
        self.list.currentRowChanged.connect(self._choose)
        self._list_tools()

    def summon(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()
        self.search.setFocus()
        self.search.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_choosing = self.focusWidget() in (self.search, self.list)
        step = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key()))
        if is_choosing and step:
            self.list.setCurrentRow(min(max(self.list.currentRow() + step, 0), self.list.count() - 1))
        elif is_choosing and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # It must not run one unread.
            fields = self.form.fields.values() if self.form else ()
            next((field.widget for field in fields), self.run_button).setFocus()
        else:
            super().keyPressEvent(event)

    def _list_tools(self) -> None:
        self._tools = matching(self.search.text())
        self.list.clear()
        self.list.addItems([tool.title for tool in self._tools])
        self.list.setCurrentRow(0)
        self._choose(self.list.currentRow())

    def _choose(self, place: int) -> None:
        self._chosen = tool = self._tools[place] if 0 <= place < len(self._tools) else None
        self.form = Form(tool.schema, self._names()) if tool else None
        parts: list[QWidget] = [label(tr("No tool matches. Try other words, in English."), "muted")]
        if tool and self.form:
            description = " ".join(tool.description.replace("`", "").split())
            parts = [label(tool.title, "heading"), label(description, "muted"), self.form]
        self._page.setWidget(panel(column(*parts, None, spacing=10), "bar"))
        self._tell("")

    def _names(self) -> Names:
        outline = self._outline
        selected = sorted(outline.selected.values(), key=lambda each: each != outline.active)
        return Names(outline.names(), [each.name for each in selected])

    def _run(self) -> None:
        if self._chosen and self.form and not self._working:
            try:
                arguments = self.form.values()
            except UserError as error:
                self._tell(str(error), "error")
            else:
                self._start(
                    self._palette.run(self._chosen.name, arguments, lambda done: self._tell(f"{done:.0%}", "busy"))
                )

    def _start(self, work: Coroutine[Any, Any, Outcome]) -> None:
        async def finish() -> None:
            try:
                outcome = await work
            except (UserError, asyncio.CancelledError) as error:
                self._working = None
                self._tell(str(error) or tr("Stopped."), "error")
            else:
                self._working = None
                self._tell(describe_changes(outcome.changes, _NAMES_SHOWN) or tr("Done"), "good", outcome.result)

        self._working = spawn_for(self, self._session.tasks, finish)
        self._tell(tr("Running"), "busy")

    def _tell(self, text: str, style: str = "", result: object = None) -> None:
        self.status.setText(text[:600])
        self.status.setVisible(bool(text))
        restyle(self.status, style)
        self.details.setPlainText("\n".join(_lines(result)[:_MOST_LINES]))
        self.details.setVisible(bool(self.details.toPlainText()))
        self.run_button.setEnabled(self._chosen is not None and not self._working)
        self._stop.setVisible(self._working is not None)
        self._undo.setVisible(self._palette.can_undo and not self._working)


def _lines(value: object, indent: str = "") -> list[str]:
    """A result as a person would list it."""
    lines = []
    for name, each in (
        value.items() if isinstance(value, dict) else enumerate(value, 1) if isinstance(value, list) else ()
    ):
        is_nested = isinstance(each, dict) or (isinstance(each, list) and any(isinstance(part, dict) for part in each))
        shown = "" if is_nested else ", ".join(map(str, each)) if isinstance(each, list) else each
        if each not in (None, "", [], {}):
            lines += [
                f"{indent}{str(name).replace('_', ' ')}: {shown}",
                *(_lines(each, indent + "    ") if is_nested else ()),
            ]
    return lines
