"""The app's icon in the formats that Windows and macOS want."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QImageReader

from project import ICON

_SIDE = 1024


def write_icon(file: Path) -> Path:
    """An .ico or an .icns, by its name."""
    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(_SIDE, _SIDE))
    drawn = reader.read().convertToFormat(QImage.Format.Format_RGBA8888)
    Image.frombytes("RGBA", (_SIDE, _SIDE), bytes(drawn.constBits())).save(file)
    return file
