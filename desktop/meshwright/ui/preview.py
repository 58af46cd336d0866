"""The live picture of the scene. Dragging and scrolling move its own camera, never the user's view in Blender."""

from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QImage,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from meshwright.session.scene import SceneView
from meshwright.ui.theme import colours
from meshwright_bridge.api.operations import DrawPreview

_START = DrawPreview(16, 16, show_selection=True)
_MAX_SIDE = 2048
_DEGREES_A_PIXEL = 0.4


class Preview(QWidget):
    def __init__(self, scene: SceneView) -> None:
        super().__init__()
        self.setMinimumSize(200, 160)
        self.setAccessibleName("Preview")
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.image = QImage()
        self._scene, self._view, self._seen = scene, _START, False
        self._grabbed: QPointF | None = None
        scene.frame_changed.connect(self._frame_arrived)

    def frame_object(self, name: str) -> None:
        self._look(replace(self._view, objects=(name,), zoom=1.0))

    def paintEvent(self, _event: QPaintEvent) -> None:
        now, area = colours(), QRectF(self.rect())
        backdrop = QLinearGradient(0, 0, 0, area.height())
        backdrop.setColorAt(0, QColor(now.stage_top))
        backdrop.setColorAt(1, QColor(now.stage_bottom))
        with QPainter(self) as painter:
            painter.fillRect(area, backdrop)
            if frame := self._scene.frame:
                place = QRectF(QPointF(), self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
                place.moveCenter(area.center())
                painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
                _draw_floor(painter, frame.floor, place)
                painter.drawImage(place, self.image)
            painter.setPen(QColor(now.text))
            margin = area.adjusted(14, 10, -14, -10)
            painter.drawText(margin, Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap, self._caption())
            if self.width() > 420:
                painter.setOpacity(0.55)
                hint = "Drag to orbit · Scroll to zoom · Double-click to see all"
                painter.drawText(margin, Qt.AlignmentFlag.AlignBottom, hint)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed is not None:
            turn, self._grabbed = (event.position() - self._grabbed) * _DEGREES_A_PIXEL, event.position()
            elevation = min(max(self._view.elevation + turn.y(), -90), 90)
            self._look(replace(self._view, azimuth=self._view.azimuth - turn.x(), elevation=elevation))

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self._grabbed = None

    def mouseDoubleClickEvent(self, _event: QMouseEvent) -> None:
        self._look(_START)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._look(replace(self._view, zoom=min(max(self._view.zoom * 1.0015 ** event.angleDelta().y(), 0.1), 30)))

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._look(self._view)

    def showEvent(self, _event: QShowEvent) -> None:
        self._seen = True
        self._look(self._view)

    def hideEvent(self, _event: QHideEvent) -> None:
        self._seen = False
        self._look(self._view)

    def _look(self, view: DrawPreview) -> None:
        scale = min(self.devicePixelRatio(), _MAX_SIDE / max(self.width(), self.height(), 1))
        width, height = (max(round(side * scale), 16) for side in (self.width(), self.height()))
        self._view = replace(view, width=width, height=height)
        self._scene.show(self._view if self._seen else None)

    def _frame_arrived(self) -> None:
        frame, layout = self._scene.frame, QImage.Format.Format_RGBA8888_Premultiplied
        self.image = QImage(frame.pixels, frame.width, frame.height, layout).copy() if frame else QImage()
        self.update()

    def _caption(self) -> str:
        frame = self._scene.frame
        if self._scene.preview_problem or frame is None:
            return self._scene.preview_problem or "Drawing…"
        if frame.size_m is None:
            return "Nothing here yet"
        unit, per_metre = ("m", 1) if max(frame.size_m) >= 0.3 else ("mm", 1000)
        return " × ".join(f"{float(f'{side * per_metre:.3g}'):g}" for side in frame.size_m) + f" {unit}"


def _draw_floor(painter: QPainter, lines: list[list[float]], place: QRectF) -> None:
    painter.save()
    painter.translate(place.topLeft())
    painter.scale(place.width(), place.height())
    painter.setOpacity(0.14)
    painter.setPen(QPen(QColor(colours().text), 0))
    painter.drawLines([QLineF(*line) for line in lines])
    painter.restore()
