"""A form for a tool, made from its schema. A field that is left empty takes the tool's default."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QColorDialog, QComboBox, QCompleter, QFormLayout, QFrame, QLineEdit, QWidget

from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.session.typed_values import is_on_lines, is_vector, value_from
from meshwright.ui.widgets import button, choose_files, column, label, named, panel, row, text_box
from meshwright_bridge.api import Json
from meshwright_bridge.api.schema import FORMAT_KEY


@dataclass
class Names:
    everything: list[str]
    unused: list[str]
    """What is selected, the active one first. Each object field takes from it."""


@dataclass(frozen=True)
class Field:
    widget: QWidget
    read: Callable[[], Any]


class Form(QFrame):
    def __init__(self, schema: Json, names: Names, *, is_optional: bool = False) -> None:
        super().__init__()
        self.fields: dict[str, Field] = {}
        self._required = [] if is_optional else schema.get("required", [])
        layout = QFormLayout(self, rowWrapPolicy=QFormLayout.RowWrapPolicy.WrapLongRows)
        layout.setContentsMargins(0, 0, 6, 0)
        for name, each in sorted(
            schema["properties"].items(), key=lambda pair: "properties" in pair[1]
        ):  # Long ones last.
            self.fields[name] = field = _field(each, names, is_required=name in self._required)
            caption = label(_title(name) + " *" * (name in self._required), wrap=False)
            caption.setMinimumHeight(QLineEdit().sizeHint().height() + 6)  # Level with its field.
            hints = [label(each["description"].replace("`", ""), "muted")] if "description" in each else []
            layout.addRow(caption, column(named(field.widget, _title(name)), *hints, spacing=2))

    def values(self) -> Json:
        values = {}
        for name, field in self.fields.items():
            try:
                if (value := field.read()) is not None:
                    values[name] = value
                elif name in self._required:
                    raise UserError(tr("It cannot be empty."))
            except UserError as error:
                field.widget.setFocus()
                raise UserError(f"{_title(name)}: {error}") from None
        return values


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _field(schema: Json, names: Names, *, is_required: bool) -> Field:
    if "properties" in schema:
        part = Form(schema, names, is_optional=not is_required)
        return Field(part, lambda: part.values() or None)
    if schema.get("type") == "boolean" and "default" in schema:
        box = QCheckBox()
        box.setChecked(schema["default"])
        return Field(box, lambda: None if box.isChecked() == schema["default"] else box.isChecked())
    if "enum" in schema or schema.get("type") == "boolean":
        return _choice(schema, is_required=is_required)
    if is_vector(schema):
        return _vector(schema)
    if is_on_lines(schema):
        chosen = names.unused[:] if is_required and schema.get("items", {}).get(FORMAT_KEY) == "object" else []
        del names.unused[: len(chosen)]
        lines = text_box("\n".join(chosen), _hint_for_lines(schema), lines=3)
        return Field(lines, lambda: value_from(lines.toPlainText(), schema))
    return _line(schema, names, is_required=is_required)


def _choice(schema: Json, *, is_required: bool) -> Field:
    menu = QComboBox()
    choices = {_title(each.lower()): each for each in schema.get("enum", ())} or {tr("Yes"): True, tr("No"): False}
    for text, value in (choices if is_required or "default" in schema else {"": None} | choices).items():
        menu.addItem(text, value)
    menu.setCurrentIndex(max(menu.findData(schema.get("default")), 0) if "default" in schema else 0)
    return Field(menu, lambda: None if menu.currentData() == schema.get("default") else menu.currentData())


def _vector(schema: Json) -> Field:
    defaults = schema.get("default") or [None] * schema["minItems"]
    parts = [named(_edit(schema["items"], default), axis) for default, axis in zip(defaults, "XYZW", strict=False)]

    def read() -> list[Any] | None:
        typed = [value_from(part.text(), schema["items"]) for part in parts]
        if all(each is None for each in typed):
            return None
        filled = [default if each is None else each for each, default in zip(typed, defaults, strict=True)]
        if None in filled:
            raise UserError(tr("Fill in all of its numbers."))
        return filled

    return Field(panel(row(*parts, spacing=4)), read)


def _line(schema: Json, names: Names, *, is_required: bool) -> Field:
    widget: QWidget
    widget = edit = _edit(schema, schema.get("default"))
    match schema.get(FORMAT_KEY):
        case "object":
            edit.setText(names.unused.pop(0) if is_required and names.unused else "")
            edit.setCompleter(completer := QCompleter(names.everything, edit))
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        case "colour":
            widget = _with_chooser(edit, lambda: _choose_colour(edit))
        case "path":

            def chosen(files: list[Path]) -> None:
                edit.setText(str(files[0]))

            widget = _with_chooser(edit, lambda: choose_files(edit, tr("Choose…"), "", chosen))
    return Field(widget, lambda: value_from(edit.text(), schema))


def _edit(schema: Json, default: object) -> QLineEdit:
    shown = f"{default:g}" if isinstance(default, float) else "" if default is None else str(default)
    edit = QLineEdit(placeholderText=f"{shown} m".strip() if schema.get(FORMAT_KEY) == "metres" else shown)
    edit.setMinimumWidth(40)
    return edit


def _with_chooser(edit: QLineEdit, choose: Callable[[], object]) -> QWidget:
    whole = panel(row(named(edit, tr("Value")), button(tr("Choose…"), choose, "quiet"), spacing=4))
    whole.setFocusProxy(edit)
    return whole


def _choose_colour(edit: QLineEdit) -> None:
    dialog = QColorDialog(edit)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.colorSelected.connect(lambda colour: edit.setText(colour.name()))
    dialog.open()


def _hint_for_lines(schema: Json) -> str:
    item = schema.get("items", schema)
    if schema["type"] == "object":
        return tr("name = value, one on each line")
    if item.get("type") == "object":
        return "{" + ", ".join(f"{name}: …" for name in item.get("properties", ())) + "}"
    return tr("One on each line") + (": " + " ".join("xyzw"[: item["minItems"]]) if is_vector(item) else "")
