"""Settings, with a field for each one that `Settings` declares, and the API key."""

from pydantic import ValidationError
from pydantic.fields import FieldInfo
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QSpinBox, QWidget

from meshwright.core.errors import UserError
from meshwright.session.session import Session
from meshwright.store.keys import ANTHROPIC_URL, Credential
from meshwright.store.settings import Settings
from meshwright.ui.widgets import button, column, label, row

Editor = QCheckBox | QSpinBox | QLineEdit

_ABOUT_KEYS = "The key goes in your system's keyring, never in a file. A chat subscription is not API credit."
_NO_KEYRING = "This computer has no working keyring, so the key is held in memory until Meshwright closes."


class SettingsDialog(QDialog):
    """Shown with `open`. `exec` inside a coroutine would wedge the event loop."""

    def __init__(self, session: Session, parent: QWidget, reason: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle("Settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(min(560, parent.width()), 0)
        self._session = session
        self.key = QLineEdit(
            echoMode=QLineEdit.EchoMode.Password, placeholderText="Paste a key from the Claude Console"
        )
        self.address = QLineEdit(placeholderText=ANTHROPIC_URL)
        self.problem = label(style="error")
        form = QFormLayout()
        form.addRow("API key", row(self.key, button("Forget", lambda: session.tasks.spawn(self._forget_key()))))
        form.addRow(label(_ABOUT_KEYS, "muted"))
        form.addRow("API address", self.address)
        self.editors: dict[str, Editor] = {}
        for name, field in Settings.model_fields.items():
            if field.title:
                self.editors[name] = editor = _editor(field, getattr(session.settings, name))
                if isinstance(editor, QCheckBox):
                    form.addRow(editor)
                else:
                    form.addRow(field.title, editor)
        self.save_button = button("Save", lambda: session.tasks.spawn(self._save()), "primary")
        self.save_button.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), self.save_button)
        self.setLayout(
            column(*([label(reason, "title")] if reason else []), form, self.problem, buttons, margin=(18, 16))
        )
        self._stored: Credential | None = None
        looking = session.tasks.spawn(self._show_key())
        self.finished.connect(lambda: looking.cancel())

    async def _show_key(self) -> None:
        self._stored = await self._session.keys.find()
        if self._stored:
            self.key.setPlaceholderText("A key is set. Paste another to replace it.")
            self.address.setText(self._stored.base_url)

    async def _forget_key(self) -> None:
        self._stored = None
        self.key.setPlaceholderText("The key is forgotten.")
        await self._session.keys.forget()

    async def _save(self) -> None:
        session, key, address = self._session, self.key.text(), self.address.text()
        try:
            credential = Credential.as_typed(key, address) if key else None
            if not key and self._stored and Credential.as_typed(self._stored.key, address) != self._stored:
                raise UserError("A key only goes to the address that it was entered with. Enter it again for this one.")
            values = {name: _value(editor) for name, editor in self.editors.items()}
            session.change_settings(Settings.model_validate(session.settings.model_dump() | values))
        except ValidationError as error:
            self.problem.setText(f"{Settings.model_fields[str(error.errors()[0]['loc'][0])].title} cannot be empty.")
        except UserError as error:
            self.problem.setText(str(error))
        else:
            self.accept()
            if credential and not await session.keys.keep(credential):
                session.news.emit(_NO_KEYRING)


def _editor(field: FieldInfo, value: object) -> Editor:
    if isinstance(value, bool):
        box = QCheckBox(field.title or "")
        box.setChecked(value)
        return box
    if isinstance(value, int):
        low, high = field.metadata
        number = QSpinBox(minimum=low.ge, maximum=high.le)
        number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        number.setValue(value)
        return number
    return QLineEdit(str(value), placeholderText=field.description or "")


def _value(editor: Editor) -> object:
    if isinstance(editor, QLineEdit):
        return editor.text().strip().strip('"')  # Windows copies a path with quotes around it.
    return editor.isChecked() if isinstance(editor, QCheckBox) else editor.value()
