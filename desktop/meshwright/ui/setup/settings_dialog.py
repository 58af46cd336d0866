"""Settings, with a field for each one that `Settings` declares, and the API key."""

from typing import get_args

from pydantic import ValidationError
from pydantic.fields import FieldInfo
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.session.session import Session
from meshwright.store.settings import Settings
from meshwright.ui.setup.dialog import Dialog
from meshwright.ui.setup.key_form import KeyForm
from meshwright.ui.widgets import button, column, label, row, spawn_for

Editor = QCheckBox | QComboBox | QSpinBox | QLineEdit


class SettingsDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, reason: str = "") -> None:
        super().__init__(parent, tr("Settings"))
        self._session = session
        self.key_form, self.problem = KeyForm(session), label(style="error")
        form = QFormLayout()
        form.addRow(tr("API key"), self.key_form)
        form.addRow(tr("API address"), self.key_form.address)
        self.key_form.address.show()
        self.editors: dict[str, Editor] = {}
        for name, field in Settings.model_fields.items():
            if field.title:
                self.editors[name] = editor = _editor(field, getattr(session.settings, name))
                editor.setAccessibleName(tr(field.title))
                form.addRow("" if isinstance(editor, QCheckBox) else tr(field.title), editor)
        for caption in (form.itemAt(place, QFormLayout.ItemRole.LabelRole) for place in range(form.rowCount())):
            if caption and (widget := caption.widget()):
                widget.setMinimumHeight(self.key_form.key.sizeHint().height())  # Level with its field.
        model = self.editors["model"]
        assert isinstance(model, QLineEdit)
        model.textChanged.connect(lambda name: setattr(self.key_form, "model", name.strip()))
        self.save_button = button(tr("Save"), lambda: spawn_for(self, session.tasks, self._save), "primary")
        self.save_button.setDefault(True)
        buttons = row(None, button(tr("Cancel"), self.reject), self.save_button)
        heading = [label(reason, "title")] if reason else []
        self.setLayout(column(*heading, form, self.problem, None, buttons, margin=(18, 16)))

    async def _save(self) -> None:
        session, language = self._session, self._session.settings.language
        try:
            self.key_form.typed()
            values = {name: _value(editor) for name, editor in self.editors.items()}
            await session.change_settings(Settings.model_validate(session.settings.model_dump() | values))
        except ValidationError as error:
            title = Settings.model_fields[str(error.errors()[0]["loc"][0])].title or ""
            self.problem.setText(tr("{setting} cannot be empty.").format(setting=tr(title)))
        except UserError as error:
            self.problem.setText(str(error))
        else:
            self.key_form.keep()
            self.accept()
            if session.settings.language != language:
                session.news.emit(tr("The language changes when you next open Meshwright."))


def _editor(field: FieldInfo, value: object) -> Editor:
    if isinstance(value, bool):
        box = QCheckBox(tr(field.title or ""))
        box.setChecked(value)
        return box
    if isinstance(value, int):
        low, high = field.metadata
        number = QSpinBox(minimum=low.ge, maximum=high.le)
        number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        number.setValue(value)
        return number
    if choices := get_args(field.annotation):
        names = {
            "system": tr("As the system"),
            "light": tr("Light"),
            "dark": tr("Dark"),
            "en": "English",
            "zh_CN": "简体中文",
        }
        menu = QComboBox()
        for choice in choices:
            menu.addItem(names[choice], choice)
        menu.setCurrentIndex(choices.index(value))
        return menu
    return QLineEdit(str(value), placeholderText=tr(field.description or ""))


def _value(editor: Editor) -> object:
    if isinstance(editor, QLineEdit):
        return editor.text().strip().strip('"')  # Windows copies a path with quotes around it.
    if isinstance(editor, QComboBox):
        return editor.currentData()
    return editor.isChecked() if isinstance(editor, QCheckBox) else editor.value()
