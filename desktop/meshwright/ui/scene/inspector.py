"""The inspector: one object's size, triangles, materials and modifiers."""

import asyncio
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QColorSpace, QPixmap
from PySide6.QtWidgets import QLabel, QScrollArea, QWidget

from meshwright.core.events import Tasks, in_slices
from meshwright.core.measures import describe_size
from meshwright.core.text import tr
from meshwright.session.inspection import Inspection
from meshwright.ui.scene.inputs import Number, Switch
from meshwright.ui.widgets import OneLine, clear, column, label, panel, row
from meshwright_bridge.api import Json
from meshwright_bridge.api.window_operations import SetModifierInput

Address = tuple[str, str, int]
"""A modifier, one of its sockets, and an axis."""


class Inspector(QScrollArea):
    def __init__(self, inspection: Inspection, tasks: Tasks) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(tr("Inspector"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.controls: dict[Address, Number | Switch] = {}
        self._inspection, self._tasks = inspection, tasks
        self._shape: object = None
        self._building: asyncio.Task[None] | None = None
        self.name, self.facts, self._parts = OneLine(style="title"), label(style="muted"), column(spacing=5)
        self.setWidget(panel(column(self.name, self.facts, self._parts, None, margin=(12, 6), spacing=4), "inspector"))
        inspection.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        details = self._inspection.details
        self.name.setText(details["name"] if details else "")
        self.name.setVisible(details is not None)
        self.facts.setText(_facts(details) if details else tr("Click an object in the preview or the tree."))
        if (shape := details and _shape(details)) != self._shape:
            self._shape = shape
            if self._building:
                self._building.cancel()
            clear(self._parts)
            self.controls = {}
            self._building = self._tasks.spawn(self._build(details)) if details else None
        elif details and not self._inspection.adjusting:
            for address, _, value in _values(details):
                if address in self.controls:
                    self.controls[address].show_value(value)

    async def _build(self, details: Json) -> None:
        async for widget in in_slices(self._widgets(details)):
            self._parts.addWidget(widget)
            widget.show()

    def _widgets(self, details: Json) -> Iterator[QWidget]:
        if details["materials"]:
            yield _heading(tr("Materials"))
        for material in details["materials"]:
            yield panel(row(_swatch(material["colour"]), OneLine(material["name"])))
        if details["modifiers"]:
            yield _heading(tr("Modifiers"))
        for modifier in details["modifiers"]:
            name = modifier["name"] if modifier["shown"] else tr("{name} (off)").format(name=modifier["name"])
            yield OneLine(name, "title")
            for address, declared, value in _values({"modifiers": [modifier]}):
                name = declared["name"] + (f" {'XYZW'[address[2]]}" if declared["kind"] == "vector" else "")
                adjust = partial(self._adjust, details["id"], address)
                control = (
                    Switch(name, adjust)
                    if declared["kind"] == "bool"
                    else Number(name, declared, details["metres_per_unit"], adjust)
                )
                control.show_value(value)
                control.setEnabled(not details["linked"])
                self.controls[address] = control
                yield control

    def _adjust(self, uid: int, address: Address, value: float, gesture: str) -> None:
        modifier, socket, axis = address
        self._inspection.adjust(SetModifierInput(uid, modifier, socket, value, axis), gesture)


def _values(details: Json) -> Iterator[tuple[Address, Json, float]]:
    for modifier in details["modifiers"]:
        for declared in modifier["inputs"]:
            for axis, value in enumerate(declared["values"]):
                yield (modifier["name"], declared["socket"], axis), declared, value


def _shape(details: Json) -> object:
    """All that needs other widgets when it changes."""
    inputs = [(address, declared | {"values": None}) for address, declared, _ in _values(details)]
    modifiers = [(each["name"], each["shown"]) for each in details["modifiers"]]
    return details["id"], details["materials"], details["metres_per_unit"], modifiers, inputs


def _facts(details: Json) -> str:
    if details["size_m"] is None:
        return str(details["type"]).replace("_", " ").capitalize()
    lines = [describe_size(details["size_m"]), tr("Triangles: {count:,}").format(count=details["triangles"])]
    if details["children"]:
        lines.append(tr("Children, counted in both: {count:,}").format(count=details["children"]))
    return "\n".join(lines)


def _heading(text: str) -> QLabel:
    heading = label(text, "faint", wrap=False)
    heading.setContentsMargins(0, 6, 0, 0)
    return heading


def _swatch(linear: list[float]) -> QLabel:
    to_screen = QColorSpace(QColorSpace.NamedColorSpace.SRgbLinear).transformationToColorSpace(
        QColorSpace(QColorSpace.NamedColorSpace.SRgb)
    )
    picture = QPixmap(12, 12)
    picture.fill(to_screen.map(QColor.fromRgbF(*(min(max(part, 0), 1) for part in linear))))
    return QLabel(pixmap=picture)
