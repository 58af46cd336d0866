"""The live picture of the scene. Dragging and scrolling move its own camera, never the user's view in Blender."""

from dataclasses import replace
from typing import Literal

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QLinearGradient,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from meshwright.core.measures import describe_size
from meshwright.core.text import tr
from meshwright.session import viewpoints
from meshwright.session.preview import PreviewFeed
from meshwright.ui.theme import colours
from meshwright_bridge.api.operations import DrawPreview, Viewpoint

_MAX_SIDE = 4096
_DEGREES_A_PIXEL, _PIXELS_A_KEY, _ZOOM_A_NOTCH = 0.4, 30, 1.2
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ZOOM_KEYS: dict[int, int] = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}
_NEEDS_A_PICTURE = (
    QEvent.Type.Resize,
    QEvent.Type.DevicePixelRatioChange,
    QEvent.Type.PaletteChange,
    QEvent.Type.Show,
    QEvent.Type.Hide,
)


class Canvas(QWidget):
    clicked = Signal(float, float, bool)
    """A place in the picture, as fractions of it, and whether to add to the selection."""
    moved = Signal()

    def __init__(self, feed: PreviewFeed) -> None:
        super().__init__()
        self.image, self.still = QImage(), QImage()
        self.viewpoint, self.wireframe = Viewpoint(), False
        self._feed, self._shown, self._on_top, self._dragging = feed, False, True, False
        self._grabbed: QPointF | None = None
        self.setAccessibleName(tr("Preview"))
        self.setAccessibleDescription(tr("Arrow keys orbit, Shift and arrows pan, and plus and minus zoom."))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(200, 120)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        feed.changed.connect(self._frame_arrived)

    def look(self, viewpoint: Viewpoint) -> None:
        self.viewpoint, self.still = viewpoint, QImage()
        self._ask()
        self.update()
        self.moved.emit()

    def show_wireframe(self, wireframe: bool) -> None:
        self.wireframe = wireframe
        self.look(self.viewpoint)

    def show_still(self, still: QImage) -> None:
        """In place of the live picture, until the view is next moved."""
        self.still = still
        self._ask()
        self.update()

    def note_on_top(self, on_top: bool) -> None:
        """A dock behind another tab is not hidden, as far as Qt tells its widgets."""
        self._on_top = on_top
        self._ask()

    def hold_still(self) -> None:
        """Stops framing the scene by itself, which would hide that things move."""
        if self.viewpoint.follow == "nothing":
            self.look(self._fixed())

    def pixel_size(self) -> tuple[int, int]:
        scale = min(self.devicePixelRatio(), _MAX_SIDE / max(self.width(), self.height(), 1))
        return max(round(self.width() * scale), 16), max(round(self.height() * scale), 16)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Hide):  # Minimising sends these too.
            self._shown = event.type() == QEvent.Type.Show
        if event.type() in _NEEDS_A_PICTURE:
            self._ask()
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom(max(1 + event.value(), 0.1))
        return super().event(event)

    def paintEvent(self, _event: QPaintEvent) -> None:
        now, area, frame = colours(), QRectF(self.rect()), self._feed.frame
        backdrop = QLinearGradient(0, 0, 0, area.height())
        backdrop.setColorAt(0, QColor(now.stage_top))
        backdrop.setColorAt(1, QColor(now.stage_bottom))
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
            if not self.still.isNull():
                painter.fillRect(area, QColor(now.window))
                return painter.drawImage(self._place(self.still), self.still)
            painter.fillRect(area, backdrop)
            if frame and not self._feed.problem:
                place = self._place(self.image)
                _draw_floor(painter, frame.floor, place)
                painter.drawImage(place, self.image)
                if self.viewpoint.follow == "camera":
                    painter.setPen(QPen(QColor(now.muted), 1, Qt.PenStyle.DashLine))
                    painter.drawRect(place)
            if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
                painter.setPen(QColor(now.accent))
                painter.drawRect(area.adjusted(0.5, 0.5, -0.5, -0.5))
            painter.setPen(QColor(now.text))
            margin = area.adjusted(14, 10, -14, -10)
            painter.drawText(margin, Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap, self._caption())
            hint = tr("Drag to orbit · Shift-drag to pan · Scroll to zoom · Click to select")
            if self.fontMetrics().horizontalAdvance(hint) < margin.width() and self.height() > 300:
                painter.setOpacity(0.55)
                painter.drawText(margin, Qt.AlignmentFlag.AlignBottom, hint)
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed is None:
            return
        step = event.position() - self._grabbed
        self._dragging |= step.manhattanLength() >= QApplication.startDragDistance() / 2
        if self._dragging:
            self._grabbed = event.position()
            pans = event.modifiers() & Qt.KeyboardModifier.ShiftModifier or event.buttons() & Qt.MouseButton.RightButton
            self._drag(step.x(), step.y(), pans=bool(pans))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click, place = self._grabbed is not None and not self._dragging, self._place(self.image)
        self._grabbed, self._dragging = None, False
        if (
            was_click
            and event.button() == Qt.MouseButton.LeftButton
            and self.still.isNull()
            and place.contains(event.position())
        ):
            at = event.position() - place.topLeft()
            self.clicked.emit(at.x() / place.width(), at.y() / place.height(), bool(event.modifiers()))

    def mouseDoubleClickEvent(self, _event: QMouseEvent) -> None:
        self._grabbed = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(_ZOOM_A_NOTCH ** (event.angleDelta().y() / 120))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if arrow := _ARROWS.get(event.key()):
            pans = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._drag(arrow[0] * _PIXELS_A_KEY, arrow[1] * _PIXELS_A_KEY, pans=pans)
        elif notches := _ZOOM_KEYS.get(event.key()):
            self._zoom(_ZOOM_A_NOTCH**notches)
        else:
            super().keyPressEvent(event)

    def _drag(self, right: float, down: float, *, pans: bool) -> None:
        if pans and self._feed.frame:
            self.look(viewpoints.panned(self._fixed(), right / self.height(), down / self.height()))
        elif not pans:
            start = self.viewpoint if self.viewpoint.follow == "nothing" else self._fixed()
            self.look(viewpoints.orbited(start, right * _DEGREES_A_PIXEL, down * _DEGREES_A_PIXEL))

    def _zoom(self, factor: float) -> None:
        if self._feed.frame:
            self.look(viewpoints.zoomed(self._fixed(), factor))

    def _fixed(self) -> Viewpoint:
        frame, own = self._feed.frame, self.viewpoint
        if frame is None or own.target:
            return replace(own, follow="nothing")
        if own.follow != "nothing":
            return frame.viewpoint
        return replace(own, target=frame.viewpoint.target, distance=frame.viewpoint.distance)

    def _ask(self) -> None:
        wires: Literal["none", "dark", "pale"] = "none"
        if self.wireframe:
            wires = "pale" if QColor(colours().text).lightness() > 128 else "dark"
        seen = self._shown and self._on_top and self.still.isNull()
        self._feed.show(DrawPreview(*self.pixel_size(), self.viewpoint, wires, show_selection=True) if seen else None)

    def _frame_arrived(self) -> None:
        frame, layout = self._feed.frame, QImage.Format.Format_RGBA8888_Premultiplied
        self.image = QImage(frame.pixels, frame.width, frame.height, layout).copy() if frame else QImage()
        self.update()

    def _place(self, image: QImage) -> QRectF:
        place = QRectF(QPointF(), QSizeF(image.size()).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(QRectF(self.rect()).center())
        return place

    def _caption(self) -> str:
        frame = self._feed.frame
        if self._feed.problem or frame is None:
            return self._feed.problem or tr("Drawing…")
        if frame.size_m is None:
            return tr("Nothing to see yet. Ask for something in the chat.")
        return describe_size(frame.size_m)


def _draw_floor(painter: QPainter, lines: list[list[float]], place: QRectF) -> None:
    painter.save()
    painter.setClipRect(place)
    painter.translate(place.topLeft())
    painter.scale(place.width(), place.height())
    painter.setOpacity(0.14)
    painter.setPen(QPen(QColor(colours().text), 0))
    painter.drawLines([QLineF(*line) for line in lines])
    painter.restore()
