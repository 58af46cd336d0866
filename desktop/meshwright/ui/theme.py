"""Colours, light or dark as the system is, and icons."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from meshwright.core.paths import RESOURCES


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    bubble: str
    line: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    good: str
    error: str
    stage_top: str
    stage_bottom: str


_DARK = Colours(
    window="#1b1d22",
    card="#25282f",
    bubble="#323742",
    line="#363a44",
    text="#e7e9ed",
    muted="#9aa1ae",
    faint="#5d636f",
    accent="#f0923c",
    on_accent="#1b1d22",
    good="#5cc489",
    error="#f28b82",
    stage_top="#5a606c",
    stage_bottom="#343841",
)
_LIGHT = Colours(
    window="#f7f7f8",
    card="#ffffff",
    bubble="#e6e8ec",
    line="#d6d9df",
    text="#1f2228",
    muted="#626976",
    faint="#a6abb5",
    accent="#b85a0c",
    on_accent="#ffffff",
    good="#1d8049",
    error="#b3261e",
    stage_top="#e4e7ec",
    stage_bottom="#b4bac5",
)


def colours() -> Colours:
    return _LIGHT if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Light else _DARK


def apply_theme(app: QApplication) -> None:
    now = colours()
    palette = QPalette(QColor(now.card), QColor(now.window))
    palette.setColor(QPalette.ColorRole.Base, QColor(now.card))
    palette.setColor(QPalette.ColorRole.Link, QColor(now.accent))
    palette.setColor(QPalette.ColorRole.PlaceholderText, QColor(now.muted))
    app.setStyle("Fusion")
    app.setPalette(palette)
    app.setStyleSheet(Template((RESOURCES / "theme.qss").read_text("utf-8")).substitute(asdict(now)))


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(RESOURCES / "icons" / f"{name}.svg"))
