"""Pictures from files and chats, decoded away from the window's thread."""

import asyncio
import base64
import io
from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QDialog

from meshwright.core.events import Tasks
from meshwright.core.text import tr
from meshwright.ui.widgets import column, spawn_for

_ENLARGED = 900


async def decode(read: Callable[[], bytes], longest_side: int) -> QImage:
    """A null image if it is damaged."""

    def work() -> QImage:
        from PIL import Image  # Unlike Qt, it lets other threads run while it works.

        try:
            with Image.open(io.BytesIO(read()), formats=("PNG", "JPEG", "WEBP", "GIF")) as image:
                image.thumbnail((longest_side, longest_side))
                return QImage(image.convert("RGBA").tobytes(), *image.size, QImage.Format.Format_RGBA8888).copy()
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            return QImage()

    return await asyncio.to_thread(work)


class Thumbnail(QAbstractButton):
    """Keeps its room from the start, so that nothing moves when it arrives. A click enlarges it."""

    def __init__(self, encoded: str, side: int, tasks: Tasks) -> None:
        super().__init__()
        self.setFixedSize(side, side)
        self.setAccessibleName(tr("Picture"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.image = QImage()
        self._encoded, self._tasks = encoded, tasks
        self.clicked.connect(self._clicked)
        spawn_for(self, tasks, self._load)

    def paintEvent(self, _event: QPaintEvent) -> None:
        size = self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio) if self.image else QSize()
        place, outline = QRectF(0, 0, size.width(), size.height()), QPainterPath()
        place.moveCenter(QRectF(self.rect()).center())
        outline.addRoundedRect(place, 6, 6)
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
            painter.setClipPath(outline)
            painter.drawImage(place, self.image)
            if self.hasFocus():
                painter.strokePath(outline, self.palette().link().color())

    async def _load(self) -> None:
        self.image = await decode(
            lambda: base64.b64decode(self._encoded), round(self.width() * self.devicePixelRatio())
        )
        self.update()

    def _clicked(self) -> None:
        if isinstance(shown_in := self.window(), QDialog):
            shown_in.close()
        else:
            dialog = QDialog(shown_in)
            dialog.setWindowTitle(tr("Picture"))
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            side = min(_ENLARGED, self.screen().availableGeometry().height() - 80)
            dialog.setLayout(column(Thumbnail(self._encoded, side, self._tasks), margin=(8, 8)))
            dialog.open()
