"""Colours, light or dark as the system is, and icons."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QDir, Qt
from PySide6.QtGui import QColor, QIcon, QPalette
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
    keyword: str
    name: str
    stage_top: str
    stage_bottom: str


_DARK = Colours(
    window="#1b1d22",
    card="#25282f",
    bubble="#323742",
    line="#363a44",
    text="#e7e9ed",
    muted="#9aa1ae",
    faint="#747b88",
    accent="#f0923c",
    on_accent="#1b1d22",
    good="#5cc489",
    error="#f28b82",
    keyword="#c9a2f5",
    name="#7db8f7",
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
    faint="#8b919c",
    accent="#b85a0c",
    on_accent="#ffffff",
    good="#1d8049",
    error="#b3261e",
    keyword="#7a35c4",
    name="#1a62b8",
    stage_top="#e4e7ec",
    stage_bottom="#b4bac5",
)


_now = _DARK


def colours() -> Colours:
    return _now


def apply_theme(app: QApplication, choice: str = "system") -> None:
    global _now
    system = "light" if app.styleHints().colorScheme() == Qt.ColorScheme.Light else "dark"
    now = _LIGHT if (system if choice == "system" else choice) == "light" else _DARK
    if now is _now and app.styleSheet():
        return
    _now = now
    palette = QPalette(QColor(now.card), QColor(now.window))
    palette.setColor(QPalette.ColorRole.Base, QColor(now.card))
    palette.setColor(QPalette.ColorRole.Link, QColor(now.accent))
    palette.setColor(QPalette.ColorRole.PlaceholderText, QColor(now.muted))
    palette.setColor(QPalette.ColorRole.Highlight, QColor(now.accent))
    palette.setColor(QPalette.ColorRole.HighlightedText, QColor(now.on_accent))
    QDir.setSearchPaths("icons", [str(RESOURCES / "icons")])
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setPalette(palette)
    app.setStyleSheet(Template((RESOURCES / "theme.qss").read_text("utf-8")).substitute(asdict(now)))


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(RESOURCES / "icons" / f"{name}.svg"))
