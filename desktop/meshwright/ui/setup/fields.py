"""An editor for a setting, made from its declaration."""

from typing import get_args

from pydantic.fields import FieldInfo
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit

from meshwright.core.text import tr

Editor = QCheckBox | QComboBox | QDoubleSpinBox | QLineEdit


def editor_for(field: FieldInfo, value: object) -> Editor:
    if isinstance(value, bool):
        box = QCheckBox(tr(field.title or ""))
        box.setChecked(value)
        return box
    if isinstance(value, int | float):
        low, high = field.metadata
        number = QDoubleSpinBox(decimals=0 if field.annotation is int else 3, minimum=low.ge, maximum=high.le)
        number.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        number.setGroupSeparatorShown(True)
        number.setSpecialValueText(tr(field.description or ""))
        number.setValue(value)
        return number
    if choices := get_args(field.annotation):
        menu = QComboBox()
        for choice in choices:
            menu.addItem(_name_of(choice), choice)
        menu.setCurrentIndex(choices.index(value))
        return menu
    return QLineEdit(str(value), placeholderText=tr(field.description or ""))


def value_of(editor: Editor) -> object:
    if isinstance(editor, QLineEdit):
        return editor.text().strip().strip('"')  # Windows copies a path with quotes around it.
    if isinstance(editor, QComboBox):
        return editor.currentText().strip() if editor.isEditable() else editor.currentData()
    return editor.isChecked() if isinstance(editor, QCheckBox) else editor.value()


def _name_of(choice: str) -> str:
    return {
        "system": tr("As the system"),
        "light": tr("Light"),
        "dark": tr("Dark"),
        "en": "English",
        "zh_CN": "简体中文",
        "anthropic": tr("Anthropic, or a proxy for it"),
        "openai": tr("OpenAI-compatible: DeepSeek, Ollama, llama.cpp…"),
        "default": tr("The model's own"),
        "low": tr("Low"),
        "medium": tr("Medium"),
        "high": tr("High"),
        "xhigh": tr("Very high"),
        "max": tr("Highest"),
    }[choice]
