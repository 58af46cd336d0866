"""How a row of the scene tree is drawn and renamed."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, QRect
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPalette
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QWidget,
)

from meshwright.core.text import tr
from meshwright.ui.theme import colours, icon
from meshwright.ui.widgets import tooltip
from meshwright_bridge.api.window_operations import Row, State

Index = QModelIndex | QPersistentModelIndex

EYE_WIDTH = 26


class RowDelegate(QStyledItemDelegate):
    def __init__(
        self, tree: QWidget, row_at: Callable[[Index], Row | None], rename: Callable[[Row, str], None]
    ) -> None:
        super().__init__(tree)
        self._row_at, self._rename = row_at, rename

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if (row := self._row_at(index)) is None:
            return
        now, shown = colours(), QStyleOptionViewItem(option)
        if row.state & State.SELECTED or option.state & QStyle.StateFlag.State_Selected:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.fillRect(option.rect, QColor(now.line if focused else now.bubble))
        elif option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus):
            painter.fillRect(option.rect, QColor(now.card))
        is_active = row.state & State.ACTIVE and row.state & State.SELECTED
        colour = now.faint if row.state & State.UNSEEN else now.accent if is_active else now.text
        shown.palette.setColor(QPalette.ColorRole.Text, QColor(colour))
        shown.state &= ~(
            QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus
        )
        shown.rect = option.rect.adjusted(0, 0, -EYE_WIDTH, 0)
        super().paint(painter, shown, index)
        eye = QRect(option.rect.right() - EYE_WIDTH + 5, option.rect.top(), 16, option.rect.height())
        painter.setOpacity(1 if row.state & State.HIDDEN or option.state & QStyle.StateFlag.State_MouseOver else 0.5)
        icon("eye-closed" if row.state & State.HIDDEN else "eye").paint(painter, eye)
        painter.setOpacity(1)

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, _option: QStyleOptionViewItem, index: Index
    ) -> bool:
        if row := self._row_at(index):
            QToolTip.showText(event.globalPos(), describe_row(row), view)
        return row is not None

    def setModelData(self, editor: QWidget, _model: QAbstractItemModel, index: Index) -> None:
        """The row changes when Blender says that it has."""
        if (
            isinstance(editor, QLineEdit)
            and (row := self._row_at(index))
            and editor.text().strip() not in ("", row.name)
        ):
            self._rename(row, editor.text())


def describe_row(row: Row) -> str:
    states = {State.UNSEEN: tr("hidden"), State.LINKED: tr("linked from another file")}
    facts = [row.type.replace("_", " ").capitalize(), *(text for state, text in states.items() if row.state & state)]
    return tooltip(f"{row.name}\n{', '.join(facts)}")
