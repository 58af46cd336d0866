"""Adding or changing another MCP server, by pasting its block or filling in its fields."""

import asyncio

from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QTabWidget, QWidget

from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.session.session import Session
from meshwright.store.server_block import checked, is_event_address, read_servers
from meshwright.store.settings import ServerEntry
from meshwright.ui.setup.dialog import Dialog
from meshwright.ui.widgets import button, column, label, named, panel, row, spawn_for, text_box

_EXAMPLE = '{"mcpServers": {"name": {"command": "uvx", "args": ["…"]}}}'


class ServerDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, editing: str | None = None) -> None:
        super().__init__(parent, tr("Edit the server") if editing else tr("Add a server"))
        self._session, self._editing = session, editing
        self._entry = entry = session.settings.servers[editing] if editing else ServerEntry()
        self.block = named(text_box("", _EXAMPLE), tr("Paste"))
        self.name, self.target = QLineEdit(editing or ""), QLineEdit(entry.command or entry.url)
        self.prefix = QLineEdit(entry.tools_prefix, placeholderText=tr("Its name"))
        self.arguments = text_box("\n".join(entry.args), tr("One on each line"), lines=3)
        values = (entry.headers if entry.url else entry.env).items()
        self.values = text_box("\n".join(map("=".join, values)), tr("NAME=value, one on each line"), lines=3)
        form = QFormLayout()
        for title, field in {
            tr("Name"): self.name,
            tr("Command or address"): self.target,
            tr("Arguments"): self.arguments,
            tr("Variables or headers"): self.values,
            tr("Prefix for its tools"): self.prefix,
        }.items():
            form.addRow(label(title, wrap=False), named(field, title))
        self.pages = QTabWidget()
        if not editing:
            advice = label(tr("Paste the “mcpServers” block from the server's own instructions."), "muted")
            self.pages.addTab(panel(column(advice, self.block, margin=(0, 10))), tr("Paste"))
        self.pages.addTab(panel(form), tr("Fill in"))
        self.pages.setTabBarAutoHide(True)
        self.problem = label(style="error")
        warning = tr(
            "A server is a program that runs with your rights, so add only one that you trust. "
            "Its keys and tokens go to the keyring."
        )
        save = button(
            tr("Save") if editing else tr("Add"), lambda: spawn_for(self, session.tasks, self._save), "primary"
        )
        buttons = row(None, button(tr("Cancel"), self.reject), save)
        self.setLayout(column(self.pages, label(warning, "muted"), self.problem, buttons, margin=(18, 16)))

    async def _save(self) -> None:
        session = self._session
        try:
            if self.block.isVisible():
                entries = await asyncio.to_thread(read_servers, self.block.toPlainText())
            else:
                entries = {self.name.text().strip(): checked(self.name.text(), self._as_entered())}
            if taken := sorted(entries.keys() & session.settings.servers.keys() - {self._editing}):
                raise UserError(
                    tr("There is a server named “{name}” already. Edit or remove that one.").format(name=taken[0])
                )
            lasts = await session.hub.change(entries, removing=self._editing)
        except UserError as error:
            self.problem.setText(str(error))
            return
        if not lasts:
            session.news.emit(
                tr("This computer has no working keyring, so the key is held in memory until Meshwright closes.")
            )
        self.accept()

    def _as_entered(self) -> ServerEntry:
        old, target = self._entry, self.target.text().strip()
        values = {}
        for line in _filled_lines(self.values):
            name, separator, value = min((line.partition(each) for each in "=:"), key=lambda parts: len(parts[0]))
            if not (separator and name.strip()):
                raise UserError(tr("Write each variable or header as NAME=value."))
            values[name.strip()] = value.strip()
        shared = ServerEntry(enabled=old.enabled, tools_prefix=self.prefix.text().strip())
        if target == old.url != "" or (target.partition("://")[0].isalpha() and "://" in target):
            sse = old.sse if target == old.url else is_event_address(target)
            return shared.model_copy(update={"url": target, "headers": values, "sse": sse})
        return shared.model_copy(
            update={"command": target, "args": _filled_lines(self.arguments), "env": values, "cwd": old.cwd}
        )


def _filled_lines(box: QPlainTextEdit) -> list[str]:
    return [line.strip() for line in box.toPlainText().splitlines() if line.strip()]
