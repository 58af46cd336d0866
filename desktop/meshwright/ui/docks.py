"""The docks, in a wide arrangement and a narrow one, each remembered as the user left it."""

from collections.abc import Mapping

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from meshwright.core.text import tr
from meshwright.ui.widgets import label, panel, row

_AREA = Qt.DockWidgetArea.LeftDockWidgetArea
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Docks(QMainWindow):
    def __init__(self, places: dict[str, str], panes: Mapping[str, tuple[QWidget, QWidget | None]]) -> None:
        """Each pane comes with its own title bar, or none."""
        super().__init__(dockNestingEnabled=True)
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.narrow: bool | None = None
        self.docks: dict[str, QDockWidget] = {}
        self._places = places
        self._plain_titles: list[QWidget] = []
        titles = {"chat": tr("Chat"), "preview": tr("Preview"), "tree": tr("Scene"), "inspector": tr("Inspector")}
        for name, (pane, header) in panes.items():
            self.docks[name] = dock = QDockWidget(titles[name], self)
            dock.setObjectName(name)
            if header is None:
                self._plain_titles.append(text := label(titles[name], "muted", wrap=False))
                text.setContentsMargins(12, 8, 12, 0)
                header = panel(row(text), "bar")
            dock.setWidget(pane)
            dock.setTitleBarWidget(header)
            # None floats: with no frame of its own, it would get lost behind Blender.
            features = QDockWidget.DockWidgetFeature
            dock.setFeatures(
                features.DockWidgetMovable
                if name == "chat"
                else features.DockWidgetMovable | features.DockWidgetClosable
            )

    def arrange(self, *, narrow: bool) -> None:
        if narrow != self.narrow:
            self.remember()
            self.narrow = narrow
            for title in self._plain_titles:
                title.setHidden(narrow)  # Their tabs name them.
            if not self.restoreState(QByteArray.fromBase64(self._places.get(self._name(), "").encode())):
                self.reset()

    def remember(self) -> None:
        if self.narrow is not None:
            self._places[self._name()] = self.saveState().toBase64().toStdString()

    def reveal(self, name: str) -> None:
        self.docks[name].show()
        self.docks[name].raise_()

    def reset(self) -> None:
        chat, preview, tree, inspector = (self.docks[name] for name in ("chat", "preview", "tree", "inspector"))
        for dock in self.docks.values():
            self.removeDockWidget(dock)
        width, height = self.window().width(), self.window().height()
        if self.narrow:
            self.addDockWidget(_AREA, preview)
            self.splitDockWidget(preview, chat, _DOWN)
            self.tabifyDockWidget(preview, tree)
            self.tabifyDockWidget(tree, inspector)
        else:
            self.addDockWidget(_AREA, chat)
            self.splitDockWidget(chat, preview, _ACROSS)
            self.splitDockWidget(preview, tree, _ACROSS)
            self.splitDockWidget(tree, inspector, _DOWN)
        for dock in self.docks.values():
            dock.show()
        preview.raise_()
        if self.narrow:
            self.resizeDocks([preview, chat], [height * 9 // 20, height * 11 // 20], _DOWN)
        else:
            self.resizeDocks([chat, preview, tree], [420, width - 680, 260], _ACROSS)
            self.resizeDocks([tree, inspector], [height * 11 // 20, height * 9 // 20], _DOWN)

    def _name(self) -> str:
        return "narrow docks" if self.narrow else "wide docks"
