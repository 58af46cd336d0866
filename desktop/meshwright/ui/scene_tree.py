"""The scene tree: collections, and objects under their parents."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import QAbstractItemModel, QItemSelection, QItemSelectionModel, QModelIndex, Qt
from PySide6.QtCore import QPersistentModelIndex as Persistent
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTreeView

from meshwright.session.scene import SceneView
from meshwright.ui.theme import colours, icon
from meshwright.ui.widgets import tooltip
from meshwright_bridge.api import Json

Index = QModelIndex | Persistent

_ROOT = QModelIndex()
_COLLECTION = "COLLECTION"
_ICONS = {"MESH", "CAMERA", "LIGHT", "CURVE", "ARMATURE", _COLLECTION}
_MOST_HIGHLIGHTED = 500


@dataclass(eq=False, slots=True)
class Node:
    name: str
    type: str
    visible: bool = True
    selected: bool = False
    parent: "Node | None" = None
    row: int = 0
    children: list["Node"] = field(default_factory=list)

    @property
    def key(self) -> tuple[bool, str]:
        return self.type == _COLLECTION, self.name

    def adopt(self, child: "Node") -> None:
        child.parent, child.row = self, len(self.children)
        self.children.append(child)


class SceneModel(QAbstractItemModel):
    def __init__(self) -> None:
        super().__init__()
        self.nodes: list[Node] = []
        self._root = Node("", _COLLECTION)

    def show(self, summary: Json | None) -> None:
        self.beginResetModel()
        self._root, self.nodes = Node("", _COLLECTION), []
        for collection in summary["collections"] if summary else ():
            self._fill(self._root, collection)
        self.endResetModel()

    def node(self, index: Index) -> Node:
        return index.internalPointer() if index.isValid() else self._root

    def index_of(self, node: Node) -> QModelIndex:
        return _ROOT if node is self._root else self.createIndex(node.row, 0, node)

    def index(self, row: int, column: int, parent: Index = _ROOT) -> QModelIndex:
        children = self.node(parent).children
        return self.createIndex(row, 0, children[row]) if column == 0 and 0 <= row < len(children) else _ROOT

    def parent(self, child: Index) -> QModelIndex:  # type: ignore[override]
        return self.index_of(self.node(child).parent or self._root)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.node(parent).children)

    def columnCount(self, _parent: Index = _ROOT) -> int:
        return 1

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        node = self.node(index)
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return node.name
            case Qt.ItemDataRole.DecorationRole:
                return icon(node.type.lower() if node.type in _ICONS else "other")
            case Qt.ItemDataRole.ForegroundRole if not node.visible:
                return QColor(colours().faint)
            case Qt.ItemDataRole.ToolTipRole:
                return tooltip(f"{node.name}\n{node.type.capitalize()}{'' if node.visible else ', hidden'}")
        return None

    def _fill(self, folder: Node, collection: Json) -> None:
        for child in collection["children"]:
            node = Node(child["name"], _COLLECTION, visible=not (child["exclude"] or child["hide_viewport"]))
            folder.adopt(node)
            self.nodes.append(node)
            self._fill(node, child)
        items = collection["objects"]
        nodes = {item["name"]: Node(item["name"], item["type"], item["visible"], item["selected"]) for item in items}
        for item in items:
            nodes.get(item["parent"], folder).adopt(nodes[item["name"]])
        self.nodes += nodes.values()


class SceneTree(QTreeView):
    def __init__(self, scene: SceneView, focus: Callable[[str], object]) -> None:
        super().__init__()
        self.scene_model = SceneModel()
        self._scene, self._focus = scene, focus
        self._unfolded: dict[tuple[bool, str], bool] = {}
        self.setModel(self.scene_model)
        self.setAccessibleName("Scene")
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(16)
        self.clicked.connect(self._chosen)
        self.activated.connect(self._chosen)
        self.expanded.connect(lambda index: self._unfolded.update({self.scene_model.node(index).key: True}))
        self.collapsed.connect(lambda index: self._unfolded.update({self.scene_model.node(index).key: False}))
        scene.summary_changed.connect(self._refresh)

    def _chosen(self, index: QModelIndex) -> None:
        if (node := self.scene_model.node(index)).type != _COLLECTION:
            self._focus(node.name)

    def _refresh(self) -> None:
        model, scrolled = self.scene_model, self.verticalScrollBar().value()
        current = model.node(self.currentIndex()).key
        model.show(self._scene.summary)
        selection = QItemSelection()
        for node in model.nodes:
            if node.children and self._unfolded.get(node.key, node.type == _COLLECTION):
                self.expand(model.index_of(node))
            if node.selected and selection.count() < _MOST_HIGHLIGHTED:
                selection.select(model.index_of(node), model.index_of(node))
            if node.key == current:
                self.selectionModel().setCurrentIndex(model.index_of(node), QItemSelectionModel.SelectionFlag.NoUpdate)
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
