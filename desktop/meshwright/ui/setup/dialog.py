"""What the app's dialogs share."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QDialog, QWidget

_WIDTH = 580


class Dialog(QDialog):
    """Shown with `open`. `exec` inside a coroutine would wedge the event loop."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(_WIDTH, 0)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        # Qt does not make a window taller when wrapped text grows.
        if event.type() == QEvent.Type.LayoutRequest and self.heightForWidth(self.width()) > self.height():
            self.resize(self.width(), self.heightForWidth(self.width()))
        return handled
