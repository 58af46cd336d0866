"""A live control for one input of a Geometry Nodes modifier."""

import math
import secrets
import time
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFrame, QSlider

from meshwright.ui.widgets import OneLine, column, named, row
from meshwright_bridge.api import Json

Adjust = Callable[[float, str], None]
"""Takes a value, and the gesture that it is part of."""

_STEPS = 1000
_LARGEST = 1e9
_WIDEST_RANGE = 1000
_NEW_GESTURE_AFTER_S = 1


class Switch(QCheckBox):
    def __init__(self, name: str, adjust: Adjust) -> None:
        super().__init__(name.replace("&", "&&"))
        self.clicked.connect(lambda checked: adjust(float(checked), secrets.token_hex(4)))

    def show_value(self, value: float) -> None:
        self.setChecked(bool(value))


class Number(QFrame):
    def __init__(self, name: str, declared: Json, metres_per_unit: float, adjust: Adjust) -> None:
        super().__init__()
        units = {"ANGLE": (180 / math.pi, "°"), "DISTANCE": (metres_per_unit, " m")}
        units |= {"EULER": units["ANGLE"], "TRANSLATION": units["DISTANCE"]}
        self._scale, suffix = units.get(declared["subtype"], (1, ""))
        self._whole, self._adjust = declared["kind"] == "int", adjust
        self._gesture, self._last_change = "", 0.0
        self._low = self._high = 0.0
        self.box = named(_Box(decimals=0 if self._whole else 3, suffix=suffix), name)
        self.box.setKeyboardTracking(False)
        self.box.setRange(*(min(max(declared[end] * self._scale, -_LARGEST), _LARGEST) for end in ("low", "high")))
        self.box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.box.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.box.setFixedWidth(84)
        self.slider = named(_Slider(Qt.Orientation.Horizontal), name)
        self.setLayout(column(row(OneLine(name), self.box), self.slider, spacing=0))
        self.slider.sliderPressed.connect(self._begin_gesture)
        self.slider.valueChanged.connect(self._slid)
        self.box.valueChanged.connect(self._changed)

    def show_value(self, value: float) -> None:
        if not self.slider.isSliderDown() and not (self.box.hasFocus() and self.box.lineEdit().isModified()):
            with QSignalBlocker(self.box):
                self.box.setValue(value * self._scale)
            self._place_slider()

    def _place_slider(self) -> None:
        value = self.box.value()
        if not self._low <= value <= self._high or self._low == self._high:
            self._low, self._high = slider_range(value, self.box.minimum(), self.box.maximum(), whole=self._whole)
        span = self._high - self._low or 1
        steps = min(round(span), _STEPS) if self._whole else _STEPS
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, steps)
            self.slider.setSingleStep(max(steps // 100, 1))
            self.slider.setPageStep(max(steps // 10, 1))
            self.slider.setValue(round((value - self._low) / span * steps))
        self.box.setSingleStep(1 if self._whole else span / 100)

    def _slid(self, step: int) -> None:
        self.box.setValue(self._low + (self._high - self._low) * step / self.slider.maximum())

    def _begin_gesture(self) -> None:
        self._gesture = secrets.token_hex(4)

    def _changed(self, value: float) -> None:
        if not self.slider.isSliderDown():
            self._place_slider()
            if time.monotonic() - self._last_change > _NEW_GESTURE_AFTER_S:
                self._begin_gesture()
        self._last_change = time.monotonic()
        self._adjust(value / self._scale, self._gesture)


def slider_range(value: float, low: float, high: float, *, whole: bool) -> tuple[float, float]:
    """Most inputs allow any number at all. A slider over that would be useless, and one slip would hang Blender."""
    if high - low <= min(_WIDEST_RANGE, max(abs(value) * 50, 100 if whole else 10)) or (low, high) in (
        (0, 360),
        (-180, 180),
    ):
        return low, high
    reach = max(abs(value) * 4, 10 if whole else 0) or 1
    return max(low, -reach if value <= 0 and not (whole and value == 0) else 0), min(high, reach)


class _Box(QDoubleSpinBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past it must not change the model.


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
